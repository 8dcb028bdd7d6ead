//! BCF 2, the binary encoding of VCF (section 6 of the VCF specification).

use std::path::Path;

use foldhash::HashMap;

use super::bcf_values::{Reader, Type, Vectors};
use super::counting::{Counting, Field, Scrutiny, call_code};
use super::header::{self, Dictionary};
use super::{Encoding, Stretch};
use crate::error::{Error, Place, Result};
use crate::format::input::spool::Rows;
use crate::format::input::stream::{CUT_SHORT, Stream};
use crate::format::input::text;
use crate::genome::{Call, Chromosome, Dosage, Genotypes, Locus, Record, Wanted};
use crate::simd::vectorized;
use crate::words::{counted, thousands};

const DAMAGED: &str = "the record is damaged";

pub fn open(mut stream: Stream, wanted: Wanted) -> Result<Genotypes> {
    let path = stream.path;
    let _magic = stream.take(5)?;
    let length = u32::from_le(bytemuck::pod_read_unaligned(&stream.take(4)?));
    let text = stream.take(length as usize)?;
    let text = &text[..memchr::memchr(0, &text).unwrap_or(text.len())];
    let (number, last) = text::lines(text).last().unwrap_or((1, b""));
    let samples = header::samples(path, number, last)?;

    let (contigs, keys) = Dictionary::both(text);
    let binary = Binary {
        samples: samples.len(),
        contigs: contigs.numbers.iter().map(|(name, &number)| (number, Chromosome::parse(name))).collect(),
        fields: keys.numbers.iter().filter_map(|(name, &number)| Some((number, Field::named(name)?))).collect(),
        end_key: keys.numbers.get(b"END".as_slice()).copied(),
    };
    super::read(stream, binary, samples, wanted)
}

struct Binary {
    samples: usize,
    contigs: HashMap<u32, Chromosome>,
    fields: HashMap<u32, Field>,
    end_key: Option<u32>,
}

/// Memory that is kept from one record to the next.
#[derive(Default)]
struct Buffers {
    alternates: Vec<u8>,
    codes: Vec<u8>,
    dosages: Vec<Dosage>,
}

/// Takes a whole record off `bytes`: the part about the variant, and the part about the samples.
#[inline]
fn next_record<'a>(bytes: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let ([shared, individual, ..], _) = bytes.as_chunks() else { return None };
    let (shared, rest) = bytes[8..].split_at_checked(u32::from_le_bytes(*shared) as usize)?;
    let (individual, rest) = rest.split_at_checked(u32::from_le_bytes(*individual) as usize)?;
    *bytes = rest;
    Some((shared, individual))
}

impl Encoding for Binary {
    const NAME: &str = "BCF";

    fn whole(bytes: &[u8], _: usize) -> usize {
        let mut rest = bytes;
        while next_record(&mut rest).is_some() {}
        bytes.len() - rest.len()
    }

    fn parse(&self, path: &Path, mut bytes: &[u8], stretch: &mut Stretch) -> Result<u64> {
        let (mut count, mut buffers) = (0, Buffers::default());
        while !bytes.is_empty() {
            count += 1;
            let record = next_record(&mut bytes).ok_or_else(|| CUT_SHORT.to_owned());
            let parsed =
                record.and_then(|(shared, individual)| self.parse_record(shared, individual, &mut buffers, stretch));
            parsed.map_err(|message| Error::at(path, Place::Record(count), message))?;
        }
        Ok(count)
    }
}

impl Binary {
    fn parse_record(
        &self,
        shared: &[u8],
        individual: &[u8],
        buffers: &mut Buffers,
        stretch: &mut Stretch,
    ) -> Result<(), String> {
        let (fixed, rest) = shared.split_first_chunk::<24>().ok_or(DAMAGED)?;
        let [contig, position, _, _, counts, sizes] = bytemuck::cast::<_, [u32; 6]>(*fixed).map(u32::from_le);
        let (alleles, annotations, formats, samples) = (counts >> 16, counts & 0xffff, sizes >> 24, sizes & 0xff_ffff);
        if samples as usize != self.samples && formats > 0 {
            return Err(format!(
                "has {}, but the header has {}",
                counted(samples as usize, "sample"),
                thousands(self.samples)
            ));
        }
        let chromosome = *self.contigs.get(&contig).ok_or("the header does not list the record's contig")?;

        let (mut reader, Buffers { alternates, codes, dosages }) = (Reader(rest), buffers);
        let (name, reference) = reader.string().zip(reader.string()).ok_or(DAMAGED)?;
        let alternates = match alleles {
            0 => return Err(DAMAGED.into()),
            1 => b".",
            2 => reader.string().ok_or(DAMAGED)?,
            _ => {
                alternates.clear();
                for _ in 1..alleles {
                    alternates.push(b',');
                    alternates.extend_from_slice(reader.string().ok_or(DAMAGED)?);
                }
                &alternates[1..]
            }
        };
        let passed = reader.vectors(1).ok_or(DAMAGED)?.integers(0).flatten().all(|filter| filter == 0);
        let locus = Locus { chromosome, position: position.wrapping_add(1) };

        let end = || {
            for _ in 0..annotations {
                let (key, value) = reader.integer().zip(reader.vectors(1)).ok_or(DAMAGED)?;
                if Some(key) == self.end_key {
                    return Ok(value.integers(0).next().flatten().and_then(|end| end.try_into().ok()));
                }
            }
            Ok(None)
        };
        stretch.add(&Record { locus, name, reference, alternates, passed }, end, |counting, rows| {
            let fields = self.fields(Reader(individual), formats).ok_or(DAMAGED)?;
            codes.resize(self.samples, 0);
            dosages.resize(self.samples, Dosage::MISSING);
            vectorized(
                #[inline(always)]
                || fields.decode(counting, codes, dosages, rows),
            )
        })
    }

    fn fields<'a>(&self, mut reader: Reader<'a>, count: u32) -> Option<Fields<'a>> {
        let mut fields = Fields([None; Field::COUNT]);
        for _ in 0..count {
            let (key, vectors) = (reader.integer()?, reader.vectors(self.samples)?);
            if let Some(&field) = self.fields.get(&key) {
                fields.0[field as usize] = Some(vectors);
            }
        }
        Some(fields)
    }
}

/// A record's values of each [`Field`], a vector for each sample.
struct Fields<'a>([Option<Vectors<'a>>; Field::COUNT]);

impl Fields<'_> {
    /// Adds a row, unless the record has neither GT nor DS. Returns whether it did.
    #[inline(always)]
    fn decode(
        &self,
        counting: Counting,
        codes: &mut [u8],
        dosages: &mut [Dosage],
        rows: &mut Rows,
    ) -> Result<bool, String> {
        let get = |field| self.0[field as usize];
        let believes = |sample, is_reference| {
            counting
                .believes(is_reference, |field| get(field)?.numbers(sample).flatten().reduce(|sum, value| sum + value))
        };
        match (get(Field::Genotype), get(Field::Dosage)) {
            (Some(Vectors { kind: Type::Int8, length: 2, bytes }), _) => {
                read_diploids(bytes, counting, codes);
                if counting.scrutiny != Scrutiny::Ordinary || get(Field::Depth).or(get(Field::AlleleDepths)).is_some() {
                    for (sample, code) in codes.iter_mut().enumerate() {
                        *code = if believes(sample, *code == Call::Zero as u8) { *code } else { Call::Missing as u8 };
                    }
                }
                rows.push_codes(codes);
            }
            (Some(calls), _) => {
                for (sample, dosage) in dosages.iter_mut().enumerate() {
                    // Each value is the allele's number plus one, and a bit for phase.
                    let call =
                        counting.genotype(calls.integers(sample).map(|value| ((value? >> 1) - 1).try_into().ok()));
                    *dosage = if believes(sample, call == Dosage(0)) { call } else { Dosage::MISSING };
                }
                rows.push_dosages(dosages);
            }
            (None, Some(values)) => {
                if !read_single_dosages(values, counting, dosages) {
                    for (sample, dosage) in dosages.iter_mut().enumerate() {
                        *dosage = counting.dosage(values.numbers(sample))?;
                    }
                }
                rows.push_dosages(dosages);
            }
            (None, None) => return Ok(false),
        }
        Ok(true)
    }
}

/// Reads calls of two bytes each. A haploid one has an end mark for its second.
#[inline(always)]
fn read_diploids(bytes: &[u8], counting: Counting, codes: &mut [u8]) {
    const END: u8 = 0x81;
    // Alleles past 62 do not fit a byte, and no byte halves to 255.
    let counted = counting.allele.filter(|&allele| allele < 63).map_or(u8::MAX, |allele| allele as u8 + 1);
    for (code, &[first, second]) in codes.iter_mut().zip(bytes.as_chunks().0) {
        *code = call_code([first >> 1, if second == END { first } else { second } >> 1], 1, counted);
    }
}

/// Reads one float from 0 to 2, or missing, for each sample. Returns whether that is what there was.
#[inline(always)]
fn read_single_dosages(values: Vectors, counting: Counting, dosages: &mut [Dosage]) -> bool {
    let mut are_plain = (values.kind, values.length, counting.allele) == (Type::Float, 1, Some(1));
    for (dosage, &bytes) in dosages.iter_mut().zip(values.bytes.as_chunks().0) {
        let copies = f32::from_le_bytes(bytes);
        are_plain &= copies.is_nan() | (0.0..=2.0).contains(&copies);
        *dosage = if copies.is_nan() { Dosage::MISSING } else { Dosage::from_copies(copies) };
    }
    are_plain
}
