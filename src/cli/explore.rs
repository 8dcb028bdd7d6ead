//! `admixscope GENOTYPES`.

use std::io::{self, IsTerminal};

use anyhow::ensure;

use super::arguments::Projecting;

pub fn run(arguments: &Projecting) -> anyhow::Result<()> {
    ensure!(
        io::stdout().is_terminal(),
        "the explorer needs a terminal. For a table, run admixscope project with the same arguments"
    );
    arguments.panel()?;
    Ok(())
}
