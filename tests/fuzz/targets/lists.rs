//! Labels, lists of samples, and regions.
#![no_main]

use admixscope::Input;
use admixscope_fuzz::{PANEL, file, people, project};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let list = Some(file("list", bytes));
    project(&Input { labels: list.clone(), ..people() }, PANEL.clone());
    project(&Input { keep: list.clone(), ..people() }, PANEL.clone());
    project(&Input { regions: list, ..people() }, PANEL.clone());
});
