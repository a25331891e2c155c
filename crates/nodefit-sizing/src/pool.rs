//! Splits an install into pools: groups of workloads that get nodes of their own.

use nodefit_core::{
    INSTANCE_TYPE_LABEL, Kind, MAX_REPLICAS, Name, Operator, PODS, Requirement, Resources, Scenario, ScenarioError,
    Template, Workload,
};

use crate::SizingError;
use crate::catalogue::Shape;
use crate::error::MAX_WORKLOADS;
use crate::machine::platform_daemonsets;

const DEFAULT_POOL: &str = "default";
const ARCH_LABELS: [&str; 2] = ["kubernetes.io/arch", "beta.kubernetes.io/arch"];
const OS_LABELS: [&str; 2] = ["kubernetes.io/os", "beta.kubernetes.io/os"];

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) workload: Workload,
    /// One replica's, with its pod slot.
    pub(crate) requests: Resources,
    /// After autoscaling and growth, with any surge.
    pub(crate) replicas: u32,
}

#[derive(Clone)]
pub(crate) struct Pool {
    pub(crate) name: Name,
    pub(crate) members: Vec<Member>,
    /// The install's own DaemonSets that run here.
    pub(crate) agents: Vec<Member>,
    /// The requests of those and of the platform's, on each node.
    pub(crate) daemonsets: Resources,
    pub(crate) instances: Vec<Name>,
    pub(crate) planned_nodes: Option<u32>,
}

impl Pool {
    pub(crate) fn total_requests(&self) -> Resources {
        let mut total = Resources::default();
        for Member { requests, replicas, .. } in &self.members {
            total.add(&requests.iter().map(|(name, each)| (name, each.saturating_mul((*replicas).into()))).collect());
        }
        total
    }

    /// The first workload whose node selector or affinity rules out this architecture or instance type.
    pub(crate) fn refusing(&self, shape: &Shape) -> Option<&Member> {
        let arch = Name::new_static(if shape.arm { "arm64" } else { "amd64" });
        let accepts = |test: &Requirement| match test.key.as_str() {
            key if ARCH_LABELS.contains(&key) => test.accepts(Some(&arch)),
            INSTANCE_TYPE_LABEL => test.accepts(Some(&shape.name)),
            _ => true,
        };
        self.members.iter().find(|member| !requirements(&member.workload.template).iter().all(accepts))
    }

    /// Whether a workload's own rules name this instance type.
    pub(crate) fn names_instance(&self, name: &Name) -> bool {
        let mut tests = self.members.iter().flat_map(|member| requirements(&member.workload.template));
        tests.any(|test| test.key == INSTANCE_TYPE_LABEL && test.values.contains(name))
    }

    /// Whether a workload's own rules ask for Arm or for certain instance types.
    pub(crate) fn names_hardware(&self) -> bool {
        let is_hardware = |key: &str| key == INSTANCE_TYPE_LABEL || ARCH_LABELS.contains(&key);
        self.members
            .iter()
            .flat_map(|member| labels_needed(&member.workload.template))
            .any(|(key, _)| is_hardware(&key))
    }
}

pub(crate) fn split(scenario: &Scenario) -> Result<Vec<Pool>, SizingError> {
    if scenario.workloads.len() > MAX_WORKLOADS {
        return Err(SizingError::TooManyWorkloads);
    }
    let members =
        scenario.workloads.iter().map(|workload| member(scenario, workload)).collect::<Result<Vec<_>, _>>()?;
    let (agents, members): (Vec<_>, Vec<_>) = members.into_iter().partition(|m| m.workload.kind == Kind::DaemonSet);
    if members.iter().map(|member| u64::from(member.replicas)).sum::<u64>() > MAX_REPLICAS.into() {
        return Err(ScenarioError::TooManyReplicas.into());
    }
    let mut pools: Vec<Pool> = Vec::new();
    for member in members.into_iter().filter(|member| member.replicas > 0) {
        let name = pool_name(scenario, &member.workload);
        match pools.iter_mut().find(|pool| pool.name == name) {
            Some(pool) => pool.members.push(member),
            None => pools.push(new_pool(scenario, name, member)),
        }
    }
    for agent in agents {
        // A DaemonSet whose selector names no pool of this install may still match its nodes, so it counts everywhere.
        let name = pool_name(scenario, &agent.workload);
        let everywhere = name == DEFAULT_POOL || pools.iter().all(|pool| pool.name != name);
        let needed = labels_needed(&agent.workload.template);
        for pool in &mut pools {
            let has = |label| pool.members.iter().any(|m| labels_needed(&m.workload.template).contains(label));
            if everywhere || pool.name == name || (!needed.is_empty() && needed.iter().all(has)) {
                pool.daemonsets.add(&agent.requests);
                pool.agents.push(agent.clone());
            }
        }
    }
    if pools.is_empty() { Err(SizingError::NoWorkloads) } else { Ok(pools) }
}

fn member(scenario: &Scenario, workload: &Workload) -> Result<Member, SizingError> {
    let unsupported =
        |cause: &str| Err(SizingError::Unsupported { workload: workload.name.clone(), cause: cause.into() });
    if let Some(kind) = workload.unknown_kind.as_ref().filter(|_| workload.is_unsized()) {
        return unsupported(&format!(
            "nodefit cannot work out the pods of the kind {kind}; give its CPU and memory, or leave it out"
        ));
    }
    if workload.tasks_per_node.is_some() {
        return unsupported(
            "it sets tasks per node; write one node's tasks as one replica, kept apart from the others",
        );
    }
    if workload.kind == Kind::NomadGroup && scenario.sizing.node.is_none() {
        return unsupported("Nomad counts CPU in MHz, which the catalogue lacks; give one node's room instead");
    }
    let mut requests = workload.effective_requests().with(PODS, 1);
    scenario.pools.iter().for_each(|shared| requests.remove(&shared.name));
    let replicas = scenario.replicas_of(workload).saturating_add(workload.surge);
    Ok(Member { workload: Workload { template: workload.admitted_template(), ..workload.clone() }, requests, replicas })
}

fn new_pool(scenario: &Scenario, name: Name, first: Member) -> Pool {
    let options = &scenario.sizing;
    let own = options.pools.iter().find(|pool| pool.name == name);
    Pool {
        members: vec![first],
        agents: Vec::new(),
        daemonsets: platform_daemonsets(options),
        instances: own.map(|pool| &pool.instances).filter(|own| !own.is_empty()).unwrap_or(&options.instances).clone(),
        planned_nodes: own.and_then(|pool| pool.planned_nodes).or(options.planned_nodes),
        name,
    }
}

fn pool_name(scenario: &Scenario, workload: &Workload) -> Name {
    if let Some(pool) = scenario.sizing.pool_of(&workload.name) {
        return pool.clone();
    }
    match labels_needed(&workload.template).as_slice() {
        [] => DEFAULT_POOL.into(),
        [(key, value)] if key == nodefit_core::POOL_LABEL => value.into(),
        labels => labels.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",").into(),
    }
}

/// The node selector and the first term of the node affinity. Meeting one term is enough.
fn requirements(template: &Template) -> Vec<Requirement> {
    let selector = template.node_selector.iter().map(|(key, value)| Requirement {
        key: key.clone(),
        operator: Operator::In,
        values: vec![value.clone()],
    });
    let first_term = template.node_affinity.iter().flatten().take(1);
    selector.chain(first_term.flat_map(|term| term.expressions.iter().cloned())).collect()
}

/// The labels that an ordinary Linux node on x86 would have to be given, each with the values allowed.
fn labels_needed(template: &Template) -> Vec<(Name, String)> {
    let is_met = |test: &Requirement| match test.key.as_str() {
        key if ARCH_LABELS.contains(&key) => test.accepts(Some(&"amd64".into())),
        key if OS_LABELS.contains(&key) => test.accepts(Some(&"linux".into())),
        _ => test.accepts(None),
    };
    let unmet = requirements(template).into_iter().filter(|test| !is_met(test));
    unmet.map(|test| (test.key, test.values.join("|"))).collect()
}
