mod jobs;
mod margins;
mod optimum;
mod oracle;
mod ranking;
mod rules;
mod scheduler;

use nodefit_core::{
    HOSTNAME_LABEL, HostPort, MIB, PODS, Provider, Resources, Scenario, SizingOptions, Workload, ZONE_LABEL,
};
use nodefit_sizing::{SizeOption, size};
use serde_json::Value;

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

/// A line of a file in `tests/data`.
fn recorded_install(case: &Value) -> Scenario {
    let number = |value: &Value| value.as_i64().unwrap();
    let workloads = case["workloads"].as_array().unwrap().iter().enumerate().map(|(index, spec)| {
        let (cpu, mib, replicas) = (number(&spec["cpu_milli"]), number(&spec["memory_mib"]), number(&spec["replicas"]));
        let mut workload = workload(&format!("w{index}"), cpu, mib, replicas as u32);
        match if spec["one_per_node"] == true { "one-per-node" } else { spec["rule"].as_str().unwrap_or_default() } {
            "one-per-node" => workload.keep_apart(HOSTNAME_LABEL),
            "one-per-zone" => workload.keep_apart(ZONE_LABEL),
            "spread-hosts" => workload.spread_over(HOSTNAME_LABEL),
            "spread-zones" => workload.spread_over(ZONE_LABEL),
            "host-port" => workload.template.host_ports.push(HostPort { port: 80, ..HostPort::default() }),
            rule => assert_eq!(rule, ""),
        }
        workload
    });
    let node = &case["node"];
    let mut scenario = on_node(number(&node["cpu_milli"]), number(&node["memory_mib"]), workloads.collect());
    scenario.sizing.node.as_mut().unwrap().set(PODS, number(&node["pods"]));
    scenario.sizing.zones = case["zones"].as_u64().map(|zones| zones as u32);
    scenario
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
