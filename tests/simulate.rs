//! `admixscope simulate`, from outside.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use tempfile::TempDir;

const SCENARIO: &str = "snps = 4000
missing = 0.02

[populations]
A = { size = 50, drift = 0.15 }
B = { size = 50, drift = 0.15 }
Mixed = { size = 21, shares = { A = 0.3, B = 0.7 }, spread = 0.2, siblings = 3 }
";

fn folder_with(scenario: impl AsRef<[u8]>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scenario.toml"), scenario).unwrap();
    folder
}

fn admixscope(folder: &TempDir, arguments: &str) -> Assert {
    Command::new(env!("CARGO_BIN_EXE_admixscope")).current_dir(folder.path()).args(arguments.split(' ')).assert()
}

fn refusal(folder: &TempDir, arguments: &str) -> String {
    let message = String::from_utf8(admixscope(folder, arguments).code(1).get_output().stderr.clone()).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "files were left behind");
    message
}

fn shares_of_a(table: &Path) -> Vec<f64> {
    let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').from_path(table).unwrap();
    let column = reader.headers().unwrap().iter().position(|name| name == "q_A").unwrap();
    reader.records().map(|record| record.unwrap()[column].parse().unwrap()).collect()
}

#[test]
fn a_panel_from_one_draw_finds_the_true_shares_of_another() {
    let folder = folder_with(SCENARIO);
    fs::write(folder.path().join("others.toml"), format!("draw = 1\n{SCENARIO}")).unwrap();
    for command in [
        "simulate scenario.toml -o reference",
        "simulate others.toml -o cohort.bed",
        "train reference --labels reference.labels.tsv --parents A,B --pcs 1 -o panel.weights",
        "project cohort -w panel.weights -o found.tsv",
    ] {
        admixscope(&folder, command).success();
    }
    let [found, truth] = ["found.tsv", "cohort.truth.tsv"].map(|name| shares_of_a(&folder.path().join(name)));
    assert_eq!((found.len(), truth.len()), (121, 121));
    assert!(found.iter().zip(&truth).all(|(found, truth)| (found - truth).abs() < 0.08), "{found:?}\n{truth:?}");
    assert_ne!(truth, shares_of_a(&folder.path().join("reference.truth.tsv")));
}

#[test]
fn the_bytes_depend_on_neither_the_threads_nor_how_the_scenario_was_saved() {
    let genotypes = |scenario: Vec<u8>, threads: usize| {
        let folder = folder_with(scenario);
        admixscope(&folder, &format!("simulate scenario.toml -o out --threads {threads}")).success();
        fs::read(folder.path().join("out.bed")).unwrap()
    };
    let (plain, windows) = (genotypes(SCENARIO.into(), 1), format!("\u{feff}{}", SCENARIO.replace('\n', "\r\n")));
    assert_eq!(plain.len(), 3 + 4000 * 31);
    assert!(plain == genotypes(windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), 3));
    assert!(plain == genotypes(windows.into(), 2));
}

#[test]
fn mistakes_are_named_and_nothing_is_written() {
    let command = "simulate scenario.toml -o out";
    let message = refusal(&folder_with(SCENARIO.replace("B = 0.7", "C = 0.7")), command);
    assert!(message.contains("scenario.toml, line 7: C is not among the populations with drift (A, B)"), "{message}");
    assert!(refusal(&folder_with(b"snps = 1\n# Z\xfcrich"), command).contains("line 2: a scenario is a TOML file"));
    assert!(refusal(&folder_with(SCENARIO), "simulate scenario.toml -o absent/out").contains("absent"));
    assert!(refusal(&folder_with(SCENARIO), "simulate scenario.toml -o ./").contains("this is a folder"));
}
