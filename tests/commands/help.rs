//! Help, completions and the manual page.

use crate::program::Folder;

#[test]
fn help_reads_well() {
    let folder = Folder::new();
    let help = |command: &str| {
        String::from_utf8(folder.command(&format!("{command} -h")).env("COLUMNS", "120").output().unwrap().stdout)
            .unwrap()
    };
    insta::assert_snapshot!(["", "project", "train"].map(help).join("\n----\n"));
}

#[test]
fn completions_and_the_manual_page_know_every_command() {
    let folder = Folder::new();
    let (script, page) = (folder.succeeds("completions bash").out, folder.succeeds("man").out);
    assert!(
        ["--label-column", "--aims", "--strict"]
            .iter()
            .all(|option| script.contains(option) && page.contains(&option.replace('-', "\\-")))
    );
    assert!(page.contains(".TH admixscope") && page.contains("ADMIXSCOPE SIMULATE"));
}

#[test]
fn wrong_usage_has_its_own_status() {
    let folder = Folder::new();
    for arguments in [
        "project",
        "project --demo x.bed",
        "project --demo --threads 0",
        "train x.bed",
        "--par x.par -w y",
        "project --demo --parents A=,B",
    ] {
        assert_eq!(folder.run(arguments).status, Some(2), "{arguments}");
    }
    folder.refuses("", &["terminal", "admixscope project"]);
}
