//! The built-in panel and the demo cohort.

use crate::program::{Folder, assert_close};

#[test]
fn the_demo_has_the_known_ancestry_of_its_populations() {
    let table = Folder::new().project("--demo");
    assert_eq!(table.rows.len(), 419);
    assert!(table.summary.contains("GRCh37"), "{}", table.summary);
    assert!(table.flagged("poor_fit").is_empty());
    let known = [
        ("ASW", [0.76, 0.18, 0.01, 0.01, 0.03]),
        ("ACB", [0.89, 0.09, 0.00, 0.01, 0.00]),
        ("PUR", [0.14, 0.71, 0.01, 0.01, 0.13]),
        ("CLM", [0.08, 0.64, 0.01, 0.01, 0.25]),
        ("MXL", [0.04, 0.46, 0.04, 0.02, 0.44]),
    ];
    for (label, shares) in known {
        let people = table.labelled(label);
        assert_close(&["q_AFR", "q_EUR", "q_EAS", "q_SAS", "q_AMR"].map(|column| people.mean(column)), &shares, 0.01);
        assert_close(&[people.mean("residual")], &[1.0], 0.04);
    }
}

#[test]
fn any_of_its_populations_can_be_a_parent() {
    let table = Folder::new().project("--demo --parents YRI,CEU,AMR").labelled("ASW");
    assert_close(&[table.mean("q_YRI"), table.mean("q_CEU")], &[0.75, 0.21], 0.04);
}
