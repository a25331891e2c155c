//! Writing a replica's new total into its containers, as someone who edits the manifest would.
//!
//! More goes to the first container, and less comes off the largest. An app of 1 CPU with a limit of 2, beside a
//! sidecar of 500m, reaches a total of 3 CPU with a request of 2500m, and its limit rises to 2500m with that.

use super::{Container, Footprint, Role};
use crate::amount::{CPU, DISK, MEMORY};
use crate::bisect::last_that_holds;

impl Footprint {
    /// New pods start at their spec, whatever the old ones were resized to.
    pub(crate) fn as_specified(&self) -> Self {
        let mut footprint =
            Self { resize_infeasible: false, pod_running: None, resizes_as_a_whole: false, ..self.clone() };
        for container in &mut footprint.containers {
            container.running = None;
        }
        footprint
    }

    /// The total falls short of `total` only where the other containers alone are above it.
    pub(crate) fn write_total(&mut self, resource: &str, total: i64) {
        let before = self.request(resource);
        if total == before {
            return;
        }
        let without_overhead = total.saturating_sub(self.overhead.amount(resource));
        if self.pod_requests.get(resource).is_some() {
            self.pod_requests.set(resource, without_overhead);
            if self.containers_request(resource) > without_overhead {
                self.lower_containers(resource, without_overhead);
            }
        } else if total < before {
            self.lower_containers(resource, without_overhead);
        } else if let Some(first) = self.first_container() {
            self.fill_container(first, resource, without_overhead, without_overhead);
        }
    }

    /// Raises each limit that its request has passed, if `may_raise` allows it for that container's position.
    /// Returns the highest limit that it wrote.
    pub(crate) fn raise_limits(&mut self, resource: &str, may_raise: &dyn Fn(usize) -> bool) -> Option<i64> {
        let mut raised = None;
        for (position, container) in self.containers.iter_mut().enumerate() {
            let Some(request) = container.requests.get(resource) else { continue };
            // A device or a huge page cannot be overcommitted, so its limit always equals its request.
            if ![CPU, MEMORY, DISK].contains(&resource) {
                container.limits.set(resource, request);
            } else if container.limits.get(resource).is_some_and(|limit| limit < request) && may_raise(position) {
                container.limits.set(resource, request);
                raised = raised.max(Some(request));
            }
        }
        let highest_limit = self.containers.iter().map(|container| container.limits.amount(resource)).max();
        let needed = self.pod_requests.amount(resource).max(self.containers_request(resource)).max(highest_limit?);
        if self.pod_limits.get(resource).is_some_and(|limit| limit < needed) {
            self.pod_limits.set(resource, needed);
            raised = raised.max(Some(needed));
        }
        raised
    }

    /// Lowers the largest app container, and the init containers that would still outweigh it.
    fn lower_containers(&mut self, resource: &str, total: i64) {
        let written: Vec<i64> = self.containers.iter().map(|container| container.requests.amount(resource)).collect();
        let containers = &self.containers;
        let with_role = |role| (0..containers.len()).filter(move |&position| containers[position].role == role);
        let largest = with_role(Role::App).rev().max_by_key(|&position| written[position]);
        let mut lowered: Vec<usize> = largest.into_iter().chain(with_role(Role::Init)).collect();
        lowered.retain(|&position| written[position] > 0);
        for &position in &lowered {
            set_request(&mut self.containers[position], resource, 0);
        }
        for position in lowered {
            self.fill_container(position, resource, written[position], total);
        }
    }

    /// Gives a container as much, up to `most`, as keeps the containers' sum within `total`.
    fn fill_container(&mut self, position: usize, resource: &str, most: i64, total: i64) {
        let mut excess_at = |amount: i64| {
            set_request(&mut self.containers[position], resource, amount);
            self.containers_request(resource).saturating_sub(total)
        };
        // The container is nearly always part of the busiest phase, and then it need only give up the excess.
        let mut amount = (most - excess_at(most).max(0)).max(0);
        if excess_at(amount) > 0 {
            amount = last_that_holds(0, amount, &mut |amount| excess_at(amount) <= 0);
        }
        excess_at(amount);
    }
}

fn set_request(container: &mut Container, resource: &str, amount: i64) {
    container.requests.set(resource, amount);
    if resource == MEMORY {
        container.memory_rounding = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amount::Resources;

    fn container(role: Role, cpu: i64, limit: i64) -> Container {
        let [requests, limits] = [cpu, limit].map(|amount| Resources::default().with(CPU, amount));
        Container { role, requests, limits, ..Container::default() }
    }

    fn written(total: i64) -> Vec<(i64, i64)> {
        let containers = vec![
            container(Role::Init, 1200, 1200),
            container(Role::Sidecar, 500, 500),
            container(Role::App, 1000, 2000),
        ];
        let mut footprint = Footprint { containers, ..Footprint::default() };
        footprint.write_total(CPU, total);
        footprint.raise_limits(CPU, &|_| true);
        footprint.containers.iter().map(|each| (each.requests.amount(CPU), each.limits.amount(CPU))).collect()
    }

    #[test]
    fn more_goes_to_the_first_container_and_raises_its_limit() {
        assert_eq!(written(3000), [(1200, 1200), (500, 500), (2500, 2500)]);
    }

    #[test]
    fn less_comes_off_the_app_and_the_init_container_but_never_off_a_sidecar() {
        assert_eq!(written(900), [(900, 1200), (500, 500), (400, 2000)]);
        assert_eq!(written(100), [(0, 1200), (500, 500), (0, 2000)]);
    }
}
