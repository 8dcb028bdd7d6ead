//! The native `.weights` format. `docs/weights.md` describes it, and every version that was released must stay readable.

use std::io::{self, Write};
use std::path::Path;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::genome::{Allele, Alleles, Build, Chromosome, Locus, SiteAllele, Sites};
use crate::limits;
use crate::model::{Axis, Member, Mixture, Panel, ParentChoice, Population, Provenance};

pub const MAGIC: &[u8] = b"\x89ADMIXW\n";
const VERSION: u32 = 1;

/// Everything but the long arrays, as JSON.
#[derive(Serialize, Deserialize)]
struct Header {
    provenance: Provenance,
    snps: usize,
    name_bytes: usize,
    builds: Vec<BuildHeader>,
    axes: Vec<Axis>,
    /// For each axis, the loading that a stored 1 stands for.
    loading_units: Vec<f32>,
    populations: Vec<Population>,
    mixtures: Vec<Mixture>,
    default_parents: Vec<ParentChoice>,
    members: usize,
}

#[derive(Serialize, Deserialize)]
struct BuildHeader {
    name: String,
    knows_reference: bool,
    /// Each chromosome, with the number of SNPs in a row that lie on it.
    chromosome_runs: Vec<(u32, usize)>,
}

pub fn write(panel: &Panel, out: &mut dyn Write) -> io::Result<()> {
    let sites = &panel.sites;
    let largest = |axis| panel.loadings.column(axis).fold(f32::MIN_POSITIVE * 1e6, |largest, u| largest.max(u.abs()));
    let build_header = |build: &Build| BuildHeader {
        name: build.name.clone(),
        knows_reference: build.reference.is_some(),
        chromosome_runs: build
            .loci
            .chunk_by(|a, b| a.chromosome == b.chromosome)
            .map(|run| (run[0].chromosome.0, run.len()))
            .collect(),
    };
    let header = Header {
        provenance: panel.provenance.clone(),
        snps: sites.len(),
        name_bytes: sites.names.iter().map(|name| name.len() + 1).sum(),
        builds: sites.builds.iter().map(build_header).collect(),
        axes: panel.axes.clone(),
        loading_units: (0..panel.axes.len()).map(|axis| largest(axis) / f32::from(i16::MAX)).collect(),
        populations: panel.populations.clone(),
        mixtures: panel.mixtures.clone(),
        default_parents: panel.default_parents.clone(),
        members: panel.members.len(),
    };
    let json = serde_json::to_vec(&header)?;

    let mut bytes = [MAGIC, &VERSION.to_le_bytes(), &(json.len() as u32).to_le_bytes(), &json].concat();
    bytes.extend(sites.names.iter().flat_map(|name| name.iter().chain(b"\n")));
    bytes.extend(sites.alleles.iter().map(|alleles| (alleles.counted as u8) << 4 | alleles.other as u8));
    for build in &sites.builds {
        bytes.extend(build.loci.iter().flat_map(|locus| locus.position.to_le_bytes()));
        bytes.extend(build.reference.iter().flatten().map(|allele| *allele as u8));
    }
    bytes.extend(panel.frequencies.iter().flat_map(|frequency| frequency.to_le_bytes()));
    bytes.extend(
        panel
            .loadings
            .iter()
            .zip(header.loading_units.iter().cycle())
            .flat_map(|(u, unit)| ((u / unit).round() as i16).to_le_bytes()),
    );
    bytes.extend(panel.members.iter().flat_map(|member| (member.population as u16).to_le_bytes()));
    bytes.extend(panel.members.iter().flat_map(|member| &member.position).flat_map(|z| z.to_le_bytes()));
    out.write_all(&bytes)?;
    out.write_all(&crc32fast::hash(&bytes).to_le_bytes())
}

pub fn read(bytes: &[u8], path: &Path) -> Result<Panel> {
    let damaged = |how: &str| Error::file(path, format!("this weights file is damaged: {how}. Copy or train it again"));
    let mut rest = Reader(bytes.strip_prefix(MAGIC).ok_or_else(|| damaged("it does not begin as one"))?);
    let version = rest.number().ok_or_else(|| damaged("it is cut short"))?;
    if version > VERSION {
        let message = format!(
            "it is in weights format {version}, which is newer than the {VERSION} that this program reads; upgrade admixscope"
        );
        return Err(Error::file(path, message));
    }
    if bytes.split_last_chunk().is_none_or(|(body, checksum)| crc32fast::hash(body) != u32::from_le_bytes(*checksum)) {
        return Err(damaged("its checksum is wrong, so it was cut short or changed"));
    }
    let panel = rest
        .panel()
        .filter(|_| rest.0.len() == size_of::<u32>())
        .ok_or_else(|| damaged("its parts do not fit together"))?;
    panel.fault().map_or(Ok(panel), |fault| Err(damaged(fault)))
}

/// The bytes not yet read. Every count is checked against them before anything is allocated.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn array<const WIDTH: usize>(&mut self, count: usize) -> Option<&'a [[u8; WIDTH]]> {
        Some(self.0.split_off(..count.checked_mul(WIDTH)?)?.as_chunks().0)
    }

    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.array(1)?[0]))
    }

    fn floats(&mut self, count: usize) -> Option<Vec<f32>> {
        Some(self.array(count)?.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect())
    }

    fn panel(&mut self) -> Option<Panel> {
        let length = self.number()?;
        let header: Header = serde_json::from_slice(self.bytes(length as usize)?).ok()?;
        let (snps, pcs) = (header.snps, header.axes.len());
        let units_fit =
            header.loading_units.len() == pcs && header.loading_units.iter().all(|unit| (0.0..1e-3).contains(unit));
        if snps > limits::PANEL_SNPS
            || !(1..=limits::PCS).contains(&pcs)
            || !units_fit
            || header.builds.len() > Build::MOST
        {
            return None;
        }

        let names = self.bytes(header.name_bytes)?;
        let mut start = 0;
        let names = memchr::memchr_iter(b'\n', names)
            .map(|end| &names[std::mem::replace(&mut start, end + 1)..end])
            .collect::<crate::genome::Names>();
        let allele = |code: u8| Allele::ALL[usize::from(code).min(Allele::Other as usize)];
        let alleles = self
            .bytes(snps)?
            .iter()
            .map(|pair| Alleles { counted: allele(pair >> 4), other: allele(pair & 15) })
            .collect();
        let builds = header.builds.into_iter().map(|build| self.build(build, snps)).collect::<Option<_>>()?;
        let frequencies = self.floats(snps)?;
        let stored = self.array(snps * pcs)?;
        let mut loadings = vec![0.0; stored.len()];
        for (row, stored) in loadings.chunks_exact_mut(pcs).zip(stored.chunks_exact(pcs)) {
            row.iter_mut()
                .zip(stored)
                .zip(&header.loading_units)
                .for_each(|((u, stored), unit)| *u = f32::from(i16::from_le_bytes(*stored)) * unit);
        }
        let populations = self.array(header.members)?;
        let positions = self.floats(header.members * pcs)?;
        let member = |(population, position): (&[u8; 2], &[f32])| Member {
            population: u16::from_le_bytes(*population).into(),
            position: position.to_vec(),
        };

        let all_named = names.iter().len() == snps;
        all_named.then_some(Panel {
            provenance: header.provenance,
            sites: Sites { names, alleles, builds },
            frequencies,
            loadings: Array2::from_shape_vec((snps, pcs), loadings).ok()?,
            axes: header.axes,
            populations: header.populations,
            mixtures: header.mixtures,
            default_parents: header.default_parents,
            members: populations.iter().zip(positions.chunks_exact(pcs)).map(member).collect(),
        })
    }

    fn build(&mut self, header: BuildHeader, snps: usize) -> Option<Build> {
        let mut positions = self.array(snps)?;
        let mut loci = Vec::with_capacity(snps);
        for (chromosome, count) in header.chromosome_runs {
            let locus = |position: &[u8; 4]| Locus {
                chromosome: Chromosome(chromosome),
                position: u32::from_le_bytes(*position),
            };
            loci.extend(positions.split_off(..count)?.iter().map(locus));
        }
        let allele = |code: &u8| if *code == SiteAllele::Other as u8 { SiteAllele::Other } else { SiteAllele::Counted };
        let reference =
            if header.knows_reference { Some(self.bytes(snps)?.iter().map(allele).collect()) } else { None };
        positions.is_empty().then_some(Build { name: header.name, loci, reference })
    }
}
