//! Nomad: the API's exports, `nomad node status` text, and jobs in JSON or, through the `hcl` add-on, in HCL.

mod allocation;
mod cluster;
mod constraints;
#[cfg(feature = "hcl")]
pub(crate) mod hcl;
mod job;
mod keys;
mod node;
mod status;
mod task;

use nodefit_core::{Coverage, MIB, NOMAD_DETAILS_COMMAND, NomadScheduler, Snapshot};

use self::cluster::Cluster;
pub(crate) use self::cluster::join;
pub(crate) use self::node::merge as merge_nodes;
use crate::error::Result;
use crate::format::{Format, Opening, Record, Section};
use crate::kubernetes::fields::flag;
use crate::output::{Holds, Output, Purpose};
use crate::parts::{self, Part, PartKind};
use crate::tree::{Kind, Value};
use crate::{AddOn, Choices};

const NODES_COMMAND: &str = "nomad operator api -X GET '/v1/nodes?resources=true'";
const ALLOCATIONS_COMMAND: &str = "nomad operator api -X GET '/v1/allocations?resources=true&namespace=*'";
const JOBS_COMMAND: &str = "nomad operator api -X GET '/v1/jobs?namespace=*'";
const SCHEDULER_COMMAND: &str = "nomad operator api -X GET /v1/operator/scheduler/configuration";

#[derive(Default)]
pub(crate) struct Nomad {
    cluster: Cluster,
}

impl Format for Nomad {
    fn opens(&self, line: &str) -> Option<Opening> {
        if opens_hcl(line) { Some(Opening::Source(AddOn::Hcl)) } else { status::opens(line).then_some(Opening::Output) }
    }

    fn read_record(&mut self, record: Record, output: &mut Output) -> Result<bool> {
        let value = record.value;
        let has = |key| value.get(key).exists();
        let job = [value, value.get("Job")].into_iter().find(|job| job.get("TaskGroups").exists());
        if output.purpose == Purpose::Workloads {
            return job.map_or(Ok(false), |job| job::read(job, output).map(|()| true));
        }
        if has("ClientStatus") && has("JobID") {
            output.note(Holds::Cluster);
            self.cluster.read_allocation(record, output)?;
        } else if has("Datacenter") && has("ID") && has("Status") {
            output.note(Holds::Cluster);
            self.cluster.read_node(value, output)?;
        } else if let Some(job) = job.or(has("JobSummary").then_some(value)) {
            self.cluster.read_job(job, output)?;
        } else if has("SchedulerConfig") {
            read_scheduler(value.get("SchedulerConfig"), output)?;
        } else if value.kind() == Kind::List && !value.has_children() && !record.is_item {
            self.cluster.coverage = Some(Coverage::Complete);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn read_text(&mut self, section: Section, output: &mut Output) -> Result<bool> {
        if output.purpose == Purpose::Workloads {
            return Ok(false);
        }
        status::read(section, &mut self.cluster, output)
    }

    fn finish(&mut self, output: &mut Output) -> Result<()> {
        std::mem::take(&mut self.cluster).finish(output)
    }
}

/// What a Nomad snapshot lacks, each with the command that prints it.
pub(crate) fn missing(snapshot: &Snapshot) -> Vec<(&'static str, &'static str)> {
    let facts = snapshot.facts();
    let nodes = || snapshot.nodes().iter().filter_map(|node| node.nomad.as_ref());
    let Some(config) = facts.nomad.as_ref().filter(|_| nodes().next().is_some()) else { return Vec::new() };
    let wanted = [
        (nodes().any(|node| !node.exact), "the nodes' exact sizes and ports", NODES_COMMAND),
        (facts.pod_list != Coverage::Complete, "the full list of allocations", ALLOCATIONS_COMMAND),
        (nodes().any(|node| !node.detailed), "the nodes' attributes and allocation limits", NOMAD_DETAILS_COMMAND),
        (config.preempting.is_none(), "whether preemption is on", SCHEDULER_COMMAND),
        (!snapshot.pods().is_empty() && config.jobs.is_empty(), "job priorities", JOBS_COMMAND),
    ];
    wanted.into_iter().filter(|(is_missing, ..)| *is_missing).map(|(_, what, command)| (what, command)).collect()
}

/// What to give the converter, if the user has set any variable.
pub(crate) fn with_variables(job: &[u8], choices: &Choices) -> Option<Vec<u8>> {
    let mut all = parts::none();
    parts::add(&mut all, Part { kind: PartKind::File, name: "", bytes: job });
    for (kind, given) in [(PartKind::VariableFile, &choices.variable_files), (PartKind::Variable, &choices.variables)] {
        for (name, text) in given {
            parts::add(&mut all, Part { kind, name, bytes: text.as_bytes() });
        }
    }
    (choices.variables.len() + choices.variable_files.len() > 0).then_some(all)
}

/// Whether the text has an action of Go's templates in nomad-pack's double brackets.
fn is_pack_template(text: &str) -> bool {
    const STARTS: [&str; 9] = [".", "$", "/*", "var ", "meta ", "template ", "if ", "range ", "define "];
    let mut actions = text.split("[[").skip(1).map(|action| action.trim_start_matches([' ', '-']));
    actions.any(|action| STARTS.iter().any(|start| action.starts_with(start)))
}

/// The first line of a block that a job file can begin with.
fn opens_hcl(line: &str) -> bool {
    // The converter names a nomad-pack template for what it is.
    if line.starts_with("job [[") || line.starts_with("[[") && line.contains("]]") && is_pack_template(line) {
        return true;
    }
    let Some((head, _)) = line.split_once('{') else { return false };
    let (keyword, label) = head.split_at(head.find([' ', '\t', '"']).unwrap_or(head.len()));
    match (keyword, label.trim()) {
        ("variables" | "locals", label) => label.is_empty(),
        ("job" | "variable", label) => label.starts_with('"') || !label.is_empty() && !label.contains([' ', ':', '=']),
        _ => false,
    }
}

fn read_scheduler(scheduler: Value, output: &mut Output) -> Result<()> {
    let mut preempting = Vec::new();
    for (key, kind) in [
        ("ServiceSchedulerEnabled", NomadScheduler::Service),
        ("BatchSchedulerEnabled", NomadScheduler::Batch),
        ("SystemSchedulerEnabled", NomadScheduler::System),
        ("SysBatchSchedulerEnabled", NomadScheduler::Sysbatch),
    ] {
        preempting.extend(flag(scheduler.get("PreemptionConfig").get(key))?.then_some(kind));
    }
    let config = output.builder.facts.nomad.get_or_insert_default();
    config.preempting = Some(preempting);
    config.spread = scheduler.get("SchedulerAlgorithm").text() == "spread";
    Ok(())
}

/// A count or a number of MHz; zero for null.
fn number(value: Value) -> Result<i64> {
    Ok(value.integer::<u32>()?.map_or(0, i64::from))
}

/// The bytes in a field of "MB", which are MiB; zero for null.
fn megabytes(value: Value) -> Result<i64> {
    Ok(number(value)? * MIB)
}
