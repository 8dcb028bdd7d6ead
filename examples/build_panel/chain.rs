//! Lifts positions between builds, by a UCSC chain file.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::packages::{Place, autosome};

/// The aligned stretches that stay on the plus strand of an autosome: for each start, its length and where it lands.
pub struct Chain(BTreeMap<Place, (u32, Place)>);

impl Chain {
    pub fn parse(text: &str) -> Result<Self> {
        let mut stretches = BTreeMap::new();
        let mut next: Option<(Place, Place)> = None;
        for line in text.lines() {
            match (line.split_whitespace().collect::<Vec<_>>().as_slice(), &mut next) {
                (["chain", _, from, _, _, from_start, _, to, _, strand, to_start, ..], _) => {
                    // A chain counts from 0, and a SNP's position from 1.
                    let (from_start, to_start) = (from_start.parse::<u32>()? + 1, to_start.parse::<u32>()? + 1);
                    let chromosomes = autosome(from).zip(autosome(to)).filter(|_| *strand == "+");
                    next = chromosomes.map(|(from, to)| ((from, from_start), (to, to_start)));
                }
                ([length, gaps @ ..], Some((from, to))) => {
                    let length: u32 = length.parse()?;
                    stretches.entry(*from).or_insert((length, *to));
                    if let [from_gap, to_gap] = gaps {
                        from.1 += length + from_gap.parse::<u32>()?;
                        to.1 += length + to_gap.parse::<u32>()?;
                    }
                }
                _ => {}
            }
        }
        Ok(Self(stretches))
    }

    pub fn lift(&self, place: Place) -> Option<Place> {
        let (start, (length, to)) = self.0.range(..=place).next_back().filter(|(start, _)| start.0 == place.0)?;
        (place.1 - start.1 < *length).then_some((to.0, to.1 + place.1 - start.1))
    }
}
