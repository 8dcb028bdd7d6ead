//! The inputs that no other tool makes from a PLINK fileset.

use std::fs;
use std::io::Write;

use admixscope::{GenotypeTable, Panel};
use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::data::Data;

type Random = Xoshiro256PlusPlus;

/// What a VCF has for each genotype.
#[derive(Clone, Copy, Debug)]
pub enum Fields {
    /// `GT`.
    Calls,
    /// `GT:AD:DP:GQ:PL`, as a joint caller writes them.
    Reads,
    /// `DS` alone, a little off each call.
    Dosages,
}

/// A cohort as a bgzipped VCF, with this many rows of other variants after each of its own.
pub fn vcf(data: &Data, prefix: &str, fields: Fields, others: u32) -> Result<String> {
    let name = format!("{prefix}_{fields:?}_{others}.vcf.gz");
    data.ensure(&name, || {
        let ((table, variants), mut random) = (data.load(prefix)?, Random::seed_from_u64(1));
        let keys = ["GT", "GT:AD:DP:GQ:PL", "DS"][fields as usize];
        data.write_compressed(&name, |out| {
            vcf_header(&table, out)?;
            for (snp, variant) in variants.iter().enumerate() {
                let [chromosome, id, _, position, alternate, reference] = variant.as_slice() else {
                    anyhow::bail!("a short .bim line")
                };
                write!(out, "\n{chromosome}\t{position}\t{id}\t{reference}\t{alternate}\t.\tPASS\t.\t{keys}")?;
                (0..table.samples().len())
                    .try_for_each(|sample| genotype(table.copies(snp, sample), fields, &mut random, out))?;
                for offset in 1..=others {
                    let (position, number) =
                        (position.parse::<u32>()? + offset, random.random_range(10_000_000..900_000_000));
                    let (bases, quality, depth) = (
                        ["A\tG", "C\tT", "G\tA", "T\tC", "AT\tA"],
                        random.random_range(30..900),
                        random.random_range(10..60),
                    );
                    write!(
                        out,
                        "\n{chromosome}\t{position}\trs{number}\t{}\t{quality}\tPASS\tDP={depth}\t{keys}",
                        bases[random.random_range(0..5)]
                    )?;
                    let frequency = random.random::<f64>().powi(3);
                    for _ in table.samples() {
                        let copies = u8::from(random.random_bool(frequency)) + u8::from(random.random_bool(frequency));
                        genotype(Some(copies), fields, &mut random, out)?;
                    }
                }
            }
            Ok(writeln!(out)?)
        })
    })
}

fn vcf_header(table: &GenotypeTable, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "##fileformat=VCFv4.2")?;
    for (key, number, kind) in [
        ("GT", "1", "String"),
        ("AD", "R", "Integer"),
        ("DP", "1", "Integer"),
        ("GQ", "1", "Integer"),
        ("PL", "G", "Integer"),
        ("DS", "A", "Float"),
    ] {
        writeln!(out, "##FORMAT=<ID={key},Number={number},Type={kind},Description=\"{key}\">")?;
    }
    write!(out, "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT")?;
    Ok(table.samples().iter().try_for_each(|sample| write!(out, "\t{}", sample.name))?)
}

fn genotype(copies: Option<u8>, fields: Fields, random: &mut Random, out: &mut dyn Write) -> std::io::Result<()> {
    let call = ["\t0/0", "\t0/1", "\t1/1", "\t./."][usize::from(copies.unwrap_or(3))];
    match (fields, copies) {
        (Fields::Calls, _) => out.write_all(call.as_bytes()),
        (Fields::Reads, None) => write!(out, "{call}:0,0:0:.:0,0,0"),
        (Fields::Reads, Some(copies)) => {
            let depth = random.random_range(15..45_u32);
            let variant_reads = [0, random.random_range(depth / 3..2 * depth / 3), depth][usize::from(copies)];
            let [a, b, c] = [0, 1, 2]
                .map(|other: u8| u32::from(other.abs_diff(copies)).pow(2) * (3 * depth + random.random_range(0..9)));
            write!(out, "{call}:{},{variant_reads}:{depth}:{}:{a},{b},{c}", depth - variant_reads, (3 * depth).min(99))
        }
        (Fields::Dosages, None) => out.write_all(b"\t."),
        (Fields::Dosages, Some(copies)) => {
            let thousandths = (1000 * i32::from(copies) + random.random_range(-100..100)).clamp(0, 2000);
            write!(out, "\t{}.{:03}", thousandths / 1000, thousandths % 1000)
        }
    }
}

/// A cohort as EIGENSTRAT text.
pub fn eigenstrat(data: &Data, prefix: &str) -> Result<String> {
    let name = format!("{prefix}_text");
    data.ensure(&format!("{name}.geno"), || {
        let (table, variants) = data.load(prefix)?;
        data.write(&format!("{name}.ind"), |out| {
            Ok(table.samples().iter().try_for_each(|sample| writeln!(out, "{:>20} U Control", sample.name))?)
        })?;
        data.write(&format!("{name}.snp"), |out| {
            Ok(variants
                .iter()
                .try_for_each(|v| writeln!(out, "{:>20} {:>3} 0.0 {:>12} {} {}", v[1], v[0], v[3], v[4], v[5]))?)
        })?;
        data.write(&format!("{name}.geno"), |out| {
            let row = |snp| {
                (0..table.samples().len())
                    .map(|sample| b'0' + table.copies(snp, sample).unwrap_or(9))
                    .chain([b'\n'])
                    .collect::<Vec<_>>()
            };
            Ok((0..table.snps()).try_for_each(|snp| out.write_all(&row(snp)))?)
        })
    })
}

/// A PLINK 1 fileset with its SNPs in random order within each chromosome, which plink2 needs to stay whole.
pub fn shuffled(data: &Data, prefix: &str) -> Result<String> {
    let name = format!("{prefix}_shuffled");
    data.ensure(&name, || {
        let [bed, bim, fam] =
            ["bed", "bim", "fam"].map(|extension| fs::read(data.path(&format!("{prefix}.{extension}"))));
        let (bed, bim) = (bed?, String::from_utf8(bim?)?);
        let mut rows: Vec<_> = bim.lines().zip(bed[3..].chunks((bed.len() - 3) / bim.lines().count())).collect();
        let mut random = Random::seed_from_u64(1);
        rows.chunk_by_mut(|a, b| a.0.split('\t').next() == b.0.split('\t').next())
            .for_each(|chromosome| chromosome.shuffle(&mut random));
        fs::write(data.path(&format!("{name}.fam")), fam?)?;
        data.write(&format!("{name}.bim"), |out| Ok(rows.iter().try_for_each(|(line, _)| writeln!(out, "{line}"))?))?;
        data.write(&format!("{name}.bed"), |out| {
            Ok([&bed[..3]]
                .into_iter()
                .chain(rows.iter().map(|(_, calls)| *calls))
                .try_for_each(|bytes| out.write_all(bytes))?)
        })
    })
}

/// The prefix of a 23andMe download of 600,000 lines, as `.txt` and `.zip`. It has the built-in panel's named SNPs.
pub fn consumer(data: &Data) -> Result<String> {
    const LINES: usize = 600_000;
    data.ensure("genome", || {
        Panel::built_in()?.save(data.path("built_in.snpwt"))?;
        let (weights, mut random) = (fs::read_to_string(data.path("built_in.snpwt"))?, Random::seed_from_u64(1));
        let mut known =
            weights.lines().filter(|line| line.starts_with("rs")).map(|line| line.split(' ').collect::<Vec<_>>());
        data.write("genome.txt", |out| {
            writeln!(out, "# This data file generated by 23andMe\n# rsid\tchromosome\tposition\tgenotype")?;
            for line in 0..LINES {
                let other = format!("rs{}", random.random_range(200_000_000..900_000_000));
                let snp =
                    (line % 10 == 0).then(|| known.next()).flatten().unwrap_or_else(|| vec![&other, "A", "G", "0.3"]);
                let frequency: f64 = snp[3].parse()?;
                let [first, second] = [(); 2].map(|()| if random.random_bool(frequency) { snp[1] } else { snp[2] });
                writeln!(
                    out,
                    "{}\t{}\t{}\t{first}{second}",
                    snp[0],
                    1 + line * 22 / LINES,
                    400 * line + random.random_range(1..400)
                )?;
            }
            Ok(())
        })?;
        data.run("zip -q genome.zip genome.txt")
    })
}
