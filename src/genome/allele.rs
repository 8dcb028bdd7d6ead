//! Alleles, and how a file's pair lies against a panel's.

use std::fmt;
use std::sync::LazyLock;

/// One allele of a SNP. The numbers are those of the weights format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allele {
    A = 0,
    C = 1,
    G = 2,
    T = 3,
    /// Written `0`, `X` or `.`: nobody in the file carries it, so the file does not name it.
    Unseen = 4,
    /// An indel, a symbolic allele, or a code such as `1` or `B`.
    Other = 5,
}

impl Allele {
    pub const ALL: [Self; 6] = [Self::A, Self::C, Self::G, Self::T, Self::Unseen, Self::Other];

    pub fn parse(text: &[u8]) -> Self {
        // A table, because bases come in no order that a branch predictor could learn.
        const LETTERS: [Allele; 256] = {
            let mut table = [Allele::Other; 256];
            let mut i = 0;
            while i < 5 {
                table[b"ACGTX"[i] as usize] = Allele::ALL[i];
                table[b"acgtx"[i] as usize] = Allele::ALL[i];
                i += 1;
            }
            table[b'0' as usize] = Allele::Unseen;
            table[b'.' as usize] = Allele::Unseen;
            table
        };
        match text {
            [letter] => LETTERS[usize::from(*letter)],
            b"<NON_REF>" | b"<*>" | b"<X>" => Self::Unseen,
            _ => Self::Other,
        }
    }

    pub fn letter(self) -> &'static str {
        ["A", "C", "G", "T", "X", "?"][self as usize]
    }

    pub fn is_base(self) -> bool {
        (self as u8) < 4
    }

    pub fn complement(self) -> Self {
        [Self::T, Self::G, Self::C, Self::A, Self::Unseen, Self::Other][self as usize]
    }
}

impl fmt::Display for Allele {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.letter())
    }
}

/// The two alleles of a SNP. Genotypes and frequencies are of `counted`: a file's ALT, where it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alleles {
    pub counted: Allele,
    pub other: Allele,
}

impl Alleles {
    /// Reads a REF and one ALT. A SNP that shares its row with an indel is padded (`ATT`, `GTT`), and is trimmed here.
    pub fn parse(reference: &[u8], alternate: &[u8]) -> Self {
        let padded = reference.len() > 1 && alternate.len() > 1 && reference[1..].eq_ignore_ascii_case(&alternate[1..]);
        let (reference, alternate) = if padded { (&reference[..1], &alternate[..1]) } else { (reference, alternate) };
        Self { counted: Allele::parse(alternate), other: Allele::parse(reference) }
    }

    /// Two different bases.
    pub fn is_snp(self) -> bool {
        self.both_seen() && self.counted != self.other
    }

    pub fn both_seen(self) -> bool {
        self.counted.is_base() && self.other.is_base()
    }

    /// A/T or C/G, which read the same on both strands.
    pub fn is_strand_ambiguous(self) -> bool {
        self.is_snp() && self.counted.complement() == self.other
    }

    pub fn swapped(self) -> Self {
        Self { counted: self.other, other: self.counted }
    }

    /// How these alleles of a file lie against a panel's, or `None` if they are of another variant.
    /// A strand-ambiguous pair is taken to be on the panel's strand.
    #[inline]
    pub fn orient(self, panel: Self) -> Option<Orientation> {
        // Each record is oriented several times, and alleles come in no order that a branch predictor could learn.
        static WAYS: LazyLock<ByPair<ByPair<Option<Orientation>>>> =
            LazyLock::new(|| by_pair(|file| by_pair(|panel| file.search(panel))));
        WAYS[self.counted as usize][self.other as usize][panel.counted as usize][panel.other as usize]
    }

    fn search(self, panel: Self) -> Option<Orientation> {
        if !panel.is_snp() || !(self.counted.is_base() || self.other.is_base()) {
            return None;
        }
        let agrees = |file: Allele, panel: Allele| (file == panel) | (file == Allele::Unseen);
        let fits = |panel: Self| agrees(self.counted, panel.counted) & agrees(self.other, panel.other);
        let opposite = Self { counted: panel.counted.complement(), other: panel.other.complement() };
        let ways = [panel, panel.swapped(), opposite, opposite.swapped()];
        ways.into_iter().position(fits).map(|way| Orientation { swapped: way % 2 == 1, flipped: way >= 2 })
    }
}

/// By the counted allele, and then the other.
type ByPair<T> = [[T; Allele::ALL.len()]; Allele::ALL.len()];

fn by_pair<T>(value: impl Fn(Alleles) -> T) -> ByPair<T> {
    Allele::ALL.map(|counted| Allele::ALL.map(|other| value(Alleles { counted, other })))
}

/// How a file's alleles lie against a panel's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    /// The file counts the panel's other allele.
    pub swapped: bool,
    /// The file is on the opposite strand.
    pub flipped: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn orient(reference: &str, alternate: &str) -> Option<(bool, bool)> {
        let found = Alleles::parse(reference.as_bytes(), alternate.as_bytes()).orient(Alleles::parse(b"A", b"G"));
        found.map(|way| (way.swapped, way.flipped))
    }

    #[test]
    fn pairs_match_swapped_flipped_or_both() {
        assert_eq!(orient("A", "G"), Some((false, false)));
        assert_eq!(orient("g", "a"), Some((true, false)));
        assert_eq!(orient("T", "C"), Some((false, true)));
        assert_eq!(orient("C", "T"), Some((true, true)));
    }

    #[test]
    fn an_unseen_allele_leaves_the_match_to_the_other() {
        assert_eq!(orient("A", "0"), Some((false, false)));
        assert_eq!(orient("G", "X"), Some((true, false)));
        assert_eq!(orient(".", "C"), Some((false, true)));
        assert_eq!(orient("0", "0"), None);
    }

    #[test]
    fn other_variants_do_not_match() {
        for (reference, alternate) in [("A", "C"), ("A", "A"), ("ATT", "A"), ("A", "*"), ("1", "2"), ("AT", "GC")] {
            assert_eq!(orient(reference, alternate), None, "{reference}/{alternate}");
        }
    }

    #[test]
    fn a_padded_snp_is_trimmed() {
        assert_eq!(orient("ATT", "GTT"), Some((false, false)));
    }
}
