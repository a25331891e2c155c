//! Puts Kubernetes objects into a snapshot. One that cannot be read leaves a gap, and the rest are kept.

use nodefit_core::{Coverage, Facts, Kind, Name, Node, Usage};
use rustc_hash::FxHashMap;

use super::shape::OBJECT;
use super::template::namespace;
use super::{about, objects, pod};
use crate::error::Result;
use crate::format::Record;
use crate::limits;
use crate::output::Output;
use crate::tree::Value;

const KINDS: [&str; 6] = ["Pod", "Node", "PriorityClass", "Namespace", "PodDisruptionBudget", "RuntimeClass"];
const PAGED: [&str; 2] = ["PodList", "NodeList"];

#[derive(Default)]
pub(super) struct Cluster {
    /// Whether any pod list was read. kubectl's `List` with no pod in it does not count: it may have been refused.
    has_pods: bool,
    has_lost_pods: bool,
    /// Pods read since the last list ended. If the piece then has a gap, their list was cut short.
    open_list: bool,
    /// For each of `PAGED` that was seen, whether a page came that promised no other.
    has_last_page: [Option<bool>; 2],
    has_declared_envelope: bool,
}

impl Cluster {
    pub(super) fn read(&mut self, kind: &str, record: Record, output: &mut Output) -> Result<bool> {
        let object = record.value;
        let name = object.get("metadata").get("name").text();
        if kind == "Deployment" && objects::is_jobs_manager(name) {
            let spec = object.get("spec").get("template").get("spec");
            output.builder.facts.envelope = Some(objects::envelope(&namespace(object.get("metadata")), name, spec));
            self.has_declared_envelope = true;
            return Ok(true);
        }
        if !KINDS.contains(&kind) {
            return Ok(false);
        }
        let in_shape = if record.is_in_shape { Ok(()) } else { OBJECT.check(object) };
        match in_shape.and_then(|()| self.add(kind, object, output)) {
            Ok(()) => {}
            // An error about no line is a limit on the whole input.
            Err(error) if error.place.line.is_none() => return Err(error),
            Err(error) => {
                let error = about(kind, object, error);
                output.gap(error.place.line, "unreadable-object", &error.message);
                self.has_lost_pods |= kind == "Pod";
            }
        }
        let facts = &mut output.builder.facts;
        facts.newest_time = facts.newest_time.max(pod::newest_time(object));
        Ok(true)
    }

    fn add(&mut self, kind: &str, object: Value, output: &mut Output) -> Result<()> {
        let Facts { priority_classes, namespaces, budgets, runtime_classes, .. } = &mut output.builder.facts;
        match kind {
            "Pod" => self.add_pod(object, output),
            "Node" => add_node(objects::node(object)?, output),
            "PriorityClass" => push(priority_classes, objects::priority_class(object)?),
            "Namespace" => push(namespaces, objects::namespace_object(object)?),
            "PodDisruptionBudget" => push(budgets, objects::budget(object)?),
            _ => push(runtime_classes, objects::runtime_class(object)?),
        }
    }

    fn add_pod(&mut self, object: Value, output: &mut Output) -> Result<()> {
        let pod = pod::pod(object, &mut output.builder)?;
        (self.has_pods, self.open_list) = (true, true);
        if let Some(owner) = &pod.template.owner
            && owner.kind == Kind::Deployment
            && objects::is_jobs_manager(&owner.name)
            && !self.has_declared_envelope
            && (!pod.status.terminating || output.builder.facts.envelope.is_none())
        {
            let envelope = objects::envelope(&pod.template.namespace, &owner.name, object.get("spec"));
            output.builder.facts.envelope = Some(envelope);
        }
        output.add_pod(pod)
    }

    /// Notes the list itself, which comes after its items.
    pub(super) fn end_list(&mut self, kind: &str, list: Value) {
        self.has_pods |= kind == "PodList";
        self.open_list = false;
        let is_last_page = list.get("metadata").get("continue").text().is_empty();
        if let Some(index) = PAGED.iter().position(|paged| *paged == kind) {
            *self.has_last_page[index].get_or_insert(false) |= is_last_page;
        }
    }

    pub(super) fn finish(&mut self, output: &mut Output) {
        for (kind, _) in PAGED.iter().zip(self.has_last_page).filter(|(_, has_last)| *has_last == Some(false)) {
            output.gap(None, "cut-short", &format!("the {kind} is one page of several, and the last is missing"));
        }
        let is_partial =
            self.has_lost_pods || self.has_last_page[0] == Some(false) || self.open_list && output.has_gaps();
        let facts = &mut output.builder.facts;
        if is_partial {
            facts.pod_list = Coverage::Partial;
        } else if self.has_pods && facts.pod_list == Coverage::Missing {
            facts.pod_list = Coverage::Complete;
        }
        keep_last(&mut facts.priority_classes, |class| (&class.name, &class.name));
        keep_last(&mut facts.runtime_classes, |class| (&class.name, &class.name));
        keep_last(&mut facts.namespaces, |namespace| (&namespace.name, &namespace.name));
        keep_last(&mut facts.budgets, |budget| (&budget.namespace, &budget.name));
        if self.has_pods && facts.pod_list == Coverage::Complete {
            rely_on_pods(output);
        }
    }
}

/// A node's object says nothing of its use, so what another piece said of that stays.
fn add_node(mut node: Node, output: &mut Output) -> Result<()> {
    if let Some(known) = output.builder.node_mut(&node.name) {
        let Node { usage, reported_held, reported_limits, live, .. } = std::mem::take(known);
        node = Node { usage, reported_held, reported_limits, live, ..node };
    }
    output.add_node(node)
}

/// With every pod listed, the resources that `kubectl describe` left out are known too.
fn rely_on_pods(output: &mut Output) {
    let described = output.builder.pods().iter().filter(|pod| !pod.template.opaque);
    let names: Vec<Name> = if output.builder.nodes().iter().any(|node| node.usage != Usage::FromPods) {
        described.filter_map(|pod| pod.status.node.clone()).collect()
    } else {
        Vec::new()
    };
    for name in names {
        if let Some(node) = output.builder.node_mut(&name) {
            node.usage = Usage::FromPods;
        }
    }
}

fn push<T>(objects: &mut Vec<T>, object: T) -> Result<()> {
    objects.push(object);
    limits::OTHER_OBJECTS.check_total(objects.len())
}

/// Of objects with one name, keeps the one given last.
fn keep_last<T>(objects: &mut Vec<T>, name: fn(&T) -> (&Name, &Name)) {
    let mut is_kept = last_of_each(&mut objects.iter().map(name), objects.len()).into_iter();
    objects.retain(|_| is_kept.next() == Some(true));
}

fn last_of_each(names: &mut dyn Iterator<Item = (&Name, &Name)>, count: usize) -> Vec<bool> {
    let mut is_last = vec![false; count];
    names.zip(0..).collect::<FxHashMap<_, usize>>().into_values().for_each(|index| is_last[index] = true);
    is_last
}
