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
    /// Like a container's `running`, for the pod-level requests.
    #[serde(skip_serializing_if = "is_default")]
    pub pod_running: Option<Resources>,
    /// From Kubernetes 1.37, a resize counts at the larger of the pod's two sums, not of each container's two requests.
    #[serde(skip_serializing_if = "is_default")]
    pub resizes_as_a_whole: bool,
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

impl Container {
    /// Fractional bytes are summed over the pod and rounded up once.
    fn thousandths_in_spec(&self, resource: &str) -> i128 {
        let rounding = if resource == MEMORY { self.memory_rounding.min(999) } else { 0 };
        (i128::from(self.requests.amount(resource)) * 1000 - i128::from(rounding)).max(0)
    }

    /// "container app", for a message.
    pub(crate) fn title(&self) -> String {
        if self.name.is_empty() { "the container".into() } else { format!("container {}", self.name) }
    }
}

impl Footprint {
    /// One container with these requests.
    pub fn of(requests: Resources) -> Self {
        Self { containers: vec![Container { requests, ..Container::default() }], ..Self::default() }
    }

    /// The requests as the scheduler counts them (Kubernetes and Nomad 1.11): the busiest phase, plus overhead.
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
        let running = self.pod_running.as_ref().and_then(|running| running.get(resource));
        let request = match (self.pod_requests.get(resource), running) {
            (Some(_), Some(running)) if self.resize_infeasible => running,
            (Some(spec), running) => spec.max(running.unwrap_or(0)),
            (None, _) => self.containers_request(resource),
        };
        request.saturating_add(self.overhead.amount(resource))
    }

    /// What the containers come to, whatever the pod-level request is.
    pub(crate) fn containers_request(&self, resource: &str) -> i64 {
        let spec = |container: &Container| container.thousandths_in_spec(resource);
        let running = |container: &Container| match &container.running {
            Some(running) => i128::from(running.amount(resource)) * 1000,
            None => spec(container),
        };
        if self.resize_infeasible {
            self.busiest_phase(resource, &running)
        } else if self.resizes_as_a_whole {
            self.busiest_phase(resource, &spec).max(self.busiest_phase(resource, &running))
        } else {
            self.busiest_phase(resource, &|container| match container.running {
                Some(_) => running(container).max(spec(container)),
                None => spec(container),
            })
        }
    }

    /// The sum of the limits that are stated, as quotas and limit ranges take it. `None` when none is.
    pub(crate) fn stated_limit(&self, resource: &str) -> Option<i64> {
        if let Some(limit) = self.pod_limits.get(resource) {
            return Some(limit);
        }
        let is_stated = self.containers.iter().any(|container| container.limits.get(resource).is_some());
        is_stated
            .then(|| self.busiest_phase(resource, &|container| i128::from(container.limits.amount(resource)) * 1000))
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
