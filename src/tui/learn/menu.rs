//! The list of lessons.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Padding, Paragraph, Widget};

use super::state::Classroom;
use crate::tui::widget::{padded, wrapped};

const WELCOME: &str = "Each lesson simulates people whose ancestry is known, maps them as admixscope maps real ones, and \
    sets what it finds beside the truth and the theory. Move the sliders, and watch.";

pub fn draw(classroom: &Classroom, area: Rect, buffer: &mut Buffer) {
    let (theme, area) = (classroom.theme, area.centered_horizontally(Constraint::Max(78)));
    let width = usize::from(area.width.saturating_sub(4));
    let entries = classroom.pages.iter().enumerate().map(|(index, page)| {
        let (pointer, style) = if index == classroom.current { ("▸", theme.accent()) } else { (" ", Style::new()) };
        let title = format!("{pointer} {}  {}", index + 1, padded(page.title(), 38));
        Line::from(vec![Span::styled(title, style), Span::styled(format!("learn {}", page.lesson.name), theme.faint())])
    });
    let welcome = [vec![Line::default()], wrapped(WELCOME, width, Style::new())].concat();
    let about = wrapped(&classroom.page().plan.text, width, Style::new());
    let list_height = classroom.pages.len() as u16 + 2;
    let welcome_height = if area.height >= list_height + 10 { welcome.len() as u16 + 1 } else { 0 };
    let [top, list, bottom] = area.layout(&Layout::vertical([
        Constraint::Length(welcome_height),
        Constraint::Length(list_height),
        Constraint::Fill(1),
    ]));
    let margin = || Block::new().padding(Padding::horizontal(2));
    Paragraph::new(welcome).block(margin()).render(top, buffer);
    Paragraph::new(entries.collect::<Vec<_>>()).block(theme.panel("Lessons")).render(list, buffer);
    Paragraph::new(about).block(margin()).render(bottom, buffer);
}
