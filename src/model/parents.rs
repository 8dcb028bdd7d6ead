//! The populations whose centroids are the corners of the simplex.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Panel;
use crate::error::{Error, Result};
use crate::numeric::Simplex;
use crate::words::{counted, first_few};

/// A parent as a user asks for it: a name that the panel knows, or a union such as `EUR=CEU+TSI`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParentChoice {
    /// The name to look up, or to give to the union.
    pub name: String,
    /// The members of the union, or nothing.
    pub union: Vec<String>,
}

impl ParentChoice {
    /// A population, a default parent or a solved corner of the panel.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), union: Vec::new() }
    }
}

impl FromStr for ParentChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let choice = match text.split_once('=') {
            Some((name, union)) => {
                Self { name: name.trim().into(), union: union.split('+').map(|part| part.trim().into()).collect() }
            }
            None => Self::named(text.trim()),
        };
        if choice.name.is_empty() || choice.union.iter().any(String::is_empty) {
            return Err(Error::request("a parent is a population's name, or a union such as EUR=CEU+TSI"));
        }
        Ok(choice)
    }
}

impl fmt::Display for ParentChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.union.is_empty() {
            f.write_str(&self.name)
        } else {
            write!(f, "{}={}", self.name, self.union.join("+"))
        }
    }
}

/// A population declared to be a mixture, as in `PEL=0.775*AMR+0.2*EUR+0.025*AFR`. The one name on the right that the
/// panel does not otherwise know becomes a corner, placed so that the mixture holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mixture {
    /// The mixed population.
    pub population: String,
    /// Each source with its share. The shares add up to 1.
    pub sources: Vec<(String, f64)>,
}

impl FromStr for Mixture {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let source = |term: &str| {
            let (share, name) = term.split_once('*')?;
            Some((name.trim().to_owned(), share.trim().parse().ok().filter(|share| *share > 0.0)?))
        };
        let parse = |(population, terms): (&str, &str)| {
            Some(Self {
                population: population.trim().into(),
                sources: terms.split('+').map(source).collect::<Option<_>>()?,
            })
        };
        let Some(mixture) = text.split_once('=').and_then(parse) else {
            return Err(Error::request("a mixture is written as in PEL=0.775*AMR+0.2*EUR+0.025*AFR"));
        };
        let total: f64 = mixture.sources.iter().map(|(_, share)| share).sum();
        if (total - 1.0).abs() > 1e-3 {
            return Err(Error::request(format!(
                "the shares of a mixture must add up to 1, and these add up to {total:.3}"
            )));
        }
        Ok(mixture)
    }
}

impl fmt::Display for Mixture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms: Vec<_> = self.sources.iter().map(|(name, share)| format!("{share}*{name}")).collect();
        write!(f, "{}={}", self.population, terms.join("+"))
    }
}

/// One corner of the simplex.
#[derive(Clone, Debug, PartialEq)]
pub struct Parent {
    pub name: String,
    /// On the geometric scale, along every axis of the panel.
    pub corner: Vec<f64>,
    /// The indices of the populations that it unites, or of the mixed one that it was solved from.
    pub populations: Vec<usize>,
}

/// Two or more parents that span a simplex.
#[derive(Clone, Debug)]
pub struct Parents {
    pub list: Vec<Parent>,
    /// The panel's axes that count, which are the dimensions of the simplex.
    pub axes: Vec<usize>,
    pub simplex: Simplex,
}

impl Parents {
    /// Finds the corners in the panel. No choices mean its default parents.
    pub fn new(panel: &Panel, choices: &[ParentChoice]) -> Result<Self> {
        let choices = if choices.is_empty() { &panel.default_parents } else { choices };
        let list = choices.iter().map(|choice| panel.parent(choice)).collect::<Result<Vec<_>>>()?;
        let names = first_few(list.iter().map(|parent| &parent.name), 30);
        if list.len() < 2 {
            return Err(Error::request(format!("proportions need two parents or more, not only {names}")));
        }
        if let Some(twice) = (1..list.len()).find(|&i| list[..i].iter().any(|other| other.name == list[i].name)) {
            return Err(Error::request(format!("the parent {} is named twice", list[twice].name)));
        }
        let axes = panel.counting_axes();
        let corners: Vec<Vec<f64>> =
            list.iter().map(|parent| axes.iter().map(|&axis| parent.corner[axis]).collect()).collect();
        let simplex = Simplex::new(&corners).ok_or_else(|| {
            let reason = if list.len() > axes.len() + 1 {
                format!(
                    "the panel has {} that separate populations, enough for {}",
                    counted(axes.len(), "PC"),
                    counted(axes.len() + 1, "parent")
                )
            } else {
                "one of them lies where a mixture of the others would".into()
            };
            Error::request(format!(
                "the parents {names} cannot be told apart: {reason}; choose fewer, or unite two as in NAME=A+B"
            ))
        })?;
        Ok(Self { list, axes, simplex })
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// The first axes that count, one fewer than the parents: all that SNPweights' formats hold.
    pub fn leading_axes(&self) -> &[usize] {
        &self.axes[..self.len() - 1]
    }

    /// A position along all of the panel's axes, reduced to the dimensions of the simplex.
    pub fn reduce(&self, position: &[f32]) -> Vec<f64> {
        self.axes.iter().map(|&axis| f64::from(position[axis])).collect()
    }
}

impl Panel {
    /// Every name that can be a parent: the default parents, solved corners, and then the populations.
    pub(crate) fn parent_names(&self) -> Vec<&str> {
        let defaults = self.default_parents.iter().map(|choice| &choice.name);
        let sources = self.mixtures.iter().flat_map(|mixture| &mixture.sources).map(|(name, _)| name);
        let mut seen = foldhash::HashSet::default();
        let all = defaults.chain(sources).chain(self.populations.iter().map(|population| &population.name));
        all.map(String::as_str).filter(|name| seen.insert(*name)).collect()
    }

    /// The corner that a choice stands for.
    pub(crate) fn parent(&self, choice: &ParentChoice) -> Result<Parent> {
        if !choice.union.is_empty() {
            return self.unite(&choice.name, &choice.union);
        }
        let names = self.parent_names();
        let exact = names.iter().find(|name| **name == choice.name);
        match exact.or_else(|| names.iter().find(|name| name.eq_ignore_ascii_case(&choice.name))) {
            Some(name) if self.populations_called(name).is_some() => self.unite(name, &[name]),
            Some(name) => self.solve(name),
            None if choice.name.contains('+') => self.unite(&choice.name, &choice.name.split('+').collect::<Vec<_>>()),
            None => Err(self.unknown(&choice.name)),
        }
    }

    /// The populations behind the name of one, or of a stored union.
    fn populations_called(&self, name: &str) -> Option<Vec<usize>> {
        let index = |name: &str| self.populations.iter().position(|population| population.name == name);
        match self.default_parents.iter().find(|choice| choice.name == name && !choice.union.is_empty()) {
            Some(stored) => stored.union.iter().map(|name| index(name)).collect(),
            None => index(name).map(|population| vec![population]),
        }
    }

    fn unite(&self, name: &str, parts: &[impl AsRef<str>]) -> Result<Parent> {
        let mut populations = Vec::new();
        for part in parts.iter().map(AsRef::as_ref) {
            let own =
                self.populations.iter().position(|population| population.name == part).filter(|_| parts.len() > 1);
            populations.extend(
                own.map(|own| vec![own]).or_else(|| self.populations_called(part)).ok_or_else(|| self.unknown(part))?,
            );
        }
        populations.sort_unstable();
        populations.dedup();
        let members = || populations.iter().map(|&index| &self.populations[index]);
        let size: f64 = members().map(|member| f64::from(member.size.max(1))).sum();
        let mean = |axis: usize| {
            members().map(|member| f64::from(member.size.max(1)) * member.centroid[axis]).sum::<f64>() / size
        };
        Ok(Parent { name: name.into(), corner: (0..self.axes.len()).map(mean).collect(), populations })
    }

    fn solve(&self, name: &str) -> Result<Parent> {
        let share_in =
            |mixture: &Mixture| mixture.sources.iter().find(|(source, _)| source == name).map(|(_, share)| *share);
        let found = self.mixtures.iter().find_map(|mixture| Some((mixture, share_in(mixture)?)));
        let (mixture, own_share) = found.ok_or_else(|| self.unknown(name))?;
        let mut solved = self.unite(name, &[&mixture.population])?;
        for (source, share) in mixture.sources.iter().filter(|(source, _)| source != name) {
            let known = self.unite(source, &[source]).map_err(|_| {
                Error::request(format!(
                    "the mixture {mixture} can solve for one name, but neither {name} nor {source} is known"
                ))
            })?;
            solved.corner.iter_mut().zip(known.corner).for_each(|(rest, known)| *rest -= share * known);
        }
        solved.corner.iter_mut().for_each(|rest| *rest /= own_share);
        Ok(solved)
    }

    fn unknown(&self, name: &str) -> Error {
        let populations: Vec<_> = self.populations.iter().map(|population| population.name.as_str()).collect();
        let solvable =
            |name: &str| self.mixtures.iter().any(|mixture| mixture.sources.iter().any(|(source, _)| source == name));
        let known = self.parent_names().into_iter().filter(|known| {
            *known != name
                && (populations.contains(known) || self.populations_called(known).is_some() || solvable(known))
        });
        Error::request(format!("{} has no population {name}; it has {}", self.provenance.title, first_few(known, 60)))
    }
}
