//! Problems from `tools/make-sizing-cases.py`, each with the optimum that OR-Tools proved.

use serde_json::Value;

use crate::{best, recorded_install};

#[test]
fn the_packing_and_its_bound_both_equal_the_proven_optimum() {
    let lines = [include_str!("../data/seed-1.jsonl"), include_str!("../data/seed-2.jsonl")].concat();
    assert_eq!(lines.lines().count(), 180);
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let option = best(&recorded_install(&case));
        assert_eq!(case["optimum"], option.minimum_nodes, "{line}");
        assert_eq!(case["optimum"], option.lower_bound, "{line}");
        assert_eq!(case["by_totals"], option.nodes_by_totals, "{line}");
        assert!(option.recommended_nodes >= option.minimum_nodes);
    }
}
