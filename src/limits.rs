//! The largest inputs that are accepted. Each is far above biobank scale, and bounds what a damaged header can ask for.

/// Samples in one cohort.
pub const SAMPLES: usize = 20_000_000;
/// Variant records in one file.
pub const VARIANTS: usize = 4_000_000_000;
/// SNPs in a panel, and so in a reference to train on.
pub const PANEL_SNPS: usize = 20_000_000;
/// PCs in a panel.
pub const PCS: usize = 64;
/// Populations in a panel.
pub const POPULATIONS: usize = 2_000;
/// Bytes in one line of a text file, or one record of a binary one.
pub const LINE_BYTES: usize = 256 << 20;
/// Bytes that a file may unpack to when it is held whole: samples, labels, lists and regions.
pub const LIST_BYTES: u64 = 512 << 20;
/// The same for native weights, zip archives, and genotypes in no order.
pub const UNPACKED_BYTES: u64 = 4 << 30;
