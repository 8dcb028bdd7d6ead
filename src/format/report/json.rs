//! The whole report as JSON: a line for each sample, after the summary, the matching account and the provenance.

use std::io::{self, Write};

use serde_json::json;

use super::columns::Column;
use super::value::Value;
use super::write_rows;
use crate::model::{Flag, Report};

pub fn write(report: &Report, columns: &[Column], headings: &[String], out: &mut dyn Write) -> io::Result<()> {
    let (check, panel) = (report.check(), &report.panel);
    let by_flag: serde_json::Map<_, _> =
        Flag::ALL.iter().zip(check.by_flag).map(|(flag, count)| (flag.name().into(), count.into())).collect();
    let summary = json!({
        "samples": check.samples,
        "verdict": check.verdict(),
        "flagged": check.flagged,
        "flags": by_flag,
        "without_proportions": check.without_proportions,
        "without_label": check.unlabelled,
        "pseudo_haploid": check.haploid,
        "median_snps": check.median_snps,
        "mean_proportions": report.parents().zip(report.mean_proportions()).map(|(name, mean)| (name.into(), mean.into())).collect::<serde_json::Map<_, _>>(),
        "notes": report.projection.notes,
    });
    let provenance = json!({
        "program": crate::PROGRAM,
        "method": report.projection.method,
        "parents": report.parents().collect::<Vec<_>>(),
        "panel": panel.provenance,
        "pcs": panel.axes,
    });
    let matching = json!(report.projection.accounts);
    writeln!(
        out,
        "{{\n\"summary\": {summary},\n\"matching\": {matching},\n\"provenance\": {provenance},\n\"samples\": ["
    )?;

    let keys: Vec<_> = headings.iter().map(|heading| format!("{}: ", json!(heading))).collect();
    write_rows(report, out, |sample, text| {
        for (i, (key, column)) in keys.iter().zip(columns).enumerate() {
            text.extend_from_slice(if i == 0 { b"{" } else { b", " });
            text.extend_from_slice(key.as_bytes());
            match column.value(report, sample) {
                Value::Missing => text.extend_from_slice(b"null"),
                Value::Number(number) => number.write(text),
                Value::Text(content) => text.extend(json!(content).to_string().bytes()),
                Value::Flags(flags) => text.extend(json!(flags.to_string()).to_string().bytes()),
            }
        }
        text.extend_from_slice(if sample + 1 < check.samples { b"},\n" } else { b"}\n" });
    })?;
    writeln!(out, "]\n}}")
}
