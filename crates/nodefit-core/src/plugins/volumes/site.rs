//! What stays the same throughout a placement: each node's storage drivers, and the volumes and capacity near it.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::needs::offered_volumes;
use crate::Name;
use crate::model::{Labels, Node, Operator, ZONE_LABEL};
use crate::plugins::lookup::Lookup;

pub(super) struct Site {
    pub lookup: Rc<Lookup>,
    pub nodes: Vec<Arc<Node>>,
    pub is_hopeful: bool,
    /// Every node's, in one list, since each slider's move reads them all.
    pub drivers: Vec<RegisteredDriver>,
    drivers_of_node: Vec<Option<Range<usize>>>,
    /// The names of the offered volumes, and the positions of the storage capacities.
    offers: OnceCell<ByLabel<Name>>,
    capacities: OnceCell<ByLabel<usize>>,
}

/// One driver on one node.
pub(super) struct RegisteredDriver {
    pub name: Name,
    pub attach_limit: Option<u32>,
}

/// Things that each suit only nodes with some label, so that one node need not look through those of thousands.
struct ByLabel<T> {
    labelled: FxHashMap<(Name, Name), Vec<T>>,
    keys: Vec<Name>,
    others: Vec<T>,
}

impl<T: Clone> ByLabel<T> {
    /// Each item comes with labels of which a node must have one, or with none if that cannot be said.
    fn new(items: impl Iterator<Item = (T, Vec<(Name, Name)>)>) -> Self {
        let mut index = Self { labelled: FxHashMap::default(), keys: Vec::new(), others: Vec::new() };
        for (item, labels) in items {
            if labels.is_empty() {
                index.others.push(item.clone());
            }
            for label in labels {
                if !index.keys.contains(&label.0) {
                    index.keys.push(label.0.clone());
                }
                index.labelled.entry(label).or_default().push(item.clone());
            }
        }
        index
    }

    /// At least those that suit the node.
    fn near<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a T> {
        let of_key = |key: &Name| self.labelled.get(&(key.clone(), node.labels.get(key)?.clone()));
        self.keys.iter().filter_map(of_key).flatten().chain(&self.others)
    }
}

impl Site {
    pub(super) fn new(lookup: Rc<Lookup>, nodes: &[Arc<Node>], is_hopeful: bool) -> Self {
        let (mut drivers, mut drivers_of_node) = (Vec::new(), Vec::with_capacity(nodes.len()));
        for node in nodes {
            let (first, csi_node) = (drivers.len(), lookup.storage().csi_node(&lookup, node));
            for driver in csi_node.iter().flat_map(|csi_node| &csi_node.drivers) {
                drivers.push(RegisteredDriver { name: driver.name.clone(), attach_limit: driver.attach_limit });
            }
            drivers_of_node.push(csi_node.map(|_| first..drivers.len()));
        }
        let (offers, capacities) = Default::default();
        Self { lookup, nodes: nodes.to_vec(), is_hopeful, drivers, drivers_of_node, offers, capacities }
    }

    /// Positions in `drivers`. `None` when the input has no CSINode for the node.
    pub(super) fn drivers_on(&self, node: usize) -> Option<Range<usize>> {
        self.drivers_of_node[node].clone()
    }

    pub(super) fn driver_on(&self, node: usize, name: &Name) -> Option<usize> {
        self.drivers_on(node)?.find(|&position| self.drivers[position].name == *name)
    }

    /// What a volume that is made for this node is tied to. With no word from the driver, that is taken to be the zone.
    pub(super) fn topology_on(&self, node: usize, driver: &Name) -> Labels {
        let node = &self.nodes[node];
        let csi_node = self.lookup.storage().csi_node(&self.lookup, node);
        let registered = csi_node.and_then(|own| own.drivers.iter().find(|it| it.name == *driver));
        let zone = [Name::new_static(ZONE_LABEL)];
        let keys = registered.map_or(&zone[..], |driver| &driver.topology_keys);
        keys.iter().filter_map(|key| Some((key.clone(), node.labels.get(key)?.clone()))).collect()
    }

    pub(super) fn offers_near(&self, node: usize) -> impl Iterator<Item = &Name> {
        let index = self.offers.get_or_init(|| {
            ByLabel::new(offered_volumes(&self.lookup).map(|volume| {
                let test = match volume.node_affinity.as_deref().map(Vec::as_slice) {
                    Some([only]) => only.expressions.iter().find(|test| test.operator == Operator::In),
                    _ => None,
                };
                let labels =
                    test.into_iter().flat_map(|test| test.values.iter().map(|value| (test.key.clone(), value.clone())));
                (volume.name.clone(), labels.collect())
            }))
        });
        index.near(&self.nodes[node])
    }

    pub(super) fn capacities_near(&self, node: usize) -> impl Iterator<Item = &usize> {
        let index = self.capacities.get_or_init(|| {
            ByLabel::new(self.lookup.listed().storage_capacities.iter().enumerate().map(|(position, capacity)| {
                let label = capacity.nodes.as_ref().and_then(|selector| selector.labels.iter().next());
                (position, label.map(|(key, value)| (key.clone(), value.clone())).into_iter().collect())
            }))
        });
        index.near(&self.nodes[node])
    }
}
