//! A line of text being typed.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Debug, Default)]
pub struct LineEditor {
    text: String,
    /// A byte offset.
    cursor: usize,
    /// Whether the text is a suggestion, which typing replaces and other keys edit.
    is_suggestion: bool,
}

impl LineEditor {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), cursor: text.len(), is_suggestion: false }
    }

    pub fn suggesting(text: &str) -> Self {
        Self { is_suggestion: true, ..Self::new(text) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_suggestion(&self) -> bool {
        self.is_suggestion
    }

    /// The text before the cursor, and from it on.
    pub fn halves(&self) -> (&str, &str) {
        self.text.split_at(self.cursor)
    }

    pub fn press(&mut self, key: KeyEvent) {
        let (before, after) = self.halves();
        let previous = self.cursor - before.chars().next_back().map_or(0, char::len_utf8);
        let next = self.cursor + after.chars().next().map_or(0, char::len_utf8);
        let word_start = before.trim_end().rfind(' ').map_or(0, |space| space + 1);
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char(typed), false) if self.is_suggestion => *self = Self::new(&typed.to_string()),
            (KeyCode::Char(typed), false) => {
                self.text.insert(self.cursor, typed);
                self.cursor += typed.len_utf8();
            }
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => self.erase_from(previous),
            (KeyCode::Char('w'), true) => self.erase_from(word_start),
            (KeyCode::Char('u'), true) => self.erase_from(0),
            (KeyCode::Delete, _) => self.text.replace_range(self.cursor..next, ""),
            (KeyCode::Left, _) => self.cursor = previous,
            (KeyCode::Right, _) => self.cursor = next,
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => self.cursor = 0,
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => self.cursor = self.text.len(),
            _ => return,
        }
        self.is_suggestion = false;
    }

    fn erase_from(&mut self, start: usize) {
        self.text.replace_range(start..self.cursor, "");
        self.cursor = start;
    }
}
