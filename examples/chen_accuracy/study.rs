//! A reference and some targets, with the gold standard that projection is judged by.

use std::sync::Arc;

use admixscope::theory::Agreement;
use admixscope::{GenotypeTable, Panel, Progress, principal_components};
use anyhow::Result;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::projection::{scores, weights};

/// Sets of random SNPs to average over.
const REPEATS: u64 = 5;

pub struct Study {
    pub reference: GenotypeTable,
    pub targets: GenotypeTable,
    /// For each PC of reference and targets together: the reference's scores, and the targets'.
    pub gold: Vec<[Vec<f64>; 2]>,
}

impl Study {
    /// `is_reference` chooses samples by their index and label.
    pub fn new(everyone: &GenotypeTable, pcs: usize, is_reference: impl Fn(usize, &str) -> bool) -> Result<Self> {
        let label = |i: usize| everyone.samples()[i].label.as_deref().unwrap_or_default();
        let (reference, targets): (Vec<_>, Vec<_>) =
            (0..everyone.samples().len()).partition(|&i| is_reference(i, label(i)));
        let split = |pc: &Vec<f64>| [&reference, &targets].map(|part| part.iter().map(|&i| pc[i]).collect());
        Ok(Self {
            gold: principal_components(everyone, pcs, &Progress::default())?.iter().map(split).collect(),
            reference: everyone.select_samples(&reference),
            targets: everyone.select_samples(&targets),
        })
    }

    pub fn weights(&self) -> Result<Arc<Panel>> {
        Ok(weights(&self.reference, self.gold.len(), None)?)
    }

    /// For each PC, how the targets' scores follow the gold standard, before any correction for shrinkage.
    ///
    /// Each PCA has a scale and a sign of its own. The slope is given against that of the reference samples, which
    /// took part in both.
    pub fn projected(&self, panel: &Arc<Panel>) -> Result<Vec<Agreement>> {
        let (reference, targets) = (scores(&self.reference, panel)?, scores(&self.targets, panel)?);
        let of_pc = |(pc, [reference_gold, target_gold]): (usize, &[Vec<f64>; 2])| {
            let found = agreement(&targets[pc], target_gold);
            Agreement { slope: found.slope / agreement(&reference[pc], reference_gold).slope, ..found }
        };
        Ok(self.gold.iter().enumerate().map(of_pc).collect())
    }

    /// PC1's mean R² when the targets are typed at only `count` random SNPs.
    pub fn with_random_snps(&self, panel: &Arc<Panel>, count: usize) -> Result<f64> {
        let mut total = 0.0;
        for seed in 0..REPEATS {
            let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut chosen = rand::seq::index::sample(&mut generator, self.targets.snps(), count).into_vec();
            chosen.sort_unstable();
            total += self.accuracy(&scores(&self.targets.select_snps(&chosen), panel)?)[0];
        }
        Ok(total / REPEATS as f64)
    }

    /// Each PC's R² from the `count` most informative markers. A PC that does not separate the parents gets none.
    pub fn with_informative_markers(&self, count: usize) -> Result<Vec<f64>> {
        let panel = weights(&self.reference, self.gold.len(), Some(count))?;
        Ok(self.accuracy(&scores(&self.targets, &panel)?))
    }

    /// Each PC's R² in a PCA of the targets alone.
    pub fn direct(&self) -> Result<Vec<f64>> {
        Ok(self.accuracy(&principal_components(&self.targets, self.gold.len(), &Progress::default())?))
    }

    fn accuracy(&self, target_scores: &[Vec<f64>]) -> Vec<f64> {
        target_scores.iter().zip(&self.gold).map(|(scores, [_, gold])| agreement(scores, gold).r_squared).collect()
    }
}

fn agreement(scores: &[f64], gold: &[f64]) -> Agreement {
    Agreement::of(scores.iter().copied().zip(gold.iter().copied()))
}
