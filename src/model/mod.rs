//! Panels, parents, scores and proportions: the values that pass between reading, analysis and display.

mod account;
mod admixture;
mod frequencies;
mod panel;
mod parents;
mod projection;
mod report;

pub use account::Account;
pub use admixture::{Admixture, Flag, Flags};
pub use frequencies::{FrequencyTable, Surveyed};
pub use panel::{Axis, Member, Panel, Population, Provenance};
pub use parents::{Mixture, Parent, ParentChoice, Parents};
pub use projection::{Method, Projection, Scores};
pub use report::{Check, Report};
