use serde::{Deserialize, Serialize};

use crate::{MEMORY, Name, Resources, is_default};

/// Nomad's whole cores. Unlike other resources, those of all phases add up.
pub const CORES: &str = "cores";

/// What one replica asks for, container by container, after the API server's defaulting.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Footprint {
    /// Init containers and sidecars keep their order, which matters.
    #[serde(skip_serializing_if = "is_default")]
    pub containers: Vec<Container>,
    /// Pod-level requests. Each replaces the containers' sum for its resource.
    #[serde(skip_serializing_if = "is_default")]
    pub pod_requests: Resources,
    #[serde(skip_serializing_if = "is_default")]
    pub pod_limits: Resources,
    /// Added on top: a runtime's overhead, or a Nomad group's disk.
    #[serde(skip_serializing_if = "is_default")]
    pub overhead: Resources,
    /// The kubelet refused a resize for good, so the containers' `requests` are ignored.
    #[serde(skip_serializing_if = "is_default")]
    pub resize_infeasible: bool,
}

/// A container, or a Nomad task.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Container {
    #[serde(skip_serializing_if = "is_default")]
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub role: Role,
    #[serde(skip_serializing_if = "is_default")]
    pub requests: Resources,
    /// On Nomad, the memory limit is `memory_max`.
    #[serde(skip_serializing_if = "is_default")]
    pub limits: Resources,
    /// The larger of the actual and allocated requests in the pod's status, when that differs from `requests`.
    #[serde(skip_serializing_if = "is_default")]
    pub running: Option<Resources>,
    /// Thousandths of a byte that were added to round the memory request up.
    #[serde(skip_serializing_if = "is_default")]
    pub memory_rounding: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Also Nomad's main and poststart tasks.
    #[default]
    App,
    Init,
    /// An init container with `restartPolicy: Always`.
    Sidecar,
    Prestart,
    PrestartSidecar,
    Poststop,
}

impl Footprint {
    /// One container with these requests.
    pub fn of(requests: Resources) -> Self {
        Self { containers: vec![Container { requests, ..Container::default() }], ..Self::default() }
    }

    /// The requests as the scheduler counts them (Kubernetes 1.34, Nomad 1.11): the busiest phase, plus overhead.
    ///
    /// ```
    /// use nodefit_core::{CPU, Container, Footprint, Resources, Role};
    /// let container = |role, cpu| Container { role, requests: Resources::cpu_memory(cpu, 0), ..Container::default() };
    /// let containers = vec![container(Role::Sidecar, 250), container(Role::Init, 2000), container(Role::App, 500)];
    /// // The sidecar is already running during the init container, which outweighs the app.
    /// assert_eq!(Footprint { containers, ..Footprint::default() }.requests().amount(CPU), 2250);
    /// ```
    pub fn requests(&self) -> Resources {
        self.resources().map(|name| (name, self.request(name))).collect()
    }

    /// The resources that it requests, some more than once.
    pub(crate) fn resources(&self) -> impl Iterator<Item = &Name> {
        let of_containers =
            self.containers.iter().flat_map(|container| container.running.iter().chain([&container.requests]));
        of_containers
            .chain([&self.pod_requests, &self.overhead])
            .flat_map(|requests| requests.iter().map(|(name, _)| name))
    }

    /// One resource of [`Footprint::requests`].
    pub fn request(&self, resource: &str) -> i64 {
        let containers = || self.busiest_phase(resource, &|container| self.thousandths_requested(container, resource));
        self.pod_requests.get(resource).unwrap_or_else(containers).saturating_add(self.overhead.amount(resource))
    }

    /// The most that a replica may use. A container with no limit counts at its request.
    pub fn limit(&self, resource: &str) -> i64 {
        let of = |container: &Container| container.limits.amount(resource).max(container.requests.amount(resource));
        let containers = || self.busiest_phase(resource, &|container| i128::from(of(container)) * 1000);
        let limit = self.pod_limits.get(resource).unwrap_or_else(containers);
        limit.saturating_add(self.overhead.amount(resource)).max(self.request(resource))
    }

    /// The container that a resize is written to.
    pub(crate) fn first_container(&self) -> Option<usize> {
        let is_kubernetes_init = |container: &Container| matches!(container.role, Role::Init | Role::Sidecar);
        self.containers.iter().position(|container| !is_kubernetes_init(container))
    }

    /// Fractional bytes are summed over the pod and rounded up once.
    fn thousandths_requested(&self, container: &Container, resource: &str) -> i128 {
        let rounding = if resource == MEMORY { container.memory_rounding.min(999) } else { 0 };
        let spec = (i128::from(container.requests.amount(resource)) * 1000 - i128::from(rounding)).max(0);
        match container.running.as_ref().map(|running| i128::from(running.amount(resource)) * 1000) {
            Some(running) if self.resize_infeasible => running,
            Some(running) => running.max(spec),
            None => spec,
        }
    }

    fn busiest_phase(&self, resource: &str, thousandths: &dyn Fn(&Container) -> i128) -> i64 {
        let (mut main, mut sidecars, mut init, mut prestart, mut poststop) = (0, 0, 0, 0, 0);
        for container in &self.containers {
            let amount = thousandths(container);
            match container.role {
                _ if resource == CORES => main += amount,
                Role::App => main += amount,
                Role::Sidecar => sidecars += amount,
                Role::Init => init = (sidecars + amount).max(init),
                Role::Prestart => prestart += amount,
                Role::PrestartSidecar => (prestart, main) = (prestart + amount, main + amount),
                Role::Poststop => poststop += amount,
            }
        }
        let peak = (main + sidecars).max(init).max(prestart).max(poststop);
        // Wide division is slow in wasm, and nearly every total fits in 64 bits.
        match u64::try_from(peak) {
            Ok(peak) => peak.div_ceil(1000) as i64,
            Err(_) => i64::try_from((peak + 999) / 1000).unwrap_or(i64::MAX),
        }
    }
}
