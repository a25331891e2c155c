mod jobs;
mod margins;
mod optimum;
mod oracle;
mod ranking;
mod rules;

use nodefit_core::{MIB, PODS, Provider, Resources, Scenario, SizingOptions, Workload};
use nodefit_sizing::{SizeOption, size};

fn workload(name: &str, cpu: i64, mib: i64, replicas: u32) -> Workload {
    Workload { name: name.into(), ..Workload::envelope(Resources::cpu_memory(cpu, mib * MIB), replicas) }
}

fn on_node(cpu: i64, mib: i64, workloads: Vec<Workload>) -> Scenario {
    let node = Some(Resources::cpu_memory(cpu, mib * MIB).with(PODS, 110));
    Scenario { workloads, sizing: SizingOptions { node, ..SizingOptions::default() }, ..Scenario::default() }
}

fn on_provider(provider: Provider, instances: &[&str], workloads: Vec<Workload>) -> Scenario {
    let instances = instances.iter().map(|&name| name.into()).collect();
    let sizing = SizingOptions { provider: Some(provider), instances, ..SizingOptions::default() };
    Scenario { workloads, sizing, ..Scenario::default() }
}

fn best(scenario: &Scenario) -> SizeOption {
    let report = size(scenario).unwrap();
    report.options.into_iter().next().unwrap_or_else(|| panic!("{}", report.headline))
}

/// The lower bound, the tightest packing and the count to recommend.
fn counts(scenario: &Scenario) -> [u64; 3] {
    let option = best(scenario);
    [option.lower_bound, option.minimum_nodes, option.recommended_nodes]
}
