//! The `admixscope` program.

fn main() -> std::process::ExitCode {
    admixscope::cli::main()
}
