//! Panels made by `train`.

use admixscope::theory::Scenario;
use admixscope::{Progress, principal_components};
use nalgebra::DMatrix;

use crate::genotypes::{Genotypes, SOURCES, UNSAMPLED, one_in, usual};
use crate::program::{Folder, Table, assert_close};

fn means(table: &Table, parents: [&str; 3]) -> [f64; 3] {
    parents.map(|parent| table.mean(&format!("q_{parent}")))
}

fn mixed(settings: &str, sources: &str, size: usize) -> Genotypes {
    Genotypes::simulate(
        &format!("{settings}\ndraw = 1"),
        &format!("{sources}\nMixed = {{ size = {size}, shares = {{ A = 0.6, B = 0.3, C = 0.1 }} }}"),
    )
}

#[test]
fn the_pcs_are_those_of_a_dense_decomposition() {
    let table = format!("snps = 1500\nmissing = 0.02\n[populations]\n{SOURCES}")
        .parse::<Scenario>()
        .unwrap()
        .simulate()
        .genotypes;
    let mut standardised = DMatrix::zeros(table.snps(), 120);
    for (snp, mut row) in standardised.row_iter_mut().enumerate() {
        let calls: Vec<_> =
            (0..120).filter_map(|sample| Some((sample, f64::from(table.copies(snp, sample)?)))).collect();
        let p = calls.iter().map(|(_, copies)| copies).sum::<f64>() / (2 * calls.len()) as f64;
        calls
            .iter()
            .filter(|_| p.min(1.0 - p) >= 0.01)
            .for_each(|&(sample, copies)| row[sample] = (copies - 2.0 * p) / (p * (1.0 - p)).sqrt());
    }
    let exact = standardised.svd(false, true).v_t.unwrap();
    for (pc, scores) in principal_components(&table, 5, &Progress::default()).unwrap().iter().enumerate() {
        let agreement: f64 = scores.iter().zip(exact.row(pc).iter()).map(|(a, b)| a * b).sum();
        assert!(agreement.abs() > 0.9999, "PC{}: {agreement}", pc + 1);
    }
}

#[test]
fn close_populations_do_not_shrink_towards_the_middle() {
    for settings in ["snps = 20000", "snps = 60000\nlinked = 3"] {
        let folder = Folder::new();
        Genotypes::simulate(settings, &SOURCES.replace("0.1", "0.006").replace("40", "60"))
            .eigenstrat(&folder, "reference");
        mixed(settings, &UNSAMPLED.replace("0.1", "0.006"), 80).bed(&folder, "mixed");
        let report = folder.succeeds("train reference -o close.weights").err;
        assert_close(&means(&folder.project("mixed -w close.weights"), ["A", "B", "C"]), &[0.6, 0.3, 0.1], 0.03);
        assert_eq!(report.matches("does not count").count(), 8, "{report}");
    }
}

#[test]
fn missing_reference_calls_move_nothing() {
    let (folder, _) = usual();
    let holes = |index: usize, copies: &mut Vec<Option<u8>>| {
        (0..40).filter(|sample| one_in(8, 100 * index + sample)).for_each(|sample| copies[sample] = None)
    };
    Genotypes::simulate("snps = 6000", SOURCES)
        .changed(|index, snp| holes(index, &mut snp.copies))
        .eigenstrat(&folder, "holes");
    folder.succeeds("train holes -o holes.weights");
    let [whole, holes] =
        ["panel", "holes"].map(|name| means(&folder.project(&format!("cohort -w {name}.weights")), ["A", "B", "C"]));
    assert_close(&holes, &whole, 0.008);
}

#[test]
fn labels_that_cannot_be_told_apart_are_merged_and_reported() {
    let (folder, _) = usual();
    let mut reference = Genotypes::simulate("snps = 6000", SOURCES);
    reference.labels[20..40].fill("Twin".into());
    reference.eigenstrat(&folder, "twins");
    let report = folder.succeeds("train twins -o twins.weights").err;
    assert_close(&means(&folder.project("cohort -w twins.weights"), ["A+Twin", "B", "C"]), &[0.6, 0.3, 0.1], 0.03);
    let line = |start: &str| report.lines().find(|line| line.starts_with(start)).unwrap();
    assert!(line("B ").contains("8 of 8") && line("Parents").contains("A+Twin"), "{report}");
    assert!(line("Labels").contains("merged"), "{report}");
    assert!(line("A ").contains(" Twin ") || line("Twin ").contains(" A "), "{report}");
}

#[test]
fn a_large_union_has_a_short_name_that_can_be_chosen() {
    let (folder, _) = usual();
    let mut reference = Genotypes::simulate("snps = 6000", SOURCES);
    reference.labels[30..35].fill("Twin".into());
    reference.labels[35..40].fill("Triplet".into());
    reference.eigenstrat(&folder, "triplets");
    let report = folder.succeeds("train triplets -o triplets.weights").err;
    assert!(report.contains("Parents: A-like=A+Twin+Triplet, B, C"), "{report}");
    let table = folder.project("cohort -w triplets.weights --parents C,B,A-like");
    assert_close(&means(&table, ["A-like", "B", "C"]), &[0.6, 0.3, 0.1], 0.03);
}

#[test]
fn a_declared_mixture_places_an_unsampled_corner() {
    let (folder, _) = usual();
    let sources = SOURCES.replace("C = { size = 40", "C = { size = 0");
    Genotypes::simulate("snps = 6000", &format!("{sources}\nHalf = {{ size = 60, shares = {{ A = 0.3, C = 0.7 }} }}"))
        .eigenstrat(&folder, "partial");
    folder.succeeds("train partial --parents A,B,Lost --mixture Half=0.7*Lost+0.3*A -o solved.weights -o solved.snpwt");
    for name in ["solved.weights", "solved.snpwt"] {
        assert_close(&means(&folder.project(&format!("cohort -w {name}")), ["A", "B", "Lost"]), &[0.6, 0.3, 0.1], 0.03);
    }
    folder.refuses("train partial --mixture Half=0.7*Lost+0.3*Gone -o x.weights", &["Lost", "Gone"]);
}

#[test]
fn thirty_markers_make_a_working_panel() {
    let folder = Folder::new();
    Genotypes::simulate("snps = 20000", &SOURCES.replace("0.1", "0.2")).eigenstrat(&folder, "reference");
    mixed("snps = 20000", &UNSAMPLED.replace("0.1", "0.2"), 150).bed(&folder, "mixed");
    folder.succeeds("train reference --aims 30 -o aims.weights");
    let table = folder.project("mixed -w aims.weights");
    assert_eq!(table.mean("snps"), 30.0);
    assert_close(&means(&table, ["A", "B", "C"]), &[0.6, 0.3, 0.1], 0.04);
}

#[test]
fn markers_for_close_populations_are_not_flattered_by_their_choice() {
    let (folder, sources) = (Folder::new(), SOURCES.replace("0.1", "0.02"));
    Genotypes::simulate("snps = 20000", &sources).eigenstrat(&folder, "reference");
    mixed("snps = 20000", &UNSAMPLED.replace("0.1", "0.02"), 150).bed(&folder, "mixed");
    folder.succeeds("train reference --aims 600 -o aims.weights");
    assert_close(&means(&folder.project("mixed -w aims.weights"), ["A", "B", "C"]), &[0.6, 0.3, 0.1], 0.04);
}

#[test]
fn frequencies_give_the_same_shares_as_genotypes() {
    let (folder, _) = usual();
    let row = |snp: &crate::genotypes::Snp| {
        let frequencies = snp
            .copies
            .chunks(40)
            .map(|people| format!(";{}", people.iter().flatten().map(|c| f64::from(*c)).sum::<f64>() / 80.0));
        format!(
            "chr{};{};\"{}\";{};{}{}\r\n",
            snp.chromosome,
            snp.position,
            snp.name,
            snp.reference,
            snp.alternate,
            frequencies.collect::<String>().replace('.', ",")
        )
    };
    let rows: String = Genotypes::simulate("snps = 6000", SOURCES).snps.iter().rev().map(row).collect();
    folder.write("table.csv", format!("\u{feff}Frequencies;;\r\nCHROM;POS;ID;REF;ALT;A:40;B:40;C:40\r\n;;;\r\n{rows}"));
    folder.succeeds("train --frequencies table.csv -o table.weights");
    assert_close(
        &folder.project("cohort -w table.weights").all("q_"),
        &folder.project("cohort -w panel.weights").all("q_"),
        0.01,
    );

    folder.write("sizeless.tsv", "chrom pos id ref alt A B\n");
    folder.refuses("train --frequencies sizeless.tsv -o x.weights", &["sizeless.tsv, line 1", "YRI:108"]);
    folder.write("percent.tsv", "chrom pos id ref alt A:5 B:5\n1 5 . A G 0.5 45\n");
    folder.refuses("train --frequencies percent.tsv -o x.weights", &["percent.tsv, line 2", "45"]);
}

#[test]
fn sex_chromosomes_are_dropped_but_other_species_keep_their_autosomes() {
    let (folder, reference) = (Folder::new(), Genotypes::simulate("snps = 2000", SOURCES));
    let report = |names: [&str; 4]| {
        reference
            .changed(|index, snp| (snp.chromosome, snp.position) = (names[index % 4].into(), 1 + index as u32))
            .eigenstrat(&folder, "renamed");
        folder.succeeds("train renamed -o x.weights").err
    };
    assert!(report(["1", "0", "23", "24"]).contains("1,000 not on autosomes"));
    assert!(report(["23", "38", "scaffold_7", "X"]).contains("500 not on autosomes"));
}

#[test]
fn training_needs_populations() {
    let (folder, mut reference) = (Folder::new(), Genotypes::simulate("snps = 2000", SOURCES));
    reference.bed(&folder, "unlabelled");
    folder.refuses("train unlabelled -o x.weights", &["--labels"]);
    reference.labels = (0..120).map(|sample| ["Case", "Control"][sample % 2].into()).collect();
    reference.eigenstrat(&folder, "trial");
    folder.refuses("train trial -o x.weights", &["no PC separates", "Case, Control"]);
    assert_eq!(folder.run("train trial -o x.txt").status, Some(2));
}
