//! Gives each workload the manifests' other objects that bear on it, so that it carries them wherever it goes.

use nodefit_core::{Claim, Namespace, Objects, Workload};

pub(super) fn attach(workloads: &mut [Workload], objects: &Objects, namespaces: &[Namespace]) {
    let mut is_mounted = vec![false; objects.volume_claims.len()];
    for workload in workloads.iter_mut() {
        let namespace = &workload.template.namespace;
        let own = &mut workload.objects;
        workload.own_namespace = namespaces.iter().rfind(|known| known.name == *namespace).cloned();
        own.limit_ranges = chosen(&objects.limit_ranges, |range| range.namespace == *namespace);
        own.quotas = chosen(&objects.quotas, |quota| quota.namespace == *namespace);
        own.pod_groups = chosen(&objects.pod_groups, |group| {
            group.namespace == *namespace && workload.template.pod_group.as_ref() == Some(&group.name)
        });
        let claims = &workload.claims;
        for (claim, is_mounted) in objects.volume_claims.iter().zip(&mut is_mounted) {
            let names_it = |own: &Claim| match own {
                Claim::Volume(name) => *name == claim.name,
                Claim::VolumeTemplate(spec) => claim.name.starts_with(&format!("{}-{}-", spec.name, workload.name)),
                _ => false,
            };
            if claim.namespace == *namespace && claims.iter().any(names_it) {
                own.volume_claims.push(claim.clone());
                *is_mounted = true;
            }
        }
        if claims.iter().any(Claim::is_for_volume) {
            own.volumes.clone_from(&objects.volumes);
            own.storage_classes.clone_from(&objects.storage_classes);
        }
        own.device_claims = chosen(&objects.device_claims, |claim| {
            claim.namespace == *namespace && claims.contains(&Claim::Devices(claim.name.clone()))
        });
        own.device_templates = chosen(&objects.device_templates, |template| {
            template.namespace == *namespace && claims.contains(&Claim::DeviceTemplate(template.name.clone()))
        });
        own.device_classes.clone_from(&objects.device_classes);
    }
    // A claim that no pod mounts still takes its share of the namespace's quota.
    for (claim, _) in objects.volume_claims.iter().zip(is_mounted).filter(|(_, is_mounted)| !is_mounted) {
        if let Some(first) = workloads.iter_mut().find(|workload| workload.template.namespace == claim.namespace) {
            first.objects.volume_claims.push(claim.clone());
        }
    }
}

fn chosen<T: Clone>(objects: &[T], is_chosen: impl Fn(&T) -> bool) -> Vec<T> {
    objects.iter().filter(|object| is_chosen(object)).cloned().collect()
}
