//! Files in and out.

pub mod atomic;
pub mod input;
