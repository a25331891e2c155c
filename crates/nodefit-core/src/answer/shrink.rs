//! Lower requests at which a workload fits, as values to write in its manifest.
//!
//! The scheduler sees a replica's total, but people edit containers. With room for 4Gi, an app of 8Gi beside a sidecar
//! of 1Gi must go down to 3Gi, and an init container of 6Gi that starts before the sidecar to 4Gi. Only the largest app
//! container and those that run before or after it are lowered. So a sidecar of 5Gi leaves nothing to offer.

use crate::Name;
use crate::amount::{CPU, MEMORY, MIB, Resources, is_size};
use crate::bisect::last_that_holds;
use crate::framework::Profile;
use crate::model::{Container, Footprint, Platform, Role};
use crate::report::{Amounts, ContainerRequests};
use crate::scenario::Workload;
use crate::scheduler::{PodGroup, SchedulingProblem};
use crate::words::{amounts, listed};

#[derive(Clone)]
pub(crate) struct Shrink {
    /// The resources that change, as the workload's `requests` in a scenario.
    pub requests: Resources,
    /// What to write in the manifest. Empty when that is just `requests`.
    pub containers: Vec<ContainerRequests>,
}

impl Shrink {
    /// For the problem's group at `position`.
    pub(crate) async fn find(problem: &SchedulingProblem, position: usize) -> Option<Self> {
        let (context, group) = (&problem.context, &problem.groups[position]);
        let workload = &context.scenario.workloads[group.workload?];
        let manifest = Manifest { profile: &context.profile, group, workload };
        let least = group.requests().iter().map(|(resource, _)| (resource, manifest.least_total(resource))).collect();
        let totals = problem.with_sizer(position, async |sizer| sizer.shrunk(&least).await).await?;

        let mut lowered = Footprint::clone(&group.footprint);
        let mut requests = Resources::default();
        for (resource, total) in totals.iter() {
            if manifest.is_outside_containers(resource) {
                requests.set(resource, total);
            } else {
                manifest.lower(&mut lowered, resource, total);
                requests.set(resource, lowered.request(resource));
            }
        }
        let mut containers = changes(&group.footprint, &lowered);
        if workload.footprint.containers.is_empty() {
            // An envelope's requests are those of its one container, and a runtime's overhead comes on top.
            for container in containers.drain(..) {
                requests.overlay(&Resources::from(&container.requests));
            }
        } else if let ([_], [only]) = (lowered.containers.as_slice(), containers.as_slice())
            && only.container.is_some()
            && only.requests == Amounts::from(&requests)
        {
            containers.clear();
        }
        Some(Self { requests, containers })
    }
}

/// "container app to 3Gi memory and container setup to 4Gi memory".
pub fn describe_containers(platform: Platform, containers: &[ContainerRequests]) -> String {
    let noun = if platform == Platform::Nomad { "task" } else { "container" };
    let mut parts = Vec::new();
    for ContainerRequests { container, requests } in containers {
        let requests = amounts(platform, &requests.into());
        parts.push(match container {
            Some(name) if name.is_empty() => format!("the {noun} to {requests}"),
            Some(name) => format!("{noun} {name} to {requests}"),
            None => format!("the pod-level request to {requests}"),
        });
    }
    listed(&parts)
}

struct Manifest<'a> {
    profile: &'a Profile,
    group: &'a PodGroup,
    workload: &'a Workload,
}

/// A container that may be lowered, and the bounds of its request for one resource.
struct Adjustable {
    position: usize,
    least: i64,
    most: i64,
}

impl Manifest<'_> {
    /// Such as a Nomad group's disk, or a device that only a flag asks for.
    fn is_outside_containers(&self, resource: &str) -> bool {
        let footprint = &self.group.footprint;
        let is_requested = |container: &Container| container.requests.amount(resource) > 0;
        ![CPU, MEMORY].contains(&resource)
            && footprint.pod_requests.get(resource).is_none()
            && !footprint.containers.iter().any(is_requested)
    }

    /// Sizes are written in whole Mi.
    fn unit(&self, resource: &str) -> i64 {
        self.profile.ledger.step(resource).max(if is_size(resource) { MIB } else { 1 })
    }

    /// The main container comes first.
    fn adjustable(&self, resource: &str) -> Vec<Adjustable> {
        let containers = &self.group.footprint.containers;
        let written = |position: usize| containers[position].requests.amount(resource);
        let with_role =
            |roles: &'static [Role]| (0..containers.len()).filter(|&at| roles.contains(&containers[at].role));
        let main = with_role(&[Role::App]).rev().max_by_key(|&position| written(position));
        let unit = self.unit(resource);
        let mut adjustable = Vec::new();
        for position in main.into_iter().chain(with_role(&[Role::Init, Role::Prestart, Role::Poststop])) {
            let range = self.profile.request_range(self.group.template(), &containers[position], resource);
            // A slider or a flag has replaced the total, so the main container stands for whatever that leaves.
            let replaced_total = self.workload.requests.get(resource).filter(|_| Some(position) == main);
            let most = replaced_total.unwrap_or(written(position)).min(*range.end());
            adjustable.push(Adjustable { position, least: unit.max(*range.start()).min(most), most });
        }
        adjustable
    }

    /// The lowest total that can be written.
    fn least_total(&self, resource: &str) -> i64 {
        if self.is_outside_containers(resource) {
            return 0;
        }
        let mut footprint = Footprint::clone(&self.group.footprint);
        footprint.pod_requests.remove(resource);
        for Adjustable { position, least, .. } in self.adjustable(resource) {
            footprint.containers[position].requests.set(resource, least);
        }
        footprint.request(resource).min(self.group.requests().amount(resource))
    }

    /// Starts each adjustable container at its least, and gives each in turn as much as `total` allows.
    fn lower(&self, footprint: &mut Footprint, resource: &str, total: i64) {
        let has_pod_level = footprint.pod_requests.get(resource).is_some();
        footprint.pod_requests.remove(resource);
        // Kubernetes refuses a pod-level request that is below its containers', so they may have to go down with it.
        if !has_pod_level || footprint.request(resource) > total {
            let (adjustable, unit) = (self.adjustable(resource), self.unit(resource));
            for &Adjustable { position, least, .. } in &adjustable {
                footprint.containers[position].requests.set(resource, least);
            }
            for &Adjustable { position, least, most } in &adjustable {
                let mut write = |amount: i64| {
                    footprint.containers[position].requests.set(resource, amount);
                    footprint.request(resource) <= total
                };
                if !write(most) {
                    let units = last_that_holds(least / unit, most / unit, &mut |units| write(units * unit));
                    write((units * unit).max(least));
                }
            }
        }
        if has_pod_level {
            footprint.pod_requests.set(resource, total - footprint.overhead.amount(resource));
        }
    }
}

/// The requests that differ, by where they are written.
fn changes(before: &Footprint, after: &Footprint) -> Vec<ContainerRequests> {
    let mut changes = Vec::new();
    let mut compare = |container: Option<&Name>, before: &Resources, after: &Resources| {
        let changed: Resources = after.iter().filter(|&(resource, amount)| amount != before.amount(resource)).collect();
        if !changed.is_empty() {
            changes.push(ContainerRequests { container: container.cloned(), requests: (&changed).into() });
        }
    };
    compare(None, &before.pod_requests, &after.pod_requests);
    for (before, after) in before.containers.iter().zip(&after.containers) {
        compare(Some(&after.name), &before.requests, &after.requests);
    }
    changes
}
