//! What is done alike to every list in [`Objects`]: counting, joining and slicing.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Objects;
use crate::Name;

#[doc(hidden)]
impl Objects {
    /// For each list, what one of its objects is called and how many it has.
    pub fn counts(&self) -> [(&'static str, usize); 19] {
        let Self {
            limit_ranges,
            quotas,
            pod_groups,
            volume_claims,
            volumes,
            storage_classes,
            csi_drivers,
            csi_nodes,
            storage_capacities,
            attachments,
            device_classes,
            resource_slices,
            device_claims,
            device_templates,
            controllers,
            autoscalers,
            autoscaled_pools,
            pod_readings,
            recommendations,
        } = self;
        [
            ("limit range", limit_ranges.len()),
            ("quota", quotas.len()),
            ("pod group", pod_groups.len()),
            ("volume claim", volume_claims.len()),
            ("volume", volumes.len()),
            ("storage class", storage_classes.len()),
            ("CSI driver", csi_drivers.len()),
            ("CSI node", csi_nodes.len()),
            ("storage capacity", storage_capacities.len()),
            ("volume attachment", attachments.len()),
            ("device class", device_classes.len()),
            ("resource slice", resource_slices.len()),
            ("resource claim", device_claims.len()),
            ("resource claim template", device_templates.len()),
            ("controller", controllers.len()),
            ("autoscaler", autoscalers.len()),
            ("autoscaled pool", autoscaled_pools.len()),
            ("pod usage reading", pod_readings.len()),
            ("recommendation", recommendations.len()),
        ]
    }

    /// Adds some of `other`'s objects. `range_of` is given each list's position in [`Self::counts`] and its length.
    pub fn extend_from(&mut self, other: &Self, range_of: &dyn Fn(usize, usize) -> Range<usize>) {
        fn extend<T: Clone>(
            own: &mut Vec<T>,
            other: &[T],
            list: usize,
            range_of: &dyn Fn(usize, usize) -> Range<usize>,
        ) {
            own.extend_from_slice(&other[range_of(list, other.len())]);
        }
        extend(&mut self.limit_ranges, &other.limit_ranges, 0, range_of);
        extend(&mut self.quotas, &other.quotas, 1, range_of);
        extend(&mut self.pod_groups, &other.pod_groups, 2, range_of);
        extend(&mut self.volume_claims, &other.volume_claims, 3, range_of);
        extend(&mut self.volumes, &other.volumes, 4, range_of);
        extend(&mut self.storage_classes, &other.storage_classes, 5, range_of);
        extend(&mut self.csi_drivers, &other.csi_drivers, 6, range_of);
        extend(&mut self.csi_nodes, &other.csi_nodes, 7, range_of);
        extend(&mut self.storage_capacities, &other.storage_capacities, 8, range_of);
        extend(&mut self.attachments, &other.attachments, 9, range_of);
        extend(&mut self.device_classes, &other.device_classes, 10, range_of);
        extend(&mut self.resource_slices, &other.resource_slices, 11, range_of);
        extend(&mut self.device_claims, &other.device_claims, 12, range_of);
        extend(&mut self.device_templates, &other.device_templates, 13, range_of);
        extend(&mut self.controllers, &other.controllers, 14, range_of);
        extend(&mut self.autoscalers, &other.autoscalers, 15, range_of);
        extend(&mut self.autoscaled_pools, &other.autoscaled_pools, 16, range_of);
        extend(&mut self.pod_readings, &other.pod_readings, 17, range_of);
        extend(&mut self.recommendations, &other.recommendations, 18, range_of);
    }

    pub fn extend(&mut self, other: &Self) {
        self.extend_from(other, &|_, length| 0..length);
    }

    /// Of objects with one name, keeps the one given last. Readings and recommendations all stay, since the highest counts.
    pub fn drop_repeats(&mut self) {
        keep_last(&mut self.limit_ranges, |it| (&it.namespace, &it.name));
        keep_last(&mut self.quotas, |it| (&it.namespace, &it.name));
        keep_last(&mut self.pod_groups, |it| (&it.namespace, &it.name));
        keep_last(&mut self.volume_claims, |it| (&it.namespace, &it.name));
        keep_last(&mut self.volumes, |it| (&it.name, &it.name));
        keep_last(&mut self.storage_classes, |it| (&it.name, &it.name));
        keep_last(&mut self.csi_drivers, |it| (&it.name, &it.name));
        keep_last(&mut self.csi_nodes, |it| (&it.name, &it.name));
        keep_last(&mut self.storage_capacities, |it| (&it.namespace, &it.name));
        keep_last(&mut self.attachments, |it| (&it.node, &it.volume));
        keep_last(&mut self.device_classes, |it| (&it.name, &it.name));
        keep_last(&mut self.resource_slices, |it| (&it.name, &it.name));
        keep_last(&mut self.device_claims, |it| (&it.namespace, &it.name));
        keep_last(&mut self.device_templates, |it| (&it.namespace, &it.name));
        keep_last(&mut self.autoscalers, |it| (&it.namespace, &it.workload));
        keep_last(&mut self.autoscaled_pools, |it| (&it.name, &it.name));
        // Controllers of different kinds may share a name.
        let mut seen = FxHashSet::default();
        self.controllers.reverse();
        self.controllers.retain(|it| seen.insert((it.kind, it.namespace.clone(), it.name.clone())));
        self.controllers.reverse();
    }
}

fn keep_last<T>(objects: &mut Vec<T>, identity: fn(&T) -> (&Name, &Name)) {
    let mut seen = FxHashSet::default();
    let mut is_last: Vec<bool> = objects.iter().rev().map(|object| seen.insert(identity(object))).collect();
    objects.retain(|_| is_last.pop() == Some(true));
    objects.shrink_to_fit();
}
