//! The answer to "is this cluster ready for a run?".

use nodefit_core::{Amounts, CPU, MEMORY, Readiness, Severity, Verdict};

use crate::phrase::{self, SHOWN, UNKNOWN};
use crate::{Page, Table, count, reasons};

/// The headline, then the findings with causes first.
pub fn readiness(report: &Readiness) -> Page {
    let platform = report.platform;
    let mut page = Page::new(report.headline.label());
    page.paragraph(&report.message);
    let envelope = report.envelope.as_ref().map_or(UNKNOWN.into(), |envelope| phrase::requests(platform, envelope));
    let mut facts = vec![
        format!("Envelope: {envelope}, from {}", report.envelope_source),
        format!("Verdict: {}", report.verdict.label()),
    ];
    facts.extend(
        report
            .growth_hint
            .iter()
            .map(|hint| format!("Room to grow: up to {} on {}", phrase::requests(platform, &hint.requests), hint.node)),
    );
    page.list(facts).heading("Other findings").list(findings(report));
    page.heading("Warnings").list(phrase::warnings(&report.warnings));
    page.heading("Remedies").list(phrase::remedies(&report.remedies, None));
    page.heading("Waits for").list(phrase::first_of(&report.waits_for, SHOWN));
    let is_refused = report.verdict != Verdict::Fits && report.reasons != Default::default();
    if is_refused {
        reasons::write(page.heading("Reasons"), platform, &report.reasons);
    }
    if !is_refused || report.nodes.len() <= SHOWN {
        write_nodes(&mut page, report);
    }
    page
}

fn findings(report: &Readiness) -> Vec<String> {
    let others = report.findings.iter().filter(|finding| finding.message != report.message);
    others.map(|finding| format!("{}: {}", severity(finding.severity), finding.message)).collect()
}

/// The first 50 Ready nodes, with amounts as CPU / memory.
pub fn ready_nodes_table(report: &Readiness) -> Table {
    let show = |amounts: Option<&Amounts>, absent: &str| match amounts {
        Some(amounts) => [CPU, MEMORY].map(|name| report.platform.show(name, amounts.amount(name))).join(" / "),
        None => absent.to_owned(),
    };
    let mut table = Table::new(&["Node", "Allocatable", "Free once jobs end", "Free now", "Recommended"]);
    for node in report.nodes.iter().take(SHOWN) {
        table.row(vec![
            node.name.to_string(),
            show(Some(&node.allocatable), UNKNOWN),
            show(node.steady_free.as_ref(), UNKNOWN),
            show(node.now_free.as_ref(), UNKNOWN),
            show(node.recommended.as_ref(), "none"),
        ]);
    }
    table
}

fn write_nodes(page: &mut Page, report: &Readiness) {
    page.heading("Ready nodes (CPU / memory)").table(ready_nodes_table(report));
    if report.nodes.len() > SHOWN {
        page.paragraph(&format!("{} omitted.", count(report.nodes.len() - SHOWN, "node")));
    }
}

/// Every finding with all of its pods, for a spreadsheet.
pub fn findings_table(report: &Readiness) -> Table {
    let mut table = Table::new(&["severity", "code", "message", "pods"]);
    for finding in &report.findings {
        let severity = severity(finding.severity).to_ascii_lowercase();
        table.row(vec![severity, finding.code.to_string(), finding.message.clone(), finding.pods.join(" ")]);
    }
    table
}

fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Fail => "Fail",
        Severity::Warn => "Warn",
        Severity::Unknown => "Unknown",
        Severity::Note => "Note",
        Severity::Ok => "OK",
    }
}
