//! What the real kube-scheduler did on the recommended nodes. `tools/record-kubernetes/sizing.py` records it.

use serde_json::Value;

use crate::{best, recorded_install};

#[test]
fn the_real_scheduler_bound_every_pod_on_the_recommended_nodes() {
    let lines = include_str!("../data/scheduler.jsonl").lines();
    let mut too_tight = 0;
    assert_eq!(lines.clone().count(), 15);
    for line in lines {
        let case: Value = serde_json::from_str(line).unwrap();
        let scenario = recorded_install(&case);
        let (option, pods) =
            (best(&scenario), scenario.workloads.iter().map(|workload| workload.replicas).sum::<u32>());
        let [recommended @ .., tightest] = &case["runs"].as_array().unwrap()[..] else { panic!("{line}") };
        assert_eq!(recommended.len(), 6);
        for run in recommended {
            assert_eq!(run["nodes"], option.recommended_nodes, "{} must be recorded again", case["name"]);
            assert_eq!(run["bound"], pods, "{}, {}", case["name"], run["order"]);
        }
        assert_eq!(tightest["nodes"], option.minimum_nodes);
        too_tight += usize::from(tightest["bound"] != pods);
    }
    assert_eq!(too_tight, 11, "installs in which the tightest packing left pods Pending");
}
