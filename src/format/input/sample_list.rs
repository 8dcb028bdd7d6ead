//! Tables with a row for each sample, as people save them.
//!
//! They come with any separator, title and header. What settles the layout is where the cohort's own names turn up.

use std::cmp::Reverse;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::text;
use crate::error::{Error, Result};
use crate::genome::Sample;
use crate::limits;
use crate::words::{first_few, thousands};

/// A table, and where its names are.
pub struct SampleList<'a> {
    /// A heading for each column, or none at all.
    pub header: Vec<String>,
    /// The rows below the header, without comments.
    pub rows: Vec<ListRow>,
    pub name_column: usize,
    /// Whether spaces part the columns, so that a cell with a space in it has become two.
    pub is_spaced: bool,
    has_families: bool,
    samples: &'a [Sample],
    by_name: ByName<'a>,
}

pub struct ListRow {
    pub line: u64,
    pub cells: Vec<String>,
}

impl ListRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

type ByName<'a> = HashMap<&'a str, Vec<usize>>;

impl<'a> SampleList<'a> {
    /// Reads a table, and refuses it unless it names at least one of `samples`.
    pub fn read(path: &Path, samples: &'a [Sample]) -> Result<Self> {
        let text = text::with_unix_line_ends(&read_text(path)?).replace(['\u{a0}', '\0'], " ");
        let mut by_name = ByName::default();
        samples.iter().enumerate().for_each(|(i, sample)| by_name.entry(&sample.name).or_default().push(i));

        let mut best: Option<(usize, usize, u8, Vec<ListRow>)> = None;
        for separator in b"\t;,| ".iter().copied().filter(|&byte| byte == b' ' || text.contains(char::from(byte))) {
            let mut rows = split(&text, separator);
            rows.iter_mut().flat_map(|row| &mut row.cells).for_each(|cell| restore_numeric_name(cell, &by_name));
            let (column, found) = find_names(&rows, samples, &by_name);
            if best.as_ref().is_none_or(|best| found > best.0) {
                best = Some((found, column, separator, rows));
            }
            if found == by_name.len() {
                break;
            }
        }
        let (found, name_column, separator, mut rows) = best.unwrap_or_default();
        if found == 0 {
            return Err(strangers(path, &rows, samples));
        }

        let names_sample = |row: &ListRow| by_name.contains_key(row.cell(name_column));
        let first = rows.iter().position(names_sample).unwrap_or(0);
        let (is_spaced, width) = (separator == b' ', rows[first].cells.len());
        let above = rows[..first].iter().rposition(|row| row.cells.iter().any(|cell| heads_names(cell)));
        let mut header = above.and_then(|at| rows.drain(..=at).next_back()).map(|row| row.cells).unwrap_or_default();
        align(&mut header, name_column, width, is_spaced);
        rows.retain(|row| names_sample(row) || !row.cell(0).starts_with('#'));
        let agrees_on_family = |row: &ListRow| {
            let mut namesakes = by_name.get(row.cell(name_column)).into_iter().flatten();
            namesakes.any(|&i| samples[i].family.as_deref() == Some(row.cell(name_column - 1)))
        };
        let has_families = name_column > 0 && rows.iter().any(agrees_on_family);
        Ok(Self { header, rows, name_column, is_spaced, has_families, samples, by_name })
    }

    /// The samples that a row names. Families tell namesakes apart, where both sides have them.
    pub fn samples_in(&self, row: &ListRow) -> Vec<usize> {
        let name = row.cell(self.name_column);
        let namesakes = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        if !self.has_families {
            return namesakes.to_vec();
        }
        let family = row.cell(self.name_column - 1);
        let those = |fits: &dyn Fn(&Sample) -> bool| -> Vec<_> {
            namesakes.iter().copied().filter(|&i| fits(&self.samples[i])).collect()
        };
        let exact = those(&|sample| sample.family.as_deref() == Some(family));
        let has_none = ["", "0", name].contains(&family);
        if exact.is_empty() { those(&|sample| has_none || sample.identity().0.is_none()) } else { exact }
    }
}

fn read_text(path: &Path) -> Result<String> {
    let bytes = text::read(path)?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(&[0xd0, 0xcf, 0x11, 0xe0]) {
        return Err(Error::file(path, "is a workbook or an archive; save the table as CSV"));
    }
    if memchr::memchr2_iter(b'\n', b'\r', &bytes).nth(2 * limits::SAMPLES).is_some() {
        return Err(Error::file(path, format!("has more than {} rows", thousands(limits::SAMPLES))));
    }
    String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', before).count() as u64 + 1;
        Error::line(path, line, "is not UTF-8 text; save it as UTF-8 (\"CSV UTF-8\" in a spreadsheet)")
    })
}

/// The rows that are not empty.
fn split(text: &str, separator: u8) -> Vec<ListRow> {
    let text = if separator == b' ' { &text.replace('\t', " ") } else { text };
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        let cells = record.iter().map(|cell| cell.trim().trim_matches('"').trim());
        let mut cells: Vec<_> = cells.filter(|cell| separator != b' ' || !cell.is_empty()).map(String::from).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        // A record's position is before the empty lines that precede it.
        let position = record.position()?;
        let skipped = text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| **byte == b'\n').count();
        Some(ListRow { line: position.line() + skipped as u64, cells })
    };
    reader.into_records().map_while(Result::ok).filter_map(row).collect()
}

/// pandas may write the name `12000000` as `12000000.0`, and R does as `1.2e+07` wherever that is no longer. A longer
/// spelling with an exponent has probably been rounded, and could be another sample's name.
fn restore_numeric_name(cell: &mut String, by_name: &ByName) {
    let digits = match cell.strip_suffix(".0") {
        Some(digits) => Some(digits.to_owned()).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit())),
        None if cell.contains("e+") => {
            text::number(cell.as_bytes()).map(|number| number.to_string()).filter(|digits| digits.len() >= cell.len())
        }
        None => None,
    };
    if let Some(name) =
        digits.filter(|name| by_name.contains_key(name.as_str()) && !by_name.contains_key(cell.as_str()))
    {
        *cell = name;
    }
}

/// The column that holds the samples' names, and how many different ones it has.
fn find_names(rows: &[ListRow], samples: &[Sample], by_name: &ByName) -> (usize, usize) {
    /// Names come early in a table, and so does its header.
    const SEARCHED: usize = 16;
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(SEARCHED);
    let judge = |column: usize| {
        let named = || rows.iter().filter(|row| by_name.contains_key(row.cell(column)));
        let found = named().map(|row| row.cell(column)).collect::<HashSet<_>>().len();
        // Families, row numbers and numbered labels can all look like names. A heading settles it, and then PLINK's order
        // of family and name, where the family often repeats the name.
        let is_headed = found > 0 && rows.iter().take(SEARCHED).any(|row| heads_names(row.cell(column)));
        let follows_family = |row: &ListRow| {
            let (family, name) = (row.cell(column - 1), row.cell(column));
            (family == name && column + 1 < width)
                || by_name[name].iter().any(|&i| samples[i].identity().0 == Some(family))
        };
        let after_families = if column == 0 { 0 } else { named().filter(|row| follows_family(row)).count() };
        ((is_headed, found.max(after_families), after_families, Reverse(column)), (column, found))
    };
    (0..width).map(judge).max().map_or((0, 0), |(_, best)| best)
}

/// A heading, without its case, spaces and punctuation.
pub fn plain_heading(cell: &str) -> String {
    cell.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn heads_names(cell: &str) -> bool {
    const NOUNS: [&str; 11] =
        ["", "i", "sample", "individual", "ind", "indiv", "subject", "participant", "person", "genetic", "s"];
    let heading = plain_heading(cell);
    let noun = ["id", "ids", "name", "names", "s"].iter().find_map(|ending| heading.strip_suffix(ending));
    heading.len() > 1 && (NOUNS.contains(&heading.as_str()) || noun.is_some_and(|noun| NOUNS.contains(&noun)))
}

/// Puts each heading over its column. R leaves out the one over row names, and spaces cut `Sample ID` in two.
fn align(header: &mut Vec<String>, name_column: usize, width: usize, is_spaced: bool) {
    let heads = |header: &[String], column: usize| header.get(column).is_some_and(|cell| heads_names(cell));
    if is_spaced && header.first().is_some_and(|cell| cell == "#") {
        header.remove(0);
    }
    if is_spaced && heads(header, name_column) && heads(header, name_column + 1) && header.len() > width {
        header.remove(name_column + 1);
    } else if name_column > 0 && heads(header, name_column - 1) && !heads(header, name_column) && header.len() < width {
        header.insert(0, String::new());
    }
}

fn strangers(path: &Path, rows: &[ListRow], samples: &[Sample]) -> Error {
    if rows.is_empty() {
        return Error::file(path, "is empty");
    }
    let start = |row: &ListRow| text::quoted(row.cells[..row.cells.len().min(2)].join(" ").as_bytes());
    let (theirs, ours) =
        (first_few(rows.iter().map(start), 4), first_few(samples.iter().map(|sample| &sample.name), 4));
    Error::file(path, format!("names none of the samples: its rows start {theirs}, and the samples are {ours}"))
}
