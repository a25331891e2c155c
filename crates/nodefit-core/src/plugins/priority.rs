//! The Priority admission plugin: it turns a pod's priority class into a number and a preemption policy.

use std::rc::Rc;

use super::lookup::Lookup;
use crate::Name;
use crate::framework::{Admission, Doubt, Plugin};
use crate::model::PriorityClass;
use crate::report::{CheckName, Warning};
use crate::scenario::{Assumption, Workload};

const BUILT_IN_CLASSES: [(&str, i32); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

pub(crate) struct Priority {
    pub lookup: Rc<Lookup>,
}

impl Plugin for Priority {
    fn admit(&self, _workload: &Workload, admission: &mut Admission) {
        let template = &mut admission.template;
        let class = match (&template.priority_class, template.priority) {
            (Some(name), Some(_)) => self.listed_class(name),
            (Some(name), None) => self.listed_class(name).or_else(|| self.inferred_class(name)),
            (None, Some(_)) => None,
            (None, None) => self.default_class(),
        };
        if let Some(class) = class {
            template.never_preempts |= class.never_preempts && template.priority.is_none_or(|own| own == class.value);
            template.priority.get_or_insert(class.value);
            template.priority_class = Some(class.name);
        } else if let (Some(name), None) = (template.priority_class.clone(), template.priority) {
            self.refuse_missing_class(&name, admission);
        }
    }
}

impl Priority {
    /// Every cluster has the built-in classes, so a snapshot with no class at all did not list them.
    fn refuse_missing_class(&self, name: &Name, admission: &mut Admission) {
        if !self.lookup.facts().priority_classes.is_empty() {
            admission.reject(format!("the cluster has no priority class named {name}"));
        } else if !self.lookup.assumes(Assumption::Classes) {
            let message =
                format!("The priority class \"{name}\" is not in the snapshot. Pods are rejected unless it exists.");
            admission.leave_unverified(Doubt {
                command: Some("kubectl get priorityclasses -o json"),
                assumptions: &[Assumption::Classes],
                ..Doubt::new(CheckName::Admission, Warning::new("unknown-priority-class", message))
            });
        }
    }

    fn listed_class(&self, name: &Name) -> Option<PriorityClass> {
        self.lookup.facts().priority_classes.iter().find(|class| class.name == *name).cloned()
    }

    /// Of several global defaults, the API server takes the lowest.
    fn default_class(&self) -> Option<PriorityClass> {
        let classes = self.lookup.facts().priority_classes.iter();
        classes.filter(|class| class.global_default).min_by_key(|class| class.value).cloned()
    }

    /// A class that was not pasted is built in, or still shows on the pods that use it.
    fn inferred_class(&self, name: &Name) -> Option<PriorityClass> {
        let class =
            |value, never_preempts| PriorityClass { name: name.clone(), value, never_preempts, global_default: false };
        if let Some((_, value)) = BUILT_IN_CLASSES.iter().find(|(known, _)| known == name) {
            return Some(class(*value, false));
        }
        let user = self.lookup.find_pod("priority class", name, &|pods| {
            pods.iter().find(|pod| pod.template.priority_class.as_ref() == Some(name))
        })?;
        Some(class(user.template.priority?, user.template.never_preempts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Template;
    use crate::report::Verdict;
    use crate::testing::{cluster, evaluate, node, pod, workload};

    fn of_class(name: &str) -> Template {
        Template { priority_class: Some(name.into()), ..Template::default() }
    }

    /// The priority that a template gets, and whether it is refused.
    fn admitted(template: Template) -> (i32, bool) {
        let user = pod("user", "a", 100, Template { priority: Some(70), ..of_class("only-on-pods") });
        let mut cluster = cluster([node("a")], [user]);
        for (name, value, global_default) in [("high", 900, false), ("usual", 20, true), ("lower", 10, true)] {
            let class = PriorityClass { name: name.into(), value, global_default, never_preempts: false };
            cluster.facts.priority_classes.push(class);
        }
        let answer = evaluate(cluster, workload(template));
        let summary = answer.summary();
        (summary.workloads[0].priority, summary.verdict == Verdict::Blocked)
    }

    #[test]
    fn a_class_is_found_in_the_list_among_the_built_in_ones_or_on_a_pod() {
        assert_eq!(admitted(of_class("high")), (900, false));
        assert_eq!(admitted(of_class("system-node-critical")), (2_000_001_000, false));
        assert_eq!(admitted(of_class("only-on-pods")), (70, false));
        assert_eq!(admitted(of_class("nowhere")), (0, true));
    }

    #[test]
    fn with_no_classes_listed_an_unknown_one_is_unverified() {
        let answer = evaluate(cluster([node("a")], []), workload(of_class("nowhere")));
        assert_eq!(answer.summary().verdict, Verdict::Unverified);
    }

    #[test]
    fn a_pod_with_no_class_gets_the_lowest_default() {
        assert_eq!(admitted(Template::default()), (10, false));
    }
}
