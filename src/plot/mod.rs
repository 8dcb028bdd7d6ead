//! Scenes, and their rendering as braille, SVG and PNG.
