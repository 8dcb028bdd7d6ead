//! The command line.

mod arguments;
mod explore;
mod inferanc;
mod info;
mod learn;
mod manual;
mod outputs;
mod progress;
mod project;
mod simulate;
mod train;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::words::printable;
use arguments::{Cli, Command};

/// Runs the program. Usage errors end it with status 2 before this returns.
pub fn main() -> ExitCode {
    match run(&Cli::parse()) {
        Ok(status) => status,
        Err(error) => {
            tell(&format!("admixscope: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(cli: &Cli) -> anyhow::Result<ExitCode> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    // The explorer and the lessons watch for signals themselves, as they have a terminal to restore.
    if cli.par.is_some() || cli.command.as_ref().is_some_and(|command| !matches!(command, Command::Learn(_))) {
        outputs::tidy_on_signals()?;
    }
    match (&cli.command, &cli.par) {
        (Some(Command::Project(arguments)), _) => return project::run(arguments),
        (Some(Command::Train(arguments)), _) => train::run(arguments),
        (Some(Command::Info(arguments)), _) => info::run(arguments),
        (Some(Command::Simulate(arguments)), _) => simulate::run(arguments),
        (Some(Command::Learn(arguments)), _) => learn::run(arguments),
        (Some(Command::Completions { shell }), _) => manual::completions(*shell),
        (Some(Command::Man), _) => manual::man_page(),
        (None, Some(parameters)) => inferanc::run(parameters),
        (None, None) => explore::run(&cli.explore),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Says something on standard error. Messages quote files, whose control characters must not reach the terminal.
fn tell(message: &str) {
    // With nowhere to report it, a failure to write here is no reason to stop.
    let _ = io::stderr().write_all(safe_lines(message).as_bytes());
}

fn safe_lines(text: &str) -> String {
    text.lines().map(|line| printable(line) + "\n").collect()
}
