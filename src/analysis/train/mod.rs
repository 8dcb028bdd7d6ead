//! Panels from labelled genotypes, or from allele frequencies.

mod filter;
mod frequencies;
mod left_out;
mod markers;
mod merge;
mod pca;
mod reference;
mod shrinkage;

use std::borrow::Cow;

pub use filter::Dropped;
pub use frequencies::train_from_frequencies;
pub use left_out::Recovery;

use crate::error::Result;
use crate::genome::GenotypeTable;
use crate::model::{Mixture, Panel, ParentChoice, Provenance};
use crate::progress::Progress;
use reference::Reference;

/// The PCs of a panel, unless its parents need more.
const USUAL_PCS: usize = 10;

/// See [`Training::for_reference_of`].
const FEWEST_COPIES: f64 = 5.0;

/// How to train a panel.
#[derive(Clone, Debug)]
pub struct Training {
    /// How many PCs to keep. By default 10, or as many as the parents need.
    pub pcs: Option<usize>,
    /// Keep only this many of the most informative markers, and one PC fewer than there are parents.
    pub aims: Option<usize>,
    /// The default parents. With none, every label is one, and those that cannot be told apart are merged.
    pub parents: Vec<ParentChoice>,
    /// Populations that are known mixtures, each of which places one further corner.
    pub mixtures: Vec<Mixture>,
    /// SNPs whose minor allele is rarer are dropped. Unless this is 0, so are those with under five copies of it.
    pub least_frequency: f64,
    /// SNPs called in a smaller share of the samples are dropped.
    pub least_call_rate: f64,
    /// Whether SNPs on sex chromosomes and the mitochondrion are dropped.
    pub autosomes_only: bool,
    /// Whether the panel keeps each reference sample's position, without its name.
    pub keep_individuals: bool,
    /// Whether to train once more without some members, and report how well they are recovered.
    pub test_left_out: bool,
    /// A few words that name the panel.
    pub title: String,
    /// What it is made from.
    pub source: String,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            pcs: None,
            aims: None,
            parents: Vec::new(),
            mixtures: Vec::new(),
            least_frequency: 0.01,
            least_call_rate: 0.9,
            autosomes_only: true,
            keep_individuals: true,
            test_left_out: false,
            title: "the panel".into(),
            source: String::new(),
        }
    }
}

impl Training {
    fn pcs(&self) -> usize {
        self.pcs.unwrap_or(USUAL_PCS.max(self.parents.len().saturating_sub(1))).clamp(1, crate::limits::PCS)
    }

    /// An allele seen only a few times looks like noise in the eigenvalues, yet tells populations apart in new samples. In
    /// a small reference there are enough of those to make the correction for shrinkage overshoot, by a tenth at ten
    /// people for each population. So the least frequency is raised to that of five copies.
    fn for_reference_of(&self, people: usize) -> Self {
        let floor = if self.least_frequency > 0.0 { (FEWEST_COPIES / (2 * people) as f64).min(0.2) } else { 0.0 };
        Self { least_frequency: self.least_frequency.max(floor), ..self.clone() }
    }

    fn provenance(&self) -> Provenance {
        Provenance { title: self.title.clone(), source: self.source.clone(), program: crate::PROGRAM.into() }
    }
}

/// A new panel, and what its training found.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The panel.
    pub panel: Panel,
    /// The SNPs that were left out.
    pub dropped: Dropped,
    /// Things that the user should hear of, such as merged labels, a sentence each.
    pub notes: Vec<String>,
    /// For each population, how its left-out members fared. Empty unless [`Training::test_left_out`] is set.
    pub recovery: Vec<Recovery>,
}

/// Trains a panel. Each sample's label is its population; those without one only help to define the axes.
///
/// Pass the table by value to spare a copy of it.
pub fn train<'a>(
    table: impl Into<Cow<'a, GenotypeTable>>,
    training: &Training,
    progress: &Progress,
) -> Result<Trained> {
    let table = table.into();
    let training = &training.for_reference_of(table.samples.len());
    let (snps, dropped) = filter::usable_snps(table, training)?;
    let reference = Reference::new(&snps, training)?;
    let everyone = vec![true; snps.table.samples.len()];
    let mut fitted = reference.fit(&everyone, training.pcs(), "finding PCs", progress)?;
    let mut notes =
        merge::choose_parents(&mut fitted.panel, &training.parents, &reference.typical_covariance(&fitted.scores))?;

    let (mut panel, recovery) = match training.aims {
        Some(count) => markers::cross_validated(&reference, &fitted.panel, count, progress)?,
        None if training.test_left_out => {
            let recovery = left_out::test(&reference, &fitted.panel, progress)?;
            (fitted.panel, recovery)
        }
        None => (fitted.panel, Vec::new()),
    };
    if !training.keep_individuals {
        panel.members.clear();
    }
    notes.extend(reference.note_on_unlabelled());
    Ok(Trained { panel, dropped, notes, recovery })
}

/// A direct PCA of the samples themselves: for each PC, every sample's score. It uses the autosomes' SNPs
/// whose minor allele reaches 1%.
pub fn principal_components(table: &GenotypeTable, pcs: usize, progress: &Progress) -> Result<Vec<Vec<f64>>> {
    let (snps, _) = filter::usable_snps(table.into(), &Training { least_call_rate: 0.0, ..Training::default() })?;
    let found = pca::decompose(
        &snps,
        &vec![true; table.samples.len()],
        pcs.clamp(1, crate::limits::PCS),
        "finding PCs",
        progress,
    )?;
    Ok(found.vectors.column_iter().map(|scores| scores.iter().copied().collect()).collect())
}
