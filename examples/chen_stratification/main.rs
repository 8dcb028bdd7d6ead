//! Chen et al. (2013), "Improved ancestry inference using weights from external reference panels", Table 1: a trait
//! that follows ancestry gives spurious associations, which PCs from all SNPs remove and genomic control does not.
//!
//! Run it as `cargo run --release --example chen_stratification [GENOTYPES LABELS]`.

mod association;
#[path = "../papers/mod.rs"]
mod papers;
#[path = "../papers/projection.rs"]
mod projection;

use admixscope::{GenotypeTable, Input, Progress, principal_components};
use anyhow::{Context, Result};
use association::{adjusted_test, trend_test};
use papers::{Findings, NO_NUMBER, RealData, labelled, read, simulate};
use projection::{scores, weights};
use rayon::prelude::*;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use statrs::statistics::{Data, Median};

const GENOME_WIDE_SIGNIFICANCE: f64 = 5e-8;
const PCS: usize = 2;
const MARKERS: usize = 150;

/// A cohort to test, and a reference to take weights from.
struct Study {
    reference: GenotypeTable,
    /// The SNPs that the PCs come from. They are tested too.
    cohort: GenotypeTable,
    /// More SNPs to test.
    also_tested: Option<GenotypeTable>,
    /// The trait comes from whichever of these follows PC1 best. None is linked to a tested SNP.
    candidates: GenotypeTable,
}

fn main() -> Result<()> {
    let real = RealData::input();
    println!("{}", experiment(&simulated(50_000, 0.002)?, "simulated")?);
    if let Some((input, data)) = real {
        let data = format!("ACB, ASW, CLM, MXL and PUR on CEU, PEL and YRI of {data}");
        println!("{}", experiment(&admixed_americans(input)?, &data)?);
    }
    Ok(())
}

/// The paper's 1,636 people, here on a cline between two close populations, with a few from a third.
///
/// Drift alone inflates all statistics alike, which is just what genomic control assumes. Real genomes also have loci,
/// like the paper's lactase gene, that selection has pushed far apart: a few SNPs with much more drift stand for those.
fn simulated(snps: usize, drift: f64) -> Result<Study> {
    let populations = |drift: f64| {
        format!(
            "NW = {{ size = 800, drift = {drift} }}\nSE = {{ size = 700, drift = {drift} }}
             AJ = {{ size = 500, drift = {drift} }}
             North = {{ size = 800, shares = {{ NW = 1 }} }}
             Middle = {{ size = 500, shares = {{ NW = 0.6, SE = 0.4 }} }}
             South = {{ size = 286, shares = {{ NW = 0.1, SE = 0.9 }} }}
             Third = {{ size = 50, shares = {{ AJ = 1 }} }}"
        )
    };
    let cohort = |everyone: &GenotypeTable| labelled(everyone, &["North", "Middle", "South", "Third"]);
    let neutral = simulate(1, snps, &populations(drift))?.genotypes;
    Ok(Study {
        reference: labelled(&neutral, &["NW", "SE", "AJ"])?,
        cohort: cohort(&neutral)?,
        also_tested: Some(cohort(&simulate(2, 30, &populations(0.2))?.genotypes)?),
        candidates: cohort(&simulate(3, 30, &populations(0.2))?.genotypes)?,
    })
}

/// As in the paper, the trait comes from chromosome 2, which is not tested.
fn admixed_americans(mut input: Input) -> Result<Study> {
    let cohort = |everyone: &GenotypeTable| labelled(everyone, &["ACB", "ASW", "CLM", "MXL", "PUR"]);
    input.chromosomes = vec!["2".into()];
    let candidates = cohort(&read(&input)?)?;
    input.chromosomes = (1..=22).filter(|number| *number != 2).map(|number| number.to_string()).collect();
    let rest = read(&input)?;
    Ok(Study {
        reference: labelled(&rest, &["CEU", "PEL", "YRI"])?,
        cohort: cohort(&rest)?,
        also_tested: None,
        candidates,
    })
}

fn genotypes(table: &GenotypeTable, snp: usize) -> Vec<f64> {
    (0..table.samples().len()).map(|sample| table.copies(snp, sample).map_or(f64::NAN, f64::from)).collect()
}

/// Who carries the rarer allele of the candidate that follows `ancestry` most closely.
fn dominant_trait(candidates: &GenotypeTable, ancestry: &[f64]) -> Result<Vec<f64>> {
    let tested = (0..candidates.snps()).map(|snp| (snp, trend_test(&genotypes(candidates, snp), ancestry)));
    let (snp, _) =
        tested.filter(|(_, fit)| fit.is_finite()).max_by(|a, b| a.1.total_cmp(&b.1)).context("no SNP varies")?;
    let copies = genotypes(candidates, snp);
    let count = |homozygote: f64| copies.iter().filter(|copies| **copies == homozygote).count();
    let common = if count(0.0) > count(2.0) { 0.0 } else { 2.0 };
    Ok(copies.iter().map(|copies| f64::from((copies - common).abs() > 0.5)).collect())
}

fn experiment(study: &Study, data: &str) -> Result<Findings> {
    let projected = |aims| scores(&study.cohort, &weights(&study.reference, PCS, aims)?);
    let direct = principal_components(&study.cohort, PCS, &Progress::default())?;
    let affected = dominant_trait(&study.candidates, &direct[0])?;

    let tables = std::iter::once(&study.cohort).chain(&study.also_tested);
    let snps: Vec<_> = tables.flat_map(|table| (0..table.snps()).map(move |snp| (table, snp))).collect();
    let test = |&(table, snp): &(_, usize)| (trend_test(&genotypes(table, snp), &affected), table, snp);
    let mut tests: Vec<_> = snps.par_iter().map(test).filter(|(statistic, ..)| statistic.is_finite()).collect();
    tests.sort_by(|a, b| b.0.total_cmp(&a.0));
    let unadjusted: Vec<f64> = tests.iter().map(|(statistic, ..)| *statistic).collect();

    let null = ChiSquared::new(1.0)?;
    let threshold = null.inverse_cdf(1.0 - GENOME_WIDE_SIGNIFICANCE);
    let inflation = Data::new(unadjusted.clone()).median() / null.inverse_cdf(0.5);
    let spurious = &tests[..unadjusted.partition_point(|statistic| *statistic > threshold)];
    let adjusted = |pcs: &[Vec<f64>]| -> Result<Vec<f64>> {
        let test = |&(_, table, snp): &(f64, _, usize)| adjusted_test(&genotypes(table, snp), &affected, pcs);
        spurious.par_iter().map(test).collect::<Option<_>>().context("a logistic regression did not converge")
    };

    let mut findings = Findings::new(format!("Table 1: spurious associations ({data})"));
    findings.add("SNPs tested, people", NO_NUMBER, [tests.len() as f64, affected.len() as f64]);
    findings.add("genomic inflation", "1.15", [inflation]);
    // The paper's figures are the count and the mean of each column of its table.
    for (method, paper, statistics) in [
        ("unadjusted", ["5", "59.75"], unadjusted[..spurious.len()].to_vec()),
        ("genomic control", ["5", "51.88"], spurious.iter().map(|(statistic, ..)| statistic / inflation).collect()),
        ("projected PCs", ["0", "8.94"], adjusted(&projected(None)?)?),
        ("direct PCs", ["0", "8.95"], adjusted(&direct)?),
        ("PCs from 150 markers", ["0", "12.10"], adjusted(&projected(Some(MARKERS))?)?),
    ] {
        let significant = statistics.iter().filter(|statistic| **statistic > threshold).count();
        findings.add(format!("{method}: SNPs with p < 5e-8"), paper[0], [significant as f64]);
        let strongest = &statistics[..statistics.len().min(5)];
        let mean = strongest.iter().sum::<f64>() / strongest.len() as f64;
        findings.add(format!("{method}: mean χ² of the top five"), paper[1], [mean]);
    }
    Ok(findings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pcs_remove_what_genomic_control_cannot() {
        let findings = experiment(&simulated(10_000, 0.004).unwrap(), "").unwrap();
        let ours = |quantity| findings.ours(quantity)[0];
        assert!(ours("unadjusted: SNPs") >= 3.0 && ours("genomic control: SNPs") >= 3.0, "{findings}");
        assert_eq!([ours("projected PCs: SNPs"), ours("direct PCs: SNPs")], [0.0, 0.0], "{findings}");
        assert!(ours("projected PCs: mean") < ours("unadjusted: mean") / 10.0, "{findings}");
        assert!(ours("PCs from 150 markers: mean") > 2.0 * ours("projected PCs: mean"), "{findings}");
    }
}
