//! A sizing in words and figures for the page. It crosses from the add-on, so the page needs no solver to show it.

use nodefit_core::{CPU, MEMORY, Name, Resources};
use nodefit_sizing::{NodeLayout, Ranking, SizeOption, SizingReport};
use serde::{Deserialize, Serialize};

use crate::{Page, Table, phrase, sizing};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SizingView {
    /// Instance types done, and in all.
    pub progress: [usize; 2],
    pub headline: String,
    pub is_satisfied: bool,
    pub pools: Vec<PoolView>,
    pub warnings: Vec<String>,
    pub assumptions: Vec<String>,
    /// The whole report, for the hand-over.
    pub page: Page,
    pub csv: String,
}

/// One pool on its best instance type. Only `name` and `unfit` are filled when there is none.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PoolView {
    /// Empty for the only pool.
    pub name: Name,
    /// Names and values.
    pub figures: Vec<[String; 2]>,
    pub findings: Vec<String>,
    pub cautions: Vec<String>,
    /// Each with its workload and the requests to set.
    pub near_misses: Vec<(String, Name, Resources)>,
    pub layout: Vec<NodesView>,
    pub ledger: Table,
    pub density: Table,
    /// The first cell of each row is the instance type.
    pub ranking: Table,
    pub unfit: Vec<String>,
}

/// Nodes that hold the same pods.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct NodesView {
    pub nodes: String,
    pub pods: String,
    pub stranded: String,
    /// For CPU and for memory: each workload's position in the install, and its thousandths of the room.
    pub bars: [Vec<[usize; 2]>; 2],
}

impl SizingView {
    pub fn new(report: &SizingReport, (done, total): (usize, usize)) -> Self {
        Self {
            progress: [done, total],
            headline: report.headline.clone(),
            is_satisfied: report.is_satisfied(),
            pools: report.rankings().into_iter().map(|ranking| pool(report, ranking)).collect(),
            warnings: phrase::warnings(&report.warnings),
            assumptions: report.assumptions.clone(),
            page: sizing::sizing(report),
            csv: sizing::sizing_table(report).csv(),
        }
    }
}

fn pool(report: &SizingReport, ranking: Ranking<'_>) -> PoolView {
    let (name, unfit) = (ranking.pool.cloned().unwrap_or_default(), sizing::unfit(ranking));
    let Some(best) = ranking.options.first() else { return PoolView { name, unfit, ..PoolView::default() } };
    let figures = [
        ("Recommended", Some(best.recommended_nodes.to_string())),
        ("Tightest packing", Some(best.minimum_nodes.to_string())),
        ("Lower bound", Some(best.lower_bound.to_string())),
        ("A month", sizing::monthly_cost(best)),
        ("Waste", Some(format!("{}%", best.waste_percent))),
    ];
    let near_misses = best.near_misses.iter().map(|miss| {
        let requests = (&miss.requests).into();
        (miss.message.clone(), miss.workload.clone(), requests)
    });
    PoolView {
        name,
        figures: figures.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?])).collect(),
        findings: sizing::findings(best),
        cautions: sizing::cautions(best),
        near_misses: near_misses.collect(),
        layout: best.layout.iter().take(phrase::SHOWN).map(|nodes| nodes_view(report, best, nodes)).collect(),
        ledger: sizing::ledger(best),
        density: sizing::density(best),
        ranking: sizing::ranked(ranking.options),
        unfit,
    }
}

fn nodes_view(report: &SizingReport, option: &SizeOption, nodes: &NodeLayout) -> NodesView {
    let bar = |resource: &str| {
        let room = option.ledger.iter().find(|line| line.resource == resource).map_or(0, |line| line.room).max(1);
        let parts = nodes.pods.iter().filter_map(|pods| {
            let position = report.workloads.iter().position(|workload| workload.name == pods.workload)?;
            let used = i128::from(report.workloads[position].requests.amount(resource)) * i128::from(pods.replicas);
            Some([position, (used * 1000 / i128::from(room)).min(1000) as usize])
        });
        parts.collect()
    };
    NodesView {
        nodes: phrase::count(nodes.nodes as usize, "node"),
        pods: sizing::pods(nodes),
        stranded: sizing::sizes(&nodes.stranded),
        bars: [bar(CPU), bar(MEMORY)],
    }
}
