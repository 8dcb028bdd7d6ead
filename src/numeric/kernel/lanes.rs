//! Sixteen integers that the compiler treats as one vector.

use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};

/// Integers in one [`Lanes`]: a cache line, and one AVX-512 register.
pub const LANES: usize = 16;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [i32; LANES]);

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
        self
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_sub(other.0[lane]);
        }
        self
    }
}

/// The nearest integer. Unlike a cast, which must saturate, this vectorises: adding 1.5 × 2⁵² leaves the integer in the
/// low bits of the mantissa.
#[inline(always)]
pub fn round(value: f64) -> i32 {
    (value + (3_u64 << 51) as f64).to_bits() as i32
}
