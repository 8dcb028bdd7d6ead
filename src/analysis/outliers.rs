//! Finds samples that lie far from the others with their label: swapped, mislabelled or simply unusual.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::model::{Panel, Projection};

/// Robust standard deviations from the label's median.
const FAR: f32 = 6.0;
/// A label with fewer samples has no centre to speak of.
const FEWEST: usize = 5;
/// The standard deviation of a normal distribution, in median absolute deviations.
const DEVIATIONS: f32 = 1.4826;

/// Whether each sample is an outlier on some axis that counts.
pub fn label_outliers(panel: &Panel, projection: &Projection) -> Vec<bool> {
    let scores = &projection.scores;
    let mut by_label = HashMap::<_, Vec<_>>::default();
    for (index, sample) in projection.samples.iter().enumerate() {
        if let Some(label) = sample.label.as_deref().filter(|_| scores.position(index).is_some()) {
            by_label.entry(label).or_default().push(index);
        }
    }
    let axes = panel.counting_axes();
    let tests: Vec<_> = by_label
        .values()
        .filter(|group| group.len() >= FEWEST)
        .flat_map(|group| axes.iter().map(move |&axis| (group, axis)))
        .collect();
    let found = tests.into_par_iter().flat_map_iter(|(group, axis)| {
        let mut values: Vec<_> = group.iter().map(|&sample| scores.positions[[sample, axis]]).collect();
        let centre = median(&mut values);
        values.iter_mut().for_each(|value| *value = (*value - centre).abs());
        let spread = DEVIATIONS * median(&mut values);
        // A sample with few SNPs strays by its own noise, and a handful of samples can happen to agree too well.
        group.iter().copied().filter(move |&sample| {
            let offset = (scores.positions[[sample, axis]] - centre).abs();
            offset > FAR * spread && offset > FAR * scores.covariance(sample, axis, axis).sqrt()
        })
    });
    let mut outliers = vec![false; projection.samples.len()];
    found.collect::<Vec<_>>().into_iter().for_each(|sample| outliers[sample] = true);
    outliers
}

fn median(values: &mut [f32]) -> f32 {
    *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1
}
