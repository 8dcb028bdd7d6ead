//! What the pass over the genotypes has gathered so far.

use super::linkage::Subsample;
use super::moments::{Sums, Terms};
use super::{Moments, dosages};
use crate::analysis::matching::Pick;
use crate::genome::Block;
use crate::numeric::kernel::{Codes, Direction};

pub struct Tally {
    pub samples: usize,
    pub sums: Sums,
    pub subsample: Subsample,
    terms: Terms,
}

impl Tally {
    pub fn new(moments: &Moments, samples: usize) -> Self {
        Self {
            samples,
            sums: Sums::new(moments.shape, samples),
            subsample: Subsample::new(samples),
            terms: Terms::new(moments.shape),
        }
    }

    /// Adds a block that has a row for each pick.
    pub fn add(&mut self, moments: &Moments, picks: &[Pick], block: &Block) {
        self.add_calls(moments, picks, block.calls());
        if let Some(dosages) = block.dosages() {
            dosages::add_remainders(moments, picks, dosages, &mut self.sums);
        }
    }

    /// Adds packed rows of calls, one for each pick.
    pub fn add_calls(&mut self, moments: &Moments, picks: &[Pick], calls: &[u8]) {
        let stride = self.samples.div_ceil(4);
        moments.fill(picks, &mut self.terms);
        self.sums.add(Codes { bytes: calls, stride, direction: Direction::DownColumns }, &self.terms);
        picks.iter().zip(calls.chunks_exact(stride)).for_each(|(pick, row)| self.subsample.push(pick, row));
    }

    pub fn absorb(&mut self, other: Self) {
        self.sums.absorb(other.sums);
        self.subsample.absorb(other.subsample);
    }
}
