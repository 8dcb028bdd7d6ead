//! Random numbers that are addressed, not drawn in turn.
//!
//! Each number is a hash of the seed and of what it is for. So any thread can make any row, and a change to one
//! population leaves the others as they were.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// The address of a family of random numbers.
#[derive(Clone, Copy, Debug)]
pub struct Stream(u64);

impl Stream {
    pub fn new(seed: u64) -> Self {
        Self(0).at(seed)
    }

    /// One of this stream's independent branches, by SplitMix64's mixing function.
    pub fn at(self, index: u64) -> Self {
        let mut bits = self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ bits >> 31)
    }

    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self, |stream, byte| stream.at(byte.into())).at(u64::MAX)
    }

    /// A generator, for distributions that need several numbers.
    pub fn generator(self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.0)
    }

    /// Random bits, from 32-bit operations alone, so that a loop over `index` becomes vector instructions.
    #[inline(always)]
    pub fn bits(self, index: u32) -> u32 {
        let mut bits = (index ^ self.0 as u32).wrapping_mul(0x9e37_79b1);
        bits = (bits ^ bits >> 16).wrapping_add((self.0 >> 32) as u32).wrapping_mul(0x21f0_aaad);
        bits = (bits ^ bits >> 15).wrapping_mul(0x735a_2d97);
        bits ^ bits >> 15
    }

    /// A number from 0 up to, but never reaching, 1.
    #[inline(always)]
    pub fn uniform(self, index: u32) -> f32 {
        (self.bits(index) >> 8) as i32 as f32 / (1 << 24) as f32
    }
}
