//! The sidecar that Istio's or Linkerd's webhook adds to a pod. Its size is in the mesh's own settings, which no
//! snapshot has, so it is taken from the pod's annotations or from the namespace's running pods.

use std::rc::Rc;
use std::sync::Arc;

use super::lookup::Lookup;
use crate::amount::{CPU, GIB, MEMORY, MIB, Resources};
use crate::framework::{Admission, Doubt, Plugin};
use crate::model::{Container, Mesh, Platform, Pod, Role, SidecarSettings};
use crate::report::{CheckName, Warning};
use crate::scenario::{Assumption, Workload};
use crate::words::amounts;

pub(crate) struct SidecarInjection {
    pub lookup: Rc<Lookup>,
}

impl Plugin for SidecarInjection {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        // Neither mesh injects into a pod on the host's network.
        if admission.exists || admission.template.host_network || self.lookup.assumes(Assumption::NoSidecar) {
            return;
        }
        for mesh in [Mesh::Istio, Mesh::Linkerd] {
            let settings = workload.sidecars.iter().find(|settings| settings.mesh == mesh);
            let has_it = admission.footprint.containers.iter().any(|container| container.name == mesh.container());
            // A running workload's pods show what its annotations, which are not kept, have led to.
            let is_running_without = workload.resize.is_some() && workload.template.owner.is_some();
            if !has_it && !is_running_without && self.injects(workload, mesh, settings) {
                self.inject(workload, mesh, settings, admission);
            }
        }
    }
}

impl SidecarInjection {
    fn injects(&self, workload: &Workload, mesh: Mesh, settings: Option<&SidecarSettings>) -> bool {
        if let Some(inject) = settings.and_then(|settings| settings.inject) {
            return inject;
        }
        if self.lookup.namespaces_of(workload).any(|namespace| namespace.mesh == Some(mesh)) {
            return true;
        }
        self.lookup.facts().namespaces.is_empty() && self.running_sidecar(workload, mesh).is_some()
    }

    /// The largest in the workload's namespace.
    fn running_sidecar(&self, workload: &Workload, mesh: Mesh) -> Option<Container> {
        let namespace = &workload.template.namespace;
        let sidecar_of = |pod: &Pod| pod.footprint.containers.iter().position(|it| it.name == mesh.container());
        let size = |pod: &&Arc<Pod>| {
            let requests = &pod.footprint.containers[sidecar_of(pod)?].requests;
            Some((requests.amount(CPU), requests.amount(MEMORY)))
        };
        let pod = self.lookup.find_pod(mesh.container(), namespace, &|pods| {
            // A gateway's only container has the sidecar's name, but not its size.
            let in_mesh = |pod: &&Arc<Pod>| pod.footprint.containers.len() > 1 && sidecar_of(pod).is_some();
            pods.iter().filter(|pod| pod.template.namespace == *namespace).filter(in_mesh).max_by_key(size)
        })?;
        Some(Container { running: None, ..pod.footprint.containers[sidecar_of(&pod)?].clone() })
    }

    fn inject(&self, workload: &Workload, mesh: Mesh, settings: Option<&SidecarSettings>, admission: &mut Admission) {
        let is_annotated =
            |resource| settings.is_some_and(|it| it.requests.get(resource).or(it.limits.get(resource)).is_some());
        let (mut sidecar, source) = if is_annotated(CPU) && is_annotated(MEMORY) {
            let running = self.running_sidecar(workload, mesh);
            (running.unwrap_or_else(|| default_sidecar(mesh)), "its annotations say")
        } else if let Some(running) = self.running_sidecar(workload, mesh) {
            (running, "the namespace's running pods have")
        } else if self.lookup.assumes(Assumption::DefaultSidecar) {
            (default_sidecar(mesh), "the mesh has by default")
        } else {
            return admission.leave_unverified(doubt(workload, mesh));
        };
        if let Some(settings) = settings {
            sidecar.limits.overlay(&settings.limits);
            // A limit with no request beside it is the request too.
            sidecar.requests.overlay(&settings.limits);
            sidecar.requests.overlay(&settings.requests);
            for (resource, request) in settings.requests.iter() {
                if sidecar.limits.get(resource).is_some_and(|limit| limit < request) {
                    sidecar.limits.set(resource, request);
                }
            }
        }
        let size = amounts(Platform::Kubernetes, &sidecar.requests);
        let size = if size.is_empty() { "no requests".into() } else { size };
        let sentence =
            format!("{} adds a sidecar with {size} to each pod of {}, as {source}.", mesh.name(), workload.name);
        admission.warnings.push(Warning::new("sidecar-injected", sentence.clone()));
        admission.note(sentence);
        // A native sidecar starts before the pod's own init containers, and runs beside them.
        let position = if sidecar.role == Role::Sidecar { 0 } else { admission.footprint.containers.len() };
        admission.footprint.containers.insert(position, sidecar);
    }
}

/// From each mesh's Helm chart. Linkerd's sets no resources.
fn default_sidecar(mesh: Mesh) -> Container {
    let (requests, limits) = match mesh {
        Mesh::Istio => (Resources::cpu_memory(100, 128 * MIB), Resources::cpu_memory(2000, GIB)),
        Mesh::Linkerd => Default::default(),
    };
    Container { name: mesh.container().into(), role: Role::Sidecar, requests, limits, ..Container::default() }
}

fn doubt(workload: &Workload, mesh: Mesh) -> Doubt {
    let message = format!(
        "{} adds a sidecar to each pod of {}, and neither its annotations nor a running pod in {} show the sidecar's size.",
        mesh.name(),
        workload.name,
        workload.template.namespace
    );
    let warning = Warning::new("sidecar-unknown", message);
    Doubt {
        assumptions: &[Assumption::DefaultSidecar, Assumption::NoSidecar],
        ..Doubt::new(CheckName::Admission, warning)
    }
}
