//! The explorer's filter line.
#![no_main]

use std::sync::LazyLock;

use admixscope::Report;
use admixscope_fuzz::{PANEL, people, project};

static REPORT: LazyLock<Report> = LazyLock::new(|| project(&people(), PANEL.clone()).unwrap());

libfuzzer_sys::fuzz_target!(|line: &str| admixscope::fuzzing::filter(line, REPORT.clone()));
