//! The commands, and the options that several of them share.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::{info, learn, project, simulate, train};
use crate::error::Result;
use crate::model::{Method, Panel, ParentChoice, Parents};
use crate::pipeline::{Input, Source};

const EXAMPLES: &str = "\
Examples:
  admixscope                                   explore the demo cohort
  admixscope cohort.vcf.gz --labels sites.tsv  explore your own, on the built-in panel
  admixscope project cohort.bed -o result.tsv  write the table instead
  admixscope learn                             take the lessons

Positions and shares describe genetic similarity to the chosen reference samples. They change with the panel, and do
not measure race, ethnicity or health.";

/// See where genomes fall among reference populations.
///
/// With no command, opens the explorer on the genotype files, or on a demo cohort if there are none.
#[derive(Parser)]
#[command(name = "admixscope", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 120)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub explore: Projecting,

    /// Stand in for SNPweights' inferanc, with its parameter file and its method
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["Genotypes", "demo", "weights", "parents", "method"])]
    pub par: Option<PathBuf>,

    /// Threads to work on [default: the cores available]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write each sample's scores, proportions and flags
    Project(project::Arguments),
    /// Make a panel from labelled genotypes, or from allele frequencies
    Train(train::Arguments),
    /// Say what a weights or genotype file holds
    Info(info::Arguments),
    /// Write a simulated cohort as a PLINK fileset, with labels and the true proportions
    Simulate(simulate::Arguments),
    /// Take interactive lessons on population structure
    Learn(learn::Arguments),
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

/// The genotypes to read.
#[derive(Args)]
pub struct Genotypes {
    /// VCF, BCF, PLINK or EIGENSOFT files, or consumer DNA downloads. A fileset is named by any of its files or by its
    /// prefix, and - is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub genotypes: Vec<PathBuf>,

    /// A table of samples and their groups
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,

    /// That table's column of groups [default: the first after the names]
    #[arg(long, value_name = "NAME", requires = "labels")]
    label_column: Option<String>,

    /// Use only the samples in this list
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,

    /// Use only these chromosomes, as in 1-5,22
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = chromosomes)]
    pub chr: Vec<Chromosomes>,

    /// Use only SNPs in these regions (BED). For an exome's VCF, the regions that were sequenced
    #[arg(long, value_name = "FILE")]
    regions: Option<PathBuf>,
}

/// One chromosome, or a range of numbered ones.
#[derive(Clone)]
pub struct Chromosomes(Vec<String>);

fn chromosomes(text: &str) -> Result<Chromosomes, String> {
    let number = |name: &str| name.trim().trim_start_matches("chr").parse::<u16>().ok();
    match text.split_once('-').and_then(|(first, last)| Some(number(first)?..=number(last)?)) {
        Some(range) if range.is_empty() => Err("a range goes from the lower number to the higher".into()),
        Some(range) => Ok(Chromosomes(range.map(|number| number.to_string()).collect())),
        None if text.trim().is_empty() => Err("a chromosome's name is missing".into()),
        None => Ok(Chromosomes(vec![text.trim().into()])),
    }
}

impl Genotypes {
    /// The demo cohort, if no file is named.
    pub fn input(&self) -> Input {
        Input {
            source: if self.genotypes.is_empty() { Source::Demo } else { Source::Files(self.genotypes.clone()) },
            labels: self.labels.clone(),
            label_column: self.label_column.clone(),
            keep: self.keep.clone(),
            chromosomes: self.chr.iter().flat_map(|range| range.0.clone()).collect(),
            regions: self.regions.clone(),
        }
    }
}

/// What the explorer and `project` both take.
#[derive(Args)]
pub struct Projecting {
    /// Use the demo cohort, 419 admixed people of the 1000 Genomes Project, in place of genotype files
    #[arg(long, conflicts_with = "genotypes")]
    demo: bool,

    /// A .weights or snpwt file [default: the built-in panel]
    #[arg(short, long, value_name = "FILE")]
    pub weights: Option<PathBuf>,

    /// Two or more of the panel's populations to divide each sample among; NAME=A+B makes a union [default: the panel's own]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    pub parents: Vec<ParentChoice>,

    /// How scores and proportions are computed
    #[arg(long, default_value = "least-squares")]
    method: MethodName,

    #[command(flatten)]
    pub genotypes: Genotypes,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// Least squares on each sample's called SNPs
    LeastSquares,
    /// Chen et al. (2013) to the letter, as SNPweights does it
    Paper,
}

impl Projecting {
    pub fn method(&self) -> Method {
        match self.method {
            MethodName::LeastSquares => Method::LeastSquares,
            MethodName::Paper => Method::Paper,
        }
    }

    /// Loads the panel, and checks the parents against it before any genotype is read.
    pub fn panel(&self) -> Result<Panel> {
        let panel = self.weights.as_ref().map_or_else(Panel::built_in, Panel::load)?;
        Parents::new(&panel, &self.parents)?;
        Ok(panel)
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_definitions_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn chromosome_ranges_are_spelled_out() {
        let cli = Cli::parse_from(["admixscope", "x.bed", "--chr", "chr1-chr3,X, 2L"]);
        assert_eq!(cli.explore.genotypes.input().chromosomes, ["1", "2", "3", "X", "2L"]);
        assert!(Cli::try_parse_from(["admixscope", "--chr", "5-2"]).is_err());
    }
}
