//! How a sample's fields become a genotype, and which calls are not believed.

use crate::genome::{Call, Dosage};

/// GATK writes `0/0` over stretches with few reads or none, and says so only by a low GQ.
const LEAST_BLOCK_QUALITY: f32 = 20.0;
/// The depth at which a reference call reaches that GQ. If variant calls stayed below it, a shallow genome would lose
/// only its reference calls.
const LEAST_GVCF_DEPTH: f32 = 7.0;

/// The FORMAT fields that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Genotype,
    Dosage,
    Depth,
    LeastDepth,
    AlleleDepths,
    Quality,
    IlluminaQuality,
}

impl Field {
    pub const COUNT: usize = 7;

    pub fn named(key: &[u8]) -> Option<Self> {
        Some(match key {
            b"GT" => Self::Genotype,
            b"DS" => Self::Dosage,
            b"DP" => Self::Depth,
            b"MIN_DP" => Self::LeastDepth,
            b"AD" => Self::AlleleDepths,
            b"GQ" => Self::Quality,
            b"GQX" => Self::IlluminaQuality,
            _ => return None,
        })
    }
}

/// What a call needs behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scrutiny {
    /// A reference call needs one read.
    Ordinary,
    GvcfVariant,
    GvcfReference,
}

/// Whether an ALT stands for no allele in particular.
#[inline]
pub fn is_placeholder(alternate: &[u8]) -> bool {
    matches!(alternate, b"." | b"<NON_REF>" | b"<*>" | b"<X>")
}

/// The way to read one ALT of one record.
#[derive(Clone, Copy, Debug)]
pub struct Counting {
    /// The allele's number in GT, or none if only reference calls mean anything.
    pub allele: Option<u32>,
    pub scrutiny: Scrutiny,
}

impl Counting {
    pub fn new(alternates: &[u8], alternate: u16, in_gvcf: bool) -> Self {
        let mut all = alternates.split(|byte| *byte == b',');
        let in_gvcf = in_gvcf || all.clone().any(|allele| allele != b"." && is_placeholder(allele));
        let allele =
            all.nth(alternate.into()).filter(|allele| !is_placeholder(allele)).map(|_| u32::from(alternate) + 1);
        let scrutiny = match (in_gvcf, allele) {
            (false, _) => Scrutiny::Ordinary,
            (true, Some(_)) => Scrutiny::GvcfVariant,
            (true, None) => Scrutiny::GvcfReference,
        };
        Self { allele, scrutiny }
    }

    /// A GT of any ploidy, on the scale of a diploid. One missing or third allele makes it missing.
    pub fn genotype(self, alleles: impl Iterator<Item = Option<u32>>) -> Dosage {
        let (mut ploidy, mut copies, mut usable) = (0u32, 0u32, true);
        for allele in alleles {
            let is_counted = allele.is_some() && allele == self.allele;
            usable &= is_counted || allele == Some(0);
            (ploidy, copies) = (ploidy + 1, copies + u32::from(is_counted));
        }
        if usable && ploidy > 0 { Dosage::from_copies(2.0 * copies as f32 / ploidy as f32) } else { Dosage::MISSING }
    }

    /// A DS, which has a value for each ALT. Half a copy of the other ALTs makes it missing.
    pub fn dosage(self, values: impl Iterator<Item = Option<f32>>) -> Result<Dosage, String> {
        const ROUNDING: f32 = 0.01;
        let (mut copies, mut others) = (None, 0.0);
        for (allele, value) in (1..).zip(values) {
            match value {
                Some(value) if !(-ROUNDING..=2.0 + ROUNDING).contains(&value) => {
                    return Err(format!("{value} is not a dosage between 0 and 2"));
                }
                _ if Some(allele) == self.allele => copies = value,
                Some(value) if self.allele.is_none() => (copies, others) = (Some(0.0), others + value),
                _ => others += value.unwrap_or(0.0),
            }
        }
        Ok(copies.filter(|_| others < 0.5).map_or(Dosage::MISSING, Dosage::from_copies))
    }

    /// Whether reads stand behind a call. `sum` adds up the values of one of the sample's fields, if it has any.
    #[inline]
    pub fn believes(self, is_reference: bool, sum: impl Fn(Field) -> Option<f32>) -> bool {
        let depth = || sum(Field::Depth).or_else(|| sum(Field::AlleleDepths));
        let is_deep = |depth: Option<f32>| depth.is_none_or(|depth| depth >= LEAST_GVCF_DEPTH);
        match self.scrutiny {
            Scrutiny::Ordinary => !is_reference || depth() != Some(0.0),
            Scrutiny::GvcfVariant => is_deep(depth()),
            Scrutiny::GvcfReference => match sum(Field::Quality).or_else(|| sum(Field::IlluminaQuality)) {
                Some(quality) => quality >= LEAST_BLOCK_QUALITY && depth() != Some(0.0),
                None => is_deep(sum(Field::LeastDepth).or_else(depth)),
            },
        }
    }
}

/// The code of a diploid [`Call`], from the spellings of its two alleles and of the two that matter. It does not branch.
#[inline(always)]
pub fn call_code<T: PartialEq + Copy>([first, second]: [T; 2], reference: T, counted: T) -> u8 {
    let usable = ((first == reference) | (first == counted)) & ((second == reference) | (second == counted));
    let call = if first != second {
        Call::One
    } else if first == reference {
        Call::Zero
    } else {
        Call::Two
    };
    if usable { call as u8 } else { Call::Missing as u8 }
}
