//! Tables of keys, from which dispatch, the footer and the help are all made.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// A key as a table names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Plain(KeyCode),
    Shift(KeyCode),
}

impl Key {
    /// `None` for a key with Ctrl or Alt.
    pub fn pressed(event: KeyEvent) -> Option<Self> {
        match (event.code, event.modifiers) {
            (KeyCode::Char(character), KeyModifiers::NONE | KeyModifiers::SHIFT) => Some(Self::Char(character)),
            (code, KeyModifiers::NONE) => Some(Self::Plain(code)),
            (code, KeyModifiers::SHIFT) => Some(Self::Shift(code)),
            _ => None,
        }
    }
}

/// One line of help, with the keys that it describes.
pub struct Binding<A: 'static> {
    /// The keys as the help writes them. The footer has only what comes before a comma.
    pub shown: &'static str,
    pub help: &'static str,
    pub keys: &'static [(Key, A)],
}

pub struct Section<A: 'static> {
    pub title: &'static str,
    pub bindings: &'static [Binding<A>],
}

/// All the keys of a program whose actions are `A`.
pub struct Keymap<A: 'static>(pub &'static [Section<A>]);

impl<A: Copy + PartialEq> Keymap<A> {
    pub fn action(&self, event: KeyEvent) -> Option<A> {
        let pressed = Key::pressed(event)?;
        self.bindings().flat_map(|binding| binding.keys).find(|(key, _)| *key == pressed).map(|(_, action)| *action)
    }

    /// The keys of an action, for the footer.
    pub fn shown(&self, action: A) -> &'static str {
        let binding = self.bindings().find(|binding| binding.keys.iter().any(|(_, bound)| *bound == action));
        binding.and_then(|binding| binding.shown.split(", ").next()).unwrap_or_default()
    }

    pub fn bindings(&self) -> impl Iterator<Item = &'static Binding<A>> {
        self.0.iter().flat_map(|section| section.bindings)
    }
}
