//! Tables of allele frequencies by population.

use std::path::Path;

use ndarray::Array2;

use super::input::text;
use crate::error::{Error, Result};
use crate::genome::{Allele, Alleles, Build, Chromosome, Locus, SiteAllele, Sites};
use crate::limits;
use crate::model::{FrequencyTable, Surveyed};
use crate::words::{counted, thousands};

const COLUMNS: [&str; 5] = ["chrom", "pos", "id", "ref", "alt"];
/// The optional columns that place each SNP on a second build.
const SECOND_BUILD: [&str; 3] = ["chrom2", "pos2", "ref2"];

impl FrequencyTable {
    /// Reads a table with the columns `chrom pos id ref alt`, and then one of ALT frequencies for each population,
    /// headed `NAME:size`. `docs/weights.md` has the details.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = text::read(path)?;
        let mut lines = text::lines(&text).filter(|(_, line)| line.iter().any(|byte| !b",;\" \t".contains(byte)));
        let mut notes = Vec::new();
        let (header_line, header, separator) = loop {
            let (line, content) = lines
                .next()
                .ok_or_else(|| Error::file(path, format!("no line begins with the columns {}", COLUMNS.join(" "))))?;
            let separator = Separator::of(content);
            let header: Vec<_> =
                separator.split(content.strip_prefix(b"#").unwrap_or(content)).map(String::from_utf8_lossy).collect();
            if begins_with(&header, &COLUMNS) {
                break (line, header, separator);
            }
            notes.extend(
                String::from_utf8_lossy(content)
                    .strip_prefix("##")
                    .and_then(|note| note.split_once('='))
                    .map(|(key, value)| (key.to_owned(), value.to_owned())),
            );
        };
        let noted = |key: &str| {
            notes
                .iter()
                .filter(move |(noted, _)| noted == key)
                .map(|(_, value)| value.trim().to_owned())
                .collect::<Vec<_>>()
                .into_iter()
        };

        let two_builds = begins_with(&header[COLUMNS.len()..], &SECOND_BUILD);
        let first_population = COLUMNS.len() + if two_builds { SECOND_BUILD.len() } else { 0 };
        let population = |heading: &str| {
            let (name, size) = heading.rsplit_once(':')?;
            let size = text::whole_number(size.trim().as_bytes()).filter(|size| *size > 0)?;
            Some(Surveyed { name: name.trim().into(), description: noted(name).next().unwrap_or_default(), size })
        };
        let unsized_column = |heading| {
            Error::line(
                path,
                header_line,
                format!("the column {heading} needs the number of people counted, as in YRI:108"),
            )
        };
        let headings = header[first_population..].iter().filter(|heading| !heading.is_empty());
        let populations = headings
            .map(|heading| population(heading).ok_or_else(|| unsized_column(heading)))
            .collect::<Result<Vec<_>>>()?;
        let distinct: foldhash::HashSet<_> = populations.iter().map(|population| &population.name).collect();
        if !(2..=limits::POPULATIONS).contains(&populations.len()) || distinct.len() < populations.len() {
            return Err(Error::line(
                path,
                header_line,
                format!("expected from 2 to {} populations, each named once", thousands(limits::POPULATIONS)),
            ));
        }

        let mut names = noted("build");
        let build = |_| Build { name: names.next().unwrap_or_default(), loci: Vec::new(), reference: Some(Vec::new()) };
        let mut sites = Sites { builds: (0..=usize::from(two_builds)).map(build).collect(), ..Sites::default() };
        let (mut frequencies, mut fields) = (Vec::new(), Vec::new());
        for (line, content) in lines.filter(|(_, content)| !content.starts_with(b"#")) {
            fields.clear();
            fields.extend(separator.split(content));
            fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
            let added =
                match fields.split_at_checked(first_population).filter(|(_, rest)| rest.len() == populations.len()) {
                    Some((site, rest)) => {
                        add_site(&mut sites, site).and_then(|()| add_frequencies(&mut frequencies, rest, separator))
                    }
                    None => Err(format!(
                        "expected {}, not {}",
                        counted(first_population + populations.len(), "field"),
                        fields.len()
                    )),
                };
            added.map_err(|message| Error::line(path, line, message))?;
        }
        let frequencies =
            Array2::from_shape_vec((sites.len(), populations.len()), frequencies).expect("a row for each site");
        Ok(Self { sites, populations, frequencies }.in_genome_order())
    }
}

fn begins_with(header: &[impl AsRef<str>], columns: &[&str]) -> bool {
    header.len() >= columns.len()
        && header.iter().zip(columns).all(|(heading, column)| heading.as_ref().eq_ignore_ascii_case(column))
}

fn add_site(sites: &mut Sites, fields: &[&[u8]]) -> Result<(), String> {
    if sites.len() == limits::PANEL_SNPS {
        return Err(format!("a panel can have at most {} SNPs", thousands(limits::PANEL_SNPS)));
    }
    let alleles = Alleles::parse(fields[3], fields[4]);
    sites.names.push(fields[2]);
    sites.alleles.push(alleles);
    for (build, [chromosome, position, reference]) in sites.builds.iter_mut().zip([[0, 1, 3], [5, 6, 7]]) {
        let position = text::whole_number(fields[position])
            .ok_or_else(|| format!("{} is not a position", text::quoted(fields[position])))?;
        build.loci.push(Locus { chromosome: Chromosome::parse(fields[chromosome]), position });
        let is_alternate = alleles.is_snp() && Allele::parse(fields[reference]) == alleles.counted;
        build.reference.get_or_insert_default().push(if is_alternate {
            SiteAllele::Counted
        } else {
            SiteAllele::Other
        });
    }
    Ok(())
}

fn add_frequencies(frequencies: &mut Vec<f32>, fields: &[&[u8]], separator: Separator) -> Result<(), String> {
    for field in fields {
        // Spreadsheets that separate with semicolons or tabs may write a decimal comma.
        let with_point = || {
            (separator != Separator::Byte(b','))
                .then(|| text::number(String::from_utf8_lossy(field).replace(',', ".").as_bytes()))?
        };
        let frequency = text::number(field).or_else(with_point).filter(|frequency| (0.0..=1.0).contains(frequency));
        frequencies.push(
            frequency.ok_or_else(|| format!("{} is not a frequency between 0 and 1", text::quoted(field)))? as f32,
        );
    }
    Ok(())
}

/// What parts the fields. None of them can hold it, so quotes need only be dropped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Byte(u8),
    Blanks,
}

impl Separator {
    fn of(header: &[u8]) -> Self {
        b"\t;,".iter().find(|byte| header.contains(byte)).map_or(Self::Blanks, |byte| Self::Byte(*byte))
    }

    fn split(self, line: &[u8]) -> impl Iterator<Item = &[u8]> {
        let fields =
            line.split(
                move |byte| {
                    if let Self::Byte(separator) = self { *byte == separator } else { byte.is_ascii_whitespace() }
                },
            );
        let unquoted = |field: &'_ [u8]| -> (usize, usize) {
            (usize::from(field.starts_with(b"\"")), usize::from(field.len() > 1 && field.ends_with(b"\"")))
        };
        fields.map(<[u8]>::trim_ascii).filter(move |field| self != Self::Blanks || !field.is_empty()).map(
            move |field| {
                let (before, after) = unquoted(field);
                &field[before..field.len() - after]
            },
        )
    }
}
