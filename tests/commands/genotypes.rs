//! Simulated genotypes that a test can tamper with, and write in several formats.

use std::fmt::Write;

use admixscope::theory::Scenario;
use admixscope::{GenotypeTable, Input, Progress};

use crate::program::Folder;

/// Three distant populations, from which the usual panel is trained.
pub const SOURCES: &str =
    "A = { size = 40, drift = 0.1 }\nB = { size = 40, drift = 0.1 }\nC = { size = 40, drift = 0.1 }";
/// The same, with nobody sampled.
pub const UNSAMPLED: &str =
    "A = { size = 0, drift = 0.1 }\nB = { size = 0, drift = 0.1 }\nC = { size = 0, drift = 0.1 }";

#[derive(Clone)]
pub struct Snp {
    pub chromosome: String,
    pub position: u32,
    pub name: String,
    pub reference: String,
    pub alternate: String,
    /// Of ALT, in each sample.
    pub copies: Vec<Option<u8>>,
}

impl Snp {
    /// The same people, with REF and ALT exchanged.
    pub fn swap(&mut self) {
        std::mem::swap(&mut self.reference, &mut self.alternate);
        self.copies.iter_mut().flatten().for_each(|copies| *copies = 2 - *copies);
    }

    /// The same people, read from the other strand.
    pub fn flip(&mut self) {
        for allele in [&mut self.reference, &mut self.alternate] {
            *allele = "TGCA"["ACGT".find(allele.as_str()).unwrap()..][..1].into();
        }
    }
}

#[derive(Clone)]
pub struct Genotypes {
    pub snps: Vec<Snp>,
    pub names: Vec<String>,
    pub labels: Vec<String>,
}

impl Genotypes {
    /// `settings` are a scenario's first lines, and `populations` the rest.
    pub fn simulate(settings: &str, populations: &str) -> Self {
        let folder = Folder::new();
        let scenario: Scenario = format!("{settings}\n[populations]\n{populations}").parse().unwrap();
        scenario.write(folder.path("x"), &Progress::default()).unwrap();
        let input = Input { labels: Some(folder.path("x.labels.tsv")), ..Input::file(folder.path("x.bed")) };
        let table = GenotypeTable::read(&input, &Progress::default()).unwrap();
        let snp = |(index, line): (usize, &str)| {
            let fields: Vec<_> = line.split_whitespace().map(String::from).collect();
            let [chromosome, name, _, position, alternate, reference] = fields.try_into().unwrap();
            let copies = (0..table.samples().len()).map(|sample| table.copies(index, sample)).collect();
            Snp { chromosome, position: position.parse().unwrap(), name, reference, alternate, copies }
        };
        Self {
            snps: folder.read("x.bim").lines().enumerate().map(snp).collect(),
            names: table.samples().iter().map(|sample| sample.name.clone()).collect(),
            labels: table.samples().iter().map(|sample| sample.label.clone().unwrap()).collect(),
        }
    }

    /// A copy, with `change` applied to each SNP and its index.
    pub fn changed(&self, mut change: impl FnMut(usize, &mut Snp)) -> Self {
        let mut changed = self.clone();
        changed.snps.iter_mut().enumerate().for_each(|(index, snp)| change(index, snp));
        changed
    }

    pub fn changed_where(&self, test: impl Fn(usize, &Snp) -> bool, change: impl Fn(&mut Snp)) -> Self {
        self.changed(|index, snp| {
            if test(index, snp) {
                change(snp);
            }
        })
    }

    pub fn only_snps(&self, keep: impl Fn(usize, &Snp) -> bool) -> Self {
        let snps = self.snps.iter().enumerate().filter(|(index, snp)| keep(*index, snp)).map(|(_, snp)| snp.clone());
        Self { snps: snps.collect(), names: self.names.clone(), labels: self.labels.clone() }
    }

    pub fn only_samples(&self, chosen: impl IntoIterator<Item = usize>) -> Self {
        let chosen: Vec<_> = chosen.into_iter().collect();
        let pick = |all: &[String]| chosen.iter().map(|&sample| all[sample].clone()).collect();
        let snps = self.changed(|_, snp| snp.copies = chosen.iter().map(|&sample| snp.copies[sample]).collect()).snps;
        Self { snps, names: pick(&self.names), labels: pick(&self.labels) }
    }

    pub fn bed(&self, folder: &Folder, prefix: &str) {
        let byte = |four: &[Option<u8>]| {
            four.iter().rev().fold(0, |byte, copies| byte << 2 | [3, 2, 0, 1][usize::from(copies.unwrap_or(3))])
        };
        let calls = self.snps.iter().flat_map(|snp| snp.copies.chunks(4).map(byte));
        folder.write(&format!("{prefix}.bed"), [0x6c, 0x1b, 1].into_iter().chain(calls).collect::<Vec<u8>>());
        folder.write(
            &format!("{prefix}.bim"),
            self.lines(|s| format!("{} {} 0 {} {} {}", s.chromosome, s.name, s.position, s.alternate, s.reference)),
        );
        folder.write(
            &format!("{prefix}.fam"),
            self.names.iter().map(|name| format!("{name} {name} 0 0 0 -9\n")).collect::<String>(),
        );
    }

    /// With labels.
    pub fn eigenstrat(&self, folder: &Folder, prefix: &str) {
        folder.write(
            &format!("{prefix}.geno"),
            self.lines(|snp| {
                snp.copies.iter().map(|copies| ["2", "1", "0", "9"][usize::from(copies.unwrap_or(3))]).collect()
            }),
        );
        folder.write(
            &format!("{prefix}.snp"),
            self.lines(|s| format!("{} {} 0.0 {} {} {}", s.name, s.chromosome, s.position, s.reference, s.alternate)),
        );
        folder.write(
            &format!("{prefix}.ind"),
            self.names.iter().zip(&self.labels).map(|(name, label)| format!("{name} U {label}\n")).collect::<String>(),
        );
    }

    pub fn vcf(&self, folder: &Folder, name: &str) {
        self.vcf_with(folder, name, "GT", ["0/0", "0/1", "1/1", "./."]);
    }

    /// `calls` stand for 0, 1 and 2 copies, and for none.
    pub fn vcf_with(&self, folder: &Folder, name: &str, format: &str, calls: [&str; 4]) {
        let row = |s: &Snp| {
            let mut row = format!(
                "{}\t{}\t{}\t{}\t{}\t.\tPASS\t.\t{format}",
                s.chromosome, s.position, s.name, s.reference, s.alternate
            );
            s.copies.iter().for_each(|copies| write!(row, "\t{}", calls[usize::from(copies.unwrap_or(3))]).unwrap());
            row
        };
        let header = format!(
            "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{}\n",
            self.names.join("\t")
        );
        folder.write(name, header + &self.lines(row));
    }

    pub fn label_file(&self, folder: &Folder, name: &str) {
        folder.write(
            name,
            self.names.iter().zip(&self.labels).map(|(name, label)| format!("{name}\t{label}\n")).collect::<String>(),
        );
    }

    fn lines(&self, line: impl Fn(&Snp) -> String) -> String {
        self.snps.iter().map(|snp| line(snp) + "\n").collect()
    }
}

/// A folder with `panel.weights` and `panel.snpwt` trained on [`SOURCES`], which know REF, and 12 new people who are
/// 60% A, 30% B and 10% C. Those are written as `cohort.geno`.
pub fn usual() -> (Folder, Genotypes) {
    let (folder, reference) = (Folder::new(), Genotypes::simulate("snps = 6000", SOURCES));
    reference.vcf(&folder, "reference.vcf");
    reference.label_file(&folder, "reference.tsv");
    folder.succeeds("train reference.vcf --labels reference.tsv --pcs 4 -o panel.weights -o panel.snpwt");
    let cohort = Genotypes::simulate(
        "snps = 6000\ndraw = 1",
        &format!("{UNSAMPLED}\nMixed = {{ size = 12, shares = {{ A = 0.6, B = 0.3, C = 0.1 }} }}"),
    );
    cohort.eigenstrat(&folder, "cohort");
    (folder, cohort)
}

/// True or false for each number, as if by a coin that comes up true once in `odds` times.
pub fn one_in(odds: u64, number: usize) -> bool {
    let mixed = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32).is_multiple_of(odds)
}
