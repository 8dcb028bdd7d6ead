//! `admixscope simulate`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
