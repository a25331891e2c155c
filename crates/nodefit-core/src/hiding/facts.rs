//! The names in a snapshot's other objects and settings.

use super::{Aliases, Sort};
use crate::model::{
    ArmadaClass, ArmadaConfig, ArmadaExecutor, ArmadaServer, CubeConfig, CubeMaster, Cubelet, DisruptionBudget,
    Envelope, Facts, FloatingResource, Namespace, PriorityClass, RuntimeClass,
};
use crate::report::Warning;

impl Aliases<'_> {
    pub(super) fn facts(&mut self, facts: &mut Facts) {
        let Facts {
            platform: _,
            pod_list: _,
            tabular: _,
            gaps,
            warnings,
            newest_time: _,
            priority_classes,
            runtime_classes,
            namespaces,
            budgets,
            objects,
            envelope,
            armada,
            nomad,
            cube,
        } = facts;
        gaps.fill("Part of the input was cut short or could not be read.".into());
        gaps.dedup();
        *warnings = warnings.iter().map(Warning::without_names).collect();
        warnings.dedup();
        for PriorityClass { name, value: _, global_default: _, never_preempts: _ } in priority_classes {
            self.replace(Sort::Class, name);
        }
        for RuntimeClass { name, overhead: _, node_selector, tolerations } in runtime_classes {
            self.replace(Sort::Class, name);
            self.labels(node_selector);
            self.tolerations(tolerations);
        }
        for namespace in namespaces {
            self.namespace(namespace);
        }
        self.objects(objects);
        for DisruptionBudget {
            namespace,
            name,
            selector,
            allowed: _,
            disrupted,
            unreported: _,
            min_available: _,
            max_unavailable: _,
            evicts_unready: _,
        } in budgets
        {
            self.replace(Sort::Namespace, namespace);
            self.replace(Sort::Workload, name);
            self.selectors(selector.as_mut_slice());
            self.replace_all(Sort::Workload, disrupted);
        }
        if let Some(Envelope { source, requests: _ }) = envelope {
            self.qualified(source);
        }
        if let Some(config) = armada {
            self.armada_config(config);
        }
        if let Some(config) = nomad {
            self.nomad_config(config);
        }
        if let Some(config) = cube {
            has_no_private_names(config);
        }
    }

    pub(super) fn namespace(&mut self, Namespace { name, labels, node_selector, mesh: _ }: &mut Namespace) {
        self.replace(Sort::Namespace, name);
        self.labels(labels);
        self.labels(node_selector);
    }

    fn armada_config(&mut self, config: &mut ArmadaConfig) {
        let ArmadaConfig {
            priority_classes,
            default_class,
            class_override,
            respect_pod_limits: _,
            supported_resources: _,
            indexed_labels,
            floating,
            largest_gang: _,
            non_armada_minimum: _,
            // These are Armada's own keys.
            unmodelled: _,
            pools,
            index: _,
            indexed_taints,
            executor,
            server,
            lacks_scheduler: _,
        } = config;
        let pool_label = executor.clone().unwrap_or_default().pool_label;
        for pool in pools {
            let stem = pool.strip_suffix("-reserved").unwrap_or(pool);
            let (mut hidden, suffix) = (stem.into(), pool[stem.len()..].to_owned());
            self.value(&pool_label, &mut hidden);
            *pool = format!("{hidden}{suffix}").into();
        }
        self.keys(indexed_taints);
        if let Some(ArmadaExecutor { tracked_labels, tolerated_taints, pool, pool_label, has_reserved_pools: _ }) =
            executor
        {
            self.keys(tracked_labels);
            self.keys(tolerated_taints);
            self.value(pool_label, pool);
            self.key(pool_label);
        }
        if let Some(server) = server {
            self.armada_server(server);
        }
        for ArmadaClass { name, priority: _, preemptible: _ } in priority_classes {
            self.replace(Sort::Class, name);
        }
        self.replace(Sort::Class, default_class);
        self.replace_some(Sort::Class, class_override);
        self.keys(indexed_labels);
        // Its name is a resource's.
        for FloatingResource { name: _, pool, quantity: _ } in floating {
            self.replace(Sort::Pool, pool);
        }
    }

    fn armada_server(&mut self, server: &mut ArmadaServer) {
        let ArmadaServer {
            allowed_classes,
            default_limits: _,
            tolerations,
            tolerations_by_class,
            tolerations_by_resource,
            restricted_tolerations,
            oversubscription: _,
            least_requests: _,
            grace_period: _,
            needs_fractional_init_cpu: _,
        } = server;
        self.replace_all(Sort::Class, allowed_classes);
        self.tolerations(tolerations);
        for (class, _) in tolerations_by_class.iter_mut() {
            self.replace(Sort::Class, class);
        }
        for (_, toleration) in tolerations_by_class.iter_mut().chain(tolerations_by_resource) {
            self.tolerations(std::slice::from_mut(toleration));
        }
        self.keys(restricted_tolerations);
    }
}

/// CubeSandbox's settings name only instance types and its own filters, which stay. This stops compiling when they
/// gain a field.
fn has_no_private_names(CubeConfig { master, cubelets }: &CubeConfig) {
    let (None
    | Some(CubeMaster {
        all: _,
        by_type: _,
        filters: _,
        ignore_booked: _,
        request_limit: _,
        max_cpu_percent: _,
        max_disk_percent: _,
        metrics_timeout: _,
        has_unknown_filters: _,
    })) = master;
    let (None | Some(Cubelet { limits: _, ratios: _, factors: _ })) = cubelets.first();
}
