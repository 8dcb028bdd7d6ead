//! What the three experiments on the papers share: their arguments, their data and their tables.

use std::fmt;
use std::path::PathBuf;

use admixscope::theory::{Scenario, Simulation};
use admixscope::{GenotypeTable, Input, Progress, Result};
use clap::Parser;

/// In place of a figure that the paper only draws, or that the copy of its text at hand has lost.
pub const NO_NUMBER: &str = "no number";

/// Repeats a paper's experiments on simulations, and on real people if a fileset is given.
#[derive(Parser)]
pub struct RealData {
    /// Genotypes of the 1000 Genomes Project's people, in any format that admixscope reads
    #[arg(requires = "labels")]
    genotypes: Option<PathBuf>,
    /// A table of their populations: CEU, YRI, ASW and so on
    labels: Option<PathBuf>,
}

impl RealData {
    /// The fileset that the command line names, if any, and its name.
    pub fn input() -> Option<(Input, String)> {
        let Self { genotypes, labels } = Self::parse();
        let name = genotypes.as_ref()?.file_name().unwrap_or_default().display().to_string();
        Some((Input { labels, ..Input::file(genotypes?) }, name))
    }
}

/// Simulates the lines of a scenario's `[populations]` table.
pub fn simulate(seed: u64, snps: usize, populations: &str) -> Result<Simulation> {
    Ok(format!("seed = {seed}\nsnps = {snps}\n[populations]\n{populations}").parse::<Scenario>()?.simulate())
}

pub fn read(input: &Input) -> Result<GenotypeTable> {
    GenotypeTable::read(input, &Progress::default())
}

/// The samples with these labels, one label after another.
pub fn labelled(table: &GenotypeTable, labels: &[&str]) -> anyhow::Result<GenotypeTable> {
    let mut chosen = Vec::new();
    for &label in labels {
        let before = chosen.len();
        chosen.extend((0..table.samples().len()).filter(|&i| table.samples()[i].label.as_deref() == Some(label)));
        anyhow::ensure!(chosen.len() > before, "this experiment needs samples labelled {label}, and there are none");
    }
    Ok(table.select_samples(&chosen))
}

/// The results of one experiment, beside the paper's.
pub struct Findings {
    title: String,
    rows: Vec<Finding>,
}

struct Finding {
    quantity: String,
    paper: String,
    ours: Vec<f64>,
}

impl Findings {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), rows: Vec::new() }
    }

    pub fn add(&mut self, quantity: impl Into<String>, paper: &str, ours: impl IntoIterator<Item = f64>) {
        self.rows.push(Finding { quantity: quantity.into(), paper: paper.into(), ours: ours.into_iter().collect() });
    }

    /// Our values for the first quantity that starts with these words.
    #[cfg(test)]
    pub fn ours(&self, quantity: &str) -> &[f64] {
        let row = self.rows.iter().find(|row| row.quantity.starts_with(quantity));
        &row.unwrap_or_else(|| panic!("no {quantity} in {self}")).ours
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            |text: fn(&Finding) -> &str| self.rows.iter().map(|row| text(row).chars().count()).fold(5, usize::max);
        let (first, second) = (width(|row| &row.quantity), width(|row| &row.paper));
        writeln!(f, "{}\n  {:first$}  {:second$}  ours", self.title, "", "paper")?;
        for Finding { quantity, paper, ours } in &self.rows {
            let decimals = if ours.iter().all(|value| value.fract() == 0.0) { 0 } else { 3 };
            let ours: Vec<_> = ours.iter().map(|value| format!("{value:.decimals$}")).collect();
            writeln!(f, "  {quantity:first$}  {paper:second$}  {}", ours.join(" "))?;
        }
        Ok(())
    }
}
