//! The two panels beside a lesson's map.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget};
use unicode_width::UnicodeWidthStr;

use super::state::Page;
use crate::lesson::Outcome;
use crate::plot::{Ink, Shape};
use crate::tui::theme::Theme;
use crate::tui::widget::{padded, wrapped};

/// A line for each slider, as in `▸Share of A ━━━●───────  30%`.
#[derive(Clone, Copy)]
pub struct SliderPanel<'a> {
    pub page: &'a Page,
    pub theme: Theme,
}

impl SliderPanel<'_> {
    const READING: u16 = 9;

    /// The columns in which knobs move, on every slider's line.
    fn tracks(&self, area: Rect) -> Rect {
        let inner = area.inner(Margin::new(1, 1));
        let longest = self.page.lesson.sliders.iter().map(|slider| slider.label.width()).max().unwrap_or(0);
        let before = longest.min(usize::from(inner.width) * 2 / 5) as u16 + 2;
        Rect { x: inner.x + before, width: inner.width.saturating_sub(before + 1 + Self::READING).max(2), ..inner }
    }

    pub fn slider_at(&self, area: Rect, at: Position) -> Option<usize> {
        area.inner(Margin::new(1, 1)).contains(at).then(|| usize::from(at.y - area.y - 1))
    }

    /// The value whose knob would be nearest to a column, if that is on the track or next to it.
    pub fn position_at(&self, area: Rect, slider: usize, column: u16) -> Option<usize> {
        let tracks = self.tracks(area);
        let along = f64::from(column.saturating_sub(tracks.x)) / f64::from(tracks.width - 1);
        let last = self.page.lesson.sliders.get(slider)?.stops() - 1;
        (tracks.x - 1..=tracks.right()).contains(&column).then(|| (along * last as f64).round() as usize)
    }
}

impl Widget for SliderPanel<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let (page, theme, tracks) = (self.page, self.theme, self.tracks(area));
        let (label_width, steps) = (usize::from(tracks.x.saturating_sub(area.x + 3)), usize::from(tracks.width - 1));
        let lines = page.lesson.sliders.iter().enumerate().map(|(index, slider)| {
            let (pointer, style) =
                if index == page.chosen_slider { ("▸", theme.accent()) } else { (" ", Style::new()) };
            let knob = (page.positions[index] as f64 / (slider.stops() - 1) as f64 * steps as f64).round() as usize;
            Line::from(vec![
                Span::styled(format!("{pointer}{} {}●", padded(&slider.label, label_width), "━".repeat(knob)), style),
                Span::styled("─".repeat(steps - knob), theme.faint()),
                Span::styled(format!(" {}", padded(&page.plan.readings[index], Self::READING.into())), style),
            ])
        });
        Paragraph::new(lines.collect::<Vec<_>>()).block(theme.panel("Sliders")).render(area, buffer);
    }
}

/// Truth, estimate and theory, side by side.
pub struct Figures<'a> {
    pub outcome: Option<&'a Outcome>,
    /// Shown under the figures, if there is room.
    pub meanings: &'a str,
    pub theme: Theme,
}

impl Figures<'_> {
    const COLUMN: usize = 7;

    fn lines(&self, outcome: &Outcome, width: usize) -> Vec<Line<'static>> {
        let line = |label: &str, [truth, found, theory]: [&str; 3]| {
            let cell = |text: &str| format!("{text:>0$}", Self::COLUMN);
            let label = padded(label, width.saturating_sub(3 * Self::COLUMN));
            Line::from(vec![label.into(), cell(truth).into(), cell(found).bold(), cell(theory).into()])
        };
        let mut lines = vec![line("", ["truth", "found", "theory"]).style(self.theme.faint())];
        lines.extend(outcome.rows.iter().map(|row| line(&row.label, row.cells().each_ref().map(String::as_str))));
        lines.extend(wrapped(outcome.note.unwrap_or_default(), width, self.theme.ink(Ink::Alert)));
        lines
    }
}

impl Widget for Figures<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let frame = self.theme.panel("Results");
        let inner = frame.inner(area);
        let mut lines = self.outcome.map_or_else(Vec::new, |outcome| self.lines(outcome, inner.width.into()));
        let meanings = wrapped(self.meanings, inner.width.into(), self.theme.faint());
        if let Some(spare) = usize::from(inner.height).checked_sub(lines.len() + meanings.len())
            && lines.len() > 1
        {
            lines.extend((spare > 0).then(Line::default).into_iter().chain(meanings));
        }
        let key = match (lines.len().saturating_sub(inner.height.into()), self.outcome) {
            (0, Some(outcome)) if outcome.explained.is_some() => {
                format!(" {} a typical person ", Theme::symbol(Shape::Target))
            }
            (0, Some(outcome)) if !outcome.predicted.is_empty() => {
                format!(" {} where theory puts each group ", Theme::symbol(Shape::Plus))
            }
            (0, _) => String::new(),
            (hidden, _) => format!(" {hidden} more in a taller window "),
        };
        Paragraph::new(lines).block(frame.title_bottom(Line::from(key).right_aligned())).render(area, buffer);
    }
}
