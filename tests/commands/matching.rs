//! The same people give the same result however their variants are written, or a refusal that names the cause.

use crate::genotypes::{Genotypes, SOURCES, Snp, usual};
use crate::program::{Folder, assert_close};

#[test]
fn swaps_flips_lower_case_repeats_and_any_order() {
    let (folder, cohort) = usual();
    let mut messy = cohort.changed(|index, snp| {
        (index % 3 == 0).then(|| snp.swap());
        (index % 2 == 0).then(|| snp.flip());
        snp.reference.make_ascii_lowercase();
    });
    messy.snps.reverse();
    messy.snps.extend_from_within(..100);
    messy.bed(&folder, "messy");
    for weights in ["panel.weights", "panel.snpwt"] {
        let table = folder.project(&format!("messy -w {weights}"));
        table.assert_same(&folder.project(&format!("cohort -w {weights}")));
        assert!(
            ["swapped", "flipped", "repeated"].iter().all(|word| table.summary.contains(word)),
            "{}",
            table.summary
        );
    }
}

#[test]
fn names_or_positions_whichever_fit() {
    let (folder, cohort) = usual();
    let clean = folder.project("cohort -w panel.weights");
    let forms = [
        (cohort.changed(|_, snp| snp.name = ".".into()), "by position"),
        (cohort.changed(|_, snp| snp.position += 7), "by name"),
        (
            cohort.changed(|_, snp| {
                (snp.name, snp.chromosome, snp.position) = (format!("GSA-{}", snp.name), "0".into(), 0)
            }),
            "by name",
        ),
        (
            cohort.changed(|_, snp| {
                (snp.name, snp.position) = (format!("chr{}:{}:A:G", snp.chromosome, snp.position), 0)
            }),
            "by position",
        ),
    ];
    for (form, key) in forms {
        form.bed(&folder, "form");
        let table = folder.project("form -w panel.weights");
        table.assert_same(&clean);
        assert!(table.summary.contains(key), "{}", table.summary);
    }
}

#[test]
fn a_lone_sample_keeps_its_homozygous_sites() {
    let (folder, cohort) = usual();
    let one = cohort.only_samples([0]);
    one.bed(&folder, "whole");
    let unseen = one.changed(|index, snp| {
        (snp.copies[0] == Some(2)).then(|| snp.swap());
        (snp.copies[0] == Some(0)).then(|| snp.alternate = ["0", "X", "."][index % 3].into());
    });
    unseen.bed(&folder, "unseen");
    folder.project("unseen -w panel.snpwt").assert_same(&folder.project("whole -w panel.snpwt"));
}

#[test]
fn another_variant_listed_first_does_not_hide_a_snp() {
    let (folder, cohort) = usual();
    let indels = cohort.changed(|_, snp| {
        snp.alternate = format!("{}TT", snp.reference);
        snp.copies.fill(Some(0));
    });
    let snps = indels.snps.into_iter().zip(cohort.snps.clone()).flat_map(<[_; 2]>::from).collect();
    Genotypes { snps, ..cohort }.bed(&folder, "both");
    folder.project("both -w panel.weights").assert_same(&folder.project("cohort -w panel.weights"));
}

#[test]
fn ambiguous_snps_count_only_on_the_panels_strand() {
    let folder = Folder::new();
    let with_ambiguous = |settings| {
        Genotypes::simulate(settings, SOURCES).changed(|index, snp| {
            (index % 4 == 0).then(|| (snp.reference, snp.alternate) = ("A".into(), "T".into()));
        })
    };
    with_ambiguous("snps = 4000").eigenstrat(&folder, "reference");
    folder.succeeds("train reference --maf 0 -o panel.weights");
    let people = with_ambiguous("snps = 4000\ndraw = 1");
    people.bed(&folder, "forward");
    people.changed_where(|index, _| index % 3 == 0, Snp::flip).bed(&folder, "mixed");
    people.only_snps(|index, _| index % 4 != 0).bed(&folder, "unambiguous");
    let [forward, mixed, unambiguous] =
        ["forward", "mixed", "unambiguous"].map(|name| folder.project(&format!("{name} -w panel.weights")));
    mixed.assert_same(&unambiguous);
    assert_close(&[forward.mean("snps") / mixed.mean("snps")], &[4.0 / 3.0], 0.01);
    assert!(mixed.summary.contains("strand-ambiguous"), "{}", mixed.summary);
}

#[test]
fn every_panel_snp_is_accounted_for() {
    let (folder, cohort) = usual();
    cohort
        .only_snps(|index, _| index % 5 > 0)
        .changed_where(|index, _| index % 7 == 0, |snp| snp.alternate = "AT".into())
        .bed(&folder, "part");
    folder.succeeds("project part -w panel.weights --chr 1-20 -o out.json");
    let account = serde_json::from_str::<serde_json::Value>(&folder.read("out.json")).unwrap()["matching"][0].take();
    let counts = ["used", "other_alleles", "excluded", "absent"].map(|outcome| account[outcome].as_u64().unwrap());
    assert!(counts.iter().all(|count| *count > 300), "{account}");
    assert_eq!(account["panel_snps"], counts.iter().sum::<u64>());
}

#[test]
fn a_file_that_does_not_match_gets_a_diagnosis() {
    let (folder, cohort) = usual();
    let first = &cohort.snps[0].name;
    cohort
        .changed(|index, snp| (snp.name, snp.position) = (format!("probe{index}"), snp.position + 7))
        .bed(&folder, "other");
    folder.refuses("project other -w panel.snpwt", &["other.bed", "by name only", "probe0", first]);
    folder.refuses("project other -w panel.weights", &["another build", "probe0", first]);
    folder.refuses("project other", &["GRCh37 nor GRCh38", "probe0"]);
    cohort.changed(|_, snp| (snp.reference, snp.alternate) = ("2".into(), "1".into())).bed(&folder, "coded");
    folder.refuses("project coded -w panel.weights", &["alleles are not written as A, C, G and T"]);
    folder.refuses("project cohort -w panel.weights --chr X", &["chosen chromosomes"]);
}

#[test]
fn counts_of_the_wrong_allele_are_refused() {
    let (folder, cohort) = usual();
    cohort.changed(|_, snp| std::mem::swap(&mut snp.reference, &mut snp.alternate)).eigenstrat(&folder, "reversed");
    folder.refuses("project reversed -w panel.snpwt", &["reversed.geno", "wrong allele"]);
}
