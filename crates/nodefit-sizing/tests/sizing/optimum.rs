//! Problems from `tools/make-sizing-cases.py`, each with the optimum that OR-Tools proved.

use nodefit_core::{HOSTNAME_LABEL, PODS};
use serde_json::Value;

use crate::{best, on_node, workload};

#[test]
fn the_packing_and_its_bound_both_equal_the_proven_optimum() {
    let lines = [include_str!("../data/seed-1.jsonl"), include_str!("../data/seed-2.jsonl")].concat();
    assert_eq!(lines.lines().count(), 180);
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let number = |value: &Value| value.as_i64().unwrap();
        let workloads = case["workloads"].as_array().unwrap().iter().enumerate().map(|(index, spec)| {
            let (cpu, mib, replicas) =
                (number(&spec["cpu_milli"]), number(&spec["memory_mib"]), number(&spec["replicas"]));
            let mut workload = workload(&format!("w{index}"), cpu, mib, replicas as u32);
            if spec["one_per_node"] == true {
                workload.keep_apart(HOSTNAME_LABEL);
            }
            workload
        });
        let node = &case["node"];
        let mut scenario = on_node(number(&node["cpu_milli"]), number(&node["memory_mib"]), workloads.collect());
        scenario.sizing.node.as_mut().unwrap().set(PODS, number(&node["pods"]));
        let option = best(&scenario);
        assert_eq!(case["optimum"], option.minimum_nodes, "{line}");
        assert_eq!(case["optimum"], option.lower_bound, "{line}");
        assert_eq!(case["by_totals"], option.nodes_by_totals, "{line}");
        assert!(option.recommended_nodes >= option.minimum_nodes);
    }
}
