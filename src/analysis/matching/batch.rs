//! Matched genotypes, ready to be read a chunk at a time.

use std::path::PathBuf;

use super::Group;
use super::claims::Claims;
use crate::error::Result;
use crate::genome::{Allele, Block, Call, GenotypeSource, Row, Sample, SiteAllele, Sites};
use crate::model::Account;

/// The most rows in a chunk. More would push their terms out of the second-level cache.
const CHUNK_ROWS: usize = 1024;
/// The bytes that a chunk of many samples should stay under.
const CHUNK_BYTES: usize = 32 << 20;

/// Some samples, and the row that stands for each of the panel's SNPs that they have.
pub struct Batch {
    /// The first of its files, for messages.
    pub path: PathBuf,
    pub samples: Vec<Sample>,
    pub account: Account,
    pub notes: Vec<String>,
    pub(super) parts: Vec<Part>,
}

/// One file of a batch.
pub(super) struct Part {
    pub source: Box<dyn GenotypeSource>,
    pub file_samples: usize,
    /// The file's column for each of the batch's samples, unless those are all of them in order.
    pub columns: Option<Vec<usize>>,
    /// In the order of their rows.
    pub picks: Vec<Pick>,
    /// The samples in which a missing call means homozygous reference.
    pub completed: Vec<usize>,
}

/// The row that stands for one of a panel's SNPs.
#[derive(Clone, Copy, Debug)]
pub struct Pick {
    pub row: Row,
    pub site: u32,
    /// The row counts the panel's other allele.
    pub swapped: bool,
    /// The row's call for two copies of the genome's REF. Where the panel does not know REF, the file's word is taken.
    pub reference: Call,
}

impl Pick {
    /// The panel's frequency of the allele that is not REF.
    pub fn variant_frequency(self, frequencies: &[f32]) -> f64 {
        self.of_variant(f64::from(frequencies[self.site as usize]))
    }

    /// The frequency of the allele that is not REF, given that of the panel's counted allele.
    pub fn of_variant(self, counted: f64) -> f64 {
        if self.swapped == (self.reference == Call::Two) { counted } else { 1.0 - counted }
    }
}

/// Some rows of one file.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    part: &'a Part,
    pub picks: &'a [Pick],
}

/// The memory that reading reuses from chunk to chunk.
#[derive(Default)]
pub struct Buffers {
    rows: Vec<Row>,
    whole: Block,
    chosen: Block,
}

impl Batch {
    pub(super) fn new(group: Group, claims: &Claims, sites: &Sites) -> Self {
        let known = claims.build.and_then(|build| sites.builds[build].reference.as_ref());
        let mut picks: Vec<_> = claims.overlaps.iter().map(|&(_, own)| Vec::with_capacity(own)).collect();
        for (site, claim) in claims.claims.iter().enumerate().filter(|(_, claim)| claim.fate.is_used()) {
            let entry = &group.files[claim.file as usize].genotypes.catalog.entries[claim.entry as usize];
            let swapped = claim.orientation.swapped;
            let counts_reference = match known {
                Some(reference) => (reference[site] == SiteAllele::Counted) != swapped,
                None => entry.alleles.other == Allele::Unseen,
            };
            let reference = if counts_reference { Call::Two } else { Call::Zero };
            picks[claim.file as usize].push(Pick { row: entry.row, site: site as u32, swapped, reference });
        }
        let path = group.files[0].genotypes.path.clone();
        let parts = group.files.into_iter().zip(picks).map(|(file, mut picks)| {
            picks.sort_by_key(|pick| pick.row);
            let file_samples = group.samples.len();
            Part { source: file.genotypes.source, file_samples, columns: file.columns, picks, completed: Vec::new() }
        });
        let parts = parts.collect();
        Self { path, samples: group.samples, account: claims.account.clone(), notes: Vec::new(), parts }
    }

    /// Drops all samples but these, whose indices ascend.
    pub(super) fn keep(&mut self, kept: &[usize]) {
        if kept.len() == self.samples.len() {
            return;
        }
        self.samples = kept.iter().map(|&sample| std::mem::take(&mut self.samples[sample])).collect();
        for part in &mut self.parts {
            let column = |&sample: &usize| part.columns.as_ref().map_or(sample, |columns| columns[sample]);
            part.columns = Some(kept.iter().map(column).collect());
            part.completed = part.completed.iter().filter_map(|sample| kept.binary_search(sample).ok()).collect();
        }
    }

    /// All the rows, in the order of the files. Their sizes do not depend on the number of threads.
    pub fn chunks(&self) -> Vec<Chunk<'_>> {
        let of_part = |part| Part::chunks(part, (CHUNK_BYTES / Part::row_bytes(part) / 64 * 64).clamp(64, CHUNK_ROWS));
        self.parts.iter().flat_map(of_part).collect()
    }

    /// Short runs of rows.
    pub(super) fn runs(&self, rows: usize) -> Vec<Chunk<'_>> {
        self.parts.iter().flat_map(|part| part.chunks(rows)).collect()
    }
}

impl Part {
    fn chunks(&self, rows: usize) -> impl Iterator<Item = Chunk<'_>> {
        self.picks.chunks(rows).map(|picks| Chunk { part: self, picks })
    }

    fn row_bytes(&self) -> usize {
        self.file_samples.div_ceil(4) * if self.source.has_dosages() { 9 } else { 1 }
    }
}

impl Chunk<'_> {
    /// The memory that reading it takes.
    pub fn bytes(self) -> usize {
        self.picks.len() * self.part.row_bytes()
    }

    /// A row for each pick, and a column for each of the batch's samples.
    pub fn read(self, buffers: &mut Buffers) -> Result<&Block> {
        buffers.rows.clear();
        buffers.rows.extend(self.picks.iter().map(|pick| pick.row));
        buffers.whole.reshape(self.picks.len(), self.part.file_samples);
        self.part.source.read(&buffers.rows, &mut buffers.whole)?;
        let block = match &self.part.columns {
            Some(columns) => {
                buffers.chosen.gather(&buffers.whole, columns);
                &mut buffers.chosen
            }
            None => &mut buffers.whole,
        };
        for (row, pick) in self.picks.iter().enumerate() {
            for &sample in &self.part.completed {
                if Call::get(block.row(row), sample) == Call::Missing {
                    block.set(row, sample, pick.reference);
                }
            }
        }
        Ok(block)
    }

    /// The same chunks, in an order of which every beginning is spread evenly over the genome.
    pub fn spread(chunks: Vec<Self>) -> Vec<Self> {
        let mut numbered: Vec<_> = chunks.into_iter().enumerate().collect();
        numbered.sort_by_key(|(index, _)| index.reverse_bits());
        numbered.into_iter().map(|(_, chunk)| chunk).collect()
    }
}
