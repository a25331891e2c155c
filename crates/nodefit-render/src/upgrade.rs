//! A CubeSandbox cluster before, during and after an upgrade.

use nodefit_core::{CPU, CubeletLimits, MEMORY, Platform, Stages, UpgradeFigures, UpgradeNode, UpgradeReport};

use crate::{Page, Table, count, phrase};

const PLATFORM: Platform = Platform::CubeSandbox;

pub fn upgrade(report: &UpgradeReport) -> Page {
    let mut page = Page::new("Upgrading CubeSandbox");
    page.paragraph(&format!(
        "During the upgrade, {} of {} run the new design.",
        report.upgraded_nodes,
        count(report.nodes.len(), "node")
    ));
    page.table(upgrade_totals_table(report));
    page.heading("Hazards").list(phrase::warnings(&report.hazards));
    page.heading("Nodes: before, during, after").table(upgrade_nodes_table(report));
    page.heading("Labels that change").table(upgrade_labels_table(report));
    page.heading("Limits that keep today's capacity");
    if let Some(limits) = upgrade_limits(report) {
        page.code("yaml", &limits);
    }
    page
}

/// A row for each stage, over the nodes that take work.
pub(crate) fn upgrade_totals_table(report: &UpgradeReport) -> Table {
    let mut table = Table::new(&["Stage", "Schedulable CPU", "Schedulable memory", "Sandbox cap", "Beyond quota"]);
    if report.verdict.is_some() {
        table.column("Replicas that fit");
        table.column("Verdict");
    }
    for (at, (stage, figures)) in report.total.named().into_iter().enumerate() {
        let mut row = vec![stage.to_owned()];
        row.extend(SIDES.iter().take(if report.verdict.is_some() { 5 } else { 4 }).map(|side| side(figures)));
        row.extend(report.verdict.map(|verdicts| verdicts.named()[at].1.label().to_owned()));
        table.row(row);
    }
    table
}

/// A row for each node, with each figure before, during and after.
pub fn upgrade_nodes_table(report: &UpgradeReport) -> Table {
    let headers = ["Node", "Upgraded", "CPU", "Memory", "Sandbox cap", "Beyond quota", "Replicas that fit"];
    let sides = &SIDES[..if report.verdict.is_some() { 5 } else { 4 }];
    let mut table = Table::new(&headers[..sides.len() + 2]);
    for node in &report.nodes {
        let mut row = vec![node.name.to_string(), if node.upgraded { "yes" } else { "no" }.into()];
        row.extend(sides.iter().map(|side| course(&node.stages, *side)));
        table.row(row);
    }
    table
}

pub fn upgrade_labels_table(report: &UpgradeReport) -> Table {
    let mut table = Table::new(&["Node", "Label", "Before", "After"]);
    for node in &report.nodes {
        for change in &node.labels {
            table.row([&node.name, &change.key, &change.before, &change.after].map(ToString::to_string).into());
        }
    }
    table
}

/// A Cubelet config for each set of limits, under the names of the nodes that need it.
pub fn upgrade_limits(report: &UpgradeReport) -> Option<String> {
    let mut groups: Vec<(&CubeletLimits, Vec<String>)> = Vec::new();
    for UpgradeNode { name, limits, .. } in &report.nodes {
        let (Some(limits), name) = (limits, crate::visible(name)) else { continue };
        match groups.iter_mut().find(|(known, _)| *known == limits) {
            Some((_, names)) => names.push(name),
            None => groups.push((limits, vec![name])),
        }
    }
    let config = |(CubeletLimits { mcpu_limit, mem_limit, mvm_limit }, names): &(&CubeletLimits, Vec<String>)| {
        let quota = format!("    mcpu_limit: {mcpu_limit}\n    mem_limit: \"{mem_limit}\"\n    mvm_limit: {mvm_limit}");
        format!("# {}\nhost:\n  quota:\n{quota}", phrase::first_of(names, 8).join(", "))
    };
    (!groups.is_empty()).then(|| groups.iter().map(config).collect::<Vec<_>>().join("\n---\n"))
}

type Side = fn(&UpgradeFigures) -> String;

const SIDES: [Side; 5] = [
    |figures| PLATFORM.show(CPU, figures.cpu),
    |figures| PLATFORM.show(MEMORY, figures.memory),
    |figures| figures.sandboxes.to_string(),
    |figures| figures.beyond_quota.to_string(),
    |figures| figures.replicas.map_or("unknown".into(), |replicas| replicas.to_string()),
];

/// `48 → 72 → 24`, or one figure when it never changes.
fn course(stages: &Stages<UpgradeFigures>, side: Side) -> String {
    let [before, during, after] = stages.named().map(|(_, figures)| side(figures));
    if before == during && during == after { before } else { format!("{before} → {during} → {after}") }
}
