//! Copies some samples' calls out of packed rows.

use super::Call;

/// Calls in a word.
const CALLS: usize = 32;
/// A word's calls close up in this many steps, each of which moves some of them twice as far as the one before.
const STEPS: usize = CALLS.ilog2() as usize;

/// A choice of samples, prepared for many rows.
pub struct Gatherer<'a> {
    chosen: &'a [usize],
    /// `None` where the choice is so sparse or so shuffled that single calls are quicker.
    runs: Option<Vec<Run>>,
    words: Vec<u64>,
}

/// Chosen samples that ascend within one word of a row.
struct Run {
    word: usize,
    kept: u64,
    /// The calls that each step moves, at the places that they have by then.
    moved: [u64; STEPS],
    /// The bit of the new row at which they go.
    target: usize,
}

impl<'a> Gatherer<'a> {
    pub fn new(chosen: &'a [usize]) -> Self {
        let runs = chosen.chunk_by(|a, b| a < b && a / CALLS == b / CALLS);
        let mut target = 0;
        let prepare = |samples: &[usize]| {
            let mut run = Run { word: samples[0] / CALLS, kept: 0, moved: [0; STEPS], target };
            for (to, from) in samples.iter().map(|sample| sample % CALLS).enumerate() {
                run.kept |= 3 << (2 * from);
                for (step, moved) in run.moved.iter_mut().enumerate() {
                    let (moves, so_far) = ((from - to) >> step & 1, (from - to) % (1 << step));
                    *moved |= (3 * moves as u64) << (2 * (from - so_far));
                }
            }
            target += 2 * samples.len();
            run
        };
        let is_dense = 3 * runs.clone().count() < chosen.len();
        Self { chosen, runs: is_dense.then(|| runs.map(prepare).collect()), words: vec![0; chosen.len() / CALLS + 2] }
    }

    pub fn copy(&mut self, from: &[u8], to: &mut [u8]) {
        let Some(runs) = &self.runs else {
            for (byte, four) in to.iter_mut().zip(self.chosen.chunks(4)) {
                *byte = four.iter().rev().fold(0, |byte, &sample| byte << 2 | Call::get(from, sample) as u8);
            }
            return;
        };
        let (whole, rest) = from.as_chunks::<8>();
        let last = std::array::from_fn(|byte| rest.get(byte).copied().unwrap_or(0));
        self.words[0] = 0;
        for run in runs {
            let mut calls = u64::from_le_bytes(*whole.get(run.word).unwrap_or(&last)) & run.kept;
            for (step, moved) in run.moved.iter().enumerate() {
                calls = calls & !moved | (calls & moved) >> (2 << step);
            }
            let (word, shift) = (run.target / 64, run.target % 64);
            self.words[word] |= (calls << shift).to_le();
            self.words[word + 1] = (calls >> 1 >> (63 - shift)).to_le();
        }
        to.copy_from_slice(&bytemuck::cast_slice(&self.words)[..to.len()]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn chosen_calls_are_those_read_one_by_one(
            rows in prop::collection::vec(prop::collection::vec(any::<u8>(), 53), 2),
            draws in prop::collection::vec(0..100_u8, 1..212),
            percent in 1..=100_u8,
            turn in 0..40_usize,
        ) {
            let mut chosen: Vec<_> = (0..draws.len()).filter(|&sample| draws[sample] < percent).collect();
            let turn = turn.min(chosen.len());
            chosen.rotate_left(turn);
            let (mut gatherer, mut to) = (Gatherer::new(&chosen), vec![0; chosen.len().div_ceil(4)]);
            for from in &rows {
                gatherer.copy(&from[..draws.len().div_ceil(4)], &mut to);
                for (place, &sample) in chosen.iter().enumerate() {
                    prop_assert_eq!(Call::get(&to, place), Call::get(from, sample));
                }
            }
        }
    }
}
