//! VCF, gVCF and BCF. The two encodings share their header and the rules by which fields become genotypes.

mod bcf;
mod bcf_values;
mod cells;
mod counting;
mod header;
mod lines;

use std::path::Path;

pub use bcf::open as open_bcf;
pub use lines::open;

use self::counting::Counting;
use super::spool::{Rows, SpoolWriter};
use super::stream::Stream;
use crate::error::{Error, Result};
use crate::genome::{Catalog, Genotypes, Lister, Record, Sample, Wanted};

const HEAPED_BLOCKS: &str = "reference blocks overlap many times over; name each sample's gVCF by itself";

/// One encoding of records.
trait Encoding: Sync {
    const NAME: &str;

    /// How many of `bytes` are whole records. The first `searched` of them are known to hold none.
    fn whole(bytes: &[u8], searched: usize) -> usize;

    /// Adds records to `stretch`, and returns how many lines or records they were.
    fn parse(&self, path: &Path, bytes: &[u8], stretch: &mut Stretch) -> Result<u64>;
}

/// The wanted variants among some consecutive records, and their genotypes.
struct Stretch<'a> {
    lister: Lister<'a>,
    rows: Rows,
    is_gvcf: bool,
    /// Whether any wanted record had GT or DS.
    has_genotypes: bool,
}

impl<'a> Stretch<'a> {
    fn new(wanted: Wanted<'a>, samples: usize, is_gvcf: bool) -> Self {
        Self { lister: Lister::new(wanted), rows: Rows::new(samples), is_gvcf, has_genotypes: false }
    }

    /// Lists a record, whose INFO may give an `end`. For each wanted ALT, `decode` adds a row and returns true, or finds
    /// neither GT nor DS and returns false.
    #[inline(always)]
    fn add(
        &mut self,
        record: &Record,
        end: impl FnOnce() -> Result<Option<u32>, String>,
        mut decode: impl FnMut(Counting, &mut Rows) -> Result<bool, String>,
    ) -> Result<(), String> {
        let mut row = |alternate| {
            let row = self.rows.next_row();
            if decode(Counting::new(record.alternates, alternate, self.is_gvcf), &mut self.rows)? {
                self.has_genotypes = true;
            } else {
                self.rows.push(&[]);
            }
            Ok(row)
        };
        match if counting::is_placeholder(record.alternates) { end()? } else { None } {
            Some(_) if self.lister.has_heaped_blocks() => Err(HEAPED_BLOCKS.into()),
            Some(end) => self.lister.add_block(record, end, || row(0)),
            None => self.lister.add(record, row),
        }
    }
}

/// Reads the records that follow a header.
fn read<E: Encoding>(mut stream: Stream, encoding: E, samples: Vec<Sample>, wanted: Wanted) -> Result<Genotypes> {
    let path = stream.path;
    // A gVCF's calls are judged more strictly from the first one on. Its header proves nothing, since joint calling keeps it.
    stream.extend()?;
    let mut first = Stretch::new(Wanted::Nothing, samples.len(), false);
    let is_sound = encoding.parse(path, &stream.head()[..E::whole(stream.head(), 0)], &mut first).is_ok();
    let is_gvcf = is_sound && first.lister.finish().has_blocks;

    let (mut catalog, mut spool) = (Catalog::default(), SpoolWriter::new(samples.len()));
    let (mut has_rows, mut has_genotypes) = (false, false);
    let parse = |bytes: &[u8]| {
        let mut stretch = Stretch::new(wanted, samples.len(), is_gvcf);
        let count = encoding.parse(path, bytes, &mut stretch)?;
        Ok((stretch, count))
    };
    stream.parse_stretches(E::whole, parse, |stretch| {
        has_rows |= stretch.rows.next_row().record > 0;
        has_genotypes |= stretch.has_genotypes;
        catalog.append(stretch.lister.finish(), spool.append(&stretch.rows)?);
        if catalog.has_heaped_blocks(wanted) { Err(Error::file(path, HEAPED_BLOCKS)) } else { Ok(()) }
    })?;
    if has_rows && !has_genotypes && !samples.is_empty() {
        return Err(Error::file(path, "has neither calls (GT) nor dosages (DS); `bcftools call` makes calls from PL"));
    }
    let source = spool.finish()?;
    Ok(Genotypes { path: path.to_owned(), format: E::NAME, samples, catalog, knows_reference: true, source })
}
