//! `kubectl describe nodes`, whole and in part.

use nodefit_core::{CPU, MEMORY, MIB, PODS, Resources, Usage};

use crate::support::*;

#[test]
fn nodes_are_as_their_objects_say() {
    for case in ["cordon", "gpu", "hugepages", "node-selector", "showcase", "random-0005"] {
        let [described, listed] =
            ["describe.txt", "snapshot.json"].map(|file| snapshot(recorded(&format!("{case}/{file}"))));
        assert_eq!(described.nodes().len(), listed.nodes().len());
        for (a, b) in described.nodes().iter().zip(listed.nodes()) {
            assert_eq!((&a.name, &a.size, &a.labels), (&b.name, &b.size, &b.labels), "{case}");
            assert_eq!((a.cordoned, a.not_ready, a.taints.len()), (b.cordoned, b.not_ready, b.taints.len()), "{case}");
            assert!(b.taints.iter().all(|taint| a.taints.contains(taint)), "{case}");
            assert_eq!(a.usage, Usage::Reported);
        }
    }
}

#[test]
fn lost_alignment_changes_nothing() {
    for case in ["cordon", "gpu", "showcase"] {
        let text = recorded(&format!("{case}/describe.txt"));
        let squeezed: Vec<_> = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        for form in [squeezed.join("\n"), squeezed.join("\n\n"), text.replace("  ", "\t")] {
            assert_eq!(snapshot(form), snapshot(&text), "{case}");
        }
    }
}

#[test]
fn the_old_layout_has_its_totals_in_one_row() {
    let snapshot = snapshot(sample("field/old-columns-in-fence/message.md"));
    assert_eq!(snapshot.nodes()[0].reported_held, Resources::cpu_memory(1250, 3784 * MIB).with(PODS, 4));
    assert_eq!(snapshot.pods()[2].full_name(), "shop/api-2291043377-c8x1f");
    assert_eq!(snapshot.pods()[2].footprint.limit(CPU), 2000);
}

#[test]
fn percentages_bound_a_node_that_shows_only_totals() {
    let text = sample("field/last-block-only/paste.txt");
    let node = snapshot(&text).nodes()[0].clone();
    let (middle, leeway) = (node.size.allocatable().amount(CPU), node.leeway.amount(CPU));
    assert!((3883..=3885).contains(&(middle - leeway)) && (3925..=3926).contains(&(middle + leeway)));

    let block = "Allocated resources:\n  cpu  100m (2%)  0 (0%)\n  memory  0 (0%)  0 (0%)\n--\n";
    let grepped = snapshot(block.repeat(3));
    assert_eq!(grepped.nodes().len(), 3);
    assert!(grepped.nodes()[0].leeway.amount(MEMORY) > 1 << 60);
}

#[test]
fn descriptions_and_objects_of_one_cluster_merge_in_either_order() {
    let [described, listed] =
        ["describe.txt", "snapshot.json"].map(|file| recorded(&format!("pod-level-requests/{file}")));
    for pieces in [[&described, &listed], [&listed, &described]] {
        let both = merged(&pieces.map(String::as_str)).snapshot;
        assert_eq!(both.pods().len(), snapshot(&listed).pods().len());
        assert!(both.pods().iter().all(|pod| !pod.template.opaque));
        assert!(both.nodes().iter().all(|node| node.reported_held.get(CPU).is_some()));
    }
}

#[test]
fn top_gives_load_and_leaves_requests_alone() {
    let node = snapshot(sample("field/idle-but-booked/terminal.txt")).nodes()[0].clone();
    assert_eq!((&node.live, node.reported_held.amount(CPU)), (&Resources::cpu_memory(212, 1734 * MIB), 3800));
}

#[test]
fn annotations_may_say_anything() {
    let text = recorded("gpu/describe.txt");
    let annotated =
        text.replace("Annotations:        <none>", "Annotations:        note:\n      Name: x\n      Taints: y");
    assert_eq!(snapshot(annotated), snapshot(text));
}
