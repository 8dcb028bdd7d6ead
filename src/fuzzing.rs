//! The private parsers, for the targets in `tests/fuzz`.

pub use crate::tui::fuzz_filter as filter;

pub fn lesson(path: &std::path::Path) {
    let _ = crate::lesson::Lesson::load(path);
}
