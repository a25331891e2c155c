//! The RuntimeClass admission plugin: it adds the runtime's overhead, node selector and tolerations to a pod.

use std::rc::Rc;
use std::sync::Arc;

use super::lookup::Lookup;
use crate::Name;
use crate::framework::{Admission, Doubt, Plugin};
use crate::model::{self, Pod, Template};
use crate::report::{CheckName, Warning};
use crate::scenario::{Assumption, Workload};

pub(crate) struct RuntimeClass {
    pub lookup: Rc<Lookup>,
}

impl Plugin for RuntimeClass {
    fn admit(&self, _workload: &Workload, admission: &mut Admission) {
        let Some(name) = admission.template.runtime_class.clone() else { return };
        let listed = self.lookup.facts().runtime_classes.iter().find(|class| class.name == name).cloned();
        let Some(class) = listed.or_else(|| self.inferred_class(&name, &admission.template)) else {
            return self.refuse_missing_class(&name, admission);
        };
        admission.note(format!("The runtime class {name} adds its overhead, node selector and tolerations."));
        admission.footprint.overhead.overlay(&class.overhead);
        admission.template.tolerations.extend(class.tolerations);
        for (key, value) in class.node_selector.iter() {
            if admission.template.node_selector.get(key).is_some_and(|own| own != value) {
                admission.reject(format!("runtime class {name} selects another value of {key}"));
            }
            admission.template.node_selector.insert(key.clone(), value.clone());
        }
    }
}

impl RuntimeClass {
    fn user_of(&self, name: &Name) -> Option<Arc<Pod>> {
        let uses_it = |pod: &&Arc<Pod>| pod.template.runtime_class.as_ref() == Some(name);
        self.lookup.find_pod("runtime class", name, &|pods| pods.iter().find(uses_it))
    }

    /// Many clusters have no runtime class, so an empty list does not show that they were listed.
    fn refuse_missing_class(&self, name: &Name, admission: &mut Admission) {
        if !self.lookup.facts().runtime_classes.is_empty() && self.user_of(name).is_none() {
            admission.reject(format!("the cluster has no runtime class named {name}"));
        } else if !self.lookup.assumes(Assumption::Classes) {
            let message =
                format!("The runtime class \"{name}\" is not in the snapshot, so its overhead and nodes are unknown.");
            admission.leave_unverified(Doubt {
                command: Some("kubectl get runtimeclasses -o json"),
                assumptions: &[Assumption::Classes],
                ..Doubt::new(CheckName::Admission, Warning::new("unknown-runtime-class", message))
            });
        }
    }

    /// A running pod of the class shows its overhead. That pod's node selector includes the class's, so the class is
    /// known well enough only if the selector is empty or is one that `incoming` has anyway.
    fn inferred_class(&self, name: &Name, incoming: &Template) -> Option<model::RuntimeClass> {
        let user = self.user_of(name)?;
        let selector = &user.template.node_selector;
        if !selector.is_empty() && *selector != incoming.node_selector {
            return None;
        }
        Some(model::RuntimeClass { overhead: user.footprint.overhead.clone(), ..model::RuntimeClass::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amount::Resources;
    use crate::answer::Answer;
    use crate::model::{Labels, ZONE_LABEL};
    use crate::report::{Code, Verdict};
    use crate::testing::{cluster, evaluate, node_in, workload};

    fn answer(class: &str, node_selector: Labels) -> Answer {
        let mut cluster = cluster([node_in("a", "east"), node_in("b", "west")], []);
        cluster.facts.runtime_classes.push(model::RuntimeClass {
            name: "kata".into(),
            overhead: Resources::cpu_memory(1000, 0),
            node_selector: Labels::from_iter([(ZONE_LABEL, "east")]),
            tolerations: Vec::new(),
        });
        evaluate(
            cluster,
            workload(Template { runtime_class: Some(class.into()), node_selector, ..Template::default() }),
        )
    }

    #[test]
    fn a_class_adds_its_overhead_and_its_selector() {
        let answer = answer("kata", Labels::default());
        assert_eq!(answer.feasible_nodes(), ["a"]);
        assert_eq!(answer.summary().max_replicas, Some(2));
    }

    #[test]
    fn a_selector_that_conflicts_with_the_class_is_rejected() {
        let answer = answer("kata", Labels::from_iter([(ZONE_LABEL, "west")]));
        assert_eq!(answer.reasons().main().map(|reason| reason.code), Some(Code::Rejected));
    }

    #[test]
    fn a_missing_class_is_refused_if_the_input_lists_classes_and_is_otherwise_unverified() {
        assert_eq!(answer("gvisor", Labels::default()).summary().verdict, Verdict::Blocked);
        let template = Template { runtime_class: Some("gvisor".into()), ..Template::default() };
        assert_eq!(
            evaluate(cluster([node_in("a", "east")], []), workload(template)).summary().verdict,
            Verdict::Unverified
        );
    }
}
