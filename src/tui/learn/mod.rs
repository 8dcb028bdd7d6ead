//! The lessons, on screen.
