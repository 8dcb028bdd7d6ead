//! From a sample's moments to its position, covariance and residual.

use ndarray::Array2;
use rayon::prelude::*;

use super::linkage::Inflation;
use super::moments::Sums;
use super::{Moments, Tally};
use crate::model::{Method, Scores};
use crate::numeric::{Across, SYSTEMS, sweep, triangle_index};
use crate::simd::{opaque, vectorized};

/// Samples in one task.
const RUN: usize = 64 * SYSTEMS;
/// A sample is pseudo-haploid when fewer than one call in this many is heterozygous.
const HAPLOID_ONE_IN: u32 = 200;

/// Solves every sample's least squares.
pub fn scores(tally: &Tally, moments: &Moments, method: Method) -> Scores {
    let inflation = tally.subsample.measure(&tally.sums, moments);
    let (samples, pcs, elements) = (tally.samples, moments.pcs, triangle_index(moments.pcs, 0));
    let (mut positions, mut covariances) = (vec![0.0; samples * pcs], vec![0.0; samples * elements]);
    let mut summaries = vec![Summary::default(); samples];
    let runs = (
        positions.par_chunks_mut(RUN * pcs),
        covariances.par_chunks_mut(RUN * elements),
        summaries.par_chunks_mut(RUN),
    );
    runs.into_par_iter().enumerate().for_each(|(run, (positions, covariances, summaries))| {
        let (mut solver, mut placed) = (Solver::new(moments), vec![[0.0; SYSTEMS]; pcs + elements]);
        let groups = positions
            .chunks_mut(SYSTEMS * pcs)
            .zip(covariances.chunks_mut(SYSTEMS * elements))
            .zip(summaries.chunks_mut(SYSTEMS));
        for (group, ((positions, covariances), summaries)) in groups.enumerate() {
            let first = run * RUN + group * SYSTEMS;
            solver.solve(&tally.sums, first..first + summaries.len());
            solver.place(method, &inflation, &mut placed);
            let outputs = positions.chunks_mut(pcs).zip(covariances.chunks_mut(elements)).zip(summaries);
            for (system, ((position, covariance), summary)) in outputs.enumerate() {
                let fit = solver.fit(system);
                *summary = fit.summary();
                let (is_sound, (placed_position, placed_covariance)) = (fit.is_sound(), placed.split_at(pcs));
                for (out, placed) in [(position, placed_position), (covariance, placed_covariance)] {
                    let value = |across: &Across| if is_sound { across[system] as f32 } else { f32::NAN };
                    out.iter_mut().zip(placed).for_each(|(out, across)| *out = value(across));
                }
            }
        }
    });
    let matrix = |columns, values| Array2::from_shape_vec((samples, columns), values).expect("sized above");
    Scores {
        positions: matrix(pcs, positions),
        covariances: matrix(elements, covariances),
        snps: summaries.iter().map(|summary| summary.snps).collect(),
        residuals: summaries.iter().map(|summary| summary.residual).collect(),
        haploid: summaries.iter().map(|summary| summary.haploid).collect(),
    }
}

#[derive(Clone, Copy, Default)]
struct Summary {
    snps: u32,
    residual: f32,
    haploid: bool,
}

/// Solves [`SYSTEMS`] samples at a time.
pub struct Solver<'a> {
    moments: &'a Moments<'a>,
    lanes: Vec<i32>,
    /// Each lane's sum, no longer scaled.
    sums: Vec<Across>,
    unscale: Vec<f64>,
    /// `[G b; bᵀ Σx²]`, swept.
    swept: Vec<Across>,
    scratch: Vec<Across>,
    sound: [bool; SYSTEMS],
}

impl<'a> Solver<'a> {
    pub fn new(moments: &'a Moments<'a>) -> Self {
        let across = |count| vec![[0.0; SYSTEMS]; count];
        Self {
            moments,
            lanes: vec![0; moments.shape.lanes()],
            sums: across(moments.scales.len()),
            unscale: moments.scales.iter().map(|scale| scale.recip()).collect(),
            swept: across(triangle_index(moments.pcs + 1, 0)),
            scratch: across(2 * (moments.pcs + 1)),
            sound: [false; SYSTEMS],
        }
    }

    /// Solves at most [`SYSTEMS`] samples.
    pub fn solve(&mut self, sums: &Sums, samples: impl Iterator<Item = usize>) {
        let moments = self.moments;
        vectorized(
            #[inline(always)]
            || {
                for (system, sample) in (0..SYSTEMS).zip(samples) {
                    sums.read(sample, &mut self.lanes);
                    for ((sum, lane), unscale) in self.sums.iter_mut().zip(&self.lanes).zip(&self.unscale) {
                        sum[system] = f64::from(*lane) * unscale;
                    }
                }
                let (gram, last_row) = self.swept.split_at_mut(triangle_index(moments.pcs, 0));
                gram.copy_from_slice(&self.sums[moments.gram_lane()..]);
                last_row.copy_from_slice(&self.sums[..=moments.squares_lane()]);
                self.sound = sweep(&mut self.swept, moments.pcs, &mut self.scratch);
            },
        );
    }

    /// Writes the positions of the samples just solved, and then the triangle of their covariances.
    fn place(&mut self, method: Method, inflation: &Inflation, placed: &mut [Across]) {
        let Self { moments: Moments { panel, gram, pcs, .. }, sums, swept, scratch: stretch, .. } = self;
        let (positions, covariances) = placed.split_at_mut(*pcs);
        let (negated_inverse, last_row) = swept.split_at(covariances.len());
        let (snps, residual_squares) = (sums[self.moments.count_lane()], last_row[*pcs]);
        vectorized(
            #[inline(always)]
            || {
                let variance = each(|i| residual_squares[i].max(0.0) / (snps[i] - *pcs as f64));
                for (pc, axis) in panel.axes.iter().enumerate() {
                    let mut shrunk = [0.0; SYSTEMS];
                    match method {
                        // Through the panel's own `UᵀU`, so that the methods agree on complete data whatever the
                        // weights' rounding.
                        Method::LeastSquares => {
                            for (g, coefficient) in gram.as_slice()[pc * *pcs..][..*pcs].iter().zip(last_row) {
                                shrunk = each(|i| shrunk[i] + g * coefficient[i]);
                            }
                        }
                        Method::Paper => shrunk = each(|i| sums[pc][i] * panel.snps() as f64 / snps[i]),
                    }
                    positions[pc] = each(|i| shrunk[i] / axis.shrinkage);
                    stretch[pc] = each(|i| (variance[i] * inflation.factor(pc, snps[i])).sqrt() / axis.shrinkage);
                    let first = triangle_index(pc, 0);
                    for (other, at) in (first..=first + pc).enumerate() {
                        covariances[at] = each(|i| -negated_inverse[at][i] * stretch[pc][i] * stretch[other][i]);
                    }
                }
            },
        );
    }

    pub fn fit(&self, system: usize) -> Fit<'_> {
        Fit { solver: self, system }
    }
}

/// One solved sample.
#[derive(Clone, Copy)]
pub struct Fit<'a> {
    solver: &'a Solver<'a>,
    system: usize,
}

impl Fit<'_> {
    fn sum(self, lane: usize) -> f64 {
        self.solver.sums[lane][self.system]
    }

    fn swept(self, a: usize, b: usize) -> f64 {
        self.solver.swept[triangle_index(a, b)][self.system]
    }

    pub fn snps(self) -> f64 {
        self.sum(self.solver.moments.count_lane())
    }

    pub fn is_sound(self) -> bool {
        self.solver.sound[self.system] && self.snps() as usize >= self.solver.moments.panel.fewest_snps()
    }

    /// `y = G⁻¹b`: the position before the correction for shrinkage.
    pub fn coefficient(self, pc: usize) -> f64 {
        self.swept(self.solver.moments.pcs, pc)
    }

    /// An element of `G⁻¹`.
    pub fn inverse(self, a: usize, b: usize) -> f64 {
        -self.swept(a, b)
    }

    fn residual_squares(self) -> f64 {
        self.swept(self.solver.moments.pcs, self.solver.moments.pcs).max(0.0)
    }

    fn summary(self) -> Summary {
        let moments = self.solver.moments;
        let snps = self.snps() as u32;
        let haploid = self.is_sound() && self.sum(moments.heterozygous_lane()) as u32 <= snps / HAPLOID_ONE_IN;
        // The binomial variance at the allele frequencies that the fit implies, summed over the called SNPs.
        let shift: f64 = (0..moments.pcs)
            .map(|pc| (self.sum(moments.chance_lane() + pc) - self.sum(pc) / 2.0) * self.coefficient(pc))
            .sum();
        let by_chance = (2.0 * self.snps() + shift).max(0.1 * self.snps()) * if haploid { 2.0 } else { 1.0 };
        let residual = if self.is_sound() { (self.residual_squares() / by_chance) as f32 } else { f32::NAN };
        Summary { snps, residual, haploid }
    }
}

/// One value for each system.
#[inline(always)]
fn each(value: impl Fn(usize) -> f64) -> Across {
    opaque(std::array::from_fn(value))
}
