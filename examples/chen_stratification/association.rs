//! Tests of association between a SNP and a binary trait. Each gives a χ² with one degree of freedom.

use admixscope::theory::Agreement;
use nalgebra::{DMatrix, DVector};

/// Armitage's trend test. A missing genotype is NaN.
pub fn trend_test(genotypes: &[f64], affected: &[f64]) -> f64 {
    let called = genotypes.iter().filter(|copies| !copies.is_nan()).count();
    called as f64 * Agreement::of(genotypes.iter().copied().zip(affected.iter().copied())).r_squared
}

/// The likelihood-ratio test of the SNP in a logistic regression on it and these covariates.
pub fn adjusted_test(genotypes: &[f64], affected: &[f64], covariates: &[Vec<f64>]) -> Option<f64> {
    let columns: Vec<&[f64]> = covariates.iter().map(Vec::as_slice).chain([genotypes]).collect();
    let complete: Vec<_> = (0..affected.len()).filter(|&i| columns.iter().all(|column| !column[i].is_nan())).collect();
    let design = DMatrix::from_fn(complete.len(), columns.len(), |row, column| columns[column][complete[row]]);
    let design = design.insert_column(0, 1.0);
    let outcome = DVector::from_fn(complete.len(), |row, _| affected[complete[row]]);
    let without_snp = design.clone().remove_column(columns.len());
    Some(2.0 * (log_likelihood(&design, &outcome)? - log_likelihood(&without_snp, &outcome)?))
}

/// The maximum, by Newton's method. `None` if it is not reached.
fn log_likelihood(design: &DMatrix<f64>, outcome: &DVector<f64>) -> Option<f64> {
    let mut effects = DVector::zeros(design.ncols());
    for _ in 0..50 {
        let risks = (design * &effects).map(|odds| 1.0 / (1.0 + (-odds).exp()));
        let gradient = design.tr_mul(&(outcome - &risks));
        let weighted = design.map_with_location(|row, _, x| x * risks[row] * (1.0 - risks[row]));
        let step = design.tr_mul(&weighted).cholesky()?.solve(&gradient);
        if step.dot(&gradient) < 1e-9 {
            return Some(risks.zip_map(outcome, |risk, y| if y > 0.5 { risk } else { 1.0 - risk }.ln()).sum());
        }
        effects += step;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In a table of 30, 10, 10 and 30, Pearson's χ² is 20 and the likelihood ratio's is 120 ln 1.5 + 40 ln 0.5.
    #[test]
    fn both_tests_match_a_two_by_two_table() {
        let cells = [(0.0, 0.0, 30), (0.0, 1.0, 10), (1.0, 0.0, 10), (1.0, 1.0, 30), (f64::NAN, 1.0, 5)];
        let (genotypes, affected): (Vec<_>, Vec<_>) =
            cells.iter().flat_map(|&(g, y, count)| vec![(g, y); count]).unzip();
        assert!((trend_test(&genotypes, &affected) - 20.0).abs() < 1e-9);
        let expected = 120.0 * 1.5_f64.ln() + 40.0 * 0.5_f64.ln();
        assert!((adjusted_test(&genotypes, &affected, &[]).unwrap() - expected).abs() < 1e-6);
    }
}
