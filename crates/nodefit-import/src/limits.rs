//! The bounds on input. `docs/limits.md` lists them, and a test keeps the two in step.

use crate::ImportError;

/// A bound on input. Past it, the importer stops and names it.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub name: &'static str,
    pub most: u64,
    pub unit: &'static str,
}

const BYTES: &str = "bytes";
const MIB: u64 = 1 << 20;

pub const INPUT_SIZE: Limit = Limit { name: "input size", most: 16 * 1024 * MIB, unit: BYTES };
/// What is held in memory at once: one list item, YAML document, table, job file or workbook.
pub const OBJECT_SIZE: Limit = Limit { name: "object size", most: 64 * MIB, unit: BYTES };
pub const OBJECT_VALUES: Limit = Limit { name: "values in one object", most: 1_000_000, unit: "values" };
/// JSON has no such limit, since a whole list may come on one line.
pub const LINE_LENGTH: Limit = Limit { name: "line length", most: 4 * MIB, unit: BYTES };
pub const TEXT_LINES: Limit = Limit { name: "lines in one table or text", most: 200_000, unit: "lines" };
pub const UNKNOWN_PASSAGES: Limit = Limit { name: "text in no known format", most: 2000, unit: "passages" };
pub const NESTING: Limit = Limit { name: "nesting", most: 100, unit: "levels" };
pub const YAML_ALIASES: Limit = Limit { name: "YAML aliases", most: 500_000, unit: "copied values" };
/// Applies once a file has unpacked to more than `DECOMPRESSION_GRACE`.
pub const DECOMPRESSION: Limit = Limit { name: "decompression", most: 400, unit: "times the packed size" };
pub(crate) const DECOMPRESSION_GRACE: u64 = 32 * MIB;
/// What a job file's variables, loops and `dynamic` blocks may copy in all.
pub const HCL_WORK: Limit = Limit { name: "work on HCL expressions", most: 256 * MIB, unit: BYTES };
/// What is read of a zip archive, unpacked. The archive itself is one object.
pub const ARCHIVE_SIZE: Limit = Limit { name: "files read from a zip archive", most: 512 * MIB, unit: BYTES };
pub const NODES: Limit = Limit { name: "nodes", most: 100_000, unit: "nodes" };
pub const PODS: Limit = Limit { name: "pods", most: 1_000_000, unit: "pods" };
/// Of each kind: namespaces, disruption budgets, autoscalers and the like.
pub const OTHER_OBJECTS: Limit = Limit { name: "other objects", most: 200_000, unit: "of a kind" };
pub const CLASSES: Limit = Limit { name: "classes in manifests or a config", most: 1000, unit: "classes" };
pub const CONTAINERS: Limit = Limit { name: "containers in a pod", most: 500, unit: "containers" };
pub const LABELS: Limit = Limit { name: "labels on an object", most: 2000, unit: "labels" };
/// Taints, tolerations, affinity terms, and the pods of one described node.
pub const LIST_ITEMS: Limit = Limit { name: "items in a list of a node or pod", most: 10_000, unit: "items" };
pub const RESOURCES: Limit = Limit { name: "resources in a list", most: 256, unit: "resources" };
/// A pod's claims, and a resource claim's requests, alternatives, selectors and constraints.
pub const CLAIMS: Limit = Limit { name: "items in a list of claims or device requests", most: 256, unit: "items" };
/// Each workload carries the claims, classes and quotas of its manifests that bear on it.
pub const COMPANIONS: Limit =
    Limit { name: "workloads times other objects in manifests", most: 2_000_000, unit: "pairs" };
pub const WORKLOADS: Limit = Limit { name: "workloads", most: 5000, unit: "workloads" };
pub const REPLICAS: Limit = Limit { name: "replicas", most: nodefit_core::MAX_REPLICAS as u64, unit: "replicas" };
pub const POD_READINGS: Limit = Limit { name: "usage readings of containers", most: 1_000_000, unit: "readings" };
pub const PRICES: Limit = Limit { name: "prices in a list", most: 10_000, unit: "prices" };

/// The limits on what costs and savings read, which like the next are not in `ALL`.
pub const ON_COSTS: &[Limit] = &[POD_READINGS, PRICES];

/// The limits on claims, which are not in `ALL` since its length is part of its released type.
pub const ON_CLAIMS: &[Limit] = &[CLAIMS, COMPANIONS];

pub const ALL: [Limit; 20] = [
    INPUT_SIZE,
    OBJECT_SIZE,
    OBJECT_VALUES,
    LINE_LENGTH,
    TEXT_LINES,
    UNKNOWN_PASSAGES,
    NESTING,
    YAML_ALIASES,
    DECOMPRESSION,
    HCL_WORK,
    NODES,
    PODS,
    OTHER_OBJECTS,
    CLASSES,
    CONTAINERS,
    LABELS,
    LIST_ITEMS,
    RESOURCES,
    WORKLOADS,
    REPLICAS,
];

impl Limit {
    /// The bound as people write it, such as `64 MiB` or `100 levels`.
    pub fn amount(&self) -> String {
        match (self.unit, self.most / MIB) {
            (BYTES, mebibytes @ 1024..) => format!("{} GiB", mebibytes / 1024),
            (BYTES, mebibytes) => format!("{mebibytes} MiB"),
            (unit, _) => format!("{} {unit}", self.most),
        }
    }

    pub(crate) fn is_passed_by(&self, amount: usize) -> bool {
        amount as u64 > self.most
    }

    pub(crate) fn check(&self, amount: usize, line: u32) -> Result<(), ImportError> {
        if self.is_passed_by(amount) { Err(ImportError::at(line, self.refusal())) } else { Ok(()) }
    }

    pub(crate) fn check_total(&self, amount: usize) -> Result<(), ImportError> {
        if self.is_passed_by(amount) { Err(ImportError::new(self.refusal())) } else { Ok(()) }
    }

    pub(crate) fn refusal(&self) -> String {
        format!("over the limit on {}, which is {}", self.name, self.amount())
    }
}
