//! What the kubelet decides without the scheduler: pods that name their node, and the pod's operating system.

use std::rc::Rc;
use std::sync::Arc;

use smol_str::format_smolstr;

use super::lookup::Lookup;
use crate::Name;
use crate::framework::{Admission, Plugin, Refusal, Rejection, Status};
use crate::model::{Node, NodeRules, Pod, TaintEffect, Template, Toleration};
use crate::report::{Code, Warning};
use crate::scenario::Workload;

pub(super) const OS_LABEL: &str = "kubernetes.io/os";
const LINUX: Name = Name::new_static("linux");

pub(crate) struct Kubelet {
    pub lookup: Rc<Lookup>,
}

impl Plugin for Kubelet {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        if admission.template.node_name.is_some() {
            skip_scheduler(&mut admission.template);
        }
        if !names_its_system(&admission.template) && self.lookup.has_linux_and_windows() {
            admission.template.os = Some(LINUX);
            let message = format!(
                "{} names no operating system, so it is taken for Linux and the Windows nodes are left out. The \
                 scheduler may still send it to one that has no taint, so select {OS_LABEL}.",
                workload.name
            );
            admission.warnings.push(Warning::new("os-not-stated", message));
        }
    }

    /// A pod's images run on the system that it ran on.
    fn admit_replacement(&self, pod: &mut Pod, _rejections: &mut Vec<Rejection>) {
        if !names_its_system(&pod.template) && self.lookup.has_linux_and_windows() {
            let node = pod.status.node.as_ref().and_then(|name| self.lookup.node(name));
            Arc::make_mut(&mut pod.template).os =
                node.and_then(|node| node.labels.get(OS_LABEL)).cloned().or(Some(LINUX));
        }
    }

    fn static_filter(&self, rules: &NodeRules, _position: usize, node: &Node) -> Status {
        match rules.os.as_ref().zip(node.labels.get(OS_LABEL)) {
            Some((wanted, found)) if wanted != found => Status::Refuse(Refusal {
                code: Code::NodeFeature,
                detail: Some(format_smolstr!("it runs {found}, not {wanted}")),
                message: "node(s) run another operating system",
            }),
            _ => Status::Pass,
        }
    }
}

/// The kubelet still checks resources, ports, the node selector and `NoExecute` taints, and it evicts nobody.
fn skip_scheduler(template: &mut Template) {
    let effect = Some(TaintEffect::NoSchedule);
    template.tolerations.push(Toleration { any_value: true, effect, ..Toleration::default() });
    template.never_preempts = true;
    template.spread.clear();
    template.pod_affinity.clear();
    template.pod_anti_affinity.clear();
}

fn names_its_system(template: &Template) -> bool {
    let in_affinity = template.node_affinity.iter().flatten().flat_map(|term| &term.expressions).map(|test| &test.key);
    let mut keys = template.node_selector.iter().map(|(key, _)| key).chain(in_affinity);
    template.os.is_some() || keys.any(|key| key.ends_with(OS_LABEL) || key == "node.kubernetes.io/windows-build")
}
