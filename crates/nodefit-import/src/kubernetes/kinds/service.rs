//! A Service, for the load balancer and the node ports that a quota charges it.

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::shape::Shape::{List, Only, Scalar};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "Service",
    spec: &[
        ("type", Scalar),
        ("ports", List(&Only(&[("nodePort", Scalar)]))),
        ("allocateLoadBalancerNodePorts", Scalar),
    ],
    status: &[],
    recognise: None,
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Skipped,
    in_manifests: InManifests::Skipped,
};

pub(in crate::kubernetes) fn quota_usage(spec: Value) -> [(&'static str, usize); 2] {
    let ports = spec.get("ports").children();
    let (load_balancers, node_ports) = match spec.get("type").text() {
        "NodePort" => (0, ports.count()),
        "LoadBalancer" if spec.get("allocateLoadBalancerNodePorts").text() == "false" => {
            (1, ports.filter(|port| !matches!(port.get("nodePort").text(), "" | "0")).count())
        }
        "LoadBalancer" => (1, ports.count()),
        _ => (0, 0),
    };
    [("services.loadbalancers", load_balancers), ("services.nodeports", node_ports)]
}
