use std::rc::Rc;

use super::{Cluster, Resident};
use crate::Template;

/// One resource's requests.
pub(crate) struct Held {
    by_size: Vec<i64>,
    /// By resident. All resources share it.
    sizes: Rc<[u32]>,
    /// By node, as are the rest. It includes what is unlisted.
    pub total: Vec<i64>,
    pub batch: Vec<i64>,
    pub armada: Vec<i64>,
    pub limits: Vec<i64>,
}

impl Held {
    pub(super) fn new(cluster: &Cluster, resource: &str) -> Self {
        let requests = cluster.register.requests(resource);
        let nothing = || vec![0; cluster.nodes.len()];
        let part = |is_part: fn(&Template) -> bool| {
            let includes: Vec<_> = cluster.templates.iter().map(|template| is_part(template)).collect();
            if includes.contains(&true) { sums(cluster, &requests, Some(&includes)) } else { nothing() }
        };
        let mut total = sums(cluster, &requests, None);
        for (total, unlisted) in total.iter_mut().zip(&cluster.unlisted) {
            *total = total.saturating_add(unlisted.amount(resource));
        }
        Self {
            sizes: cluster
                .sizes
                .get_or_init(|| cluster.residents.iter().map(|resident| resident.size).collect())
                .clone(),
            total,
            batch: part(|template| template.batch),
            armada: part(|template| template.armada.is_some()),
            limits: cluster.register.limits(resource).map_or_else(nothing, |limits| sums(cluster, &limits, None)),
            by_size: requests,
        }
    }

    #[inline(always)]
    pub(crate) fn by(&self, resident: u32) -> i64 {
        self.by_size[self.sizes[resident as usize] as usize]
    }
}

/// By node, over the residents of the chosen templates or of all.
fn sums(cluster: &Cluster, by_size: &[i64], templates: Option<&[bool]>) -> Vec<i64> {
    let amount = |resident: &Resident| {
        by_size[resident.size as usize]
            * i64::from(templates.is_none_or(|includes| includes[resident.template as usize]))
    };
    let sum = |node| cluster.residents_of(node).iter().map(amount).fold(0, i64::saturating_add);
    (0..cluster.nodes.len()).map(sum).collect()
}
