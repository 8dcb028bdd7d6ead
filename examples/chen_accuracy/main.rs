//! Chen et al. (2013), "Improved ancestry inference using weights from external reference panels", sections 3.1 and
//! 3.2: projected PCs agree with a PCA of reference and targets together, where a few markers and direct PCA do not.
//!
//! Run it as `cargo run --release --example chen_accuracy [GENOTYPES LABELS]`.

#[path = "../papers/mod.rs"]
mod papers;
#[path = "../papers/projection.rs"]
mod projection;
mod study;

use std::collections::BTreeMap;

use admixscope::GenotypeTable;
use anyhow::Result;
use papers::{Findings, NO_NUMBER, RealData, labelled, read, simulate};
use projection::project;
use study::Study;

fn main() -> Result<()> {
    let real = RealData::input();
    println!("{}", two_continents(&simulated_continents(100_000)?, "simulated")?);
    println!("{}", close_populations(simulated_neighbours(50_000, 1.0, 0.004)?, "simulated")?);
    if let Some((input, data)) = real {
        let table = read(&input)?;
        println!("{}", two_continents(&table, &data)?);
        println!("{}", close_populations(real_neighbours(&table)?, &format!("FIN, CEU+GBR and IBS+TSI of {data}"))?);
    }
    Ok(())
}

/// The paper's sample sizes. Its ASW hold relatives, for whom five siblings stand in.
fn simulated_continents(snps: usize) -> Result<GenotypeTable> {
    let populations = "CEU = { size = 112, drift = 0.15 }
        YRI = { size = 113, drift = 0.15 }
        ASW = { size = 44, shares = { CEU = 0.2, YRI = 0.8 }, spread = 0.06 }
        Family = { size = 5, shares = { CEU = 0.2, YRI = 0.8 }, siblings = 5 }";
    let mut everyone = simulate(1, snps, populations)?.genotypes;
    unite(&mut everyone, &["Family"], "ASW");
    Ok(everyone)
}

fn unite(table: &mut GenotypeTable, labels: &[&str], name: &str) {
    for label in table.samples_mut().iter_mut().filter_map(|sample| sample.label.as_mut()) {
        if labels.contains(&label.as_str()) {
            *label = name.into();
        }
    }
}

fn two_continents(table: &GenotypeTable, data: &str) -> Result<Findings> {
    let everyone = labelled(table, &["CEU", "YRI", "ASW"])?;
    let study = Study::new(&everyone, 1, |_, label| label != "ASW")?;
    let mut findings = Findings::new(format!("Section 3.1 and Figure 1: ASW on CEU and YRI ({data})"));
    add_sizes(&mut findings, &study, "813976 225 49");
    add_projection(&mut findings, &study, "all SNPs", ["1.000", "0.978"])?;
    add_few_markers(&mut findings, &study, &[10, 20, 50, 100])?;

    // Ten of each population, which stand at the two ends of the reference.
    let size = study.reference.samples().len();
    let few: Vec<_> = (0..everyone.samples().len()).filter(|i| !(10..size - 10).contains(i)).collect();
    let small = Study::new(&everyone.select_samples(&few), 1, |_, label| label != "ASW")?;
    add_projection(&mut findings, &small, "a reference of 20", ["1.000", "0.777"])?;
    findings.add("R², direct PCA of the targets", "0.101", study.direct()?);
    Ok(findings)
}

/// Three close populations, the third of them rare among the targets. `scale` multiplies every size.
fn simulated_neighbours(snps: usize, scale: f64, drift: f64) -> Result<Study> {
    let sizes = [2000.0, 700.0, 300.0, 1300.0, 328.0, 8.0].map(|size: f64| (size * scale).ceil() as usize);
    let [north, south, rare, more_north, more_south, more_rare] = sizes;
    let populations = format!(
        "NW = {{ size = {}, drift = {drift} }}\nSE = {{ size = {}, drift = {drift} }}\nAJ = {{ size = {}, drift = {} }}",
        north + more_north,
        south + more_south,
        rare + more_rare,
        drift / 2.0
    );
    let everyone = simulate(2, snps, &populations)?.genotypes;
    let starts = [0, north + more_north, north + more_north + south + more_south];
    Study::new(&everyone, 2, |i, _| starts.iter().zip(sizes).any(|(&start, size)| (start..start + size).contains(&i)))
}

/// Three groups of Europeans, with every third person as a target.
fn real_neighbours(table: &GenotypeTable) -> Result<Study> {
    let mut everyone = labelled(table, &["FIN", "CEU", "GBR", "IBS", "TSI"])?;
    unite(&mut everyone, &["CEU", "GBR"], "NW");
    unite(&mut everyone, &["IBS", "TSI"], "S");
    Study::new(&everyone, 2, |i, _| i % 3 > 0)
}

/// As in section 2.3, the reference's own labels are not used. Its samples are assigned to the nearest of the centroids
/// that the targets' groups have in the gold standard.
fn close_populations(mut study: Study, data: &str) -> Result<Findings> {
    let [reference_groups, gold_groups] = nearest_centroids(&study);
    for (sample, group) in study.reference.samples_mut().iter_mut().zip(reference_groups) {
        sample.label = Some(group);
    }
    let mut findings = Findings::new(format!("Section 3.2 and Figure 4: three close populations ({data})"));
    add_sizes(&mut findings, &study, "343070 6546 1636");
    add_projection(&mut findings, &study, "all SNPs", ["1.000 0.994", "1.013 0.844"])?;
    add_few_markers(&mut findings, &study, &[])?;
    findings.add("R², 150 informative markers", "0.418 0.407", study.with_informative_markers(150)?);
    findings.add("R², direct PCA of the targets", "0.955 0.003", study.direct()?);

    let report = project(&study.targets, &study.weights()?)?;
    let differs = |(i, gold): &(usize, &String)| report.nearest(*i).is_none_or(|nearest| nearest.name != **gold);
    let differing = gold_groups.iter().enumerate().filter(differs).count();
    findings.add("targets assigned unlike the gold standard", "5", [differing as f64]);
    Ok(findings)
}

/// The group whose centroid is nearest in the gold standard: for each reference sample, and for each target.
fn nearest_centroids(study: &Study) -> [Vec<String>; 2] {
    let mut members = BTreeMap::<_, Vec<usize>>::new();
    for (i, sample) in study.targets.samples().iter().enumerate() {
        members.entry(sample.label.clone().unwrap_or_default()).or_default().push(i);
    }
    let centroid = |members: &[usize]| -> Vec<f64> {
        study.gold.iter().map(|[_, pc]| members.iter().map(|&i| pc[i]).sum::<f64>() / members.len() as f64).collect()
    };
    let centroids: Vec<_> = members.iter().map(|(label, members)| (label, centroid(members))).collect();
    [0, 1].map(|part| {
        let nearest = |i: usize| {
            let distance = |to: &[f64]| study.gold.iter().zip(to).map(|(pc, x)| (pc[part][i] - x).powi(2)).sum::<f64>();
            centroids.iter().min_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1))).map(|(label, _)| (*label).clone())
        };
        (0..study.gold[0][part].len()).filter_map(nearest).collect()
    })
}

fn add_sizes(findings: &mut Findings, study: &Study, paper: &str) {
    let sizes = [study.targets.snps(), study.reference.samples().len(), study.targets.samples().len()];
    findings.add("SNPs, reference samples, targets", paper, sizes.map(|size| size as f64));
}

fn add_projection(findings: &mut Findings, study: &Study, setting: &str, [accuracy, slope]: [&str; 2]) -> Result<()> {
    let panel = study.weights()?;
    let found = study.projected(&panel)?;
    findings.add(format!("R², {setting}"), accuracy, found.iter().map(|pc| pc.r_squared));
    findings.add(format!("sample shrinkage, {setting}"), slope, found.iter().map(|pc| pc.slope));
    findings.add(format!("Lee's factor, {setting}"), NO_NUMBER, panel.axes().iter().map(|axis| axis.shrinkage));
    Ok(())
}

fn add_few_markers(findings: &mut Findings, study: &Study, informative: &[usize]) -> Result<()> {
    let panel = study.weights()?;
    for count in [100, 1000, 10_000].into_iter().filter(|count| *count < study.targets.snps()) {
        findings.add(format!("R² of PC1, {count} random SNPs"), NO_NUMBER, [study.with_random_snps(&panel, count)?]);
    }
    for &count in informative {
        findings.add(format!("R², {count} informative markers"), NO_NUMBER, study.with_informative_markers(count)?);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_snps_beat_few_markers_and_direct_pca_of_relatives() {
        let findings = two_continents(&simulated_continents(10_000).unwrap(), "").unwrap();
        let ours = |quantity| findings.ours(quantity)[0];
        assert!(ours("R², all SNPs") > 0.995 && ours("R², a reference of 20") > 0.9, "{findings}");
        assert!(ours("R² of PC1, 100 random") < ours("R² of PC1, 1000 random"), "{findings}");
        assert!(ours("R² of PC1, 100 random") + 0.2 < ours("R², 100 informative"), "{findings}");
        assert!(ours("R², 10 informative") < ours("R², 100 informative"), "{findings}");
        assert!(ours("R², 100 informative") < 0.95 && ours("R², direct") < 0.3, "{findings}");
        // A small reference shrinks new samples, by about the factor that Lee et al. predict. The slope of 49
        // people has a standard error of about 0.03.
        assert!(ours("sample shrinkage, all SNPs") > 0.97, "{findings}");
        let (found, predicted) = (ours("sample shrinkage, a reference of 20"), ours("Lee's factor, a reference of 20"));
        assert!(found < 0.93 && (found - predicted).abs() < 0.07, "{findings}");
    }

    #[test]
    fn projection_finds_a_rare_population_that_direct_pca_misses() {
        let findings = close_populations(simulated_neighbours(8000, 0.2, 0.022).unwrap(), "").unwrap();
        let (projected, markers) = (findings.ours("R², all SNPs"), findings.ours("R², 150 informative"));
        assert!(projected[0] > 0.98 && projected[1] > 0.9, "{findings}");
        assert!(markers[0] < projected[0] && markers[1] < projected[1] - 0.2, "{findings}");
        let direct = findings.ours("R², direct");
        assert!(direct[0] > 0.9 && direct[1] < 0.2, "{findings}");
        assert!(findings.ours("targets assigned")[0] <= 1.0, "{findings}");
    }
}
