//! From copies of an allele to the standardised genotype `x = (g − 2p)/√(p(1 − p))`.

/// A SNP's allele frequency, as the standardisation uses it.
#[derive(Clone, Copy)]
pub struct Standardiser {
    mean: f64,
    /// How far one copy moves `x`.
    pub step: f64,
}

impl Standardiser {
    #[inline(always)]
    pub fn new(frequency: f32) -> Self {
        let p = f64::from(frequency);
        Self { mean: 2.0 * p, step: 1.0 / (p * (1.0 - p)).sqrt() }
    }

    /// The same SNP, for a row that counts the other allele.
    #[inline(always)]
    pub fn swapped_if(self, swapped: bool) -> Self {
        if swapped { Self { mean: 2.0 - self.mean, step: -self.step } } else { self }
    }

    #[inline(always)]
    pub fn x(self, copies: f64) -> f64 {
        (copies - self.mean) * self.step
    }

    /// `x` for each of [`Call::ALL`](crate::genome::Call::ALL), with 0 for a missing one.
    #[inline(always)]
    pub fn by_call(self) -> [f64; 4] {
        [self.x(2.0), 0.0, self.x(1.0), self.x(0.0)]
    }

    /// The largest size of `x`.
    #[inline(always)]
    pub fn extreme(self) -> f64 {
        self.x(0.0).abs().max(self.x(2.0).abs())
    }
}
