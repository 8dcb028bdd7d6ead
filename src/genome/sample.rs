//! The people, or other organisms, in a file.

/// One sample. It is known by its family and its name together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    /// The individual's ID, as the file spells it.
    pub name: String,
    /// The family ID, in formats that have one.
    pub family: Option<String>,
    /// The group that the sample is said to belong to.
    pub label: Option<String>,
}

impl Sample {
    /// A sample with no family and no label.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// What tells this sample from others in any format. Converters fill a missing family with `0` or with the name, so
    /// those count as none.
    pub(crate) fn identity(&self) -> (Option<&str>, &str) {
        (self.family.as_deref().filter(|family| *family != "0" && *family != self.name), &self.name)
    }
}
