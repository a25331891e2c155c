//! What to buy.

use nodefit_core::{Amounts, CPU, MEMORY, Platform, US_DOLLARS, format_money};
use nodefit_sizing::{Basis, NodeLayout, NodeLedger, Ranking, SizeOption, SizingReport};

use crate::phrase::{self, count, first_of, resource_title};
use crate::{Page, Table};

const KUBERNETES: Platform = Platform::Kubernetes;
/// People are shown this many instance types. CSV and JSON have them all.
pub(crate) const RANKED: usize = 10;
const UNFIT: usize = 3;

pub fn sizing(report: &SizingReport) -> Page {
    let mut page = Page::new(&report.headline);
    for ranking in report.rankings() {
        let heading = |title: &str| ranking.pool.map_or(title.to_owned(), |pool| format!("{title} ({pool})"));
        if let Some(best) = ranking.options.first() {
            if ranking.pool.is_some() {
                page.heading(&heading(&format!("{} × {}", best.recommended_nodes, best.instance)));
            }
            let cost = monthly_cost(best).map(|cost| format!("Cost a month: {cost}."));
            page.list(findings(best).into_iter().chain(cost).chain(cautions(best)).collect());
            page.heading(&heading("Near misses"))
                .list(best.near_misses.iter().map(|miss| miss.message.clone()).collect());
            page.heading(&heading("Tightest layout")).table(layout(best));
            page.heading(&heading("One node")).table(ledger(best));
            page.heading(&heading("Each workload alone on a node")).table(density(best));
        }
        if ranking.options.len() > 1 {
            page.heading(&heading("Instance types, best first")).table(ranked(ranking.options));
        }
        page.heading(&heading("Does not fit")).list(unfit(ranking));
    }
    page.heading("Workloads").table(workloads(report));
    page.heading("Warnings").list(phrase::warnings(&report.warnings));
    page.heading("Assumptions").list(report.assumptions.clone());
    page
}

/// Every option of every pool, in plain numbers.
pub fn sizing_table(report: &SizingReport) -> Table {
    let mut table = Table::new(&[
        "pool",
        "instance",
        "recommended_nodes",
        "minimum_nodes",
        "lower_bound",
        "allocatable_cpu_millicores",
        "allocatable_memory_bytes",
        "hourly_price",
        "monthly_cost",
        "waste_percent",
        "notes",
    ]);
    for ranking in report.rankings() {
        let pool = ranking.pool.map_or("default".into(), ToString::to_string);
        for option in ranking.options {
            let counts = [option.recommended_nodes, option.minimum_nodes, option.lower_bound].map(|n| n.to_string());
            let allocatable = [CPU, MEMORY].map(|resource| option.allocatable.amount(resource).to_string());
            let rest = [
                option.hourly_price.map(|price| price.to_string()).unwrap_or_default(),
                option
                    .monthly_cost_cents
                    .map(|cents| format!("{}.{:02}", cents / 100, cents % 100))
                    .unwrap_or_default(),
                option.waste_percent.to_string(),
                cautions(option).join(" "),
            ];
            table.row([&[pool.clone(), option.instance.to_string()][..], &counts, &allocatable, &rest].concat());
        }
        for unfit in ranking.unfit {
            let mut row = vec![pool.clone(), unfit.instance.to_string()];
            row.resize(table.headers().len() - 1, String::new());
            table.row([row, vec![unfit.message.clone()]].concat());
        }
    }
    table
}

/// Why the count is what it is, and what follows from it.
pub(crate) fn findings(option: &SizeOption) -> Vec<String> {
    let SizeOption { recommended_nodes: recommended, minimum_nodes: minimum, lower_bound, nodes_by_totals, .. } =
        *option;
    let nodes = |number: u64| count(number as usize, "node");
    let room = option.ledger.iter().map(|line| (line.resource.clone(), line.room)).collect();
    let source = if option.estimate { ", by a cautious estimate" } else { "" };
    let placed = match option.basis {
        Basis::Proved => format!("On {}, every pod is placed in any order of arrival.", nodes(recommended)),
        Basis::Simulated => format!("On {}, every pod was placed in each order of arrival tried.", nodes(recommended)),
    };
    let mut lines = vec![format!("Each node leaves {} for workloads{source}.", sizes(&room))];
    lines.push(if lower_bound == recommended { placed + " No fewer will do." } else { placed });
    if minimum < recommended {
        lines.push(format!(
            "The tightest packing takes {minimum}. But the scheduler does not pack: on fewer than {recommended}, early \
             pods may leave no node for a later one. A separate pool for the largest pods can narrow the gap."
        ));
    }
    if lower_bound < minimum {
        lines.push(format!("No packing below {minimum} was found, and none below {lower_bound} exists."));
    }
    if nodes_by_totals < lower_bound {
        lines.push(format!("Dividing totals would say {nodes_by_totals}, which is too few."));
    }
    lines.extend(option.planned.iter().map(|plan| format!("On the {} planned, {}.", nodes(plan.nodes), plan.message)));
    lines.extend(option.after_node_loss.iter().map(|loss| match loss.nodes {
        0 => "After losing the node, nothing runs.".into(),
        left => format!("After losing a node, on the {left} left, {}.", loss.message),
    }));
    lines.push(format!("Room left over in all: {}.", sizes(&option.stranded)));
    lines
}

pub(crate) fn cautions(option: &SizeOption) -> Vec<String> {
    let uncertain = option.nodes_if_more_memory.map(|nodes| {
        format!("Uncertain: {nodes} may do if memory is at the top of its range. Check a real node's allocatable.")
    });
    let simulated = (option.basis == Basis::Simulated)
        .then(|| "Spread, affinity and zone rules were checked by simulation, which is not a proof.".to_owned());
    uncertain.into_iter().chain(simulated).collect()
}

/// Whole currency units, rounded up. Unless a currency is chosen, the user's own prices may be in any, and get no sign.
pub(crate) fn monthly_cost(option: &SizeOption) -> Option<String> {
    let cents = (option.monthly_cost_cents?.unsigned_abs().div_ceil(100) as i64).saturating_mul(100);
    let shown = format_money(cents, option.currency.as_deref().unwrap_or(US_DOLLARS));
    let shown = shown.replace(".00", "");
    Some(match (option.own_price, &option.currency) {
        (true, None) => format!("{} (own)", shown.trim_start_matches('$')),
        (true, Some(_)) => format!("{shown} (own)"),
        (false, _) => shown,
    })
}

pub(crate) fn sizes(amounts: &Amounts) -> String {
    let show = |resource| {
        format!("{} {}", KUBERNETES.show(resource, amounts.amount(resource)), KUBERNETES.resource_name(resource))
    };
    format!("{}, {}", show(CPU), show(MEMORY))
}

pub(crate) fn ranked(options: &[SizeOption]) -> Table {
    let mut table =
        Table::new(&["Instance type", "Size", "Recommended", "Tightest", "Lower bound", "Waste", "A month"]);
    for option in options.iter().take(RANKED) {
        let advertised = option.ledger.iter().map(|line| (line.resource.clone(), line.advertised)).collect();
        let doubt = if option.nodes_if_more_memory.is_some() { " (uncertain)" } else { "" };
        table.row(vec![
            option.instance.to_string(),
            sizes(&advertised).replace(" memory", ""),
            format!("{}{doubt}", option.recommended_nodes),
            option.minimum_nodes.to_string(),
            option.lower_bound.to_string(),
            format!("{}%", option.waste_percent),
            monthly_cost(option).unwrap_or_else(|| phrase::UNKNOWN.into()),
        ]);
    }
    table
}

pub(crate) fn pods(nodes: &NodeLayout) -> String {
    let pods: Vec<String> = nodes.pods.iter().map(|pods| format!("{} × {}", pods.workload, pods.replicas)).collect();
    let zone = nodes.zone.map(|zone| format!("Zone {zone}: ")).unwrap_or_default();
    zone + &if pods.is_empty() { "none".into() } else { pods.join(", ") }
}

fn layout(option: &SizeOption) -> Table {
    let mut table = Table::new(&["Nodes", "Pods on each", "Stranded CPU", "Stranded memory"]);
    for nodes in &option.layout {
        let [cpu, memory] = [CPU, MEMORY].map(|resource| KUBERNETES.show(resource, nodes.stranded.amount(resource)));
        table.row(vec![nodes.nodes.to_string(), pods(nodes), cpu, memory]);
    }
    table
}

pub(crate) fn ledger(option: &SizeOption) -> Table {
    type Row = (&'static str, fn(&NodeLedger) -> i64);
    let estimated: [Row; 6] = [
        ("Advertised", |line| line.advertised),
        ("less the kernel's share, at most", |line| line.kernel),
        ("less reserved", |line| line.reserved),
        ("less the eviction threshold", |line| line.eviction),
        ("Allocatable (cautious estimate)", |line| line.allocatable),
        ("or up to", |line| line.allocatable_at_most),
    ];
    let stated: [Row; 1] = [("Stated", |line| line.allocatable)];
    let last: [Row; 2] = [("less DaemonSets", |line| line.daemonsets), ("Room for workloads", |line| line.room)];
    let mut table = Table::new(&["Step"]);
    option.ledger.iter().for_each(|line| table.column(&resource_title(KUBERNETES, &line.resource)));
    for (title, amount) in if option.estimate { &estimated[..] } else { &stated }.iter().chain(&last) {
        let cells = option.ledger.iter().map(|line| exact(&line.resource, amount(line)));
        table.row(std::iter::once((*title).to_owned()).chain(cells).collect());
    }
    table
}

/// One unit down a column, so that it can be added up by eye.
fn exact(resource: &str, amount: i64) -> String {
    match resource {
        _ if amount == 0 => "0".into(),
        CPU => format!("{amount}m"),
        MEMORY => format!("{}Mi", amount / nodefit_core::MIB),
        _ => KUBERNETES.show(resource, amount),
    }
}

pub(crate) fn density(option: &SizeOption) -> Table {
    let mut table = Table::new(&["Workload", "Pods a node", "CPU ceiling", "Memory ceiling"]);
    for density in &option.density {
        let [cpu, memory] = [CPU, MEMORY].map(|resource| exact(resource, density.ceiling.amount(resource)));
        table.row(vec![density.workload.to_string(), density.per_node.to_string(), cpu, memory]);
    }
    table
}

pub(crate) fn unfit(ranking: Ranking<'_>) -> Vec<String> {
    let lines: Vec<String> =
        ranking.unfit.iter().map(|unfit| format!("{}: {}.", unfit.instance, unfit.message)).collect();
    first_of(&lines, UNFIT)
}

fn workloads(report: &SizingReport) -> Table {
    let mut table = Table::new(&["Workload", "Replicas", "Each requests"]);
    if !report.pools.is_empty() {
        table.column("Pool");
    }
    for workload in &report.workloads {
        let replicas = workload.replicas.map_or("1 a node".into(), |replicas| replicas.to_string());
        let requests = phrase::requests(KUBERNETES, &workload.requests);
        table.row(vec![workload.name.to_string(), replicas, requests, workload.pool.to_string()]);
    }
    table
}
