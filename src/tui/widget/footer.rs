//! The line of keys at the bottom of the screen.

use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::tui::theme::Theme;

/// Keys with a word for each, the most useful first. Those that do not fit are left out, but never the last.
pub fn footer<'a>(hints: &[(&'a str, &'a str)], width: u16, theme: Theme) -> Line<'a> {
    let room = |(keys, word): &(&str, &str)| keys.width() + word.width() + 3;
    let Some((last, others)) = hints.split_last() else { return Line::default() };
    let mut used = room(last);
    let fitting = others.iter().take_while(|hint| {
        used += room(hint);
        used <= usize::from(width) + 1
    });
    let spans = |&(keys, word): &(&'a str, &'a str)| {
        [Span::raw(" "), Span::styled(keys, theme.accent()), Span::raw(" "), Span::raw(word), Span::raw(" ")]
    };
    fitting.chain([last]).flat_map(spans).collect()
}
