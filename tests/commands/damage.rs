//! However weights and frequency tables are damaged, the result is a report or an error, and never a panic.

use std::fs;

use admixscope::{Cohort, FrequencyTable, Input, Method, Panel, Progress, Training, train_from_frequencies};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::program::Folder;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/weights");

/// Tries damaged copies of a file, with changes mostly within its first `heading` bytes. Some must pass and some fail.
fn try_damaged(
    name: &str,
    original: &[u8],
    heading: usize,
    finish: fn(&mut [u8]),
    make: fn(&std::path::Path) -> admixscope::Result<Panel>,
) {
    let (folder, mut random, progress) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(1), Progress::default());
    let people = Input::file(format!("{FIXTURES}/people.vcf"));
    let mut passed = 0;
    for _ in 0..300 {
        let mut bytes = original.to_vec();
        for _ in 0..random.random_range(1..3) {
            let reach = if random.random_bool(0.7) { heading } else { bytes.len() };
            bytes[random.random_range(0..reach)] = *b"0019-e. \n\xff".choose(&mut random).unwrap();
        }
        finish(&mut bytes);
        folder.write(name, bytes);
        let report = make(&folder.path(name))
            .and_then(|panel| Cohort::open(&people, panel, &progress)?.project(Method::default(), &[], &progress));
        if let Ok(report) = report {
            report.save(folder.path("x.json")).unwrap();
            serde_json::from_str::<serde_json::Value>(&folder.read("x.json")).unwrap();
            passed += 1;
        }
    }
    assert!((10..290).contains(&passed), "{passed} passed");
}

#[test]
fn native_weights_with_a_right_checksum() {
    let seal = |bytes: &mut [u8]| {
        let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(body).to_le_bytes();
    };
    try_damaged("x.weights", &fs::read(format!("{FIXTURES}/version-1.weights")).unwrap(), 2000, seal, |path| {
        Panel::load(path)
    });
}

#[test]
fn snpwt() {
    let folder = Folder::new();
    Panel::load(format!("{FIXTURES}/version-1.weights")).unwrap().save(folder.path("x.snpwt")).unwrap();
    try_damaged("x.snpwt", folder.read("x.snpwt").as_bytes(), 300, |_| (), |path| Panel::load(path));
}

#[test]
fn frequency_tables() {
    let vcf = fs::read_to_string(format!("{FIXTURES}/people.vcf")).unwrap();
    let row = |(index, line): (usize, &str)| {
        format!(
            "{} 0.{} 0.{} 0.{}\n",
            line.split('\t').take(5).collect::<Vec<_>>().join(" "),
            index % 7 + 1,
            index % 5 + 2,
            index % 9
        )
    };
    let table: String = vcf.lines().filter(|line| !line.starts_with('#')).enumerate().map(row).collect();
    let train =
        |path: &std::path::Path| Ok(train_from_frequencies(&FrequencyTable::load(path)?, &Training::default())?.panel);
    try_damaged("x.tsv", format!("chrom pos id ref alt A:50 B:50 C:50\n{table}").as_bytes(), 200, |_| (), train);
}
