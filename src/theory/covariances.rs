//! The parameters in which Ma and Amos (2012) state their theory: how allele counts vary together across markers.

use nalgebra::{DMatrix, DVector};

use super::genotypes::ANCESTRAL_FREQUENCIES;
use super::scenario::{Group, Scenario};
use crate::error::{Error, Result};
use crate::genome::GenotypeTable;

/// The variances and covariances of allele counts, across markers, within and between some sampled populations.
#[derive(Clone, Debug)]
pub struct Covariances {
    pub(super) names: Vec<String>,
    pub(super) sizes: DVector<f64>,
    /// Of two different people, one from each population.
    pub(super) pairs: DMatrix<f64>,
    /// Of one person.
    pub(super) variances: DVector<f64>,
}

/// A sampled population, for [`Covariances::from_frequencies`].
#[derive(Clone, Copy, Debug)]
pub struct Sampled<'a> {
    /// Its name.
    pub name: &'a str,
    /// How many people are sampled: at least one.
    pub size: usize,
    /// Its share from each source.
    pub shares: &'a [f64],
}

impl Covariances {
    /// From the mean of each source's allele frequencies and their covariance matrix, given row by row: the paper's
    /// equations 4 to 6, 11 and 12.
    ///
    /// # Panics
    ///
    /// If `covariance` or some population's shares do not have an entry for each of `means`.
    pub fn from_frequencies(means: &[f64], covariance: &[f64], populations: &[Sampled]) -> Self {
        let sources = DMatrix::from_row_slice(means.len(), means.len(), covariance);
        let shares = DMatrix::from_fn(populations.len(), means.len(), |row, source| populations[row].shares[source]);
        let mixed = &shares * sources * shares.transpose();
        let mixed_means = shares * DVector::from_column_slice(means);
        Self {
            names: populations.iter().map(|population| population.name.into()).collect(),
            sizes: DVector::from_iterator(populations.len(), populations.iter().map(|sampled| sampled.size as f64)),
            variances: mixed_means.zip_map(&mixed.diagonal(), |mean, variance| 2.0 * (mean * (1.0 - mean) + variance)),
            pairs: 4.0 * mixed,
        }
    }

    /// Estimates the parameters for each label, in order of first appearance. Samples with no label take no part, nor do
    /// SNPs at which some population has no pair of calls.
    pub fn estimate(table: &GenotypeTable) -> Result<Self> {
        let (names, members) = members_by_label(table);
        let count = names.len();
        if count < 2 {
            return Err(Error::request("covariance parameters need samples with two labels or more"));
        }
        let (mut means, mut squares, mut within) =
            (DVector::zeros(count), DVector::zeros(count), DVector::zeros(count));
        let (mut pairs, mut used) = (DMatrix::zeros(count, count), 0.0);
        for snp in 0..table.snps() {
            let Some(moments) = members.iter().map(|members| moments(table, snp, members)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let [mean, square, product] = [0, 1, 2].map(|moment| DVector::from_fn(count, |k, _| moments[k][moment]));
            pairs.ger(1.0, &mean, &mean, 1.0);
            (means, squares, within, used) = (means + mean, squares + square, within + product, used + 1.0);
        }
        if used == 0.0 {
            return Err(Error::request("covariance parameters need SNPs that are called in every population"));
        }
        pairs.set_diagonal(&within);
        means /= used;
        Ok(Self {
            names,
            sizes: DVector::from_fn(count, |k, _| members[k].len() as f64),
            pairs: pairs / used - &means * means.transpose(),
            variances: squares / used - means.component_mul(&means),
        })
    }

    /// The populations, in the order that every index refers to.
    pub fn populations(&self) -> &[String] {
        &self.names
    }

    /// The variance of one person's allele count.
    pub fn variance(&self, population: usize) -> f64 {
        self.variances[population]
    }

    /// The covariance of the allele counts of two different people.
    pub fn covariance(&self, a: usize, b: usize) -> f64 {
        self.pairs[(a, b)]
    }

    /// Hudson's Fst between two populations. NaN if one of them is a single person, whose own alleles would pass for drift.
    pub fn fst(&self, a: usize, b: usize) -> f64 {
        if self.sizes[a].min(self.sizes[b]) < 2.0 {
            return f64::NAN;
        }
        let squared_difference = (self.pairs[(a, a)] + self.pairs[(b, b)] - 2.0 * self.pairs[(a, b)]) / 4.0;
        let heterozygosity = |population| self.variances[population] - self.pairs[(population, population)];
        squared_difference / (squared_difference + (heterozygosity(a) + heterozygosity(b)) / 2.0)
    }
}

fn members_by_label(table: &GenotypeTable) -> (Vec<String>, Vec<Vec<usize>>) {
    let (mut names, mut members) = (Vec::<String>::new(), Vec::<Vec<usize>>::new());
    for (index, sample) in table.samples().iter().enumerate() {
        let Some(label) = &sample.label else { continue };
        match names.iter().position(|name| name == label) {
            Some(population) => members[population].push(index),
            None => {
                names.push(label.clone());
                members.push(vec![index]);
            }
        }
    }
    (names, members)
}

/// At one SNP: the mean count, the mean square, and the mean product of two different people's counts.
fn moments(table: &GenotypeTable, snp: usize, members: &[usize]) -> Option<[f64; 3]> {
    let calls = members.iter().filter_map(|&sample| table.copies(snp, sample)).map(f64::from);
    let (called, sum, squares) =
        calls.fold((0.0, 0.0, 0.0), |(n, sum, squares), g| (n + 1.0, sum + g, squares + g * g));
    // A population of one has no pairs, and their covariance then drops out of the eigenequation.
    let product = if members.len() == 1 { squares } else { (sum * sum - squares) / (called * (called - 1.0)) };
    (called >= members.len().min(2) as f64).then_some([sum / called, squares / called, product])
}

impl Scenario {
    /// The parameters that this scenario has in the limit of many SNPs. Where people have their own shares, or
    /// relatives, they are the means over all pairs.
    pub fn covariances(&self) -> Covariances {
        let (low, high) = ANCESTRAL_FREQUENCIES.into_inner();
        let (mean, ancestral) = ((low + high) / 2.0, (high - low).powi(2) / 12.0);
        let drifted: Vec<f64> =
            self.sources.iter().map(|source| source.drift * (mean * (1.0 - mean) - ancestral)).collect();
        let covariance = DMatrix::from_diagonal(&DVector::from_column_slice(&drifted)).add_scalar(ancestral);

        let dense = |group: &Group| {
            let mut shares = vec![0.0; self.sources.len()];
            group.shares.iter().for_each(|&(source, share)| shares[source] = share);
            shares
        };
        let shares: Vec<_> = self.groups.iter().map(dense).collect();
        let sampled = self.groups.iter().zip(&shares).map(|(group, shares)| Sampled {
            name: &group.name,
            size: group.size,
            shares,
        });
        let means = vec![mean; drifted.len()];
        let mut result = Covariances::from_frequencies(&means, covariance.as_slice(), &sampled.collect::<Vec<_>>());

        for (k, group) in self.groups.iter().enumerate() {
            let varied: f64 =
                group.shares.iter().map(|&(j, share)| group.spread * share * (1.0 - share) * drifted[j]).sum();
            result.variances[k] += 2.0 * varied;
            // Siblings have the same shares, and half of their alleles in common.
            let extra = (4.0 * varied + result.variances[k] - result.pairs[(k, k)]) / 2.0;
            result.pairs[(k, k)] += group.sibling_pairs() * extra;
        }
        result
    }
}

impl Group {
    /// The share of the pairs of members who are siblings.
    fn sibling_pairs(&self) -> f64 {
        let pairs = |people: usize| people * people.saturating_sub(1);
        let related = self.size / self.siblings * pairs(self.siblings) + pairs(self.size % self.siblings);
        related as f64 / pairs(self.size).max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_from_a_simulation_agree_with_the_scenario() {
        let text = "snps = 50_000\nmissing = 0.05\n[populations]
            A = { size = 20, drift = 0.3 }
            B = { size = 1, drift = 0.05 }
            Recent = { size = 200, shares = { A = 0.4, B = 0.6 }, spread = 0.3 }
            Kin = { size = 10, shares = { A = 0.5, B = 0.5 }, siblings = 6 }";
        let scenario: Scenario = text.parse().unwrap();
        let (exact, found) = (scenario.covariances(), Covariances::estimate(&scenario.simulate().genotypes).unwrap());
        assert_eq!(found.populations(), ["A", "B", "Recent", "Kin"]);
        assert!((&exact.variances - &found.variances).amax() < 0.01, "{}{}", exact.variances, found.variances);
        assert!(found.fst(0, 1).is_nan() && (found.fst(0, 2) - exact.fst(0, 2)).abs() < 0.015);
        let mut errors = &exact.pairs - &found.pairs;
        errors[(1, 1)] = 0.0;
        assert!(errors.amax() < 0.012, "{errors}");
    }

    #[test]
    fn one_label_or_no_calls_are_refused() {
        let refusal = |text: &str| {
            Covariances::estimate(&text.parse::<Scenario>().unwrap().simulate().genotypes).unwrap_err().to_string()
        };
        let one = "snps = 9\nmissing = 1\n[populations]\nA = { size = 2, drift = 0.1 }";
        assert!(refusal(one).contains("two labels"));
        assert!(refusal(&format!("{one}\nB = {{ size = 2, drift = 0.1 }}")).contains("called in every population"));
    }
}
