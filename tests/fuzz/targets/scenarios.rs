//! Scenarios and lessons.
#![no_main]

use admixscope::theory::Scenario;
use admixscope_fuzz::file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = file("scenario.toml", bytes);
    admixscope::fuzzing::lesson(&path);
    if let Ok(scenario) = Scenario::load(&path)
        && scenario.snps() < 3000
        && scenario.samples() < 500
    {
        assert_eq!(scenario.simulate().genotypes.samples().len(), scenario.samples());
    }
});
