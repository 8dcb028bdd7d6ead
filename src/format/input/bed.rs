//! PLINK 1's `.bed`, with its `.bim` and `.fam`.

use super::fileset::Trio;
use super::positioned::{Grid, Positioned};
use super::{samples, variants};
use crate::error::Result;
use crate::genome::{Block, GenotypeSource, Genotypes, Row, Wanted};
use crate::progress::Progress;

/// A run of adjacent rows this long is worth a system call of its own, which puts it straight into the block.
const LONG_RUN: usize = 8 << 10;

pub fn open(files: &Trio, wanted: Wanted, progress: &Progress) -> Result<Genotypes> {
    let (samples, variants) =
        rayon::join(|| samples::read_plink(&files.samples), || variants::read_plink(&files.variants, wanted, progress));
    let (samples, catalog) = (samples?, variants?.catalog);
    let (file, grid) = (Positioned::open(&files.genotypes)?, Grid { start: 3, width: samples.len().div_ceil(4) });
    file.expect_length(grid.offset(catalog.records), catalog.records, samples.len())?;
    let (path, source) = (files.genotypes.clone(), Box::new(Bed { file, grid }));
    Ok(Genotypes { path, format: "PLINK 1", samples, catalog, knows_reference: false, source })
}

struct Bed {
    file: Positioned,
    grid: Grid,
}

impl GenotypeSource for Bed {
    fn read(&self, rows: &[Row], block: &mut Block) -> Result<()> {
        let width = self.grid.width;
        let (mut spans, mut targets, mut target) = (Vec::new(), Vec::new(), 0);
        for run in rows.chunk_by(|row, next| row.record + 1 == next.record) {
            let (offset, length) = (self.grid.offset(run[0].record as usize), run.len() * width);
            if length >= LONG_RUN {
                self.file.read(offset, &mut block.calls_mut()[target..][..length])?;
            } else {
                spans.push(offset..offset + length as u64);
                targets.push(target);
            }
            target += length;
        }
        self.file.visit(&spans, |run, bytes| {
            block.calls_mut()[targets[run]..][..bytes.len()].copy_from_slice(bytes);
            Ok(())
        })
    }
}
