//! Completes files that list only variant sites, or refuses them.
//!
//! Without its homozygous-reference calls a genome looks like one from a population far from the assembly's. The absent
//! calls can be supplied only where the panel knows REF and the file shows that it covers the panel's sites.

use foldhash::{HashMap, HashSet};

use super::batch::Part;
use super::claims::{Claim, Claims, Fate};
use super::survey::Findings;
use super::{Batch, Buffers, Pick, Subset};
use crate::error::{Error, Result};
use crate::genome::{Block, Build, Call, Chromosome, GenotypeSource, Row, SiteAllele};
use crate::model::{Account, Panel, Parent, Parents};
use crate::progress::Progress;
use crate::words::{counted, thousands};

/// Whole genomes have 0.95 to 0.99 of the variant calls that the panel predicts.
const WHOLE_GENOME: f64 = 0.92;
/// Regions are the user's word that the file covers them, which is doubted only when it is plainly wrong.
const WITHIN_REGIONS: f64 = 0.8;
/// A chromosome is covered when it falls short of those by no more than this, which ancestry and inbreeding can explain.
const CHROMOSOME_LEEWAY: f64 = 0.12;
/// The chance of being all reference, above which thinning drops a site.
const MISSED: f64 = 0.1;

const CAUSE: &str =
    "it lists only variant sites, and without the homozygous-reference calls every result would be biased";

pub fn complete(
    batch: &mut Batch,
    findings: &Findings,
    claims: &Claims,
    panel: &Panel,
    subset: &Subset,
    progress: &Progress,
) -> Result<()> {
    let Findings { without_reference_calls, without_reference_rows, needs_thinning } = findings;
    let affected = if without_reference_rows.is_empty() { without_reference_calls } else { without_reference_rows };
    if affected.is_empty() {
        return if *needs_thinning { thin(batch, claims, panel) } else { Ok(()) };
    }
    let build = claims.build.map(|build| &panel.sites.builds[build]);
    let Some((build, reference)) = build.and_then(|build| Some((build, build.reference.as_ref()?))) else {
        let message = format!(
            "{CAUSE}. These weights do not know which allele is the genome's REF, so those calls cannot be supplied. \
             Use the built-in panel or one trained from a VCF, or call genotypes at all of the panel's SNPs"
        );
        return Err(Error::file(&batch.path, message));
    };

    // Every site that the file should have listed had it been variant, as a pick of a row that is missing in all.
    let candidate = |(site, claim): (usize, &Claim)| {
        let locus = build.loci[site];
        let reference = if reference[site] == SiteAllele::Counted { Call::Two } else { Call::Zero };
        let usable = claims.account.on_panel_strand || !panel.sites.alleles[site].is_strand_ambiguous();
        let wanted = claim.fate.is_used()
            || (claim.fate == Fate::Absent && usable && locus.is_placed() && subset.contains(locus));
        wanted.then_some(Pick { row: Row::default(), site: site as u32, swapped: false, reference })
    };
    let mut candidates: Vec<_> = claims.claims.iter().enumerate().filter_map(candidate).collect();
    let listed = |pick: &Pick| claims.claims[pick.site as usize].fate.is_used();
    let coverage = Coverage::new(&candidates, listed, build, panel);
    let chromosomes = coverage.chromosomes(needed_share(subset) - CHROMOSOME_LEEWAY);
    let covered = |pick: &Pick| chromosomes.contains(&build.loci[pick.site as usize].chromosome);
    if chromosomes.is_empty() {
        return Err(too_sparse(batch, "it has", coverage.overall(), subset));
    }
    candidates.retain(covered);
    candidates.retain(|pick| !listed(pick));

    for part in &mut batch.parts {
        part.picks.retain(covered);
        part.completed.clone_from(without_reference_calls);
    }
    let (absent, file_samples) = (candidates.len(), batch.samples.len());
    batch.parts.push(Part {
        source: Box::new(Unlisted),
        file_samples,
        columns: None,
        picks: candidates,
        completed: affected.clone(),
    });
    require_variant_calls(batch, affected, panel, subset, progress)?;

    batch.account = recount(batch, claims, absent);
    batch.notes.push(format!(
        "{} lists only variant sites, so {} absent from it on {} were taken as homozygous reference.",
        batch.path.display(),
        counted(absent, "SNP"),
        counted(chromosomes.len(), "chromosome"),
    ));
    Ok(())
}

/// Keeps only the sites that the file would have listed whoever its people are: those where the variant allele is common
/// in every parent. That choice does not depend on the genotypes, and so biases nothing.
fn thin(batch: &mut Batch, claims: &Claims, panel: &Panel) -> Result<()> {
    let (parents, before) = (Parents::new(panel, &[])?, batch.account.used);
    let least_frequency = 1.0 - MISSED.powf(0.5 / batch.samples.len() as f64);
    for part in &mut batch.parts {
        part.picks.retain(|pick| {
            let frequency = |parent: &Parent| pick.of_variant(panel.frequency_at(pick.site as usize, &parent.corner));
            parents.list.iter().all(|parent| frequency(parent) >= least_frequency)
        });
    }
    batch.account = recount(batch, claims, 0);
    batch.notes.push(format!(
        "{} lacks the sites where all of its samples are homozygous reference, so {} that could as well have \
         been lacking count as absent.",
        batch.path.display(),
        counted(before - batch.account.used, "SNP"),
    ));
    Ok(())
}

/// The chance that one genome has a variant call at a site.
fn variant_chance(pick: &Pick, panel: &Panel) -> f64 {
    1.0 - (1.0 - pick.variant_frequency(&panel.frequencies)).powi(2)
}

/// For each chromosome: the sites that the file lists, and the number that one genome should have.
struct Coverage(HashMap<Chromosome, (f64, f64)>);

impl Coverage {
    fn new(candidates: &[Pick], listed: impl Fn(&Pick) -> bool, build: &Build, panel: &Panel) -> Self {
        let mut counts = HashMap::<_, (f64, f64)>::default();
        for pick in candidates {
            let (seen, predicted) = counts.entry(build.loci[pick.site as usize].chromosome).or_default();
            *seen += f64::from(u8::from(listed(pick)));
            *predicted += variant_chance(pick, panel);
        }
        Self(counts)
    }

    /// Those that have this share of their sites.
    fn chromosomes(&self, share: f64) -> HashSet<Chromosome> {
        let covered = self.0.iter().filter(|(_, (seen, predicted))| *seen > 0.0 && reaches(*seen, share, *predicted));
        covered.map(|(chromosome, _)| *chromosome).collect()
    }

    /// The share of the predicted sites that are listed, on the chromosomes with any.
    fn overall(&self) -> f64 {
        let touched = || self.0.values().filter(|(seen, _)| *seen > 0.0);
        touched().map(|(seen, _)| seen).sum::<f64>() / touched().map(|(_, predicted)| predicted).sum::<f64>()
    }
}

/// Refuses the batch unless each of these samples has about as many variant calls as the panel predicts.
fn require_variant_calls(
    batch: &Batch,
    samples: &[usize],
    panel: &Panel,
    subset: &Subset,
    progress: &Progress,
) -> Result<()> {
    let (mut counts, mut buffers) = (vec![(0.0, 0.0); samples.len()], Buffers::default());
    for chunk in batch.chunks() {
        progress.check()?;
        let block = chunk.read(&mut buffers)?;
        for (row, pick) in chunk.picks.iter().enumerate() {
            let chance = variant_chance(pick, panel);
            for (&sample, (seen, predicted)) in samples.iter().zip(&mut counts) {
                let call = Call::get(block.row(row), sample);
                if call != Call::Missing {
                    *seen += f64::from(u8::from(call != pick.reference));
                    *predicted += chance;
                }
            }
        }
    }
    match samples.iter().zip(counts).find(|(_, (seen, predicted))| !reaches(*seen, needed_share(subset), *predicted)) {
        Some((&sample, (seen, predicted))) => {
            Err(too_sparse(batch, &format!("{} has", batch.samples[sample].name), seen / predicted, subset))
        }
        None => Ok(()),
    }
}

fn needed_share(subset: &Subset) -> f64 {
    if subset.regions.is_some() { WITHIN_REGIONS } else { WHOLE_GENOME }
}

/// Chance alone takes about √n from a count of n, which matters on a single small chromosome.
fn reaches(seen: f64, share: f64, predicted: f64) -> bool {
    seen >= share * predicted - 2.0 * predicted.sqrt()
}

fn too_sparse(batch: &Batch, subject: &str, share: f64, subset: &Subset) -> Error {
    let (place, advice) = match subset.regions {
        Some(_) => ("within the regions", "Check that the regions are those that were sequenced, on the file's build"),
        None => (
            "for a whole genome",
            "For an exome or a gene panel, give the sequenced regions, as in --regions capture.bed",
        ),
    };
    let message = format!(
        "{CAUSE}. They cannot be supplied, because {subject} only {}% of the variant calls predicted {place}. {advice}; \
         or use a gVCF",
        thousands((100.0 * share) as usize)
    );
    Error::file(&batch.path, message)
}

/// The account once uncovered chromosomes are dropped, and absent sites are completed.
fn recount(batch: &Batch, claims: &Claims, completed: usize) -> Account {
    let picks = || batch.parts.iter().flat_map(|part| &part.picks);
    let used = picks().count();
    Account {
        used,
        completed,
        swapped: picks().filter(|pick| pick.swapped).count(),
        flipped: picks().filter(|pick| claims.claims[pick.site as usize].orientation.flipped).count(),
        absent: batch.account.absent + batch.account.used - used,
        ..batch.account.clone()
    }
}

/// The rows that a file does not have.
struct Unlisted;

impl GenotypeSource for Unlisted {
    fn read(&self, _: &[Row], block: &mut Block) -> Result<()> {
        block.calls_mut().fill(Call::Missing.repeated());
        Ok(())
    }
}
