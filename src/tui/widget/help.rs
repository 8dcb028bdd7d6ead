//! Every key, and a few paragraphs, over the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph, Widget};
use unicode_width::UnicodeWidthStr;

use super::{padded, popup, wrapped};
use crate::tui::keymap::Keymap;
use crate::tui::theme::Theme;

pub struct Help<'a, A: 'static> {
    pub keymap: &'a Keymap<A>,
    /// Headings, each with a paragraph.
    pub notes: &'a [(&'a str, &'a str)],
    /// How many lines have gone off the top.
    pub scroll: usize,
    pub theme: Theme,
}

impl<A: Copy + PartialEq> Help<'_, A> {
    const GUTTER: usize = 3;

    /// How far the help can scroll in an area of this size.
    pub fn most_scroll(&self, size: Size) -> usize {
        self.columns(size).0[0].len().saturating_sub(usize::from(size.height.saturating_sub(2)))
    }

    /// The lines of one column, or of two where there is room, and the width of a column.
    fn columns(&self, size: Size) -> (Vec<Vec<Line<'static>>>, usize) {
        let room = usize::from(size.width.saturating_sub(4));
        let width = if room >= 110 { (room - Self::GUTTER) / 2 } else { room }.min(76);
        let key_width = self.keymap.bindings().map(|binding| binding.shown.width()).max().unwrap_or(0) + 2;
        let mut blocks: Vec<Vec<Line>> = Vec::new();
        for section in self.keymap.0 {
            let lines = section.bindings.iter().flat_map(|binding| {
                let help = wrapped(binding.help, width.saturating_sub(key_width), Style::new());
                help.into_iter().enumerate().map(|(index, mut line)| {
                    let keys = padded(if index == 0 { binding.shown } else { "" }, key_width);
                    line.spans.insert(0, Span::styled(keys, self.theme.accent()));
                    line
                })
            });
            blocks.push([Line::from(section.title).bold()].into_iter().chain(lines).collect());
        }
        for (heading, text) in self.notes {
            blocks.push([vec![Line::from(heading.to_string()).bold()], wrapped(text, width, Style::new())].concat());
        }
        let join = |blocks: &[Vec<Line<'static>>]| blocks.join(&Line::default());
        let height = |at: &usize| join(&blocks[..*at]).len().max(join(&blocks[*at..]).len());
        let mut columns = match (1..blocks.len()).min_by_key(height).filter(|_| room >= 110) {
            Some(at) => vec![join(&blocks[..at]), join(&blocks[at..])],
            None => vec![join(&blocks)],
        };
        let tallest = columns.iter().map(Vec::len).max().unwrap_or(0);
        columns[0].resize(tallest, Line::default());
        (columns, width)
    }
}

impl<A: Copy + PartialEq> Widget for Help<'_, A> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let ((columns, width), most) = (self.columns(area.as_size()), self.most_scroll(area.as_size()));
        let more = if self.scroll < most { " ↓ more " } else { "" };
        let frame = self.theme.panel("Help").title_bottom(Line::styled(more, self.theme.accent()).right_aligned());
        let size = [columns.len() * (width + Self::GUTTER) - Self::GUTTER, columns[0].len()];
        Clear.render(area, buffer);
        let inner = popup(frame, size, area, buffer);
        for (index, lines) in columns.into_iter().enumerate() {
            let column = Rect { x: inner.x + (index * (width + Self::GUTTER)) as u16, width: width as u16, ..inner };
            Paragraph::new(lines).scroll((self.scroll.min(most) as u16, 0)).render(column, buffer);
        }
    }
}
