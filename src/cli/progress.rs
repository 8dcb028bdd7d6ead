//! A progress bar on standard error, where that is a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::progress::Progress;

/// A job that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(150);

/// The bar is cleared when the result is dropped.
pub fn bar() -> Progress {
    if !io::stderr().is_terminal() {
        return Progress::default();
    }
    let style =
        ProgressStyle::with_template("{msg} [{wide_bar}] {percent:>3}% {elapsed:>4}").expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear);
    let start = Instant::now();
    Progress::observed(move |status| {
        if start.elapsed() > PATIENCE {
            bar.set_message(status.stage);
            bar.update(|state| {
                state.set_len(if status.total == 0 { u64::MAX } else { status.total });
                state.set_pos(status.done);
            });
        }
    })
}
