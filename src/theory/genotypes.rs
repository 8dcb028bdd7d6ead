//! Draws a scenario's allele frequencies, and its people's shares and genotypes.

use std::ops::RangeInclusive;

use rand_distr::{Beta, Distribution, Gamma};
use rayon::prelude::*;

use super::random::Stream;
use super::scenario::{Group, Scenario};
use crate::genome::Call;
use crate::simd::vectorized;

/// The common ancestor's allele frequencies are uniform on this range.
pub const ANCESTRAL_FREQUENCIES: RangeInclusive<f64> = 0.1..=0.9;

/// Drift or spread below this is taken as none.
const NEGLIGIBLE: f64 = 1e-9;

/// Makes any row of a scenario's genotypes, from any thread.
pub struct Sampler<'a> {
    scenario: &'a Scenario,
    ancestor: Stream,
    sources: Vec<Stream>,
    pub groups: Vec<People<'a>>,
}

/// The members of one group.
pub struct People<'a> {
    pub group: &'a Group,
    /// For each of the group's sources, every person's share. Empty where everyone has the group's.
    own_shares: Vec<Vec<f32>>,
    /// Each person's family. Empty where nobody is related.
    families: Vec<u32>,
    alleles: Stream,
    inheritance: Stream,
    gaps: Stream,
}

/// One thread's working space for a row.
struct Scratch {
    of_sources: Vec<f32>,
    of_people: Vec<f32>,
    /// A [`Call`] for each sample, in groups of four.
    codes: Vec<[u8; 4]>,
}

impl<'a> Sampler<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let seed = Stream::new(scenario.seed);
        let people = seed.named("people").at(scenario.draw);
        Self {
            scenario,
            ancestor: seed.named("ancestor"),
            sources: scenario.sources.iter().map(|source| seed.named("drift").named(&source.name)).collect(),
            groups: scenario.groups.iter().map(|group| People::new(group, people.named(&group.name))).collect(),
        }
    }

    /// Fills whole rows of packed calls, starting with that of the SNP `first`.
    pub fn fill(&self, first: usize, rows: &mut [u8]) {
        let stride = self.scenario.samples().div_ceil(4);
        let scratch = || Scratch {
            of_sources: vec![0.0; self.sources.len()],
            of_people: vec![0.0; self.scenario.groups.iter().map(|group| group.size).max().unwrap_or(0)],
            codes: vec![[0; 4]; stride],
        };
        rows.par_chunks_mut(stride).enumerate().for_each_init(scratch, |scratch, (row, packed)| {
            let snp = first + row;
            self.draw_frequencies(snp / self.scenario.linked, &mut scratch.of_sources);
            vectorized(
                #[inline(always)]
                || self.draw_row(snp, scratch, packed),
            );
        });
    }

    /// The Balding-Nichols model.
    fn draw_frequencies(&self, locus: usize, frequencies: &mut [f32]) {
        let (low, high) = ANCESTRAL_FREQUENCIES.into_inner();
        let ancestral = low + (high - low) * f64::from(self.ancestor.uniform(locus as u32));
        for ((frequency, source), stream) in frequencies.iter_mut().zip(&self.scenario.sources).zip(&self.sources) {
            *frequency = if source.drift < NEGLIGIBLE {
                ancestral as f32
            } else {
                let weight = (1.0 - source.drift) / source.drift;
                let beta = Beta::new(ancestral * weight, (1.0 - ancestral) * weight).expect("drift is between 0 and 1");
                beta.sample(&mut stream.at(locus as u64).generator()) as f32
            };
        }
    }

    #[inline(always)]
    fn draw_row(&self, snp: usize, scratch: &mut Scratch, packed: &mut [u8]) {
        let mut later = scratch.codes.as_flattened_mut();
        for people in &self.groups {
            let codes;
            (codes, later) = later.split_at_mut(people.group.size);
            let frequencies = &mut scratch.of_people[..codes.len()];
            people.mix(&scratch.of_sources, frequencies);
            people.draw_calls((snp / self.scenario.linked) as u64, frequencies, codes);
            if self.scenario.missing > 0.0 {
                let (gaps, rate) = (people.gaps.at(snp as u64), self.scenario.missing as f32);
                for (person, code) in codes.iter_mut().enumerate() {
                    *code = if gaps.uniform(person as u32) < rate { Call::Missing as u8 } else { *code };
                }
            }
        }
        for (byte, four) in packed.iter_mut().zip(&scratch.codes) {
            // The product gathers the low two bits of each byte in the top one.
            *byte = (u32::from_le_bytes(*four).wrapping_mul(1 << 24 | 1 << 18 | 1 << 12 | 1 << 6) >> 24) as u8;
        }
    }
}

impl<'a> People<'a> {
    fn new(group: &'a Group, stream: Stream) -> Self {
        let related = if group.siblings > 1 { group.size } else { 0 };
        Self {
            group,
            own_shares: draw_shares(group, stream.named("shares")),
            families: (0..related).map(|person| (person / group.siblings) as u32).collect(),
            alleles: stream.named("alleles"),
            inheritance: stream.named("inheritance"),
            gaps: stream.named("gaps"),
        }
    }

    /// Writes a person's share from each of the scenario's sources.
    pub fn proportions(&self, person: usize, proportions: &mut [f32]) {
        proportions.fill(0.0);
        for (i, &(source, mean)) in self.group.shares.iter().enumerate() {
            proportions[source] = self.own_shares.get(i).map_or(mean as f32, |own| own[person]);
        }
    }

    /// The chance that each person's allele is the counted one, when it comes from each source by that source's share.
    #[inline(always)]
    fn mix(&self, of_sources: &[f32], of_people: &mut [f32]) {
        let shares = &self.group.shares;
        if self.own_shares.is_empty() {
            return of_people.fill(shares.iter().map(|&(source, share)| share as f32 * of_sources[source]).sum());
        }
        of_people.fill(0.0);
        for (&(source, _), own) in shares.iter().zip(&self.own_shares) {
            let of_source = of_sources[source];
            for (frequency, share) in of_people.iter_mut().zip(own) {
                *frequency += share * of_source;
            }
        }
    }

    #[inline(always)]
    fn draw_calls(&self, locus: u64, frequencies: &[f32], codes: &mut [u8]) {
        let alleles = self.alleles.at(locus);
        let people = codes.iter_mut().zip(frequencies).enumerate();
        if self.families.is_empty() {
            for (person, (code, &frequency)) in people {
                // One number decides both alleles, in Hardy-Weinberg proportions.
                let chance = alleles.uniform(person as u32);
                *code = code_of(chance < frequency * (2.0 - frequency), chance < frequency * frequency);
            }
            return;
        }
        let inheritance = self.inheritance.at(locus);
        for ((person, (code, &frequency)), family) in people.zip(&self.families) {
            // A family's parents have four alleles between them, and a child takes one from each pair.
            let choice = inheritance.bits(person as u32);
            let maternal = alleles.uniform(family << 2 | choice >> 31) < frequency;
            let paternal = alleles.uniform(family << 2 | 2 | choice >> 30 & 1) < frequency;
            *code = code_of(maternal | paternal, maternal & paternal);
        }
    }
}

/// The [`Call`] of someone with at least one copy, or with two.
#[inline(always)]
fn code_of(any: bool, both: bool) -> u8 {
    u8::from(!both) << 1 | u8::from(!any)
}

/// Each family's shares, from a Dirichlet distribution. Both parents, and so their children, have the same.
fn draw_shares(group: &Group, stream: Stream) -> Vec<Vec<f32>> {
    if group.spread < NEGLIGIBLE || group.shares.len() == 1 {
        return Vec::new();
    }
    let concentration = (1.0 - group.spread) / group.spread;
    let gamma = |&(_, mean): &(usize, f64)| Gamma::new((mean * concentration).max(NEGLIGIBLE), 1.0);
    let gammas: Vec<_> = group.shares.iter().map(|share| gamma(share).expect("the shape is positive")).collect();
    let mut columns = vec![Vec::new(); gammas.len()];
    for person in 0..group.size {
        let mut generator = stream.at((person / group.siblings) as u64).generator();
        let draws: Vec<f64> = gammas.iter().map(|gamma| gamma.sample(&mut generator).max(f64::MIN_POSITIVE)).collect();
        let total: f64 = draws.iter().sum();
        columns.iter_mut().zip(draws).for_each(|(column, draw)| column.push((draw / total) as f32));
    }
    columns
}
