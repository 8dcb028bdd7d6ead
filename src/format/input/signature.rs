//! Recognises a genotype file by its first bytes.

use super::eigenstrat::Layout;
use super::{consumer, text};

/// What a file's unpacked content looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    Bed,
    Pgen,
    Eigenstrat(Layout),
    Vcf,
    Bcf,
    Consumer,
    Zip,
    /// Something that cannot be read, with what to say of it.
    Foreign(&'static str),
    /// Anything else, such as a companion file.
    Unknown,
}

impl Signature {
    pub fn of(head: &[u8]) -> Self {
        let binary = match head {
            [] => Self::Foreign("is empty"),
            [0x6c, 0x1b, 0, ..] => Self::Foreign(SAMPLE_MAJOR),
            [0x6c, 0x1b, 1, ..] => Self::Bed,
            [0x6c, 0x1b, ..] => Self::Pgen,
            [b'G', b'E', b'N', b'O', b' ', ..] => Self::Eigenstrat(Layout::Packed),
            [b'T', b'G', b'E', b'N', b'O', b' ', ..] => Self::Eigenstrat(Layout::Transposed),
            [b'B', b'C', b'F', 2, ..] => Self::Bcf,
            [b'P', b'K', 3, 4, ..] => Self::Zip,
            [b'B', b'A', b'M', 1, ..] | [b'C', b'R', b'A', b'M', 1..=4, ..] => Self::Foreign(READS),
            [b'T', b'B', b'I', 1, ..] | [b'C', b'S', b'I', 1, ..] => Self::Foreign(INDEX),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] | [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Foreign(COMPRESSED),
            _ if head.get(16..20) == Some(b"bgen") => Self::Foreign(BGEN),
            _ if head.get(257..262) == Some(b"ustar") => Self::Foreign("is a tar archive; unpack it with `tar -xf`"),
            _ => Self::Unknown,
        };
        if binary == Self::Unknown { Self::of_text(head) } else { binary }
    }

    fn of_text(head: &[u8]) -> Self {
        let mut lines = text::lines(head).map(|(_, line)| line.trim_ascii());
        let Some(first) = lines.clone().next() else { return Self::Unknown };
        if text::has_mac_line_ends(head) && first.is_ascii() {
            return Self::Foreign(text::MAC_LINE_ENDS);
        }
        let names_columns = |line: &[u8]| line.starts_with(b"#CHROM\tPOS");
        if first.starts_with(b"##fileformat=VCF")
            || lines.find(|line| !line.starts_with(b"##")).is_some_and(names_columns)
        {
            return Self::Vcf;
        }
        let fields: Vec<_> = text::fields(first).take(8).collect();
        match fields[..] {
            [digits] if digits.iter().all(u8::is_ascii_digit) => Self::Eigenstrat(Layout::Digits),
            [[b'@', ..], ..] => Self::Foreign(READS),
            [[b'>', ..], ..] => Self::Foreign("holds sequences (FASTA), not genotypes"),
            [[b'<', ..], ..] => Self::Foreign("is a web page, not genotypes; its download may have failed"),
            [b"[Header]", ..] => Self::Foreign("is an Illumina report; export it from GenomeStudio as PLINK files"),
            _ if consumer::is_download(head) => Self::Consumer,
            _ => Self::Unknown,
        }
    }
}

const SAMPLE_MAJOR: &str = "is an old, sample-major .bed; rewrite it with `plink2 --bfile NAME --make-bed --out NEW`";
const READS: &str = "holds sequencing reads, not genotypes; call them first, such as with `bcftools mpileup` and \
                     `bcftools call -m` on aligned reads";
const INDEX: &str = "is an index; name the VCF or BCF that it belongs to";
const COMPRESSED: &str = "is compressed with bzip2 or xz; unpack it, or pipe it in and name `-` as the file";
const BGEN: &str =
    "is a BGEN file; convert it with `plink2 --bgen NAME.bgen ref-first --sample NAME.sample --make-pgen`";
