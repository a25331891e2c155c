//! A snapshot indexed for the fit loop: which pods are on which node, and what they hold.

mod cache;
mod displace;
mod domains;
mod edits;
mod new_nodes;
mod resident;
mod roster;
mod running;

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use cache::Cache;
pub(crate) use displace::{Batch, place_again};
pub(crate) use domains::Domains;
pub(crate) use edits::Edited;
pub(crate) use resident::Resident;
use resident::importance;
pub(crate) use running::{Target, pending_pods, running_workloads, workload_of};

use crate::fit::GroundCaches;
use crate::{CPU, MEMORY, Name, Node, Phase, Pod, Resources, Snapshot, Template};

pub(crate) struct Cluster {
    pub nodes: Vec<Arc<Node>>,
    /// The nodes' names, side by side.
    pub names: Rc<[Name]>,
    /// By node, and on a node by importance: priority, then age.
    pub residents: Vec<Resident>,
    /// Pods that preemption is clearing a node for.
    pub nominated: Vec<Resident>,
    /// The pods that have no node, nominated or not.
    unbound: Vec<Arc<Pod>>,
    /// The distinct templates of the residents and the nominated pods, and of any that edits have removed.
    pub templates: Vec<Arc<Template>>,
    /// Some pods' labels and rules are not known.
    pub has_opaque: bool,

    /// Each template's residents.
    pub replicas: Vec<Vec<u32>>,
    /// What each node's stated totals hold beyond its listed pods.
    pub unlisted: Vec<Resources>,
    pub caches: GroundCaches,
    first_resident: Vec<u32>,
    held: Cache<Name, Held>,

    domains: Cache<Option<Name>, Domains>,
    labelled: Cache<(&'static str, &'static str), bool>,
}

/// One resource's requests.
pub(crate) struct Held {
    pub by_resident: Vec<i64>,
    /// By node, as are the rest. It includes what is unlisted.
    pub total: Vec<i64>,
    pub batch: Vec<i64>,
    pub armada: Vec<i64>,
    pub limits: Vec<i64>,
}

impl Cluster {
    pub(crate) fn of(snapshot: &Snapshot) -> Self {
        let nodes = snapshot.nodes();
        let mut cluster = Self::empty().changed(nodes.to_vec(), Vec::new(), &[], snapshot.pods());
        let unlisted = |(at, node): (usize, &Arc<Node>)| {
            let listed = |resource: &str| {
                cluster.residents_of(at).iter().map(|each| each.request(resource)).fold(0, i64::saturating_add)
            };
            node.reported_held.iter().map(|(name, stated)| (name, stated - listed(name))).collect()
        };
        cluster.unlisted = nodes.iter().enumerate().map(unlisted).collect();
        cluster
    }

    fn empty() -> Self {
        Self {
            nodes: Vec::new(),
            names: Rc::new([]),
            residents: Vec::new(),
            nominated: Vec::new(),
            unbound: Vec::new(),
            templates: Vec::new(),
            has_opaque: false,
            replicas: Vec::new(),
            unlisted: Vec::new(),
            caches: GroundCaches::default(),
            first_resident: vec![0],
            held: Cache::new(32),
            domains: Cache::new(16),
            labelled: Cache::new(1),
        }
    }

    /// The cluster with these bound pods as well.
    pub(crate) fn with(&self, added: &[Arc<Pod>]) -> Self {
        self.changed(self.nodes.clone(), self.unlisted.clone(), &[], &[added, &self.unbound].concat())
    }

    /// A cluster of `nodes`, with the residents that have not left and the pods of `arriving`.
    /// Finished and unbound pods hold nothing, and nor do those on a node that is not there.
    fn changed(
        &self,
        nodes: Vec<Arc<Node>>,
        unlisted: Vec<Resources>,
        has_left: &[bool],
        arriving: &[Arc<Pod>],
    ) -> Self {
        let mut next = Self {
            names: nodes.iter().map(|node| node.name.clone()).collect(),
            templates: self.templates.clone(),
            unlisted,
            ..Self::empty()
        };
        let (node_at, earlier_at) = (positions(&nodes), positions(&self.nodes));
        let address = |template: &Arc<Template>| Arc::as_ptr(template).addr();
        let mut template_at: FxHashMap<_, _> = self.templates.iter().map(address).zip(0..).collect();
        let (mut arrivals, mut sizes) = (vec![Vec::new(); nodes.len()], FxHashMap::default());
        for pod in arriving.iter().filter(|pod| pod.status.phase != Phase::Finished) {
            next.unbound.extend(pod.status.node.is_none().then(|| pod.clone()));
            let Some(&node) =
                pod.status.node.as_ref().or(pod.status.nominated_node.as_ref()).and_then(|name| node_at.get(name))
            else {
                continue;
            };
            let template = *template_at.entry(address(&pod.template)).or_insert_with(|| {
                next.templates.push(pod.template.clone());
                next.templates.len() - 1
            });
            if pod.status.node.is_some() { &mut arrivals[node] } else { &mut next.nominated }
                .push(Resident::new(pod, node, template, &mut sizes));
        }
        next.residents.reserve(self.residents.len() + arriving.len());
        for (node, mut on_node) in arrivals.into_iter().enumerate() {
            let is_in_order = on_node.is_empty();
            let earlier = earlier_at.get(&next.names[node]).into_iter().flat_map(|&at| self.resident_ids(at));
            let staying = earlier
                .filter(|&id| has_left.get(id as usize) != Some(&true))
                .map(|id| self.residents[id as usize].clone());
            on_node.extend(staying.map(|resident| resident.on(node)));
            if !is_in_order {
                crate::sort_by(&mut on_node, |left, right| importance(&left.pod).cmp(&importance(&right.pod)));
            }
            next.residents.append(&mut on_node);
            next.first_resident.push(next.residents.len() as u32);
        }
        next.replicas = vec![Vec::new(); next.templates.len()];
        next.residents.iter().zip(0..).for_each(|(resident, id)| next.replicas[resident.template as usize].push(id));
        next.has_opaque =
            next.templates.iter().zip(&next.replicas).any(|(template, ids)| template.opaque && !ids.is_empty());
        Self { nodes, ..next }
    }

    /// Positions in `residents`.
    pub(crate) fn resident_ids(&self, node: usize) -> Range<u32> {
        self.first_resident[node]..self.first_resident[node + 1]
    }

    pub(crate) fn residents_of(&self, node: usize) -> &[Resident] {
        &self.residents[self.first_resident[node] as usize..self.first_resident[node + 1] as usize]
    }

    pub(crate) fn held(&self, resource: &Name) -> Rc<Held> {
        self.held.get_or(resource, || {
            let by_resident: Vec<_> = self.residents.iter().map(|resident| resident.request(resource)).collect();
            let sums = |amount: &dyn Fn(usize) -> i64| -> Vec<i64> {
                let sum = |node| self.resident_ids(node).map(|id| amount(id as usize)).fold(0, i64::saturating_add);
                (0..self.nodes.len()).map(sum).collect()
            };
            let is_held = by_resident.iter().any(|&amount| amount > 0);
            let part = |is_part: fn(&Template) -> bool| {
                let includes: Vec<_> = self.templates.iter().map(|template| is_held && is_part(template)).collect();
                match includes.contains(&true) {
                    true => {
                        sums(&|id| if includes[self.residents[id].template as usize] { by_resident[id] } else { 0 })
                    }
                    false => vec![0; self.nodes.len()],
                }
            };
            let mut total = part(|_| true);
            total
                .iter_mut()
                .zip(&self.unlisted)
                .for_each(|(total, unlisted)| *total = total.saturating_add(unlisted.amount(resource)));
            let (batch, armada) = (part(|template| template.batch), part(|template| template.armada.is_some()));
            let limits = if resource == CPU || resource == MEMORY {
                sums(&|id| self.residents[id].limit(resource))
            } else {
                vec![0; self.nodes.len()]
            };
            Held { by_resident, total, batch, armada, limits }
        })
    }

    pub(crate) fn has_pod_labelled(&self, label @ (key, value): (&'static str, &'static str)) -> bool {
        *self.labelled.get_or(&label, || {
            self.templates.iter().any(|template| template.labels.get(key).is_some_and(|own| own == value))
        })
    }

    /// With no key, each node is its own domain.
    pub(crate) fn domains(&self, key: Option<&Name>) -> Rc<Domains> {
        self.domains.get_or(&key.cloned(), || Domains::new(&self.nodes, key))
    }
}

fn positions(nodes: &[Arc<Node>]) -> FxHashMap<Name, usize> {
    nodes.iter().enumerate().map(|(at, node)| (node.name.clone(), at)).collect()
}
