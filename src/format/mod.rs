//! Files in and out.

pub mod atomic;
pub mod built_in;
mod frequencies;
pub mod input;
pub mod keep_list;
pub mod parameters;
pub mod report;
pub mod weights;
