//! A snapshot indexed for the fit loop: which pods are on which node, and what they hold.

mod cache;
mod displace;
mod domains;
mod edits;
mod held;
mod kin;
mod new_nodes;
mod resident;
mod roster;
mod running;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use cache::Cache;
pub(crate) use displace::{Batch, place_again};
pub(crate) use domains::Domains;
pub(crate) use edits::Edited;
pub(crate) use held::Held;
use kin::Kin;
pub(crate) use resident::Resident;
use resident::{KnownSizes, Register, importance};
pub(crate) use running::{Target, pending_pods, running_workloads, workload_of};

use crate::fit::GroundCaches;
use crate::{Name, Node, Phase, Pod, Resources, Snapshot, Template};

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
    /// What each node's stated totals hold beyond its listed pods.
    pub unlisted: Vec<Resources>,
    pub caches: GroundCaches,
    register: Register,
    kin: Rc<Kin>,
    first_resident: Vec<u32>,
    /// Each template's residents.
    replicas: OnceCell<Vec<Vec<u32>>>,
    /// Each resident's.
    sizes: OnceCell<Rc<[u32]>>,
    held: Cache<Name, Held>,
    domains: Cache<Option<Name>, Domains>,
    labelled: Cache<(&'static str, &'static str), bool>,
}

impl Cluster {
    pub(crate) fn of(snapshot: &Arc<Snapshot>) -> Self {
        let mut cluster = Self::new(snapshot.nodes().to_vec(), Register::of(snapshot), Vec::new());
        cluster.move_in(0, &|_, _| {});
        cluster.kin = Kin::new(&cluster.templates).into();
        let unlisted = |(at, node): (usize, &Arc<Node>)| {
            let listed = |resource: &str| {
                cluster.residents_of(at).iter().map(|each| cluster.request(each, resource)).fold(0, i64::saturating_add)
            };
            node.reported_held.iter().map(|(name, stated)| (name, stated - listed(name))).collect()
        };
        cluster.unlisted = cluster.nodes.iter().enumerate().map(unlisted).collect();
        cluster
    }

    /// With no residents yet.
    fn new(nodes: Vec<Arc<Node>>, register: Register, templates: Vec<Arc<Template>>) -> Self {
        Self {
            names: nodes.iter().map(|node| node.name.clone()).collect(),
            nodes,
            residents: Vec::new(),
            nominated: Vec::new(),
            unbound: Vec::new(),
            templates,
            has_opaque: false,
            unlisted: Vec::new(),
            caches: GroundCaches::default(),
            register,
            kin: Rc::default(),
            first_resident: vec![0],
            replicas: OnceCell::new(),
            sizes: OnceCell::new(),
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
    fn changed(
        &self,
        nodes: Vec<Arc<Node>>,
        unlisted: Vec<Resources>,
        has_left: &[bool],
        arriving: &[Arc<Pod>],
    ) -> Self {
        let mut next =
            Self { unlisted, kin: self.kin.clone(), ..Self::new(nodes, self.register.clone(), self.templates.clone()) };
        let (first_arrival, earlier_at) = (next.register.add(arriving), positions(self.names.iter()));
        let names = next.names.clone();
        next.residents.reserve_exact(self.residents.len() + arriving.len());
        next.move_in(first_arrival, &|node, residents| {
            let earlier = earlier_at.get(&names[node]).map_or(0..0, |&at| self.resident_ids(at));
            let staying = earlier.filter(|&id| has_left.get(id as usize) != Some(&true));
            residents.extend(staying.map(|id| self.residents[id as usize].on(node)));
        });
        next
    }

    /// Gives each node the register's pods from `first` on, and whatever `add_staying` adds for it, which is in order.
    fn move_in(&mut self, first: usize, add_staying: &dyn Fn(usize, &mut Vec<Resident>)) {
        for (node, mut on_node) in self.arrivals(first).into_iter().enumerate() {
            if on_node.is_empty() {
                add_staying(node, &mut self.residents);
            } else {
                add_staying(node, &mut on_node);
                crate::sort_by(&mut on_node, |left, right| {
                    importance(self.pod(left)).cmp(&importance(self.pod(right)))
                });
                self.residents.append(&mut on_node);
            }
            self.first_resident.push(self.residents.len() as u32);
        }
        self.has_opaque = self.templates.iter().any(|template| template.opaque)
            && self.residents.iter().any(|resident| self.template(resident).opaque);
    }

    /// By node. Finished and unbound pods hold nothing, and nor do those on a node that is not there.
    fn arrivals(&mut self, first: usize) -> Vec<Vec<Resident>> {
        let node_at = positions(self.names.iter());
        let address = |template: &Arc<Template>| Arc::as_ptr(template).addr();
        let mut template_at: FxHashMap<_, _> = self.templates.iter().map(address).zip(0..).collect();
        let (mut arrivals, mut sizes) = (vec![Vec::new(); self.nodes.len()], KnownSizes::default());
        for position in first..self.register.len() {
            let pod = self.register.at(position);
            if pod.status.phase == Phase::Finished {
                continue;
            }
            let is_bound = pod.status.node.is_some();
            self.unbound.extend((!is_bound).then(|| pod.clone()));
            let Some(&node) =
                pod.status.node.as_ref().or(pod.status.nominated_node.as_ref()).and_then(|name| node_at.get(name))
            else {
                continue;
            };
            let template = *template_at.entry(address(&pod.template)).or_insert_with(|| {
                self.templates.push(pod.template.clone());
                self.templates.len() - 1
            });
            let resident = self.register.resident(position, node, template, &mut sizes);
            if is_bound { &mut arrivals[node] } else { &mut self.nominated }.push(resident);
        }
        arrivals
    }

    pub(crate) fn pod(&self, resident: &Resident) -> &Arc<Pod> {
        self.register.pod(resident)
    }

    /// By its position in `residents`.
    pub(crate) fn pod_at(&self, id: u32) -> &Arc<Pod> {
        self.pod(&self.residents[id as usize])
    }

    pub(crate) fn template(&self, resident: &Resident) -> &Template {
        &self.templates[resident.template as usize]
    }

    /// Its position in `templates`, if it is one of the snapshot's.
    pub(crate) fn position_of(&self, template: &Arc<Template>) -> Option<usize> {
        self.kin.position_of(template)
    }

    /// In order, the templates that `me` may have a rule about, or that may have one about it.
    pub(crate) fn kin_of(&self, me: &Template) -> Vec<usize> {
        self.kin.candidates(me, self.templates.len())
    }

    pub(crate) fn request(&self, resident: &Resident, resource: &str) -> i64 {
        self.register.request(resident, resource)
    }

    /// The nominated pods that keep their room against a priority.
    pub(crate) fn nominated_ahead_of(&self, priority: i32) -> impl Iterator<Item = &Resident> {
        self.nominated.iter().filter(move |nominee| self.template(nominee).priority.unwrap_or(0) >= priority)
    }

    /// A template's residents, as positions in `residents`.
    pub(crate) fn replicas_of(&self, template: usize) -> &[u32] {
        let all = self.replicas.get_or_init(|| {
            let mut all = vec![Vec::new(); self.templates.len()];
            self.residents.iter().zip(0..).for_each(|(resident, id)| all[resident.template as usize].push(id));
            all
        });
        &all[template]
    }

    /// Positions in `residents`.
    pub(crate) fn resident_ids(&self, node: usize) -> Range<u32> {
        self.first_resident[node]..self.first_resident[node + 1]
    }

    pub(crate) fn residents_of(&self, node: usize) -> &[Resident] {
        &self.residents[self.first_resident[node] as usize..self.first_resident[node + 1] as usize]
    }

    pub(crate) fn held(&self, resource: &Name) -> Rc<Held> {
        self.held.get_or(resource, || Held::new(self, resource))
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

fn positions<'a>(names: impl IntoIterator<Item = &'a Name>) -> FxHashMap<Name, usize> {
    names.into_iter().cloned().zip(0..).collect()
}
