//! What Armada's server refuses in a submitted job by its config, and what it then adds.

use std::rc::Rc;
use std::sync::Arc;

use super::config::Config;
use crate::amount::{CPU, DISK, format_quantity};
use crate::framework::{Admission, Plugin};
use crate::model::{Container, Kind, Role, Snapshot};
use crate::scenario::Workload;

pub(super) struct Server {
    pub snapshot: Arc<Snapshot>,
    pub config: Rc<Config>,
}

impl Plugin for Server {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        if workload.kind == Kind::ArmadaJob {
            for container in &workload.footprint.containers {
                self.check_container(container, admission);
            }
            self.add_default_limits(admission);
        }
        self.check_job(admission);
        self.add_tolerations(admission);
    }
}

impl Server {
    fn check_container(&self, container: &Container, admission: &mut Admission) {
        let (server, name) = (&self.config.server, &container.name);
        for (resource, request) in container.requests.iter() {
            let is_init = container.role != Role::App;
            if server.needs_fractional_init_cpu && is_init && resource == CPU && request > 0 && request % 1000 == 0 {
                admission.reject(format!("the init container {name} must ask for a fraction of a CPU, such as 900m"));
            }
            // A slider or a flag writes both the request and the limit anew.
            if admission.totals.get(resource).is_some() {
                continue;
            }
            let allowed = server.oversubscription.iter().find(|(known, _)| known == resource);
            let most = allowed.map_or(request, |(_, ratio)| ratio.times(request));
            if container.limits.amount(resource) > most {
                let most = format_quantity(resource, most);
                admission.reject(format!("the {resource} limit of container {name} is above the {most} allowed"));
            }
            if request < server.least_requests.amount(resource) {
                admission.reject(format!("container {name} asks for less {resource} than minJobResources"));
            }
        }
    }

    fn check_job(&self, admission: &mut Admission) {
        let (server, template) = (&self.config.server, &admission.template);
        let mut causes = Vec::new();
        // A site that adds a class to its scheduler allows it too, so the shipped list says nothing.
        if let Some(class) = template.priority_class.as_ref().filter(|_| self.config.settings.server.is_some())
            && !server.allowed_classes.contains(class)
        {
            causes.push(format!("the priority class {class} is not in allowedPriorityClassNames"));
        }
        for toleration in &template.tolerations {
            if server.restricted_tolerations.contains(&toleration.key) {
                causes.push(format!("the toleration {} is in restrictedTolerationKeys", toleration.key));
            }
        }
        let [shortest, longest] = server.grace_period;
        let period = template.armada.as_ref().and_then(|job| job.grace_period).filter(|&seconds| seconds != 0);
        if period.is_some_and(|seconds| seconds < shortest || seconds > longest) {
            causes.push(format!("terminationGracePeriodSeconds must be from {shortest} to {longest}"));
        }
        for cause in causes {
            admission.reject(cause);
        }
    }

    fn add_default_limits(&self, admission: &mut Admission) {
        // A default that nobody wrote does not leave the verdict open on nodes that state no disk.
        let has_disks = self.snapshot.nodes().iter().any(|node| node.size.allocatable().get(DISK).is_some());
        for container in &mut admission.footprint.containers {
            for (resource, amount) in self.config.server.default_limits.iter() {
                if container.requests.get(resource).is_none() && (has_disks || resource != DISK) {
                    container.requests.set(resource, amount);
                }
            }
        }
    }

    fn add_tolerations(&self, admission: &mut Admission) {
        let (server, requests) = (&self.config.server, admission.requests());
        let template = &mut admission.template;
        let class = template.priority_class.as_ref().unwrap_or(&self.config.settings.default_class);
        let by_class = server.tolerations_by_class.iter().filter(|(name, _)| name == class);
        let by_resource = server.tolerations_by_resource.iter().filter(|(name, _)| requests.amount(name) > 0);
        template.tolerations.extend(by_class.chain(by_resource).map(|(_, toleration)| toleration.clone()));
        template.tolerations.extend_from_slice(&server.tolerations);
    }
}
