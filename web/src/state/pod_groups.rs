//! Lists of pods, grouped by the workload that each is a replica of.

use std::cmp::Reverse;

use nodefit_core::{Pod, Snapshot};
use rustc_hash::FxHashMap;

#[derive(Debug, PartialEq)]
pub(crate) struct PodGroup {
    /// `namespace/name`.
    pub workload: String,
    /// Positions in the list that was grouped.
    pub pods: Vec<usize>,
}

/// Groups pods that are named as reports name them. The largest group comes first.
pub(crate) fn group_by_workload(snapshot: &Snapshot, names: &[&str]) -> Vec<PodGroup> {
    // Looking pods up by their own name saves writing a full name for each of the snapshot's.
    let mut by_own_name = FxHashMap::<&str, Vec<usize>>::default();
    for (at, name) in names.iter().enumerate() {
        by_own_name.entry(name.split_once('/').map_or(name, |(_, own)| own)).or_default().push(at);
    }
    let mut pods: Vec<Option<&Pod>> = vec![None; names.len()];
    for pod in snapshot.pods() {
        for &at in by_own_name.get(pod.name.as_str()).into_iter().flatten() {
            if pod.full_name() == names[at] {
                pods[at] = Some(pod);
            }
        }
    }

    let mut groups: Vec<PodGroup> = Vec::new();
    let mut positions = FxHashMap::default();
    for (at, pod) in pods.into_iter().enumerate() {
        let workload = match pod {
            Some(pod) => (Some(pod.template.namespace.as_str()), pod.workload_name().as_str()),
            // A replica that a what-if adds is not in the snapshot. The engine calls it `WORKLOAD-new-NUMBER`.
            None => {
                let path = names[at].rsplit_once("-new-").map_or(names[at], |(workload, _)| workload);
                path.split_once('/').map_or((None, path), |(namespace, name)| (Some(namespace), name))
            }
        };
        let position = *positions.entry(workload).or_insert(groups.len());
        if position == groups.len() {
            let (namespace, name) = workload;
            let workload = namespace.map_or(name.to_owned(), |namespace| format!("{namespace}/{name}"));
            groups.push(PodGroup { workload, pods: Vec::new() });
        }
        groups[position].pods.push(at);
    }
    groups.sort_by_key(|group| Reverse(group.pods.len()));
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::sample;

    #[test]
    fn replicas_join_their_workload_even_when_a_what_if_adds_them() {
        let names = ["data/redis-0", "shop/search-1", "shop/search-new-1", "other/search-1"];
        let groups = group_by_workload(&sample::snapshot(), &names);
        let groups: Vec<_> = groups.iter().map(|group| (group.workload.as_str(), group.pods.clone())).collect();
        assert_eq!(groups, [("shop/search", vec![1, 2]), ("data/redis", vec![0]), ("other/search-1", vec![3])]);
    }
}
