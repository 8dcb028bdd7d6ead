//! The reduced eigenequation of Ma and Amos (2012): a PCA with one row for each population in place of each person.

use nalgebra::{DMatrix, DVector};

use super::covariances::Covariances;

/// One principal component, as theory predicts it.
#[derive(Clone, Debug)]
pub struct Component {
    /// The variance along it, for each marker.
    pub eigenvalue: f64,
    /// Where each population's centroid lies along it, scaled as a PCA scales its samples' scores: to a sum of squares
    /// of 1 over all the people. The sign is arbitrary.
    pub centroids: Vec<f64>,
}

impl Covariances {
    /// The paper's equation 1: the components on which the populations differ, one fewer than them, largest first.
    pub fn components(&self) -> Vec<Component> {
        self.solve(1.0, &self.own_variances())
    }

    /// The paper's equation 7: the limit of [`Covariances::components`] as all sample sizes grow in proportion.
    /// Eigenvalues are for each person, and an admixed population adds only a zero.
    pub fn asymptotic_components(&self) -> Vec<Component> {
        self.solve(1.0 / self.sizes.sum(), &DVector::zeros(self.sizes.len()))
    }

    /// The mean eigenvalue of the components that only tell members of one population apart.
    pub(crate) fn noise(&self) -> f64 {
        self.own_variances().dot(&self.sizes) / self.sizes.sum()
    }

    /// The part of a person's variance that other members of the population do not share.
    fn own_variances(&self) -> DVector<f64> {
        &self.variances - self.pairs.diagonal()
    }

    /// Solves `H T H x = λ x`, where `T = weight·C diag(n) + diag(own)` and H takes away the mean over all the people.
    /// In `y = √n·x` the matrix is symmetric.
    fn solve(&self, weight: f64, own: &DVector<f64>) -> Vec<Component> {
        let count = self.sizes.len();
        let roots = self.sizes.map(f64::sqrt);
        let along_mean = &roots * roots.transpose() / self.sizes.sum();
        let centring = DMatrix::identity(count, count) - &along_mean;
        let total = self.pairs.component_mul(&(&roots * roots.transpose())) * weight + DMatrix::from_diagonal(own);
        // The constant vector has eigenvalue 0, as others may. Lowering it sorts it last, where it is dropped.
        let eigen = (&centring * &total * &centring - along_mean * (1.0 + total.norm())).symmetric_eigen();
        let solutions = eigen.eigenvalues.iter().zip(eigen.eigenvectors.column_iter());
        let mut components: Vec<_> = solutions
            .map(|(&eigenvalue, y)| Component { eigenvalue, centroids: y.component_div(&roots).data.into() })
            .collect();
        components.sort_by(|a, b| b.eigenvalue.total_cmp(&a.eigenvalue));
        components.pop();
        components
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::Scenario;

    fn covariances(scale: usize) -> Covariances {
        let [a, b, c, mixed] = [2, 5, 3, 4].map(|size| size * scale);
        let text = format!(
            "snps = 1\n[populations]
             A = {{ size = {a}, drift = 0.1 }}\nB = {{ size = {b}, drift = 0.2 }}\nC = {{ size = {c}, drift = 0.05 }}
             M = {{ size = {mixed}, shares = {{ A = 0.3, B = 0.7 }} }}"
        );
        text.parse::<Scenario>().unwrap().covariances()
    }

    #[test]
    fn the_reduced_equation_solves_the_full_one() {
        let reduced = covariances(1);
        let of: Vec<usize> = [2, 5, 3, 4].iter().enumerate().flat_map(|(k, &size)| vec![k; size]).collect();
        let entry =
            |i: usize, j: usize| if i == j { reduced.variance(of[i]) } else { reduced.covariance(of[i], of[j]) };
        let centring = DMatrix::identity(14, 14).add_scalar(-1.0 / 14.0);
        let full = &centring * DMatrix::from_fn(14, 14, entry) * &centring;
        let components = reduced.components();
        assert_eq!(components.len(), 3);
        for Component { eigenvalue, centroids } in components {
            let scores = DVector::from_fn(14, |person, _| centroids[of[person]]);
            assert!((&full * &scores - &scores * eigenvalue).norm() < 1e-9);
            assert!((scores.norm() - 1.0).abs() < 1e-9 && scores.sum().abs() < 1e-9);
        }
    }

    #[test]
    fn large_samples_approach_the_asymptotic_form_where_admixture_adds_no_axis() {
        let large = covariances(100_000);
        let (finite, limit) = (large.components(), large.asymptotic_components());
        for (finite, limit) in finite.iter().zip(&limit).take(2) {
            assert!((finite.eigenvalue / 1_400_000.0 / limit.eigenvalue - 1.0).abs() < 1e-3);
            let x = &limit.centroids;
            assert!((x[3] - 0.3 * x[0] - 0.7 * x[1]).abs() < 1e-12);
        }
        assert!(limit[2].eigenvalue.abs() < 1e-12);
    }
}
