//! The Check view: the verdict, the flagged samples, and pages of details.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Padding, Paragraph, Widget};

use super::list::List;
use super::{Layout, details};
use crate::model::Flag;
use crate::plot::{Ink, shortened};
use crate::tui::explorer::state::Explorer;
use crate::tui::widget::wrapped;

/// The least width of a column of details, and the gap between two.
const COLUMN: u16 = 34;
const GAP: u16 = 3;

pub struct CheckLayout<'a> {
    verdict: (Rect, Vec<Line<'static>>),
    flagged: Rect,
    pub list: List<'a>,
    details: Rect,
    /// The places of the columns on a page.
    places: Vec<Rect>,
    /// The lines of each column, over all pages.
    columns: Vec<Vec<Line<'static>>>,
}

impl<'a> CheckLayout<'a> {
    pub fn new(explorer: &'a Explorer) -> Self {
        use Constraint::{Fill, Length};
        use ratatui::layout::Layout as Split;
        let (body, samples) = (Layout::new(explorer.screen).body, explorer.flagged());
        let verdict = verdict(explorer, body.width.saturating_sub(4).into());
        let [top, rest] =
            body.layout(&Split::vertical([Length((verdict.len() as u16 + 2).min(body.height / 2)), Fill(1)]));
        let [flagged, details] = rest.layout(&match (samples.is_empty(), body.width >= 76) {
            (true, _) => Split::horizontal([Length(0), Fill(1)]),
            (false, true) => Split::horizontal([Length((body.width * 2 / 7).clamp(40, 64)), Fill(1)]),
            (false, false) => Split::vertical([Fill(1), Fill(1)]),
        });
        let inner = details.inner(Margin::new(2, 1));
        let across = ((inner.width + GAP) / (COLUMN + GAP)).clamp(1, 3);
        let places = inner.layout_vec(&Split::horizontal(vec![Fill(1); across.into()]).spacing(GAP));
        let width = places.iter().map(|place| place.width).min().unwrap_or(0);
        Self {
            verdict: (top, verdict),
            list: List::new(samples, explorer.place_in(samples), flagged.inner(Margin::new(1, 1)), 3),
            columns: flow(details::sections(explorer, width.into()), places.len(), usize::from(inner.height).max(1)),
            flagged,
            details,
            places,
        }
    }

    pub fn pages(&self) -> usize {
        self.columns.len().div_ceil(self.places.len()).max(1)
    }
}

/// Pours sections into columns, as evenly as fits on one page, or else over several. Only a section that is taller than
/// a column is broken.
fn flow(sections: Vec<Vec<Line<'static>>>, across: usize, height: usize) -> Vec<Vec<Line<'static>>> {
    let pour = |height: usize| {
        let mut columns: Vec<Vec<Line>> = Vec::new();
        for piece in sections.iter().flat_map(|section| section.chunks(height)) {
            match columns.last_mut() {
                Some(column) if column.len() + piece.len() < height => {
                    column.extend([&[Line::default()], piece].concat())
                }
                _ => columns.push(piece.to_vec()),
            }
        }
        columns
    };
    let tallest = sections.iter().map(Vec::len).max().unwrap_or(1);
    (tallest..height).map(pour).find(|columns| columns.len() <= across).unwrap_or_else(|| pour(height))
}

fn verdict(explorer: &Explorer, width: usize) -> Vec<Line<'static>> {
    let check = &explorer.data.findings.check;
    match explorer.data.provisional() {
        Some(_) => wrapped("The verdict comes once all SNPs are read.", width, explorer.theme.faint()),
        None if check.flagged == 0 => wrapped(&check.verdict(), width, explorer.theme.ink(Ink::Category(2)).bold()),
        None => wrapped(&check.verdict(), width, Style::new().bold()),
    }
}

pub fn draw(explorer: &Explorer, buffer: &mut Buffer) {
    let (layout, theme) = (CheckLayout::new(explorer), explorer.theme);
    let (pages, page) = (layout.pages(), explorer.check_page.min(layout.pages() - 1));
    let has_outliers = explorer.data.findings.check.by_flag[Flag::LabelOutlier as usize] > 1;
    let (area, verdict) = layout.verdict;
    Paragraph::new(verdict).block(theme.panel("Verdict").padding(Padding::horizontal(1))).render(area, buffer);

    theme
        .panel(if has_outliers { "Flagged, likeliest swaps first" } else { "Flagged" })
        .title_bottom(Line::from(layout.list.extent()).right_aligned())
        .render(layout.flagged, buffer);
    layout.list.rows().for_each(|(sample, area)| flagged(explorer, sample, area).render(area, buffer));

    let title = if pages > 1 { format!("Details, page {} of {pages}", page + 1) } else { "Details".into() };
    theme.panel(title).render(layout.details, buffer);
    for (lines, place) in layout.columns.into_iter().skip(page * layout.places.len()).zip(layout.places) {
        Paragraph::new(lines).render(place, buffer);
    }
}

/// A flagged sample's name, its flags, and why it has them.
fn flagged(explorer: &Explorer, sample: usize, area: Rect) -> Paragraph<'static> {
    let (report, theme, width) = (explorer.report(), explorer.theme, usize::from(area.width).saturating_sub(3));
    let (person, flags) = (&report.samples()[sample], report.flags(sample));
    let style = if explorer.selected() == Some(sample) { Style::new().bold().reversed() } else { Style::new().bold() };
    let name = shortened(&person.name, width / 2);
    let flag_names = shortened(&flags.to_string(), width.saturating_sub(Span::raw(&name).width() + 1));
    let mut lines = vec![Line::from(vec![
        if explorer.marked.contains(sample) { "+" } else { " " }.bold(),
        Span::styled(name, style),
        Span::styled(format!(" {flag_names}"), theme.ink(Ink::Alert)),
    ])];
    let reasons = flags.iter().map(|flag| report.reason(sample, flag)).collect::<Vec<_>>().join("; ");
    // The second line takes all that is left, so that a cut shows.
    let mut rest = wrapped(&reasons, width, Style::new()).into_iter().map(|line| line.to_string());
    let (first, second) = (rest.next().unwrap_or_default(), shortened(&rest.collect::<Vec<_>>().join(" "), width));
    lines.extend([first, second].map(|line| Line::from(format!("   {line}"))));
    Paragraph::new(lines)
}
