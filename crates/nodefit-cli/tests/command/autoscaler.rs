//! The nodes that a node autoscaler would add.

use serde_json::{Value, json};

use crate::support::{Desk, has_warning};

/// Its capacity is 4 CPU, of which a DaemonSet's pod leaves room for three pods of 1 CPU.
fn node(name: &str, pool_label: &str, pool: &str, zone: &str) -> [Value; 2] {
    let labels = json!({pool_label: pool, "topology.kubernetes.io/zone": zone, "node.kubernetes.io/instance-type": "m6i.xlarge", "role": pool});
    let size = json!({"cpu": "4", "memory": "16Gi", "pods": "110"});
    let owner = json!([{"kind": "DaemonSet", "name": "agent", "controller": true}]);
    let containers = json!([{"name": "agent", "resources": {"requests": {"cpu": "500m"}}}]);
    [
        json!({"kind": "Node", "metadata": {"name": name, "labels": labels}, "status": {"allocatable": size, "capacity": size}}),
        json!({
            "kind": "Pod",
            "metadata": {"name": format!("agent-{name}"), "namespace": "kube-system", "ownerReferences": owner},
            "spec": {"nodeName": name, "containers": containers},
            "status": {"phase": "Running"},
        }),
    ]
}

/// `general` has a node in the zones `a` and `b`, and `spare` one in `a`: room for 9 pods in all.
fn desk(pool_label: &str, more: &[Value]) -> Desk {
    let nodes = [("g1", "general", "a"), ("g2", "general", "b"), ("s1", "spare", "a")];
    let items: Vec<_> =
        nodes.iter().flat_map(|(name, pool, zone)| node(name, pool_label, pool, zone)).chain(more.to_vec()).collect();
    let desk = Desk::new();
    desk.write("cluster.json", json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());
    desk
}

fn node_pool(name: &str, spec: Value) -> Value {
    json!({"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": name}, "spec": spec})
}

/// The verdict, the nodes as "count pool zone", and the limit.
fn estimate(desk: &Desk, flags: &str) -> (String, Vec<String>, Value) {
    let report = desk.check(&format!("--cpu 1 --memory 1Gi {flags}"));
    let describe = |added: &Value| format!("{} {} {}", added["count"], added["pool"], added["zone"]).replace('"', "");
    let added = report["autoscaler"]["nodes_added"].as_array().unwrap().iter().map(describe).collect();
    (report["verdict"].as_str().unwrap().into(), added, report["autoscaler"]["limit"].clone())
}

#[test]
fn it_adds_the_fewest_nodes_within_a_pools_maximum() {
    let desk = desk("eks.amazonaws.com/nodegroup", &[]);
    assert_eq!(estimate(&desk, "--replicas 9 --node-group general:9"), ("fits".into(), vec![], Value::Null));
    let both_zones = vec!["2 general a".to_owned(), "1 general b".into()];
    assert_eq!(estimate(&desk, "--replicas 16 --node-group general:9"), ("fits".into(), both_zones, Value::Null));

    let (verdict, added, limit) = estimate(&desk, "--replicas 16 --node-group general:3");
    assert_eq!((verdict.as_str(), added), ("over-committed", vec!["1 general a".to_owned()]));
    assert_eq!(limit, "the pool general is at its maximum of 3 nodes");
    let report = desk.check("--cpu 1 --replicas 16 --node-group general:3");
    assert!(
        report["remedies"].as_array().unwrap().iter().any(|it| it["label"] == "Let the pool general grow to 5 nodes")
    );
    assert!(report["headline"].as_str().unwrap().contains("By estimate the autoscaler adds 1 node"));

    let (verdict, added, _) = estimate(&desk, "--replicas 16 --node-group general:3 --node-group spare:3");
    assert_eq!((verdict.as_str(), added), ("fits", vec!["2 spare a".to_owned(), "1 general a".into()]));
}

#[test]
fn it_adds_only_nodes_that_the_pods_can_use_and_none_in_a_lost_zone() {
    let desk = desk("eks.amazonaws.com/nodegroup", &[]);
    let groups = "--node-group general:9 --node-group spare:9";
    assert_eq!(estimate(&desk, &format!("--replicas 4 --selector role=spare {groups}")).1, ["1 spare a"]);
    assert_eq!(estimate(&desk, &format!("--replicas 7 --lose-zone a {groups}")).1, ["2 general b"]);
    let (verdict, added, limit) = estimate(&desk, "--replicas 10 --node-autoscaler");
    assert_eq!((verdict.as_str(), added.len()), ("over-committed", 0));
    assert!(limit.as_str().unwrap().contains("no pool's maximum is known"));
}

#[test]
fn karpenter_takes_pools_by_weight_and_stops_at_their_limits() {
    let only_b = json!([{"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["b"]}]);
    let general = node_pool(
        "general",
        json!({"weight": 10, "limits": {"cpu": 13}, "template": {"spec": {"requirements": only_b}}}),
    );
    let desk = desk("karpenter.sh/nodepool", &[general, node_pool("spare", json!({"limits": {"nodes": 2}}))]);
    assert_eq!(estimate(&desk, "--replicas 12 --node-autoscaler").1, ["1 general b"]);
    for hiding in ["", "--hide-names"] {
        let (verdict, added, limit) = estimate(&desk, &format!("--replicas 16 --node-autoscaler {hiding}"));
        assert_eq!((verdict.as_str(), added.len()), ("over-committed", 2));
        assert!(limit.as_str().unwrap().ends_with("past its cpu limit of 13"), "{limit}");
    }
}

#[test]
fn the_cluster_autoscalers_status_gives_each_groups_maximum() {
    let as_yaml =
        "autoscalerStatus: Running\nnodeGroups:\n- name: eks-general-0ac5\n  health:\n    minSize: 1\n    maxSize: 4\n";
    let as_text = "Cluster-autoscaler status at 2026-01-01:\nNodeGroups:\n  Name:   aks-general-123-vmss\n  Health: Healthy \
                   (ready=2 cloudProviderTarget=2 (minSize=1, maxSize=4))\n";
    for (status, hiding) in [(as_yaml, ""), (as_text, ""), (as_yaml, "--hide-names")] {
        let map =
            json!({"kind": "ConfigMap", "metadata": {"name": "cluster-autoscaler-status"}, "data": {"status": status}});
        let (_, added, limit) =
            estimate(&desk("agentpool", &[map]), &format!("--replicas 30 --node-autoscaler {hiding}"));
        assert_eq!(added.len(), 2, "{added:?}");
        assert!(limit.as_str().unwrap().ends_with("is at its maximum of 4 nodes"), "{limit}");
    }
}

#[test]
fn a_quota_stops_it_before_the_pool_does() {
    let (hard, used) = (json!({"requests.cpu": "12"}), json!({"requests.cpu": "0"}));
    let quota = json!({"kind": "ResourceQuota", "metadata": {"name": "team"}, "spec": {"hard": hard}, "status": {"hard": hard, "used": used}});
    let (verdict, added, limit) = estimate(&desk("agentpool", &[quota]), "--replicas 30 --node-group general:20");
    assert_ne!(verdict, "fits");
    assert_eq!(added, ["1 general a"], "the quota admits 12 pods, so more nodes would stay empty");
    assert_eq!(limit, "the quota default/team has too little requests.cpu left");
}

#[test]
fn a_refusal_says_that_the_cluster_autoscales() {
    let desk = desk("karpenter.sh/nodepool", &[node_pool("general", json!({}))]);
    assert!(has_warning(&desk.check("--cpu 1 --replicas 10"), "node-autoscaler"));
    assert!(!has_warning(&desk.check("--cpu 1 --replicas 9"), "node-autoscaler"));
}

#[test]
fn its_limits_are_read_from_yaml_in_a_file_of_their_own() {
    let pool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata:\n  name: general\nspec:\n  limits:\n    cpu: \"16\"\n  \
                template:\n    spec:\n      requirements:\n      - key: topology.kubernetes.io/zone\n        operator: In\n        \
                values: [b]\n";
    let status = "apiVersion: v1\ndata:\n  status: |\n    nodeGroups:\n    - name: general-b\n      health:\n        maxSize: 3\n\
                  kind: ConfigMap\nmetadata:\n  name: cluster-autoscaler-status\n";
    for (label, limits) in [("karpenter.sh/nodepool", pool), ("agentpool", status)] {
        let desk = desk(label, &[]);
        desk.write("limits.yaml", limits);
        assert_eq!(estimate(&desk, "limits.yaml --replicas 30 --node-autoscaler").1, ["2 general b"], "{label}");
    }
}
