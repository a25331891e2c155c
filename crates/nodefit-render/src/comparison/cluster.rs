//! What differs between two snapshots.

use std::collections::HashMap;
use std::sync::Arc;

use nodefit_core::{Facts, Node, Platform, Pod, PodStatus, PriorityClass, Snapshot};

use super::Difference;
use super::settings::Settings;
use crate::count;
use crate::phrase::SHOWN;

/// Nodes and pods are matched by name. The first 50 of each that differ are detailed, and the rest are counted.
pub fn cluster_differences(pinned: &Snapshot, current: &Snapshot) -> Vec<Difference> {
    if std::ptr::eq(pinned, current) {
        return Vec::new();
    }
    let mut differences = overview(pinned).differences(&overview(current));
    let platforms = [pinned.platform(), current.platform()];
    differences.extend(compare(pinned.nodes(), current.nodes(), platforms, &NODES));
    differences.extend(compare(pinned.pods(), current.pods(), platforms, &PODS));
    differences
}

/// How to compare the nodes, or the pods.
struct Objects<T> {
    noun: &'static str,
    title: fn(&T) -> String,
    list: fn(&mut Settings, &T),
}

const NODES: Objects<Node> = Objects { noun: "node", title: |node| format!("Node {}", node.name), list: list_node };
const PODS: Objects<Pod> = Objects { noun: "pod", title: pod_title, list: list_pod };

fn compare<T: PartialEq>(
    pinned: &[Arc<T>],
    current: &[Arc<T>],
    platforms: [Platform; 2],
    objects: &Objects<T>,
) -> Vec<Difference> {
    let mut unmatched: HashMap<String, &T> =
        current.iter().map(|object| ((objects.title)(object), &**object)).collect();
    let mut changed: Vec<(String, [Option<&T>; 2])> = Vec::new();
    for before in pinned {
        let title = (objects.title)(before);
        let after = unmatched.remove(&title);
        if after != Some(before) {
            changed.push((title, [Some(before), after]));
        }
    }
    for after in current {
        let title = (objects.title)(after);
        if unmatched.contains_key(&title) {
            changed.push((title, [None, Some(after)]));
        }
    }

    let mut differences = Vec::new();
    for (title, sides) in changed.iter().take(SHOWN) {
        if let [Some(before), Some(after)] = sides {
            let list = |object: &T, platform: Platform| {
                let mut settings = Settings::new(platform);
                settings.about(title);
                (objects.list)(&mut settings, object);
                settings
            };
            differences.extend(list(before, platforms[0]).differences(&list(after, platforms[1])));
        } else {
            let [pinned, current] = sides.map(|side| if side.is_some() { "present" } else { "absent" }.to_owned());
            differences.push(Difference { setting: title.clone(), pinned, current });
        }
    }
    if changed.len() > SHOWN {
        let setting = format!("And {}", count(changed.len() - SHOWN, &format!("more {}", objects.noun)));
        differences.push(Difference { setting, pinned: String::new(), current: String::new() });
    }
    differences
}

fn overview(snapshot: &Snapshot) -> Settings {
    let Facts {
        platform,
        pod_list,
        tabular,
        gaps,
        warnings,
        newest_time,
        priority_classes,
        runtime_classes,
        namespaces,
        budgets,
        envelope,
        armada,
        nomad,
        cube,
        objects,
    } = snapshot.facts();
    let mut settings = Settings::new(*platform);
    settings.about("Cluster");
    settings.value("platform", &platform.name());
    settings.value("nodes", &snapshot.nodes().len());
    settings.value("pods", &snapshot.pods().len());
    settings.as_written("pod list", pod_list);
    settings.flag("from a table", *tabular);
    for gap in gaps {
        settings.value("gaps in the input", gap);
    }
    for warning in warnings {
        settings.value("warnings about the input", &warning.message);
    }
    settings.optional("newest timestamp (Unix time)", newest_time);
    settings.as_written("jobs manager's requests", envelope);
    settings.as_written("Armada config", armada);
    settings.as_written("Nomad config", nomad);
    settings.as_written("CubeSandbox config", cube);

    settings.about("");
    for PriorityClass { name, value, global_default, never_preempts } in priority_classes {
        settings.value(&format!("Priority class {name}"), value);
        settings.flag(&format!("Priority class {name}: default"), *global_default);
        settings.flag(&format!("Priority class {name}: never preempts"), *never_preempts);
    }
    for class in runtime_classes {
        settings.as_written(&format!("Runtime class {}", class.name), class);
    }
    for namespace in namespaces {
        settings.as_written(&format!("Namespace {}", namespace.name), namespace);
    }
    for budget in budgets {
        settings.as_written(&format!("Disruption budget {}/{}", budget.namespace, budget.name), budget);
    }
    settings.objects(objects);
    settings
}

fn list_node(settings: &mut Settings, node: &Node) {
    let Node {
        name: _,
        size,
        labels,
        taints,
        cordoned,
        not_ready,
        usage,
        reported_held,
        reported_limits,
        leeway,
        live,
        nomad,
        cube,
        release,
        features,
        do_not_disrupt,
        copy_of: _,
    } = node;
    settings.resources("allocatable", size.allocatable());
    settings.resources("capacity of", size.capacity());
    settings.labels("label", labels);
    settings.as_written("taints", taints);
    settings.flag("cordoned", *cordoned);
    settings.flag("not ready", *not_ready);
    settings.as_written("source of its usage", usage);
    settings.resources("requested", reported_held);
    settings.resources("limits on", reported_limits);
    settings.resources("rounding of", leeway);
    settings.resources("measured", live);
    settings.optional("kubelet's minor release", release);
    settings.as_written("declared features", features);
    settings.as_written("annotation against disruption", do_not_disrupt);
    settings.as_written("Nomad", nomad);
    settings.as_written("CubeSandbox", cube);
}

/// Nomad's allocations may share a name.
fn pod_title(pod: &Pod) -> String {
    if pod.id.is_empty() { format!("Pod {}", pod.full_name()) } else { format!("Allocation {} ({})", pod.name, pod.id) }
}

fn list_pod(settings: &mut Settings, pod: &Pod) {
    let Pod { name: _, id: _, template, footprint, status, claims } = pod;
    let PodStatus {
        node,
        nominated_node,
        phase,
        terminating,
        created,
        started,
        crash_looping,
        unready,
        restarts,
        do_not_disrupt,
        waiting,
    } = status;
    settings.optional("node", node);
    settings.optional("nominated node", nominated_node);
    settings.as_written("phase", phase);
    settings.flag("terminating", *terminating);
    settings.optional("created (Unix time)", created);
    settings.optional("started (Unix time)", started);
    settings.flag("crash-looping", *crash_looping);
    settings.flag("not Ready", *unready);
    settings.value("restarts", restarts);
    settings.as_written("annotation against disruption", do_not_disrupt);
    settings.as_written("waiting", waiting);
    settings.as_written("claims", claims);
    settings.footprint(footprint);
    settings.template(template);
}
