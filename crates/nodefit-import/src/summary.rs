//! What an import read, skipped and still lacks, in words for people.

use std::fmt;

use nodefit_core::{Platform, Snapshot, SnapshotBuilder, Workload};
use serde::{Deserialize, Serialize};

use crate::SNAPSHOT_COMMAND;
use crate::output::Purpose;

/// Begins the error for pieces that were understood but hold no node, such as a pod list given first.
pub const NO_NODES: &str = "no node was found";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// The names of the pieces.
    pub pieces: Vec<String>,
    /// What the result holds, each thing counted once however often it was given.
    pub read: Vec<Count>,
    /// What has no bearing on the question, such as a chart's Services.
    pub skipped: Vec<Count>,
    pub missing: Vec<Missing>,
}

/// Displays as `1 node` or `3 nodes`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Count {
    /// In the singular.
    pub what: String,
    pub count: usize,
}

/// Something that would make the answer surer, and the command that prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    pub what: String,
    pub command: String,
}

impl Summary {
    /// What was read, skipped and is still missing, a line each, as a report ends with them.
    pub fn lines(&self) -> Vec<String> {
        let list = |counts: &[Count]| counts.iter().map(Count::to_string).collect::<Vec<_>>().join(", ");
        let counted = [("Read", &self.read), ("Skipped", &self.skipped)].into_iter();
        let counted =
            counted.filter(|(_, counts)| !counts.is_empty()).map(|(verb, counts)| format!("{verb}: {}", list(counts)));
        let missing = self.missing.iter().map(|it| format!("Missing: {}. Add the output of: {}", it.what, it.command));
        counted.chain(missing).collect()
    }

    pub(crate) fn of(pieces: Vec<String>, snapshot: &Snapshot, workloads: &[Workload], skipped: Vec<Count>) -> Self {
        let facts = snapshot.facts();
        let counts = [
            ("node", snapshot.nodes().len()),
            (if facts.platform == Platform::Nomad { "allocation" } else { "pod" }, snapshot.pods().len()),
            ("priority class", facts.priority_classes.len()),
            ("namespace", facts.namespaces.len()),
            ("disruption budget", facts.budgets.len()),
            ("runtime class", facts.runtime_classes.len()),
            ("usage reading", snapshot.nodes().iter().filter(|node| !node.live.is_empty()).count()),
            ("Armada config", usize::from(facts.armada.is_some())),
            ("master config", facts.cube.iter().filter(|cube| cube.master.is_some()).count()),
            ("Cubelet config", facts.cube.as_ref().map_or(0, |cube| cube.cubelets.len())),
            ("workload", workloads.len()),
        ];
        let objects = facts.objects.counts();
        let read = counts.iter().chain(&objects).filter(|(_, count)| *count > 0);
        let read = read.map(|&(what, count)| Count { what: what.into(), count }).collect();
        Self { pieces, read, skipped, missing: missing(snapshot) }
    }
}

fn missing(snapshot: &Snapshot) -> Vec<Missing> {
    let (facts, pods) = (snapshot.facts(), snapshot.pods());
    let lacks_usage = snapshot.lacks_usage();
    let is_kubernetes = facts.platform == Platform::Kubernetes && !facts.tabular;
    let wanted = [
        (lacks_usage && is_kubernetes, "the full list of pods", "kubectl get pods -A -o json"),
        (
            !lacks_usage && is_kubernetes && pods.iter().any(|pod| pod.template.opaque),
            "the pods' labels, priorities and rules",
            SNAPSHOT_COMMAND,
        ),
        (
            is_kubernetes && facts.priority_classes.is_empty() && pods.iter().any(|pod| !pod.template.opaque),
            if facts.budgets.is_empty() { "priority classes and disruption budgets" } else { "priority classes" },
            "kubectl get priorityclasses,poddisruptionbudgets -A -o json",
        ),
    ];
    let wanted = wanted.iter().filter(|(is_missing, ..)| *is_missing).map(|&(_, what, command)| (what, command));
    wanted
        .chain(crate::nomad::missing(snapshot))
        .map(|(what, command)| Missing { what: what.into(), command: command.into() })
        .collect()
}

/// Why an import that read without a fault is still of no use.
pub(crate) fn nothing_found(purpose: Purpose, builder: &SnapshotBuilder, skipped: &[Count]) -> String {
    let mut found: Vec<String> = skipped.iter().take(5).map(Count::to_string).collect();
    if !builder.pods().is_empty() {
        found.insert(0, Count { what: "pod".into(), count: builder.pods().len() }.to_string());
    }
    let found = if found.is_empty() { String::new() } else { format!(", only {}", found.join(", ")) };
    match (purpose, builder.facts.platform) {
        (Purpose::Workloads, _) => format!("no workload was found{found}"),
        (_, Platform::Kubernetes) => format!("{NO_NODES}{found}; give the output of `{SNAPSHOT_COMMAND}`"),
        (_, platform) => format!("{NO_NODES}{found}; give {}'s node list too", platform.name()),
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (noun, rest) = self.what.split_at(self.what.find(" of ").unwrap_or(self.what.len()));
        let (stem, ending) = match noun.strip_suffix('y') {
            _ if self.count == 1 => (noun, ""),
            Some(stem) if !stem.ends_with(['a', 'e', 'o']) => (stem, "ies"),
            _ if noun.ends_with("ss") => (noun, "es"),
            _ if noun.ends_with('s') => (noun, ""),
            _ => (noun, "s"),
        };
        write!(f, "{} {stem}{ending}{rest}", self.count)
    }
}
