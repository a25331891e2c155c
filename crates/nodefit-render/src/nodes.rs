//! Nodes and their ledgers.

use nodefit_core::{CPU, LedgerLine, MEMORY, NodeReport, PODS, Platform, PodLine, Report, Role, Summary};

use crate::phrase::{self, SHOWN, UNKNOWN};
use crate::{Page, Table, count, reasons};

/// CPU and memory, whatever else a workload requests, then slots.
pub(crate) fn resources_asked(summary: &Summary) -> Vec<&str> {
    let mut resources = vec![CPU, MEMORY];
    for (resource, &amount) in summary.workloads.iter().flat_map(|workload| workload.requests.iter()) {
        let is_pool = summary.pools.iter().any(|pool| pool.name == *resource);
        if amount > 0 && resource != PODS && !is_pool && !resources.contains(&resource.as_str()) {
            resources.push(resource);
        }
    }
    resources.push(PODS);
    resources
}

/// Free room on at most 50 nodes, those that the workload lands on first.
pub(crate) fn write_room(page: &mut Page, report: &Report) {
    let platform = report.summary.platform;
    let mut resources = resources_asked(&report.summary);
    resources.retain(|resource| report.nodes.iter().any(|node| node.schedulable.get(resource).is_some()));
    let mut table = Table::new(&["Node"]);
    resources.iter().for_each(|resource| table.column(&phrase::resource_title(platform, resource)));
    if !report.summary.workloads.is_empty() {
        table.column("Most replicas");
    }
    let rank = |node: &NodeReport| {
        if report.nodes.len() <= SHOWN || node.placed > 0 { 0 } else { 2 - u8::from(node.feasible) }
    };
    let ranked = (0..3).flat_map(|wanted| report.nodes.iter().filter(move |node| rank(node) == wanted));
    for node in ranked.take(SHOWN) {
        let mut row = vec![node.name.to_string()];
        row.extend(resources.iter().map(|resource| room(platform, node, resource)));
        row.push(node.replicas.map_or(UNKNOWN.into(), |replicas| replicas.to_string()));
        table.row(row);
    }
    page.heading("Free room, of what is schedulable").table(table);
    if report.nodes.len() > SHOWN {
        page.paragraph(&format!("{} omitted.", count(report.nodes.len() - SHOWN, "node")));
    }
}

fn room(platform: Platform, node: &NodeReport, resource: &str) -> String {
    let Some(&schedulable) = node.schedulable.get(resource) else { return "none".into() };
    let free = node.free.as_ref().and_then(|free| free.get(resource));
    let free = free.map_or(UNKNOWN.into(), |&free| platform.show(resource, free));
    format!("{free} of {}", platform.show(resource, schedulable))
}

/// Every node, with exact integers for a spreadsheet: millicores (MHz on Nomad), bytes and counts. Unknown is empty.
pub fn nodes_table(report: &Report) -> Table {
    const STAGES: [&str; 7] = ["capacity", "allocatable", "schedulable", "requested", "free", "limits", "live"];
    let mut resources: Vec<&str> = Vec::new();
    for (resource, &amount) in report.nodes.iter().flat_map(|node| node.allocatable.iter()) {
        if amount > 0 && !resources.contains(&resource.as_str()) {
            resources.push(resource);
        }
    }
    let stages_of = |resource: &str| if matches!(resource, CPU | MEMORY) { STAGES.len() } else { 5 };
    let mut table = Table::new(&["name", "pool", "zone", "feasible", "replicas", "placed", "reasons"]);
    for resource in &resources {
        STAGES[..stages_of(resource)].iter().for_each(|stage| table.column(&format!("{resource} {stage}")));
    }
    let assumed: Vec<_> = report.summary.assumptions.iter().map(|assumption| assumption.as_str()).collect();
    if !assumed.is_empty() {
        table.column("assumptions");
    }
    for node in &report.nodes {
        let mut row = vec![
            node.name.to_string(),
            node.pool.as_deref().unwrap_or_default().to_owned(),
            node.zone.as_deref().unwrap_or_default().to_owned(),
            node.feasible.to_string(),
            node.replicas.map(|replicas| replicas.to_string()).unwrap_or_default(),
            node.placed.to_string(),
            reasons::describe(report.summary.platform, &node.reasons),
        ];
        let stages = [
            Some(&node.capacity),
            Some(&node.allocatable),
            Some(&node.schedulable),
            node.requested.as_ref(),
            node.free.as_ref(),
            Some(&node.limits),
            Some(&node.live),
        ];
        for resource in &resources {
            let amounts = stages[..stages_of(resource)].iter().map(|stage| stage.and_then(|all| all.get(resource)));
            row.extend(amounts.map(|amount| amount.map(ToString::to_string).unwrap_or_default()));
        }
        if !assumed.is_empty() {
            row.push(assumed.join(" "));
        }
        table.row(row);
    }
    table
}

/// One node's ledger to the byte, opened into its pods and their containers.
pub fn ledger(platform: Platform, node: &str, lines: &[LedgerLine], pods: &[PodLine]) -> Page {
    let mut page = Page::new(&format!("Ledger of {node}"));
    page.table(stages_table(platform, lines)).heading("Pods").table(pods_table(platform, pods));
    page
}

/// A row for each stage of the ledger and a column for each resource, in exact amounts.
pub fn stages_table(platform: Platform, lines: &[LedgerLine]) -> Table {
    let lines: Vec<_> = lines.iter().filter(|line| line.capacity > 0 || line.workload > 0).collect();
    type Stage = (&'static str, fn(&LedgerLine) -> Option<i64>);
    let stages: [Stage; 12] = [
        ("Capacity", |line| Some(line.capacity)),
        ("Reserved", |line| Some(line.reserved)),
        ("Allocatable", |line| Some(line.allocatable)),
        ("Schedulable", |line| Some(line.schedulable)),
        ("Steady", |line| line.free.map(|_| line.steady)),
        ("Batch", |line| line.free.map(|_| line.batch)),
        ("Preemptible", |line| line.free.map(|_| line.preemptible)),
        ("Set aside", |line| line.free.map(|_| line.set_aside)),
        ("Free", |line| line.free),
        ("This workload", |line| Some(line.workload)),
        ("Limits", |line| line.free.map(|_| line.limits)),
        ("Measured load", |line| line.live),
    ];
    let mut table = Table::new(&["Stage"]);
    lines.iter().for_each(|line| table.column(&phrase::resource_title(platform, &line.resource)));
    for (name, amount_of) in stages {
        let is_for_cpu_and_memory = matches!(name, "Limits" | "Measured load");
        let show = |line: &&LedgerLine| match amount_of(line) {
            _ if is_for_cpu_and_memory && line.resource != CPU && line.resource != MEMORY => String::new(),
            Some(amount) => platform.show_exact(&line.resource, amount),
            None => UNKNOWN.into(),
        };
        if name == "Free" || lines.iter().any(|line| amount_of(line).is_some_and(|amount| amount != 0)) {
            table.row(std::iter::once(name.to_owned()).chain(lines.iter().map(show)).collect());
        }
    }
    table
}

/// Each pod, then its containers when it has several.
pub fn pods_table(platform: Platform, pods: &[PodLine]) -> Table {
    let mut table = Table::new(&["Pod", "Container", "CPU", "Memory", "Notes"]);
    let mut row = |pod: &str, container: &str, requests: &nodefit_core::Amounts, notes: String| {
        let [cpu, memory] = [CPU, MEMORY].map(|resource| platform.show_exact(resource, requests.amount(resource)));
        table.row(vec![pod.to_owned(), container.to_owned(), cpu, memory, notes]);
    };
    for pod in pods {
        row(&pod.name, "", &pod.requests, pod_notes(pod));
        let has_overhead = pod.overhead.iter().any(|(_, &amount)| amount > 0);
        for container in pod.containers.iter().filter(|_| pod.containers.len() > 1 || has_overhead) {
            row("", &container.name, &container.requests, role(container.role).to_owned());
        }
        if has_overhead {
            row("", "", &pod.overhead, "overhead".to_owned());
        }
    }
    table
}

fn pod_notes(pod: &PodLine) -> String {
    let flags = [
        (pod.victim, "would be evicted"),
        (pod.batch, "batch"),
        (pod.preemptible, "preemptible"),
        (pod.node_bound, "stays with its node"),
        (pod.nominated, "nominated"),
        (pod.terminating, "terminating"),
    ];
    flags.iter().filter(|(holds, _)| *holds).map(|(_, note)| *note).collect::<Vec<_>>().join(", ")
}

fn role(role: Role) -> &'static str {
    match role {
        Role::App => "",
        Role::Init => "init",
        Role::Sidecar | Role::PrestartSidecar => "sidecar",
        Role::Prestart => "prestart",
        Role::Poststop => "poststop",
    }
}
