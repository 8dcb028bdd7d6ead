//! The SNPs of a panel.

use super::{Alleles, Locus, Names};

/// A list of SNPs, with everything by which a file's variants can be recognised as them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sites {
    pub names: Names,
    pub alleles: Vec<Alleles>,
    /// None, one or [`Build::MOST`].
    pub builds: Vec<Build>,
}

/// Where the sites lie on one assembly of the genome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Build {
    /// `GRCh37`, say. Empty for the unnamed build of a user's reference.
    pub name: String,
    pub loci: Vec<Locus>,
    /// Which allele the assembly itself has at each site, where that is known.
    pub reference: Option<Vec<SiteAllele>>,
}

impl Build {
    pub const MOST: usize = 2;
}

/// One of a site's two [`Alleles`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteAllele {
    Other = 0,
    Counted = 1,
}

impl Sites {
    pub fn len(&self) -> usize {
        self.alleles.len()
    }

    /// Adds sites that are on the same builds.
    pub fn append(&mut self, later: Self) {
        self.names.append(&later.names);
        self.alleles.extend(later.alleles);
        for (build, later) in self.builds.iter_mut().zip(later.builds) {
            build.loci.extend(later.loci);
            build.reference.iter_mut().zip(later.reference).for_each(|(known, more)| known.extend(more));
        }
    }

    /// The sites with these indices, in that order.
    pub fn select(&self, chosen: &[usize]) -> Self {
        fn pick<T: Copy>(all: &[T], chosen: &[usize]) -> Vec<T> {
            chosen.iter().map(|&site| all[site]).collect()
        }
        let build = |build: &Build| Build {
            name: build.name.clone(),
            loci: pick(&build.loci, chosen),
            reference: build.reference.as_deref().map(|reference| pick(reference, chosen)),
        };
        Self {
            names: chosen.iter().map(|&site| self.names.get(site)).collect(),
            alleles: pick(&self.alleles, chosen),
            builds: self.builds.iter().map(build).collect(),
        }
    }
}
