//! Each sample's proportions, and what is doubtful about it.

use std::fmt;

use ndarray::Array2;

use super::Parents;

/// A cohort's proportions for one choice of parents, a row for each sample. NaN stands for no value.
#[derive(Clone, Debug)]
pub struct Admixture {
    pub(crate) parents: Parents,
    /// A column for each parent. A row adds up to 1.
    pub(crate) shares: Array2<f32>,
    /// The standard error of each share.
    pub(crate) errors: Array2<f32>,
    /// From the simplex, as a fraction of its mean edge.
    pub(crate) distances: Vec<f32>,
    /// The index of the panel's population whose centroid is nearest.
    pub(crate) nearest: Vec<Option<u16>>,
    pub(crate) flags: Vec<Flags>,
}

impl Admixture {
    /// A sample's shares, unless they are too uncertain to give.
    pub(crate) fn shares_of(&self, sample: usize) -> Option<&[f32]> {
        self.shares.row(sample).to_slice().filter(|shares| shares[0].is_finite())
    }
}

/// A reason to doubt a sample's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// Some proportion has a standard error above 0.10.
    FewSnps,
    /// The panel, or these parents, do not describe the sample.
    PoorFit,
    /// The sample lies far from the others with its label.
    LabelOutlier,
}

impl Flag {
    /// Every flag.
    pub const ALL: [Self; 3] = [Self::FewSnps, Self::PoorFit, Self::LabelOutlier];

    /// The flag as tables spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::FewSnps => "few_snps",
            Self::PoorFit => "poor_fit",
            Self::LabelOutlier => "label_outlier",
        }
    }
}

/// A set of [`Flag`]s. It displays as `ok`, or as a list with commas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flags(u8);

impl Flags {
    /// Whether there are none.
    pub fn is_ok(self) -> bool {
        self.0 == 0
    }

    /// Whether `flag` is among them.
    pub fn contains(self, flag: Flag) -> bool {
        self.0 >> flag as u8 & 1 == 1
    }

    /// The flags in the set.
    pub fn iter(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.into_iter().filter(move |flag| self.contains(*flag))
    }

    pub(crate) fn raise_if(&mut self, flag: Flag, holds: bool) {
        self.0 |= u8::from(holds) << flag as u8;
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_ok() { f.pad("ok") } else { f.pad(&self.iter().map(Flag::name).collect::<Vec<_>>().join(",")) }
    }
}
