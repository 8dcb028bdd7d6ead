//! Trains a panel on a simulated reference, and projects other people onto it.
//!
//! With files, use `GenotypeTable::read(&Input::file(..), ..)` for the reference and `Input::file(..)` for the cohort.

use admixscope::theory::Scenario;
use admixscope::{Cohort, Input, Method, Progress, Result, Source, Training, train};

const REFERENCE: &str = "
    snps = 20000
    [populations]
    North = { size = 60, drift = 0.05 }
    South = { size = 60, drift = 0.05 }";

const COHORT: &str = "
    snps = 20000
    [populations]
    North = { size = 0, drift = 0.05 }
    South = { size = 0, drift = 0.05 }
    Mixed = { size = 5, shares = { North = 0.7, South = 0.3 } }";

fn main() -> Result<()> {
    let progress = Progress::default();
    let reference = REFERENCE.parse::<Scenario>()?.simulate().genotypes;
    let panel = train(reference, &Training::default(), &progress)?.panel;

    let input = Input::new(Source::Table(COHORT.parse::<Scenario>()?.simulate().genotypes.into()));
    let report = Cohort::open(&input, panel, &progress)?.project(Method::default(), &[], &progress)?;
    for (index, sample) in report.samples().iter().enumerate() {
        if let (Some(shares), Some(errors)) = (report.proportions(index), report.standard_errors(index)) {
            println!("{}: {:.3} ± {:.3} North, {}", sample.name, shares[0], 1.96 * errors[0], report.flags(index));
        }
    }
    Ok(())
}
