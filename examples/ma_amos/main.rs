//! Ma and Amos (2012), "Principal components analysis of population admixture": an admixed population lies at the
//! weighted mean of its parents' centroids.
//!
//! Run it as `cargo run --release --example ma_amos [GENOTYPES LABELS]`.
//!
//! The copy of the paper at hand has lost most numbers outside Table 1, settings as well as results. Where a setting
//! is not said to be the paper's, it is ours.

#[path = "../papers/mod.rs"]
mod papers;

use admixscope::theory::{Agreement, Component, Covariances, Placement, Sampled};
use admixscope::{GenotypeTable, Progress, principal_components};
use anyhow::{Context, Result};
use papers::{Findings, NO_NUMBER, RealData, labelled, read, simulate};

const SNPS: usize = 100_000;

fn main() -> Result<()> {
    let real = RealData::input();
    println!("{}", table_1()?);
    for experiment in [two_way, two_way_slanted, two_way_recent, inclined_triangle, four_parents] {
        println!("{}", experiment(SNPS)?);
    }
    println!("{}", areas_against_distances()?);
    if let Some((input, data)) = real {
        let table = read(&input)?;
        let title = format!("Figure 4: ASW on the CEU-YRI segment, beside CHB ({data})");
        println!("{}", real_population(title, &table, "ASW", &["CEU", "YRI"])?);
        let title = format!("Figure 7: MXL in the CEU-PEL-YRI triangle, beside CHB; PEL stands in for Pima ({data})");
        println!("{}", real_population(title, &table, "MXL", &["CEU", "PEL", "YRI"])?);
    }
    Ok(())
}

/// The three parents of Table 1, and a population with these shares from them.
fn hypothetical(shares: &[f64; 3]) -> Vec<Component> {
    let covariance = [0.1, 0.01, 0.04, 0.01, 0.1, 0.09, 0.04, 0.09, 0.1];
    let populations = [
        Sampled { name: "P1", size: 9000, shares: &[1.0, 0.0, 0.0] },
        Sampled { name: "P2", size: 8000, shares: &[0.0, 1.0, 0.0] },
        Sampled { name: "P3", size: 7000, shares: &[0.0, 0.0, 1.0] },
        Sampled { name: "P4", size: 10_000, shares },
    ];
    Covariances::from_frequencies(&[0.4; 3], &covariance, &populations).components()
}

/// Where one population lies against the first `parents` of them, on these components.
fn place(components: &[Component], population: usize, parents: usize) -> Result<Placement> {
    let centroid = |k: usize| components.iter().map(|component| component.centroids[k]).collect::<Vec<_>>();
    Placement::of(&centroid(population), &(0..parents).map(centroid).collect::<Vec<_>>())
        .context("the parents coincide")
}

/// The components that the paper draws its centroids from: equation 1, with parameters estimated from the genotypes.
fn estimated(table: &GenotypeTable) -> Result<Vec<Component>> {
    Ok(Covariances::estimate(table)?.components())
}

fn table_1() -> Result<Findings> {
    let mut findings = Findings::new("Table 1 and Figure 5: three-way admixture (theory, from the paper's parameters)");
    let components = hypothetical(&[0.2, 0.6, 0.2]);
    findings.add("eigenvalues", "3599.06 204.80 0.32", components.iter().map(|component| component.eigenvalue));
    let printed = ["-0.82 0.50 0.23 0.18", "-0.10 -0.48 0.86 -0.13", "-0.17 -0.58 -0.22 0.77"];
    for (i, (Component { centroids, .. }, paper)) in components.iter().zip(printed).enumerate() {
        // The table scales each vector to length 1, and starts it with a negative number.
        let scale = -centroids[0].signum() / centroids.iter().map(|x| x * x).sum::<f64>().sqrt();
        findings.add(format!("eigenvector {}", i + 1), paper, centroids.iter().map(|x| x * scale));
    }
    findings.add("areas", "0.2 0.6 0.2", place(&components[..2], 3, 3)?.shares);
    Ok(findings)
}

fn two_way(snps: usize) -> Result<Findings> {
    let populations = "P1 = { size = 70, drift = 0.05 }
        P2 = { size = 70, drift = 0.05 }
        P3 = { size = 35, shares = { P1 = 0.5, P2 = 0.5 } }
        P4 = { size = 35, shares = { P1 = 0.3, P2 = 0.7 } }
        P5 = { size = 35, shares = { P1 = 0.7, P2 = 0.3 } }";
    let components = estimated(&simulate(1, snps, populations)?.genotypes)?;
    let mut findings = Findings::new("Figure 1: old two-way admixture (simulated)");
    let shares = (2..5).map(|k| Ok(place(&components[..1], k, 2)?.shares[0])).collect::<Result<Vec<_>>>()?;
    findings.add("P1's share of P3, P4, P5", "near 0.5 0.3 0.7", shares);
    findings.add("eigenvalues", "one is large", components.iter().map(|component| component.eigenvalue));
    Ok(findings)
}

/// Two parents, a third population that slants their segment, and two admixed ones.
fn beside_a_third(spread: f64) -> String {
    format!(
        "P1 = {{ size = 70, drift = 0.05 }}
         P2 = {{ size = 50, drift = 0.05 }}
         P3 = {{ size = 60, drift = 0.05 }}
         P4 = {{ size = 35, shares = {{ P1 = 0.3, P2 = 0.7 }}, spread = {spread} }}
         P5 = {{ size = 35, shares = {{ P1 = 0.7, P2 = 0.3 }}, spread = {spread} }}"
    )
}

fn two_way_slanted(snps: usize) -> Result<Findings> {
    let components = estimated(&simulate(2, snps, &beside_a_third(0.0))?.genotypes)?;
    let placed = [place(&components[..2], 3, 2)?, place(&components[..2], 4, 2)?];
    let mut findings = Findings::new("Figure 2: the same beside a third population (simulated with 0.3 and 0.7)");
    findings.add("P1's share of P4, P5", NO_NUMBER, placed.iter().map(|placed| placed.shares[0]));
    findings.add("distance from the segment / its length", "small", placed.iter().map(|placed| placed.distance));
    Ok(findings)
}

/// Places each admixed person in a PCA of everyone, against the centroids of the parents' samples.
fn place_people(
    table: &GenotypeTable,
    pcs: usize,
    parents: &[&str],
    admixed: &[&str],
) -> Result<Vec<(usize, Placement)>> {
    let scores = principal_components(table, pcs, &Progress::default())?;
    let members = |labels: &[&str]| -> Vec<usize> {
        let is_member = |&i: &usize| table.samples()[i].label.as_deref().is_some_and(|label| labels.contains(&label));
        (0..table.samples().len()).filter(is_member).collect()
    };
    let centroid = |members: &[usize]| -> Vec<f64> {
        scores.iter().map(|pc| members.iter().map(|&i| pc[i]).sum::<f64>() / members.len() as f64).collect()
    };
    let corners: Vec<_> = parents.iter().map(|parent| centroid(&members(&[parent]))).collect();
    let place = |i| Ok((i, Placement::of(&centroid(&[i]), &corners).context("the parents coincide")?));
    members(admixed).into_iter().map(place).collect()
}

fn two_way_recent(snps: usize) -> Result<Findings> {
    let simulation = simulate(3, snps, &beside_a_third(0.15))?;
    let people = place_people(&simulation.genotypes, 2, &["P1", "P2"], &["P4", "P5"])?;
    let truth = |person| f64::from(simulation.truth.proportions(person)[0]);
    let agreement = Agreement::of(people.iter().map(|(person, placed)| (placed.shares[0], truth(*person))));
    let mut findings = Findings::new("Figure 3: recent admixture, where each person has their own share (simulated)");
    findings.add("R² and slope of people's shares on the truth", "very close", [agreement.r_squared, agreement.slope]);
    let farthest = people.iter().map(|(_, placed)| placed.distance).fold(0.0, f64::max);
    findings.add("farthest person from the segment / its length", NO_NUMBER, [farthest]);
    Ok(findings)
}

fn inclined_triangle(snps: usize) -> Result<Findings> {
    // The shares, and the sizes of the parents, are the paper's.
    let populations = "P1 = { size = 15, drift = 0.05 }
        P2 = { size = 25, drift = 0.05 }
        P3 = { size = 10, drift = 0.05 }
        P4 = { size = 20, drift = 0.05 }
        P5 = { size = 30, shares = { P1 = 0.2, P2 = 0.5, P3 = 0.3 } }";
    let components = estimated(&simulate(6, snps, populations)?.genotypes)?;
    let (admixed, outsider) = (place(&components[..3], 4, 3)?, place(&components[..3], 3, 3)?);
    let mut findings = Findings::new("Figure 6: the inclined triangle (simulated)");
    findings.add("areas", "near 0.2 0.5 0.3", admixed.shares);
    findings.add("P5 from the plane / mean edge", "small", [admixed.distance]);
    findings.add("P4, which is not admixed", NO_NUMBER, [outsider.distance]);
    Ok(findings)
}

fn four_parents(snps: usize) -> Result<Findings> {
    let populations = "P1 = { size = 60, drift = 0.05 }
        P2 = { size = 50, drift = 0.05 }
        P3 = { size = 40, drift = 0.05 }
        P4 = { size = 70, drift = 0.05 }
        P5 = { size = 30, shares = { P1 = 0.1, P2 = 0.2, P3 = 0.3, P4 = 0.4 } }";
    let components = estimated(&simulate(4, snps, populations)?.genotypes)?;
    let mut findings = Findings::new("Equation 25: four parents (simulated with 0.1, 0.2, 0.3 and 0.4)");
    findings.add("volumes", "the shares", place(&components[..3], 4, 4)?.shares);
    Ok(findings)
}

fn areas_against_distances() -> Result<Findings> {
    let placed = place(&hypothetical(&[0.1, 0.7, 0.2])[..2], 3, 3)?;
    let mut findings = Findings::new("Figure S3: areas against distances (theory, with the parents of Table 1)");
    findings.add("P3's share / P1's, by areas", "2", [placed.shares[2] / placed.shares[0]]);
    findings.add("distance to P1 / distance to P3", "1.04 (0.083 / 0.080)", [placed.nearness[2] / placed.nearness[0]]);
    findings.add("shares by areas", "0.1 0.7 0.2", placed.shares);
    findings.add("shares by inverse distances", NO_NUMBER, placed.nearness);
    Ok(findings)
}

/// An admixed population, its proxy parents and CHB.
fn real_population(title: String, all: &GenotypeTable, admixed: &str, parents: &[&str]) -> Result<Findings> {
    let table = labelled(all, &[parents, &["CHB", admixed]].concat())?;
    let count = parents.len();
    let components = &estimated(&table)?[..count];
    let (centroid, outsider) = (place(components, count + 1, count)?, place(components, count, count)?);
    let mut findings = Findings::new(title);
    findings.add(format!("mean shares of {}", parents.join(", ")), NO_NUMBER, centroid.shares);
    findings.add("centroid's distance / mean edge", "small", [centroid.distance]);
    findings.add("CHB's distance", NO_NUMBER, [outsider.distance]);
    let people = place_people(&table, count, parents, &[admixed])?;
    let near = people.iter().filter(|(_, placed)| placed.distance < 0.1).count();
    findings.add("people within 0.1 of an edge's length, and in all", "most", [near as f64, people.len() as f64]);
    Ok(findings)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEW_SNPS: usize = 10_000;

    #[track_caller]
    fn assert_near(findings: &Findings, quantity: &str, expected: &[f64], tolerance: f64) {
        let ours = findings.ours(quantity);
        let near = ours.len() == expected.len() && ours.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
        assert!(near, "{quantity} should be {expected:?} in {findings}");
    }

    #[test]
    fn table_1_is_met_to_its_last_digit() {
        let findings = table_1().unwrap();
        assert_near(&findings, "eigenvalues", &[3599.06, 204.80, 0.32], 0.005);
        assert_near(&findings, "eigenvector 1", &[-0.82, 0.50, 0.23, 0.18], 0.005);
        assert_near(&findings, "eigenvector 2", &[-0.10, -0.48, 0.86, -0.13], 0.005);
        assert_near(&findings, "eigenvector 3", &[-0.17, -0.58, -0.22, 0.77], 0.005);
        assert_near(&findings, "areas", &[0.2, 0.6, 0.2], 0.001);
    }

    #[test]
    fn old_admixture_cuts_the_segment_and_adds_no_axis() {
        let findings = two_way(FEW_SNPS).unwrap();
        assert_near(&findings, "P1's share", &[0.5, 0.3, 0.7], 0.02);
        let eigenvalues = findings.ours("eigenvalues");
        assert!(eigenvalues[0] > 5.0 * eigenvalues[1] && eigenvalues[1] < 1.1 * eigenvalues[3], "{findings}");

        let findings = two_way_slanted(FEW_SNPS).unwrap();
        assert_near(&findings, "P1's share", &[0.3, 0.7], 0.02);
        assert_near(&findings, "distance", &[0.0, 0.0], 0.02);
    }

    #[test]
    fn recent_admixture_spreads_along_the_segment() {
        let findings = two_way_recent(FEW_SNPS).unwrap();
        assert_near(&findings, "R²", &[1.0, 1.0], 0.05);
        assert_near(&findings, "farthest", &[0.0], 0.1);
    }

    #[test]
    fn areas_and_volumes_give_the_shares() {
        let findings = inclined_triangle(FEW_SNPS).unwrap();
        assert_near(&findings, "areas", &[0.2, 0.5, 0.3], 0.03);
        assert!(findings.ours("P5")[0] < 0.03 && findings.ours("P4")[0] > 0.5, "{findings}");
        assert_near(&four_parents(FEW_SNPS).unwrap(), "volumes", &[0.1, 0.2, 0.3, 0.4], 0.02);
    }

    #[test]
    fn distances_do_not() {
        let findings = areas_against_distances().unwrap();
        assert_near(&findings, "shares by areas", &[0.1, 0.7, 0.2], 0.001);
        assert!(findings.ours("distance to P1")[0] < 1.5, "{findings}");
    }

    #[test]
    fn the_experiment_for_real_people_finds_simulated_shares() {
        let populations = "CEU = { size = 40, drift = 0.1 }\nYRI = { size = 40, drift = 0.1 }
            CHB = { size = 40, drift = 0.1 }\nASW = { size = 30, shares = { CEU = 0.2, YRI = 0.8 } }";
        let table = simulate(5, FEW_SNPS, populations).unwrap().genotypes;
        let findings = real_population(String::new(), &table, "ASW", &["CEU", "YRI"]).unwrap();
        assert_near(&findings, "mean shares", &[0.2, 0.8], 0.02);
        assert_near(&findings, "people", &[30.0, 30.0], 0.0);
        let absent = real_population(String::new(), &table, "MXL", &["CEU", "YRI"]).err().unwrap();
        assert!(absent.to_string().contains("labelled MXL"));
    }
}
