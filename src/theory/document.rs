//! A TOML file whose mistakes are named with their line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::DeTable;

use crate::error::{Error, Place, Result};
use crate::format::input::text;

/// The text of a scenario or a lesson.
#[derive(Clone, Debug)]
pub struct Document {
    path: PathBuf,
    text: String,
}

impl Document {
    pub fn load(path: &Path) -> Result<Self> {
        Ok(Self::new(path, String::from_utf8_lossy(&text::read(path)?)))
    }

    /// `path` only names the text in messages.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The values, each of which remembers where in the text it stands.
    pub fn table(&self) -> Result<DeTable<'_>> {
        DeTable::parse(&self.text).map(Spanned::into_inner).map_err(|error| self.toml_fault(&error))
    }

    /// Reads [`Document::table`], or an edited copy of it.
    pub fn decode<T: DeserializeOwned>(&self, table: DeTable) -> Result<T> {
        T::deserialize(Spanned::new(0..0, table).into_deserializer()).map_err(|error| self.toml_fault(&error))
    }

    /// An error at the line where `span` starts. The span `0..0` stands for the whole file.
    pub fn fault(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        let breaks = self.text.bytes().take(span.start).filter(|byte| *byte == b'\n').count();
        Error::at(&self.path, if span.end == 0 { Place::Whole } else { Place::Line(breaks as u64 + 1) }, message)
    }

    fn toml_fault(&self, error: &toml::de::Error) -> Error {
        self.fault(error.span().unwrap_or_default(), error.message().trim())
    }
}
