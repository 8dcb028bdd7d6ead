//! Shell completions and the manual page, made from the argument definitions.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::arguments::Cli;
use super::outputs::to_standard_output;

pub fn completions(shell: Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "admixscope", &mut script);
    to_standard_output(|out| out.write_all(&script))
}

/// One page, with a section for each command.
pub fn man_page() -> anyhow::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    to_standard_output(|out| {
        let page = Man::new(command.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_description_section(out)?;
        page.render_options_section(out)?;
        for subcommand in command.get_subcommands() {
            let (page, mut options) = (Man::new(subcommand.clone()), Vec::new());
            page.render_options_section(&mut options)?;
            writeln!(
                out,
                ".SH \"ADMIXSCOPE {}\"\n{}",
                subcommand.get_name().to_uppercase(),
                subcommand.get_about().unwrap_or_default()
            )?;
            write!(out, "{}", String::from_utf8_lossy(&options).replace(".SH OPTIONS\n", ""))?;
        }
        page.render_extra_section(out)
    })
}
