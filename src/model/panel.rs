//! SNP weights, and the reference populations that they map.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{Mixture, ParentChoice};
use crate::genome::Sites;

/// SNP weights, with the populations that they were trained on.
///
/// Every position in a panel is on the *geometric scale* `z = σ·v`, where noise is about equal in all directions.
/// Tables and axes show the *reported scale* `v`, which is smartpca's.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub(crate) provenance: Provenance,
    pub(crate) sites: Sites,
    /// The reference frequency of each site's counted allele, strictly between 0 and 1.
    pub(crate) frequencies: Vec<f32>,
    /// `U`: a row for each site, and a column of length 1 for each axis.
    pub(crate) loadings: Array2<f32>,
    pub(crate) axes: Vec<Axis>,
    pub(crate) populations: Vec<Population>,
    /// Names that stand for a corner which no population occupies.
    pub(crate) mixtures: Vec<Mixture>,
    pub(crate) default_parents: Vec<ParentChoice>,
    /// The reference samples, where the panel keeps them.
    pub(crate) members: Vec<Member>,
}

/// Where a panel came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// A few words for a title bar.
    pub title: String,
    /// The data and the settings that made it.
    pub source: String,
    /// The program and version that made it.
    pub program: String,
}

/// One principal component.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// The singular value: the square root of the eigenvalue.
    pub sigma: f64,
    /// The factor by which new samples fall short on this axis, and which their scores are divided by.
    pub shrinkage: f64,
    /// The axis's share of the variance, where known.
    pub variance_share: Option<f64>,
    /// Whether the axis tells populations apart. Others can be plotted, and take no part in proportions or flags.
    pub counts: bool,
}

/// A labelled group of reference samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Population {
    /// The label, such as `YRI`.
    pub name: String,
    /// The name in full, or nothing.
    pub description: String,
    /// How many reference samples it has.
    pub size: u32,
    /// The mean position, on the geometric scale.
    pub centroid: Vec<f64>,
    /// The standard deviation along each axis, or nothing where that is not known.
    pub spread: Vec<f64>,
}

/// One reference sample, without its name.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// An index into the panel's populations.
    pub population: usize,
    pub position: Vec<f32>,
}

impl Panel {
    /// How many SNPs the panel has.
    pub fn snps(&self) -> usize {
        self.sites.len()
    }

    /// The principal components, largest first.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The reference populations.
    pub fn populations(&self) -> &[Population] {
        &self.populations
    }

    /// The indices of the axes that count.
    pub(crate) fn counting_axes(&self) -> Vec<usize> {
        (0..self.axes.len()).filter(|&axis| self.axes[axis].counts).collect()
    }
}
