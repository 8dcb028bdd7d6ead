//! Training and projection, as both experiments of Chen et al. use them.

use std::sync::Arc;

use admixscope::{Cohort, GenotypeTable, Input, Method, Panel, Progress, Report, Result, Source, Training, train};

/// Weights for `pcs` PCs, on all SNPs or on the `aims` most informative.
pub fn weights(reference: &GenotypeTable, pcs: usize, aims: Option<usize>) -> Result<Arc<Panel>> {
    let training = Training { pcs: Some(pcs), aims, ..Training::default() };
    Ok(Arc::new(train(reference, &training, &Progress::default())?.panel))
}

/// Projects by the paper's own method.
pub fn project(targets: &GenotypeTable, panel: &Arc<Panel>) -> Result<Report> {
    let (input, progress) = (Input::new(Source::Table(Arc::new(targets.clone()))), Progress::default());
    Cohort::open(&input, Arc::clone(panel), &progress)?.project(Method::Paper, &[], &progress)
}

/// For each PC of the panel, every sample's score, or NaN.
pub fn scores(targets: &GenotypeTable, panel: &Arc<Panel>) -> Result<Vec<Vec<f64>>> {
    let report = project(targets, panel)?;
    let on_pc = |pc| (0..report.samples().len()).map(|sample| report.score(sample, pc).unwrap_or(f64::NAN)).collect();
    Ok((0..panel.axes().len()).map(on_pc).collect())
}
