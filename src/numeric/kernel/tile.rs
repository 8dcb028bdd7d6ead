//! The two passes over one tile of targets, whose sums stay in the second-level cache meanwhile.

use std::cell::RefCell;
use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice, zeroed_box, zeroed_vec};

use super::sums::{BUNDLE, add_lanes};
use super::words::{SQUARE_TARGETS, Square, WORD_STEPS};
use super::{Codes, Lanes, Terms};

pub const TILE_TARGETS: usize = 2048;
const SQUARES: usize = TILE_TARGETS / SQUARE_TARGETS;
/// Tables in a pass: one for each byte of a word.
const TABLES: usize = WORD_STEPS / 4;
/// The low bit of every code.
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// The sum of four steps for each byte of codes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Table {
    sums: [Lanes; 256],
    /// Bytes without a missing code fall in under half of the cache's sets. This shifts each table onto other sets.
    stagger: [Lanes; 21],
}

/// A thread's working memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scratch {
    tables: [Table; TABLES],
    squares: [Square; SQUARES],
    /// For each word of the squares, a bit for each missing code in two runs of steps: see [`step_of_bit`].
    missing: [u64; TILE_TARGETS],
    /// The indices of the words that have any.
    pending: [u16; TILE_TARGETS],
}

impl Scratch {
    pub fn with(work: impl FnOnce(&mut Self)) {
        thread_local!(static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(zeroed_box()));
        SCRATCH.with_borrow_mut(|scratch| work(scratch));
    }
}

pub struct Tile {
    pub targets: Range<usize>,
    /// By vector, then target.
    pub dense: Vec<Lanes>,
    /// The sparse terms of the steps where a target is missing: by bundle, then target.
    pub missing: Vec<[Lanes; BUNDLE]>,
}

impl Tile {
    pub fn new(shape: super::Shape, targets: Range<usize>) -> Self {
        let (dense, missing) =
            (zeroed_vec(shape.dense_vectors * targets.len()), zeroed_vec(shape.sparse_bundles * targets.len()));
        Self { targets, dense, missing }
    }

    #[inline(always)]
    pub fn add(&mut self, codes: Codes, terms: &Terms, scratch: &mut Scratch) {
        let count = self.targets.len();
        let squares = &mut scratch.squares[..count.div_ceil(SQUARE_TARGETS)];
        let missing = &mut scratch.missing[..squares.len() * SQUARE_TARGETS];
        for first in (0..terms.steps).step_by(2 * WORD_STEPS) {
            missing.fill(0);
            for (half, first) in (first..terms.steps).step_by(WORD_STEPS).take(2).enumerate() {
                codes.fetch(first, self.targets.start, squares);
                for (vector, sums) in self.dense.chunks_exact_mut(count).enumerate() {
                    build_tables(terms, first, vector, &mut scratch.tables);
                    look_up(&scratch.tables, squares, sums);
                }
                for (missing, word) in missing.iter_mut().zip(cast_slice::<_, u64>(squares)) {
                    *missing |= (word & !(word >> 1) & LOW_BITS) << half;
                }
            }
            if terms.shape.sparse_bundles > 0 {
                let mut found = 0;
                for (index, bits) in missing.iter().enumerate() {
                    scratch.pending[found % TILE_TARGETS] = index as u16;
                    found += usize::from(*bits != 0);
                }
                for (bundle, sums) in self.missing.chunks_exact_mut(count).enumerate() {
                    add_missing(terms, first, bundle, missing, &scratch.pending[..found], sums);
                }
            }
        }
    }
}

#[inline(always)]
fn build_tables(terms: &Terms, first_step: usize, vector: usize, tables: &mut [Table; TABLES]) {
    for (i, table) in tables.iter_mut().enumerate() {
        let mut pairs = [[Lanes::default(); 16]; 2];
        for (pair, sums) in pairs.iter_mut().enumerate() {
            let step = first_step + 4 * i + 2 * pair;
            for (codes, sum) in sums.iter_mut().enumerate() {
                *sum = dense_term(terms, step, codes % 4, vector) + dense_term(terms, step + 1, codes / 4, vector);
            }
        }
        for (sums, high) in table.sums.chunks_exact_mut(16).zip(&pairs[1]) {
            for (sum, low) in sums.iter_mut().zip(&pairs[0]) {
                *sum = *high + *low;
            }
        }
    }
}

/// Zero past the last step.
#[inline(always)]
fn dense_term(terms: &Terms, step: usize, code: usize, vector: usize) -> Lanes {
    const ZERO: Lanes = Lanes([0; _]);
    *terms.dense.get((4 * step + code) * terms.shape.dense_vectors + vector).unwrap_or(&ZERO)
}

#[inline(always)]
fn look_up(tables: &[Table; TABLES], squares: &[Square], sums: &mut [Lanes]) {
    for (square, sums) in squares.iter().zip(sums.chunks_mut(SQUARE_TARGETS)) {
        for (column, sums) in (0..square.0[0].len()).zip(sums.chunks_mut(WORD_STEPS)) {
            for (words, sum) in square.0.iter().zip(sums) {
                let mut total = *sum;
                for (table, byte) in tables.iter().zip(words[column].to_le_bytes()) {
                    total = total + table.sums[usize::from(byte)];
                }
                *sum = total;
            }
        }
    }
}

/// Two words' missing codes share one mask: the first word's take the even bits, and the second's the odd ones.
#[inline(always)]
fn step_of_bit(bit: usize) -> usize {
    bit / 2 + bit % 2 * WORD_STEPS
}

#[inline(always)]
fn add_missing(
    terms: &Terms,
    first_step: usize,
    bundle: usize,
    missing: &[u64],
    pending: &[u16],
    sums: &mut [[Lanes; BUNDLE]],
) {
    const ZERO: [Lanes; BUNDLE] = [Lanes([0; _]); BUNDLE];
    let term =
        |bit| terms.sparse.get((first_step + step_of_bit(bit)) * terms.shape.sparse_bundles + bundle).unwrap_or(&ZERO);
    let by_bit: [_; 64] = std::array::from_fn(term);
    let mut every_step = ZERO;
    for term in by_bit {
        add_lanes(&mut every_step, term);
    }
    for &index in pending {
        let Some(sum) = sums.get_mut(Square::target(usize::from(index))) else { continue };
        let (mut bits, mut total) = (missing[usize::from(index)], *sum);
        if bits.count_ones() <= 32 {
            while bits != 0 {
                add_lanes(&mut total, by_bit[bits.trailing_zeros() as usize]);
                bits &= bits - 1;
            }
        } else {
            add_lanes(&mut total, &every_step);
            let mut called = !bits;
            while called != 0 {
                for (sum, term) in total.iter_mut().zip(by_bit[called.trailing_zeros() as usize]) {
                    *sum = *sum - *term;
                }
                called &= called - 1;
            }
        }
        *sum = total;
    }
}
