//! Samples grouped by label, and what a group has in common.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Subset;
use crate::genome::Sample;
use crate::model::Report;

/// A cohort's labels, in alphabetical order. Samples without one form a last group.
#[derive(Clone, Debug)]
pub struct Groups {
    labels: Vec<Option<String>>,
    /// The group of each sample.
    pub of: Arc<[u32]>,
}

impl Groups {
    pub fn new(samples: &[Sample]) -> Self {
        let distinct: HashSet<_> = samples.iter().map(|sample| sample.label.as_deref()).collect();
        let mut labels = Vec::from_iter(distinct);
        // A number at the end sorts by value, which puts pop2 before pop10.
        labels.sort_by_cached_key(|label| {
            let stem = label.map(|label| label.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase());
            (label.is_none(), stem, label.map(str::len), *label)
        });
        let indices: HashMap<_, u32> = labels.iter().copied().zip(0..).collect();
        Self {
            of: samples.iter().map(|sample| indices[&sample.label.as_deref()]).collect(),

            labels: labels.into_iter().map(|label| label.map(String::from)).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Whether any sample has a label.
    pub fn are_labelled(&self) -> bool {
        self.labels.first().is_some_and(Option::is_some)
    }

    pub fn label(&self, group: usize) -> Option<&str> {
        self.labels[group].as_deref()
    }

    /// A group's label, or words for the lack of one.
    pub fn name(&self, group: usize) -> &str {
        self.label(group).unwrap_or(if self.are_labelled() { "no label" } else { "all samples" })
    }

    pub fn members(&self, group: usize) -> Subset {
        self.of.iter().map(|of| *of as usize == group).collect()
    }
}

/// The mean and spread of some samples' proportions.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub samples: usize,
    pub flagged: usize,
    /// The mean share of each parent, over the samples that have proportions. Empty if none has.
    pub means: Vec<f32>,
    /// The standard deviation of each share.
    pub spreads: Vec<f32>,
}

impl Summary {
    pub fn new(report: &Report, members: impl Iterator<Item = usize>) -> Self {
        let (mut samples, mut flagged, mut known) = (0, 0, 0.0);
        let mut sums = vec![[0.0_f64; 2]; report.parents().len()];
        let all = report.admixture.shares.as_standard_layout();
        let all = all.as_slice().unwrap_or_default();
        members.for_each(|sample| {
            samples += 1;
            flagged += usize::from(!report.flags(sample).is_ok());
            let shares = &all[sample * sums.len()..][..sums.len()];
            if shares[0].is_finite() {
                known += 1.0;
                for (sums, share) in sums.iter_mut().zip(shares.iter().copied().map(f64::from)) {
                    *sums = [sums[0] + share, sums[1] + share * share];
                }
            }
        });
        let moments = sums.into_iter().filter(|_| known > 0.0).map(|[sum, squares]| {
            let variance = (squares - sum * sum / known).max(0.0) / f64::max(known - 1.0, 1.0);
            ((sum / known) as f32, variance.sqrt() as f32)
        });
        let (means, spreads) = moments.unzip();
        Self { samples, flagged, means, spreads }
    }
}
