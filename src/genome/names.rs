//! Many short names in one allocation.

/// The names of variants. A variant without a name has the empty one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Names {
    pub fn push(&mut self, name: &[u8]) {
        if name != b"." {
            self.text.extend_from_slice(name);
        }
        self.ends.push(self.text.len());
    }

    pub fn append(&mut self, later: &Self) {
        let offset = self.text.len();
        self.ends.extend(later.ends.iter().map(|end| end + offset));
        self.text.extend_from_slice(&later.text);
    }

    pub fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[index]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.ends.len()).map(|index| self.get(index))
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Names {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        let mut all = Self::default();
        names.into_iter().for_each(|name| all.push(name.as_ref()));
        all
    }
}
