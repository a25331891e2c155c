//! A snapshot indexed for the fit loop: which pods are on which node, and what they hold.

mod cache;
mod displace;
mod domains;
mod edits;
mod new_nodes;
mod running;

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use cache::Cache;
pub(crate) use displace::{Batch, place_again};
pub(crate) use domains::Domains;
pub(crate) use edits::Edited;
pub(crate) use running::{Target, pending_pods, running_workloads, workload_of};

use crate::fit::GroundCaches;
use crate::{Name, Node, PODS, Phase, Pod, Resources, Snapshot, Template};

pub(crate) struct Cluster {
    pub nodes: Vec<Arc<Node>>,
    /// The nodes' names, side by side.
    pub names: Rc<[Name]>,
    /// By node, and on a node by importance: priority, then age.
    pub residents: Vec<Resident>,
    /// Pods that preemption is clearing a node for.
    pub nominated: Vec<Resident>,
    /// The distinct templates of the residents and the nominated pods.
    pub templates: Vec<Arc<Template>>,
    /// Some pods' labels and rules are not known.
    pub has_opaque: bool,
    /// The namespace, when all pods share one.
    pub sole_namespace: Option<Name>,
    /// Each template's residents.
    pub replicas: Vec<Vec<u32>>,
    /// What each node's stated totals hold beyond its listed pods.
    pub unlisted: Vec<Resources>,
    pub caches: GroundCaches,
    first_resident: Vec<u32>,
    held: Cache<Name, Held>,
    limits: Cache<Name, Vec<i64>>,
    domains: Cache<Option<Name>, Domains>,
}

#[derive(Clone)]
pub(crate) struct Resident {
    pub pod: Arc<Pod>,
    pub node: u32,
    pub template: u32,
    /// Copied from the pod, like `terminating`, since preemption reads it for every pod of every node.
    pub started: i64,
    pub terminating: bool,
}

/// One resource's requests.
pub(crate) struct Held {
    pub by_resident: Vec<i64>,
    /// By node, as are the rest. It includes what is unlisted.
    pub total: Vec<i64>,
    pub batch: Vec<i64>,
    pub armada: Vec<i64>,
}

/// What a pod holds of a resource.
pub(crate) fn request_of(pod: &Pod, resource: &str) -> i64 {
    if resource == PODS { 1 } else { pod.footprint.request(resource) }
}

impl Cluster {
    pub(crate) fn of(snapshot: &Snapshot) -> Self {
        let nodes = snapshot.nodes().to_vec();
        let mut cluster = Self::new(nodes, vec![Resources::default(); snapshot.nodes().len()], snapshot.pods());
        for (at, node) in cluster.nodes.iter().enumerate() {
            let listed = |resource: &str| {
                cluster
                    .residents_of(at)
                    .iter()
                    .fold(0, |sum: i64, each| sum.saturating_add(request_of(&each.pod, resource)))
            };
            cluster.unlisted[at] =
                node.reported_held.iter().map(|(name, stated)| (name, stated - listed(name))).collect();
        }
        cluster
    }

    /// Finished and unbound pods hold nothing, and nor do those on a node that is not there.
    fn new(nodes: Vec<Arc<Node>>, unlisted: Vec<Resources>, pods: &[Arc<Pod>]) -> Self {
        let node_at = positions(&nodes);
        let (mut templates, mut template_at) = (Vec::new(), FxHashMap::<usize, usize>::default());
        let mut by_node = vec![Vec::new(); nodes.len()];
        let mut nominated = Vec::new();
        for pod in pods.iter().filter(|pod| pod.status.phase != Phase::Finished) {
            let Some(&node) =
                pod.status.node.as_ref().or(pod.status.nominated_node.as_ref()).and_then(|name| node_at.get(name))
            else {
                continue;
            };
            let template = *template_at.entry(Arc::as_ptr(&pod.template).addr()).or_insert_with(|| {
                templates.push(pod.template.clone());
                templates.len() - 1
            });
            let resident = Resident {
                pod: pod.clone(),
                node: node as u32,
                template: template as u32,
                started: pod.status.started.unwrap_or(i64::MAX),
                terminating: pod.status.terminating,
            };
            if pod.status.node.is_some() { by_node[node].push(resident) } else { nominated.push(resident) }
        }
        let (mut residents, mut first_resident) = (Vec::with_capacity(pods.len()), vec![0]);
        for mut on_node in by_node {
            crate::sort_by(&mut on_node, |left, right| importance(&left.pod).cmp(&importance(&right.pod)));
            residents.append(&mut on_node);
            first_resident.push(residents.len() as u32);
        }
        let mut replicas = vec![Vec::new(); templates.len()];
        residents.iter().zip(0..).for_each(|(resident, id)| replicas[resident.template as usize].push(id));
        let first_namespace = templates.first().map(|first| first.namespace.clone());
        Self {
            names: nodes.iter().map(|node| node.name.clone()).collect(),
            has_opaque: templates.iter().any(|template| template.opaque),
            sole_namespace: first_namespace.filter(|first| pods.iter().all(|pod| pod.template.namespace == *first)),
            nodes,
            residents,
            nominated,
            templates,
            replicas,
            unlisted,
            caches: GroundCaches::default(),
            first_resident,
            held: Cache::new(32),
            limits: Cache::new(2),
            domains: Cache::new(16),
        }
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
            let by_resident: Vec<_> =
                self.residents.iter().map(|resident| request_of(&resident.pod, resource)).collect();
            let mut total: Vec<_> = self.unlisted.iter().map(|unlisted| unlisted.amount(resource)).collect();
            let (mut batch, mut armada) = (vec![0; total.len()], vec![0; total.len()]);
            for (resident, &amount) in self.residents.iter().zip(&by_resident) {
                let template = &self.templates[resident.template as usize];
                let add = |sums: &mut [i64]| {
                    sums[resident.node as usize] = amount.saturating_add(sums[resident.node as usize])
                };
                add(&mut total);
                template.batch.then(|| add(&mut batch));
                template.armada.is_some().then(|| add(&mut armada));
            }
            Held { by_resident, total, batch, armada }
        })
    }

    /// By node, the sum of its pods' limits.
    pub(crate) fn limits(&self, resource: &Name) -> Rc<Vec<i64>> {
        let on = |node: usize| {
            self.residents_of(node).iter().map(|each| each.pod.footprint.limit(resource)).fold(0, i64::saturating_add)
        };
        self.limits.get_or(resource, || (0..self.nodes.len()).map(on).collect())
    }

    /// With no key, each node is its own domain.
    pub(crate) fn domains(&self, key: Option<&Name>) -> Rc<Domains> {
        self.domains.get_or(&key.cloned(), || Domains::new(&self.nodes, key))
    }

    /// The cluster with these bound pods as well.
    pub(crate) fn with(&self, added: impl Iterator<Item = Arc<Pod>>) -> Self {
        let pods: Vec<_> =
            self.residents.iter().chain(&self.nominated).map(|each| each.pod.clone()).chain(added).collect();
        Self::new(self.nodes.clone(), self.unlisted.clone(), &pods)
    }
}

fn positions(nodes: &[Arc<Node>]) -> FxHashMap<Name, usize> {
    nodes.iter().enumerate().map(|(at, node)| (node.name.clone(), at)).collect()
}

/// Sorts the most important pod first. Names settle ties, so that the order of the input plays no part.
fn importance(pod: &Pod) -> (i64, i64, &Name, &Name, &Name) {
    let priority = i64::from(pod.template.priority.unwrap_or(0));
    (-priority, pod.status.started.unwrap_or(i64::MAX), &pod.template.namespace, &pod.name, &pod.id)
}
