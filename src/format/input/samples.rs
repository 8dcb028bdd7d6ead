//! Tables of samples that accompany a genotype file: `.fam`, `.psam` and `.ind`.

use std::path::Path;

use super::text::{self, Lines};
use crate::error::{Error, Result};
use crate::genome::Sample;
use crate::limits;
use crate::words::{counted, thousands};

/// Reads a `.psam` or a `.fam`, which is a `.psam` without a header.
pub fn read_plink(path: &Path) -> Result<Vec<Sample>> {
    let text = text::read(path)?;
    let mut header = text::lines(&text).map(|(_, line)| line).take_while(|line| line[0] == b'#');
    let has_families = !header.any(|line| line.starts_with(b"#IID"));
    let mut lines = text::lines(&text);
    // A header without its `#` would become a sample, and the size of a `.bed` does not always show one too many.
    if lines
        .clone()
        .next()
        .and_then(|(_, line)| text::fields(line).nth(1))
        .is_some_and(|name| name.eq_ignore_ascii_case(b"IID"))
    {
        lines.next();
    }
    read(path, lines, |line| {
        let mut fields = text::fields(line).map(string);
        let family = if has_families { fields.next() } else { None };
        let name = fields.next().ok_or("needs a family and a name, with spaces or tabs between them")?;
        Ok(Sample { name, family, label: None })
    })
}

/// Reads EIGENSOFT's `.ind`: name, sex and label.
pub fn read_ind(path: &Path) -> Result<Vec<Sample>> {
    read(path, text::lines(&text::read(path)?), |line| {
        let mut fields = text::fields(line);
        let (Some(name), Some(_sex), Some(label)) = (fields.next(), fields.next(), fields.next()) else {
            return Err(format!(
                "has {}, but needs a name, a sex and a label",
                counted(text::fields(line).count(), "column")
            ));
        };
        Ok(Sample { name: string(name), family: None, label: Some(string(label)) })
    })
}

fn read(path: &Path, lines: Lines, parse: impl Fn(&[u8]) -> Result<Sample, String> + Sync) -> Result<Vec<Sample>> {
    if text::has_mac_line_ends(lines.rest()) {
        return Err(Error::file(path, text::MAC_LINE_ENDS));
    }
    let is_sample = |(_, line): &(u64, &[u8])| line[0] != b'#';
    if lines.rest().len() > limits::SAMPLES {
        check_count(path, lines.clone().filter(is_sample).count())?;
    }
    let stretches = lines.in_parallel(|lines| {
        let sample = |(number, line)| parse(line).map_err(|message| Error::line(path, number, message));
        lines.filter(is_sample).map(sample).collect::<Result<Vec<_>>>()
    })?;
    let mut samples = Vec::with_capacity(stretches.iter().map(Vec::len).sum());
    stretches.into_iter().for_each(|stretch| samples.extend(stretch));
    if samples.is_empty() { Err(Error::file(path, "lists no samples")) } else { Ok(samples) }
}

pub fn check_count(path: &Path, samples: usize) -> Result<()> {
    if samples > limits::SAMPLES {
        return Err(Error::file(path, format!("has more than {} samples", thousands(limits::SAMPLES))));
    }
    Ok(())
}

pub fn string(field: &[u8]) -> String {
    String::from_utf8_lossy(field).into_owned()
}
