//! Where a cohort's samples fall on a panel's axes.

use std::sync::Arc;

use ndarray::{Array2, Axis};

use super::Account;
use crate::genome::Sample;

/// How scores and proportions are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Least squares on each sample's called SNPs, and the nearest point of the simplex.
    #[default]
    LeastSquares,
    /// Chen et al. (2013) to the letter: scores scaled up for missing SNPs, and proportions clipped and rescaled.
    Paper,
}

/// A cohort, projected.
#[derive(Clone, Debug)]
pub struct Projection {
    pub(crate) samples: Arc<[Sample]>,
    pub(crate) scores: Scores,
    pub(crate) method: Method,
    /// How the variants of each batch of samples were matched.
    pub(crate) accounts: Vec<Account>,
    /// Things done or noticed on the way that the user should hear of, a sentence each.
    pub(crate) notes: Vec<String>,
    /// For a provisional picture, the share of the genotypes that it rests on.
    pub(crate) provisional: Option<f64>,
}

/// The fit of each sample, a row each. A sample with too few calls has NaN for everything but its SNP count.
#[derive(Clone, Debug, Default)]
pub struct Scores {
    /// Positions on the geometric scale, corrected for shrinkage: a column for each axis.
    pub positions: Array2<f32>,
    /// The covariance of each position, as a lower triangle: see [`Scores::covariance`].
    pub covariances: Array2<f32>,
    /// Called SNPs.
    pub snps: Vec<u32>,
    /// Near 1 for a sample that the panel describes.
    pub residuals: Vec<f32>,
    /// Whether the sample has no heterozygous calls, as with one read for each SNP of an ancient genome.
    pub haploid: Vec<bool>,
}

impl Scores {
    /// Adds the samples of another batch.
    pub fn append(&mut self, later: Self) {
        if self.snps.is_empty() {
            *self = later;
            return;
        }
        for (all, more) in [(&mut self.positions, later.positions), (&mut self.covariances, later.covariances)] {
            all.append(Axis(0), more.view()).expect("both are on the same axes");
        }
        self.snps.extend(later.snps);
        self.residuals.extend(later.residuals);
        self.haploid.extend(later.haploid);
    }

    /// Adds samples with no calls, until there are this many.
    pub fn pad_to(&mut self, samples: usize) {
        let count = samples - self.snps.len();
        let unknown = |like: &Array2<f32>| Array2::from_elem((count, like.ncols()), f32::NAN);
        let (positions, covariances) = (unknown(&self.positions), unknown(&self.covariances));
        self.append(Self {
            positions,
            covariances,
            snps: vec![0; count],
            residuals: vec![f32::NAN; count],
            haploid: vec![false; count],
        });
    }

    /// A sample's position, unless it had too few calls.
    pub fn position(&self, sample: usize) -> Option<&[f32]> {
        self.positions.row(sample).to_slice().filter(|position| position[0].is_finite())
    }

    /// Whether a sample's residual is more than drift and chance explain.
    pub fn has_high_residual(&self, sample: usize) -> bool {
        self.residuals[sample] > 1.1 + 3.0 * (2.5 / self.snps[sample] as f32).sqrt()
    }

    /// The covariance of a sample's position along two axes.
    pub fn covariance(&self, sample: usize, a: usize, b: usize) -> f32 {
        self.covariances[[sample, crate::numeric::triangle_index(a, b)]]
    }
}
