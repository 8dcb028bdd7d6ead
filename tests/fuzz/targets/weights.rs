//! Native weights, with their checksum made right; snpwt files; and frequency tables.
#![no_main]

use admixscope::{FrequencyTable, Panel, Training, train_from_frequencies};
use admixscope_fuzz::{file, people, project};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    if bytes.starts_with(b"\x89")
        && let Some((body, checksum)) = bytes.split_last_chunk_mut()
    {
        *checksum = crc32fast::hash(body).to_le_bytes();
    }
    let path = file("panel", &bytes);
    let trained = FrequencyTable::load(&path).and_then(|table| train_from_frequencies(&table, &Training::default()));
    if let Ok(panel) = trained.map(|trained| trained.panel).or_else(|_| Panel::load(&path))
        && let Some(report) = project(&people(), panel.into())
    {
        report.save(path.with_extension("svg")).unwrap();
    }
});
