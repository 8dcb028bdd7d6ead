//! The counts behind the Check view.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::model::{Check, Report};
use crate::plot::Groups;

#[derive(Debug)]
pub struct Findings {
    pub check: Check,
    /// Of the share of the matched SNPs that each sample has calls for.
    pub call_rates: Option<Histogram>,
    pub fits: Option<Histogram>,
    /// For each label, the indices of the populations nearest to its samples, with their counts, commonest first.
    pub nearest: Vec<Vec<(u16, usize)>>,
}

#[derive(Debug, PartialEq)]
pub struct Histogram {
    /// Where the first bin starts and the last ends.
    pub range: [f32; 2],
    pub median: f32,
    pub counts: [usize; Self::BINS],
}

impl Findings {
    /// More labels than this are too many to read through.
    const MOST_LABELS: usize = 200;

    pub fn new(report: &Report, groups: &Groups) -> Self {
        let projection = &report.projection;
        // Batches follow each other, and each has its own number of matched SNPs.
        let matched = projection.accounts.iter().flat_map(|account| std::iter::repeat_n(account.used, account.samples));
        let rates = projection.scores.snps.iter().zip(matched).map(|(&called, matched)| called as f32 / matched as f32);
        let mut counts: HashMap<(u32, u16), usize> = HashMap::default();
        for (&group, nearest) in groups.of.iter().zip(&report.admixture.nearest) {
            nearest.iter().for_each(|&population| *counts.entry((group, population)).or_default() += 1);
        }
        let mut nearest = vec![Vec::new(); groups.len().min(Self::MOST_LABELS)];
        for ((group, population), count) in counts {
            nearest.get_mut(group as usize).into_iter().for_each(|list| list.push((population, count)));
        }
        nearest.iter_mut().for_each(|list| list.sort_by_key(|&(population, count)| (Reverse(count), population)));
        Self {
            check: report.check(),
            call_rates: Histogram::new(rates, [0.9, 1.0]),
            fits: Histogram::new(projection.scores.residuals.iter().copied(), [0.9, 1.1]),
            nearest,
        }
    }
}

impl Histogram {
    pub const BINS: usize = 32;

    /// Covers the values and at least `usual`, so that harmless differences are not blown up. `None` without values.
    fn new(values: impl Iterator<Item = f32>, usual: [f32; 2]) -> Option<Self> {
        let mut values: Vec<f32> = values.filter(|value| value.is_finite()).collect();
        let [low, high] = values.iter().fold(usual, |[low, high], &value| [low.min(value), high.max(value)]);
        let mut counts = [0; Self::BINS];
        for value in &values {
            counts[(((value - low) / (high - low) * Self::BINS as f32) as usize).min(Self::BINS - 1)] += 1;
        }
        let middle = values.len().checked_sub(1)? / 2;
        Some(Self { range: [low, high], median: *values.select_nth_unstable_by(middle, f32::total_cmp).1, counts })
    }
}
