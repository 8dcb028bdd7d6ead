//! From opened genotypes to scores, proportions and trained panels.

pub mod admix;
pub mod matching;
pub mod outliers;
pub mod project;
mod standardiser;
pub mod train;
