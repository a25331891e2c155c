//! One side's settings as a list of names and values, and the differences between two such lists.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use nodefit_core::{Container, Footprint, Labels, Name, Objects, Platform, Resources, Template};
use serde::Serialize;

use super::Difference;

const YES: &str = "yes";

/// A setting that is off, empty or absent is not listed.
pub(super) struct Settings {
    pub platform: Platform,
    /// What the next settings belong to, such as "Node worker-1".
    owner: String,
    entries: Vec<(String, String)>,
}

impl Settings {
    pub(super) fn new(platform: Platform) -> Self {
        Self { platform, owner: String::new(), entries: Vec::new() }
    }

    pub(super) fn about(&mut self, owner: &str) {
        owner.clone_into(&mut self.owner);
    }

    pub(super) fn value(&mut self, name: &str, value: &dyn Display) {
        let name = if self.owner.is_empty() { name.to_owned() } else { format!("{}: {name}", self.owner) };
        self.entries.push((name, value.to_string()));
    }

    pub(super) fn optional(&mut self, name: &str, value: &Option<impl Display>) {
        if let Some(value) = value {
            self.value(name, value);
        }
    }

    pub(super) fn flag(&mut self, name: &str, is_on: bool) {
        if is_on {
            self.value(name, &YES);
        }
    }

    pub(super) fn names(&mut self, name: &str, names: &[Name]) {
        if !names.is_empty() {
            self.value(name, &names.join(", "));
        }
    }

    /// One setting for each resource. Amounts are exact, so that two that differ never look alike.
    pub(super) fn resources(&mut self, name: &str, resources: &Resources) {
        let platform = self.platform;
        for (resource, amount) in resources.iter() {
            let name = format!("{name} {}", platform.resource_name(resource));
            self.value(&name, &platform.show_exact(resource, amount));
        }
    }

    /// One setting for each key.
    pub(super) fn labels(&mut self, name: &str, labels: &Labels) {
        for (key, value) in labels.iter() {
            self.value(&format!("{name} {key}"), &if value.is_empty() { "\"\"" } else { value });
        }
    }

    /// A choice or a nested rule, as a scenario file spells it. JSON holds every field, even one that is added later.
    pub(super) fn as_written(&mut self, name: &str, value: &impl Serialize) {
        self.json(name, &serde_json::to_string(value).expect("the model's maps have text keys"));
    }

    fn json(&mut self, name: &str, json: &str) {
        if !["null", "[]", "{}"].contains(&json) {
            self.value(name, &json.trim_matches('"'));
        }
    }

    pub(super) fn template(&mut self, template: &Template) {
        let Template {
            namespace,
            labels,
            owner,
            batch,
            opaque,
            priority,
            priority_class,
            never_preempts,
            runtime_class,
            node_name,
            node_selector,
            node_affinity,
            tolerations,
            host_ports,
            pod_affinity,
            pod_anti_affinity,
            spread,
            domain_limits,
            unmodelled,
            armada,
            nomad,
            host_network,
            os,
            node_features,
            has_deadline,
            pod_group,
        } = template;
        self.value("namespace", namespace);
        self.labels("label", labels);
        self.as_written("owner", owner);
        self.flag("ends by itself", *batch);
        self.flag("rules are not in the input", *opaque);
        self.optional("priority", priority);
        self.optional("priority class", priority_class);
        self.flag("never preempts", *never_preempts);
        self.optional("runtime class", runtime_class);
        self.optional("node name", node_name);
        self.labels("node selector", node_selector);
        self.as_written("node affinity", node_affinity);
        // Unlike no affinity, an affinity with no terms refuses every node.
        self.flag("node affinity has no terms", node_affinity.as_ref().is_some_and(Vec::is_empty));
        self.as_written("tolerations", tolerations);
        self.as_written("host ports", host_ports);
        self.as_written("pod affinity", pod_affinity);
        self.as_written("pod anti-affinity", pod_anti_affinity);
        self.as_written("topology spread", spread);
        self.as_written("distinct hosts or property", domain_limits);
        self.flag("host network", *host_network);
        self.optional("operating system", os);
        self.as_written("node features", node_features);
        self.flag("has a deadline", *has_deadline);
        self.optional("pod group", pod_group);
        self.names("not modelled", unmodelled);
        self.as_written("Armada job", armada);
        self.as_written("Nomad job", nomad);
    }

    pub(super) fn footprint(&mut self, footprint: &Footprint) {
        let Footprint {
            containers,
            pod_requests,
            pod_limits,
            overhead,
            resize_infeasible,
            pod_running,
            resizes_as_a_whole,
        } = footprint;
        self.names("containers", &containers.iter().map(|container| container.name.clone()).collect::<Vec<_>>());
        for Container { name, role, requests, limits, running, memory_rounding } in containers {
            self.as_written(&format!("container {name} role"), role);
            self.resources(&format!("container {name} requested"), requests);
            self.resources(&format!("container {name} limit on"), limits);
            self.as_written(&format!("container {name} runs with"), running);
            if *memory_rounding > 0 {
                self.value(&format!("container {name} memory rounded up by"), &format!("{memory_rounding}m"));
            }
        }
        self.resources("pod-level requested", pod_requests);
        self.resources("pod-level limit on", pod_limits);
        self.resources("overhead", overhead);
        self.flag("resize is infeasible", *resize_infeasible);
        self.as_written("pod runs with", pod_running);
        self.flag("resizes as a whole", *resizes_as_a_whole);
    }

    /// Quotas and limit ranges one by one. The other lists can be long, so each is a count and a checksum.
    pub(super) fn objects(&mut self, objects: &Objects) {
        for quota in &objects.quotas {
            self.as_written(&format!("Quota {}/{}", quota.namespace, quota.name), quota);
        }
        for range in &objects.limit_ranges {
            self.as_written(&format!("Limit range {}/{}", range.namespace, range.name), range);
        }
        for (list, (noun, length)) in objects.counts().into_iter().enumerate() {
            if length == 0 || ["quota", "limit range"].contains(&noun) {
                continue;
            }
            let mut alone = Objects::default();
            alone.extend_from(objects, &|other, length| if other == list { 0..length } else { 0..0 });
            let checksum = BuildHasherDefault::<DefaultHasher>::default().hash_one(&alone) & 0xffff_ffff;
            self.value(&format!("Each {noun}"), &format!("{length} in all, checksum {checksum:08x}"));
        }
    }

    /// In the order listed, with those that only `current` has at the end.
    pub(super) fn differences(&self, current: &Self) -> Vec<Difference> {
        // Two workloads may share a name, so a name may have several values.
        let mut values: BTreeMap<&str, [Vec<&str>; 2]> = BTreeMap::new();
        for (side, settings) in [self, current].into_iter().enumerate() {
            for (name, value) in &settings.entries {
                values.entry(name).or_default()[side].push(value);
            }
        }
        let mut differences = Vec::new();
        for (name, _) in self.entries.iter().chain(&current.entries) {
            let Some(sides) = values.get_mut(name.as_str()).map(std::mem::take) else { continue };
            if sides[0] != sides[1] {
                let absent = if sides.iter().any(|side| *side == [YES]) { "no" } else { "none" };
                let [pinned, current] = sides.map(|side| if side.is_empty() { absent.into() } else { side.join("; ") });
                differences.push(Difference { setting: name.clone(), pinned, current });
            }
        }
        differences
    }
}
