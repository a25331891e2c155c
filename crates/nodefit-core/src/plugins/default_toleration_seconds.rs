//! The tolerations that pods get without asking: from the DefaultTolerationSeconds admission plugin, and from the
//! DaemonSet controller.

use super::node_unschedulable::UNSCHEDULABLE_TAINT;
use super::taint_toleration::{NOT_READY_TAINT, UNREACHABLE_TAINT};
use crate::Name;
use crate::framework::{Admission, Plugin};
use crate::model::{Kind, TaintEffect, Template, Toleration};
use crate::scenario::Workload;

const DAEMON_SET_TAINTS: [&str; 4] = [
    "node.kubernetes.io/disk-pressure",
    "node.kubernetes.io/memory-pressure",
    "node.kubernetes.io/pid-pressure",
    UNSCHEDULABLE_TAINT,
];

pub(crate) struct DefaultTolerationSeconds;

impl Plugin for DefaultTolerationSeconds {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        for key in [NOT_READY_TAINT, UNREACHABLE_TAINT] {
            tolerate(&mut admission.template, key, TaintEffect::NoExecute);
        }
        if workload.kind == Kind::DaemonSet {
            for key in DAEMON_SET_TAINTS {
                tolerate(&mut admission.template, key, TaintEffect::NoSchedule);
            }
            if admission.template.host_network {
                tolerate(&mut admission.template, "node.kubernetes.io/network-unavailable", TaintEffect::NoSchedule);
            }
        }
    }
}

fn tolerate(template: &mut Template, key: &'static str, effect: TaintEffect) {
    let toleration =
        Toleration { key: Name::new_static(key), any_value: true, effect: Some(effect), ..Toleration::default() };
    if !template.tolerations.iter().any(|own| Toleration { endless: false, ..own.clone() } == toleration) {
        template.tolerations.push(toleration);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Node, Taint};
    use crate::testing::{cluster, evaluate, node, workload};

    fn feasible(kind: Kind) -> Vec<Name> {
        let tainted = |name, key: &str, effect| Node {
            taints: vec![Taint { key: key.into(), effect, ..Taint::default() }],
            ..node(name)
        };
        let nodes = [
            tainted("just-gone-quiet", UNREACHABLE_TAINT, TaintEffect::NoExecute),
            tainted("closed", UNREACHABLE_TAINT, TaintEffect::NoSchedule),
            tainted("under-pressure", "node.kubernetes.io/disk-pressure", TaintEffect::NoSchedule),
            Node { cordoned: true, ..node("cordoned") },
        ];
        evaluate(cluster(nodes, []), Workload { kind, ..workload(Template::default()) }).feasible_nodes()
    }

    #[test]
    fn a_daemon_set_also_tolerates_cordons_and_pressure() {
        assert_eq!(feasible(Kind::Deployment), ["just-gone-quiet"]);
        assert_eq!(feasible(Kind::DaemonSet), ["just-gone-quiet", "under-pressure", "cordoned"]);
    }
}
