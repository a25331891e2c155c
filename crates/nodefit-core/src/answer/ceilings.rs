//! How large the focused workload's replicas can be, in all and in the container that a resize is written to. A figure
//! is given only when both outlooks agree on it.

use crate::Name;
use crate::amount::{CPU, MEMORY, PODS};
use crate::bisect::last_that_holds;
use crate::framework::{Origin, Profile};
use crate::model::{Footprint, Platform};
use crate::question::Question;
use crate::report::{Amounts, ByResource, Ceilings, Gate};
use crate::scheduler::{Ceiling, Outlook, PodGroup, Sizer};

pub(super) struct Sizes {
    pub ceiling: Ceilings,
    pub container_ceiling: Ceilings,
    /// The node that sets each ceiling.
    pub nodes: ByResource<Name>,
    pub gates: ByResource<Gate>,
    pub container_limits: Amounts,
    pub floor: Amounts,
}

impl Sizes {
    pub(super) async fn new(question: &Question) -> Self {
        let context = &question.context;
        let group = question.focus().map(|focus| &question.groups[focus]);
        let mut resources = vec![Name::new_static(CPU), Name::new_static(MEMORY)];
        if let Some(group) = group {
            let others = group.demand.iter().filter(|(name, _)| ![CPU, MEMORY, PODS].contains(&name.as_str()));
            resources.extend(others.map(|(name, _)| name.clone()));
        }

        let mut ceiling = Vec::new();
        let mut container_ceiling = Vec::new();
        let mut nodes = Vec::new();
        let mut gates = Vec::new();
        let (agreed, floor) = agreed_ceilings(question, &resources).await;
        for (resource, found) in resources.iter().zip(agreed) {
            let amount = found.map(|found| found.amount);
            ceiling.push((resource.clone(), amount));
            let in_container =
                group.zip(amount).and_then(|(group, amount)| within(&context.profile, group, resource, amount));
            container_ceiling.push((resource.clone(), in_container));
            gates.extend(found.map(|found| (resource.clone(), found.gate)));
            if let Some(Ceiling { node: Some(node), .. }) = found {
                nodes.push((resource.clone(), context.cluster.names[node].clone()));
            }
        }
        Self {
            ceiling: ceiling.into_iter().collect(),
            container_ceiling: container_ceiling.into_iter().collect(),
            nodes: nodes.into_iter().collect(),
            gates: gates.into_iter().collect(),
            container_limits: group.and_then(first_limits).unwrap_or_default(),
            floor,
        }
    }
}

/// The first container's limits as they are written, or as the workload has asked to have them set.
fn first_limits(group: &PodGroup) -> Option<Amounts> {
    let first = &group.footprint.containers[group.footprint.first_container()?];
    let mut limits = first.limits.clone();
    if matches!(group.replica().origin, Origin::Workload(_, workload) if workload.sets_limits) {
        for resource in [CPU, MEMORY] {
            limits.set(resource, 0);
        }
    }
    Some((&limits).into())
}

/// One ceiling for each of `resources`, and the floor.
async fn agreed_ceilings(question: &Question, resources: &[Name]) -> (Vec<Option<Ceiling>>, Amounts) {
    let mut agreed = vec![None; resources.len()];
    let mut floor = Amounts::default();
    let Some(focus) = question.sizable_focus() else { return (agreed, floor) };
    for &outlook in question.outlooks() {
        let problem = question.problem(outlook);
        let ask = async |sizer: &Sizer<'_>| {
            for (resource, agreed) in resources.iter().zip(&mut agreed) {
                if outlook == Outlook::Hopeful && agreed.is_none() {
                    continue;
                }
                let found = ceiling(&question.context.profile, &problem.groups[focus], sizer, resource).await;
                if outlook == Outlook::Cautious {
                    *agreed = found;
                } else {
                    agreed.take_if(|sure| found.is_none_or(|hoped| hoped.amount != sure.amount));
                }
            }
            if outlook == Outlook::Cautious {
                floor =
                    resources.iter().filter_map(|resource| Some((resource.clone(), sizer.floor(resource)?))).collect();
            }
        };
        problem.with_sizer(focus, ask).await;
    }
    (agreed, floor)
}

/// The lower of what the nodes have room for and what admission allows.
async fn ceiling(profile: &Profile, group: &PodGroup, sizer: &Sizer<'_>, resource: &str) -> Option<Ceiling> {
    let admitted = most_admitted(profile, group, resource)?;
    let by_room = sizer.ceiling(group.requests(), resource).await?;
    let gate = if profile.platform() == Platform::Kubernetes { Gate::LimitRange } else { Gate::Admission };
    Some(if admitted < by_room.amount { Ceiling { amount: admitted, node: None, gate } } else { by_room })
}

/// The most that a replica can request by changing its first container. `None` when no value may be written there.
fn most_admitted(profile: &Profile, group: &PodGroup, resource: &str) -> Option<i64> {
    let Some(first) = group.footprint.first_container() else { return Some(i64::MAX) };
    let range = profile.request_range(group.template(), &group.footprint.containers[first], resource);
    if range.is_empty() {
        return None;
    }
    if *range.end() == i64::MAX {
        return Some(i64::MAX);
    }
    // A pod-level request grows without any container.
    if group.footprint.pod_requests.get(resource).is_some() {
        return Some(i64::MAX);
    }
    let mut footprint = Footprint::clone(&group.footprint);
    footprint.containers[first].requests.set(resource, *range.end());
    Some(footprint.request(resource))
}

/// The largest value in the first container at which the replica's request stays within `ceiling`. With a ceiling of
/// 4 CPU and a sidecar of 500m, it is 3500m.
fn within(profile: &Profile, group: &PodGroup, resource: &str, ceiling: i64) -> Option<i64> {
    // Under a pod-level request, a container's value changes nothing that the scheduler sees.
    if group.footprint.pod_requests.get(resource).is_some() {
        return None;
    }
    let first = group.footprint.first_container()?;
    let range = profile.request_range(group.template(), &group.footprint.containers[first], resource);
    let step = profile.ledger.step(resource);
    let mut footprint = Footprint::clone(&group.footprint);
    footprint.containers[first].memory_rounding = 0;
    let mut holds = |steps: i64| {
        footprint.containers[first].requests.set(resource, steps * step);
        footprint.request(resource) <= ceiling
    };
    let low = (range.start() - 1) / step + 1;
    let high = ceiling.min(*range.end()) / step;
    if low > high || !holds(low) {
        return None;
    }
    Some(last_that_holds(low, high, &mut holds) * step)
}
