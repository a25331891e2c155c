//! Joins Nomad's exports, which come in any order and any subset, into one snapshot.

use std::collections::BTreeMap;

use nodefit_core::{
    CPU, Coverage, HostPort, ListedJob, NOMAD_DEFAULT_PRIORITY, Name, Node, Phase, Platform, Pod, Resources, Template,
    Usage,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::allocation::{self, Allocation};
use super::task::JOB_LABEL;
use super::{ALLOCATIONS_COMMAND, NODES_COMMAND, node, number};
use crate::error::{Result, quote};
use crate::format::Record;
use crate::kubernetes::fields::{names, optional_name, required_name};
use crate::limits;
use crate::output::{Holds, Output};
use crate::tree::Value;

/// By [`job_key`].
type Jobs = BTreeMap<Name, ListedJob>;
/// Each node's name in the snapshot, by its ID.
type Names = FxHashMap<Name, Name>;

#[derive(Default)]
pub(super) struct Cluster {
    /// What this import's pieces cover of the allocations. An empty list counts as theirs.
    pub coverage: Option<Coverage>,
    nodes: Vec<Node>,
    allocations: Vec<Allocation>,
    jobs: Vec<ListedJob>,
    /// Jobs that the job list says have a running allocation.
    running_jobs: Vec<Name>,
    /// Some allocations came without their figures.
    lacks_figures: bool,
}

impl Cluster {
    pub(super) fn add_node(&mut self, node: Node) -> Result<()> {
        self.nodes.push(node);
        limits::NODES.check_total(self.nodes.len())
    }

    pub(super) fn read_node(&mut self, value: Value, output: &mut Output) -> Result<()> {
        if value.get("NodeResources").exists() {
            return self.add_node(node::read(value)?);
        }
        output.unusable(1, &format!("this list of Nomad nodes has no capacity figures; run `{NODES_COMMAND}`"));
        Ok(())
    }

    pub(super) fn read_allocation(&mut self, record: Record, output: &mut Output) -> Result<()> {
        let value = record.value;
        if allocation::holds_room(value) && !value.get("AllocatedResources").exists() {
            self.lacks_figures = true;
            output.unusable(1, &format!("these allocations have no resource figures; run `{ALLOCATIONS_COMMAND}`"));
            return Ok(());
        }
        // One allocation by itself says nothing of the others.
        self.coverage =
            if record.is_item { Some(Coverage::Complete) } else { self.coverage.or(Some(Coverage::Partial)) };
        if value.get("Job").exists() {
            self.read_job(value.get("Job"), output)?;
        }
        self.allocations.push(allocation::read(value)?);
        limits::PODS.check_total(self.allocations.len())
    }

    pub(super) fn read_job(&mut self, job: Value, output: &mut Output) -> Result<()> {
        if job.get("Status").text().is_empty() {
            output.note(Holds::Workloads);
            output.skip("job file");
            return Ok(());
        }
        let id = required_name(job, "ID")?;
        let listed = ListedJob {
            groups: super::job::templates(job, &id),
            namespace: optional_name(job.get("Namespace")).unwrap_or(Template::default().namespace),
            id,
            priority: job.get("Priority").integer()?.unwrap_or(NOMAD_DEFAULT_PRIORITY),
            datacenters: names(job.get("Datacenters")),
            pool: optional_name(job.get("NodePool")),
        };
        let mut groups = job.get("JobSummary").get("Summary").children();
        if job.get("Status").text() == "running"
            && groups.any(|group| number(group.get("Running")).is_ok_and(|count| count > 0))
        {
            self.running_jobs.push(job_key(&listed.namespace, &listed.id));
        }
        self.jobs.push(listed);
        limits::PODS.check_total(self.jobs.len())
    }

    pub(super) fn finish(mut self, output: &mut Output) -> Result<()> {
        // An empty list by itself can only be a piece of a Nomad cluster.
        let is_empty_list = output.header.is_some() && self.coverage.is_some() && output.builder.nodes().is_empty();
        let facts = &mut output.builder.facts;
        if self.nodes.len() + self.allocations.len() + self.jobs.len() == 0 && facts.nomad.is_none() && !is_empty_list {
            return Ok(());
        }
        let config = facts.nomad.get_or_insert_default();
        let mut jobs = Jobs::new();
        for mut job in config.jobs.drain(..).chain(self.jobs.drain(..)) {
            let key = job_key(&job.namespace, &job.id);
            // The job list has no groups, and takes nothing from a whole job that came before it.
            if let Some(earlier) = jobs.remove(&key).filter(|_| job.groups.is_empty()) {
                job.groups = earlier.groups;
            }
            jobs.insert(key, job);
        }
        config.jobs = jobs.values().cloned().collect();

        let names = add_nodes(std::mem::take(&mut self.nodes), output)?;
        for allocation in self.allocations.drain(..) {
            add_allocation(allocation, &names, output)?;
        }
        join_allocations(&names, &jobs, output)?;
        self.settle_coverage(output);
        if let Some(header) = &mut output.header {
            header.has_pod_list |= self.coverage == Some(Coverage::Complete);
            header.running_jobs = self.running_jobs;
        }
        output.belongs_to(Platform::Nomad, |node| node.nomad.is_some())
    }

    fn settle_coverage(&self, output: &mut Output) {
        let mut coverage = self.coverage.unwrap_or(output.builder.facts.pod_list);
        let holds_nothing = output.builder.pods().iter().all(|pod| pod.status.phase == Phase::Finished);
        if self.coverage.is_some() && output.has_gaps() || self.lacks_figures && holds_nothing {
            coverage = Coverage::Partial;
        }
        let listed: FxHashSet<Name> = output.builder.pods().iter().filter_map(|pod| job_of(&pod.template)).collect();
        if let (Some(job), Coverage::Complete) = (self.running_jobs.iter().find(|job| !listed.contains(*job)), coverage)
        {
            coverage = Coverage::Partial;
            let message = format!(
                "the job {} is running, but no allocation of it is listed; run `{ALLOCATIONS_COMMAND}`",
                quote(job)
            );
            output.warn(None, "allocations-missing", &message);
        }
        output.builder.facts.pod_list = coverage;
        if coverage == Coverage::Complete {
            prefer_allocations(output);
        }
    }
}

/// Joins the nodes, allocations and jobs of several pieces, which are already in the output.
pub(crate) fn join(dynamic_ports: &[(Name, HostPort)], running_jobs: Vec<Name>, output: &mut Output) -> Result<()> {
    let names = add_nodes(Vec::new(), output)?;
    for (id, port) in dynamic_ports {
        close_port(id, port, &names, output);
    }
    Cluster { running_jobs, ..Cluster::default() }.finish(output)
}

fn id_of(node: &Node) -> Option<Name> {
    Some(node.nomad.as_ref()?.id.clone())
}

fn job_key(namespace: &str, id: &str) -> Name {
    format!("{namespace}/{id}").into()
}

fn job_of(template: &Template) -> Option<Name> {
    Some(job_key(&template.namespace, template.labels.get(JOB_LABEL)?))
}

/// Nomad lets nodes share a name, so those that do get their ID after it.
fn add_nodes(nodes: Vec<Node>, output: &mut Output) -> Result<Names> {
    let mut names: Names =
        output.builder.nodes().iter().filter_map(|node| Some((id_of(node)?, node.name.clone()))).collect();
    let (mut first_ids, mut shared) = (FxHashMap::<Name, Name>::default(), FxHashSet::<Name>::default());
    for node in output.builder.nodes().iter().map(|node| &**node).chain(&nodes) {
        let Some(id) = id_of(node) else { continue };
        if *first_ids.entry(node.name.clone()).or_insert(id.clone()) != id {
            shared.insert(node.name.clone());
        }
    }
    for mut node in nodes {
        let id = id_of(&node).unwrap_or_default();
        let unique =
            if shared.contains(&node.name) { format!("{} ({id})", node.name).into() } else { node.name.clone() };
        node.name = names.entry(id).or_insert(unique).clone();
        match output.builder.node_mut(&node.name).filter(|known| known.nomad.is_some()) {
            Some(known) => *known = node::merge(std::mem::take(known), node),
            None => output.add_node(node)?,
        }
    }
    Ok(names)
}

fn add_allocation(allocation: Allocation, names: &Names, output: &mut Output) -> Result<()> {
    let Allocation { id, name, mut template, footprint, status, dynamic_ports } = allocation;
    for port in dynamic_ports.into_iter().filter(|_| status.phase != Phase::Finished) {
        match (&status.node, &mut output.header) {
            // Kept apart, so that the ports go when a newer piece replaces the allocations.
            (Some(id), Some(header)) => header.dynamic_ports.push((id.clone(), port)),
            (Some(id), None) if names.contains_key(id) => close_port(id, &port, names, output),
            _ => template.host_ports.push(port),
        }
    }
    let (template, footprint) = (output.builder.share_template(template), output.builder.share_footprint(footprint));
    output.add_pod(Pod { name, id, template, footprint, status, claims: Vec::new() })
}

fn close_port(node_id: &Name, port: &HostPort, names: &Names, output: &mut Output) {
    let node = names.get(node_id).and_then(|name| output.builder.node_mut(name)?.nomad.as_mut());
    let range = [port.port; 2];
    if let Some(node) = node.filter(|node| !node.closed_ports.contains(&range)) {
        node.closed_ports.push(range);
    }
}

/// Gives each allocation, of this import or an earlier one, its node's name, and its job's priority and rules.
fn join_allocations(names: &Names, jobs: &Jobs, output: &mut Output) -> Result<()> {
    for at in 0..output.builder.pods().len() {
        let mut pod = Pod::clone(&output.builder.pods()[at]);
        let mut template = Template::clone(&pod.template);
        let job = job_of(&template).and_then(|key| jobs.get(&key));
        let Some(placement) = &mut template.nomad else { continue };
        pod.status.node = pod.status.node.map(|node| names.get(&node).cloned().unwrap_or(node));
        let node = pod.status.node.as_ref().and_then(|name| output.builder.node_mut(name)).map(|node| &*node);
        // Without its job, an allocation is known to be welcome only in its own datacenter and pool.
        let own_datacenter = node.and_then(Node::zone).cloned().into_iter().collect();
        placement.datacenters = job.map_or(own_datacenter, |job| job.datacenters.clone());
        placement.pool = job.and_then(|job| job.pool.as_ref()).or(node.and_then(Node::pool)).cloned();
        template.priority = job.map(|job| job.priority);
        if let Some(group) = job.and_then(|job| job.groups.iter().find(|group| group.labels == template.labels)) {
            take_rules(group, &mut template);
        }
        pod.template = output.builder.share_template(template);
        output.add_pod(pod)?;
    }
    Ok(())
}

/// An allocation does not show the rules that its replacement would have to meet.
fn take_rules(group: &Template, allocation: &mut Template) {
    allocation.domain_limits.clone_from(&group.domain_limits);
    allocation.unmodelled.clone_from(&group.unmodelled);
    if let (Some(own), Some(of_group)) = (&mut allocation.nomad, &group.nomad) {
        own.drivers.clone_from(&of_group.drivers);
        own.constraints.clone_from(&of_group.constraints);
        own.inspected = true;
    }
}

/// The allocations are exact, where a node's status text rounds and overcounts.
fn prefer_allocations(output: &mut Output) {
    let holders: FxHashSet<Name> = output.builder.pods().iter().filter_map(|pod| pod.status.node.clone()).collect();
    let is_covered = |node: &Node| node.reported_held.amount(CPU) == 0 || holders.contains(&node.name);
    let from_text = output.builder.nodes().iter().filter(|node| node.nomad.is_some() && node.usage != Usage::FromPods);
    for name in from_text.filter(|node| is_covered(node)).map(|node| node.name.clone()).collect::<Vec<_>>() {
        let Some(node) = output.builder.node_mut(&name) else { continue };
        (node.usage, node.reported_held) = Default::default();
        if node.nomad.as_ref().is_some_and(|node| node.exact) {
            node.leeway = Resources::default();
        }
    }
}
