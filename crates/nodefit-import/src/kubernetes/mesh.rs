//! The labels and annotations by which Istio and Linkerd decide whether a pod gets a sidecar, and how large.

use nodefit_core::{CPU, MEMORY, Mesh, SidecarSettings};

use super::fields::quantity;
use crate::error::Result;
use crate::tree::Value;

pub(super) const ISTIO_INJECT: &str = "sidecar.istio.io/inject";
pub(super) const LINKERD_INJECT: &str = "linkerd.io/inject";
const ISTIO_REVISION: &str = "istio.io/rev";

/// The requests for CPU and memory, then the limits.
pub(super) const ISTIO_SIZES: [&str; 4] = [
    "sidecar.istio.io/proxyCPU",
    "sidecar.istio.io/proxyMemory",
    "sidecar.istio.io/proxyCPULimit",
    "sidecar.istio.io/proxyMemoryLimit",
];
pub(super) const LINKERD_SIZES: [&str; 4] = [
    "config.linkerd.io/proxy-cpu-request",
    "config.linkerd.io/proxy-memory-request",
    "config.linkerd.io/proxy-cpu-limit",
    "config.linkerd.io/proxy-memory-limit",
];

pub(super) fn of_namespace(metadata: Value) -> Option<Mesh> {
    let labels = metadata.get("labels");
    let by_istio = match labels.get("istio-injection").as_str() {
        Some(setting) => setting == "enabled",
        None => labels.get(ISTIO_REVISION).exists(),
    };
    if by_istio { Some(Mesh::Istio) } else { (linkerd_injects(metadata) == Some(true)).then_some(Mesh::Linkerd) }
}

/// One for each mesh that the pod says anything to.
pub(super) fn of_pod(metadata: Value) -> Result<Vec<SidecarSettings>> {
    let mut all = Vec::new();
    for (mesh, inject, sizes) in
        [(Mesh::Istio, istio_injects(metadata), ISTIO_SIZES), (Mesh::Linkerd, linkerd_injects(metadata), LINKERD_SIZES)]
    {
        let mut settings = SidecarSettings { mesh, inject, ..SidecarSettings::default() };
        for (position, key) in sizes.into_iter().enumerate() {
            let (resource, value) = ([CPU, MEMORY][position % 2], metadata.get("annotations").get(key));
            if value.exists() {
                let amounts = if position < 2 { &mut settings.requests } else { &mut settings.limits };
                amounts.set(resource, quantity(resource, value)?);
            }
        }
        if settings != (SidecarSettings { mesh, ..SidecarSettings::default() }) {
            all.push(settings);
        }
    }
    Ok(all)
}

/// The older annotation can only turn injection off, since the webhook is chosen by labels.
fn istio_injects(metadata: Value) -> Option<bool> {
    let labels = metadata.get("labels");
    match labels.get(ISTIO_INJECT).as_str() {
        Some(setting) => Some(setting == "true"),
        None if metadata.get("annotations").get(ISTIO_INJECT).text() == "false" => Some(false),
        None => labels.get(ISTIO_REVISION).exists().then_some(true),
    }
}

fn linkerd_injects(metadata: Value) -> Option<bool> {
    metadata.get("annotations").get(LINKERD_INJECT).as_str().map(|setting| matches!(setting, "enabled" | "ingress"))
}
