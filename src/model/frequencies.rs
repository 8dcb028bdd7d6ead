//! Allele frequencies by population: enough to train a panel without anyone's genotypes.

use ndarray::{Array2, Axis};

use crate::genome::Sites;

/// The frequency of each SNP's ALT allele in each of several populations.
#[derive(Clone, Debug)]
pub struct FrequencyTable {
    pub(crate) sites: Sites,
    pub(crate) populations: Vec<Surveyed>,
    /// A row for each site, and a column for each population.
    pub(crate) frequencies: Array2<f32>,
}

/// A population whose frequencies were counted.
#[derive(Clone, Debug)]
pub struct Surveyed {
    pub name: String,
    pub description: String,
    /// How many people were counted.
    pub size: u32,
}

impl FrequencyTable {
    /// Sorts the SNPs by their place on the first build, and keeps one for each place.
    pub(crate) fn in_genome_order(self) -> Self {
        let loci = &self.sites.builds[0].loci;
        let mut order: Vec<_> = (0..self.sites.len()).collect();
        order.sort_by_key(|&site| (loci[site], !self.sites.alleles[site].is_snp()));
        order.dedup_by(|a, b| loci[*a] == loci[*b] && loci[*a].is_placed());
        Self {
            sites: self.sites.select(&order),
            frequencies: self.frequencies.select(Axis(0), &order),
            populations: self.populations,
        }
    }
}
