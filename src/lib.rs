//! Shows where genomes fall among reference populations.

mod error;
mod format;
mod genome;
mod lesson;
mod limits;
mod model;
mod numeric;
mod plot;
mod progress;
pub mod theory;
mod tui;
mod words;

pub use error::{Error, Place, Result};
pub use genome::{GenotypeTable, Sample};
pub use model::{Axis, Flag, Flags, Method, Mixture, Panel, ParentChoice, Population, Report};
pub use progress::{Progress, Status};
