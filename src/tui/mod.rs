//! The explorer.

pub mod learn;
