//! What the targets share. Each goes through the public API, on files in a scratch folder.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::{env, fs, process};

use admixscope::{Cohort, GenotypeTable, Input, Method, Panel, Progress, Report};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/weights");

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    // Coverage is followed only on the fuzzer's own thread.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let folder = env::temp_dir().join(format!("admixscope-fuzz-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    folder
});

pub static PANEL: LazyLock<Arc<Panel>> = LazyLock::new(|| {
    Panel::load(file("fixture.weights", include_bytes!("../data/weights/version-1.weights"))).unwrap().into()
});

pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.join(name);
    fs::write(&path, bytes).unwrap();
    path
}

/// Six people who have the panel's SNPs.
pub fn people() -> Input {
    Input::file(format!("{FIXTURES}/people.vcf"))
}

pub fn project(input: &Input, panel: Arc<Panel>) -> Option<Report> {
    let progress = Progress::default();
    let report = Cohort::open(input, panel, &progress).ok()?.project(Method::default(), &[], &progress).ok()?;
    report.save(FOLDER.join("out.json")).unwrap();
    Some(report)
}

/// Reads genotypes both ways: all of them, and those that a panel wants.
pub fn read_genotypes(input: &Input) {
    let _ = GenotypeTable::read(input, &Progress::default());
    project(input, PANEL.clone());
}
