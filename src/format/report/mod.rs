//! A report as a table, in each of the forms that other programs take.

mod columns;
mod json;
mod value;

use std::io::{self, Write};

use rayon::prelude::*;

use crate::model::Report;
use crate::words::{one_word, printable};
use columns::Column;
use value::Value;

/// Samples that one task renders.
const RUN: usize = 512;

/// A form of table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    Tsv,
    /// For spreadsheets.
    Csv,
    Json,
    /// As PLINK 2 writes PCs, and takes covariates.
    Eigenvec,
    /// As ADMIXTURE writes proportions.
    Q,
    /// As SNPweights writes its result.
    Predpc,
}

impl Table {
    pub fn write(self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let columns = Column::all_for(self, report);
        let headings: Vec<_> = columns.iter().map(|column| column.heading(self, report)).collect();
        if self == Self::Json {
            return json::write(report, &columns, &headings, out);
        }
        // Without a byte-order mark, Excel misreads anything but ASCII. With one, some scripts misread the first heading.
        if self == Self::Csv && !is_ascii(report) {
            out.write_all("\u{feff}".as_bytes())?;
        }
        if !matches!(self, Self::Q | Self::Predpc) {
            let mut line = Vec::new();
            self.line(headings.iter().map(|heading| Value::Text(heading)), &mut line);
            out.write_all(&line)?;
        }
        write_rows(report, out, |sample, text| {
            self.line(columns.iter().map(|column| column.value(report, sample)), text)
        })
    }

    fn line<'a>(self, values: impl Iterator<Item = Value<'a>>, line: &mut Vec<u8>) {
        let separator = match self {
            Self::Csv => b',',
            Self::Q | Self::Predpc => b' ',
            _ => b'\t',
        };
        for value in values {
            match (value, self) {
                (Value::Missing, _) => line.extend_from_slice(b"NA"),
                (Value::Number(number), _) => number.write(line),
                (Value::Flags(flags), _) if flags.is_ok() => line.extend_from_slice(b"ok"),
                (Value::Flags(flags), _) => self.text(&flags.to_string(), line),
                (Value::Text(text), _) => self.text(text, line),
            }
            line.push(separator);
        }
        line.pop();
        line.push(b'\n');
    }

    fn text(self, text: &str, line: &mut Vec<u8>) {
        match self {
            Self::Csv => spreadsheet_cell(&printable(text), line),
            Self::Tsv => line.extend_from_slice(printable(text).as_bytes()),
            _ => line.extend_from_slice(one_word(text).as_bytes()),
        }
    }
}

/// Renders every sample's row on all threads, and writes them in order.
fn write_rows(report: &Report, out: &mut dyn Write, render: impl Fn(usize, &mut Vec<u8>) + Sync) -> io::Result<()> {
    let samples = report.samples().len();
    let mut texts = vec![Vec::new(); 8 * rayon::current_num_threads()];
    for first in (0..samples).step_by(RUN * texts.len()) {
        texts.par_iter_mut().enumerate().for_each(|(run, text)| {
            text.clear();
            (first + run * RUN..samples).take(RUN).for_each(|sample| render(sample, text));
        });
        texts.iter().try_for_each(|text| out.write_all(text))?;
    }
    Ok(())
}

/// Quotes a cell where CSV needs it, and puts an apostrophe before text that a spreadsheet would run as a formula.
fn spreadsheet_cell(text: &str, line: &mut Vec<u8>) {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let quote = if text.contains([',', ';', '"']) { "\"" } else { "" };
    for part in [quote, guard, &text.replace('"', "\"\""), quote] {
        line.extend_from_slice(part.as_bytes());
    }
}

fn is_ascii(report: &Report) -> bool {
    let of_samples = report
        .samples()
        .iter()
        .flat_map(|sample| [Some(&sample.name), sample.family.as_ref(), sample.label.as_ref()])
        .flatten();
    of_samples
        .chain(report.panel.populations.iter().map(|population| &population.name))
        .map(String::as_str)
        .chain(report.parents())
        .all(str::is_ascii)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreadsheet_cells_stay_text() {
        let cell = |text| {
            let mut line = Vec::new();
            spreadsheet_cell(text, &mut line);
            String::from_utf8(line).unwrap()
        };
        assert_eq!(
            ["NA1", "=1+1", " @x", "a,b", "-\"q\"", "x;=1"].map(cell),
            ["NA1", "'=1+1", "' @x", "\"a,b\"", "\"'-\"\"q\"\"\"", "\"x;=1\""]
        );
    }
}
