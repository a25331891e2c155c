//! A snapshot as data: in slices to cross from a worker to the page, or whole in a stored document.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Claim, Facts, Footprint, Node, Objects, Pod, PodStatus, Snapshot, SnapshotBuilder, Template};
use crate::{Name, is_default};

const NODES_PER_PART: usize = 250;
const PODS_PER_PART: usize = 1000;
/// Of each kind.
const OBJECTS_PER_PART: usize = 500;

/// Some or all of a snapshot. Pods refer to the part's own templates and footprints by position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SnapshotPart {
    #[serde(skip_serializing_if = "is_default")]
    facts: Option<Facts>,
    /// They add to those of the facts, which come first.
    #[serde(skip_serializing_if = "is_default")]
    objects: Objects,
    #[serde(skip_serializing_if = "is_default")]
    nodes: Vec<Arc<Node>>,
    #[serde(skip_serializing_if = "is_default")]
    templates: Vec<Arc<Template>>,
    #[serde(skip_serializing_if = "is_default")]
    footprints: Vec<Arc<Footprint>>,
    #[serde(skip_serializing_if = "is_default")]
    pods: Vec<StoredPod>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct StoredPod {
    name: Name,
    #[serde(skip_serializing_if = "is_default")]
    id: Name,
    template: usize,
    footprint: usize,
    #[serde(skip_serializing_if = "is_default")]
    claims: Vec<Claim>,
    status: PodStatus,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the stored cluster is damaged: pod \"{0}\" refers to a template that is not there")]
pub struct DamagedPart(Name);

impl SnapshotPart {
    fn new(facts: Option<&Facts>, nodes: &[Arc<Node>], pods: &[Arc<Pod>]) -> Self {
        let mut part = Self { facts: facts.cloned(), nodes: nodes.to_vec(), ..Self::default() };
        part.pods.reserve_exact(pods.len());
        let (mut template_at, mut footprint_at) = (FxHashMap::default(), FxHashMap::default());
        for pod in pods {
            part.pods.push(StoredPod {
                name: pod.name.clone(),
                id: pod.id.clone(),
                template: position(&mut part.templates, &mut template_at, &pod.template),
                footprint: position(&mut part.footprints, &mut footprint_at, &pod.footprint),
                claims: pod.claims.clone(),
                status: pod.status.clone(),
            });
        }
        part
    }
}

fn position<T>(table: &mut Vec<Arc<T>>, known: &mut FxHashMap<usize, usize>, shared: &Arc<T>) -> usize {
    *known.entry(Arc::as_ptr(shared).addr()).or_insert_with(|| {
        table.push(shared.clone());
        table.len() - 1
    })
}

impl Snapshot {
    /// Slices small enough to decode between frames.
    #[doc(hidden)]
    pub fn parts(&self) -> impl Iterator<Item = SnapshotPart> {
        (0..).map_while(|at| self.part(at))
    }

    /// One of [`Self::parts`]: the facts, then their objects, then nodes, then pods.
    #[doc(hidden)]
    pub fn part(&self, at: usize) -> Option<SnapshotPart> {
        let Some(at) = at.checked_sub(self.parts_of_facts()) else { return Some(self.part_of_facts(at)) };
        let mut nodes = self.nodes.chunks(NODES_PER_PART);
        match at.checked_sub(nodes.len()) {
            None => Some(SnapshotPart::new(None, nodes.nth(at)?, &[])),
            Some(at) => Some(SnapshotPart::new(None, &[], self.pods.chunks(PODS_PER_PART).nth(at)?)),
        }
    }

    fn parts_of_facts(&self) -> usize {
        let longest = self.facts.objects.counts().into_iter().map(|(_, count)| count).max().unwrap_or(0);
        1 + longest.div_ceil(OBJECTS_PER_PART)
    }

    fn part_of_facts(&self, at: usize) -> SnapshotPart {
        let mut part = SnapshotPart::default();
        match at.checked_sub(1) {
            None => part.facts = Some(self.facts.without_objects()),
            Some(slice) => {
                let (start, end) = (slice * OBJECTS_PER_PART, (slice + 1) * OBJECTS_PER_PART);
                part.objects.extend_from(&self.facts.objects, &|_, length| start.min(length)..end.min(length));
            }
        }
        part
    }

    /// All of it as one part.
    pub fn to_part(&self) -> SnapshotPart {
        SnapshotPart::new(Some(&self.facts), &self.nodes, &self.pods)
    }

    pub fn from_part(part: SnapshotPart) -> Result<Self, DamagedPart> {
        let mut builder = SnapshotBuilder::default();
        builder.add_part(part)?;
        Ok(builder.finish())
    }
}

/// Hands over a snapshot while it is still being read, so that its receiver can work meanwhile. A builder only adds
/// and replaces, so the receiver's catches up when it is given again whatever has been replaced.
#[doc(hidden)]
#[derive(Default)]
pub struct PartSender {
    nodes: Vec<Arc<Node>>,
    pods: Vec<Arc<Pod>>,
}

impl PartSender {
    /// Sends what is new, once that fills a part.
    pub fn send_so_far(&mut self, builder: &SnapshotBuilder, send: &mut dyn FnMut(SnapshotPart)) {
        let nodes = builder.nodes().get(self.nodes.len()..).unwrap_or_default();
        let pods = builder.pods().get(self.pods.len()..).unwrap_or_default();
        if nodes.len() >= NODES_PER_PART || pods.len() >= PODS_PER_PART {
            send_all(nodes, pods, send);
            self.nodes.extend_from_slice(nodes);
            self.pods.extend_from_slice(pods);
        }
    }

    pub fn send_rest(self, snapshot: &Snapshot, send: &mut dyn FnMut(SnapshotPart)) {
        for at in 0..snapshot.parts_of_facts() {
            send(snapshot.part_of_facts(at));
        }
        send_all(&unsent(&snapshot.nodes, &self.nodes), &unsent(&snapshot.pods, &self.pods), send);
    }
}

fn unsent<T>(all: &[Arc<T>], sent: &[Arc<T>]) -> Vec<Arc<T>> {
    let is_unsent = |(at, item): &(usize, &Arc<T>)| !sent.get(*at).is_some_and(|sent| Arc::ptr_eq(sent, item));
    all.iter().enumerate().filter(is_unsent).map(|(_, item)| item.clone()).collect()
}

fn send_all(nodes: &[Arc<Node>], pods: &[Arc<Pod>], send: &mut dyn FnMut(SnapshotPart)) {
    nodes.chunks(NODES_PER_PART).for_each(|nodes| send(SnapshotPart::new(None, nodes, &[])));
    pods.chunks(PODS_PER_PART).for_each(|pods| send(SnapshotPart::new(None, &[], pods)));
}

impl SnapshotBuilder {
    #[doc(hidden)]
    pub fn add_part(&mut self, mut part: SnapshotPart) -> Result<(), DamagedPart> {
        if let Some(facts) = part.facts {
            self.facts = facts;
        }
        for volume in &mut part.objects.volumes {
            volume.node_affinity =
                volume.node_affinity.take().map(|terms| self.share_terms(Arc::unwrap_or_clone(terms)));
        }
        self.facts.objects.extend(&part.objects);
        part.nodes.into_iter().for_each(|node| self.add_shared_node(node));
        let templates: Vec<_> =
            part.templates.into_iter().map(|template| self.share_template(Arc::unwrap_or_clone(template))).collect();
        let footprints: Vec<_> = part
            .footprints
            .into_iter()
            .map(|footprint| {
                // Decoding leaves spare room in each list, which adds up over 150,000 pods.
                let mut footprint = Arc::unwrap_or_clone(footprint);
                footprint.containers.shrink_to_fit();
                self.share_footprint(footprint)
            })
            .collect();
        for StoredPod { name, id, template, footprint, mut claims, mut status } in part.pods {
            status.node = status.node.map(|node| self.share_node_name(&node));
            let Some((template, footprint)) = templates.get(template).zip(footprints.get(footprint)) else {
                return Err(DamagedPart(name));
            };
            claims.shrink_to_fit();
            self.add_pod(Pod { name, id, template: template.clone(), footprint: footprint.clone(), claims, status });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{NodeSize, Resources};

    #[test]
    fn what_changes_after_it_was_sent_arrives_again() {
        let (mut reading, mut receiving) = (SnapshotBuilder::default(), SnapshotBuilder::default());
        let (mut sender, mut early) = (PartSender::default(), 0);
        let size = NodeSize::from_capacity(Resources::cpu_memory(1000, 1000), &Resources::default());
        let pod = |number: usize, restarts| Pod {
            name: format!("pod-{number}").into(),
            status: PodStatus { restarts, ..PodStatus::default() },
            ..Pod::default()
        };
        for number in 0..2500 {
            reading.add_node(Node::new(format!("node-{}", number % 300), size.clone()));
            reading.add_pod(pod(number, 0));
            sender.send_so_far(&reading, &mut |part| {
                early += 1;
                receiving.add_part(part).unwrap();
            });
        }
        reading.node_mut("node-7").unwrap().cordoned = true;
        reading.add_pod(pod(7, 3));
        let snapshot = reading.finish();
        sender.send_rest(&snapshot, &mut |part| receiving.add_part(part).unwrap());
        assert!(early > 2);
        assert_eq!(receiving.finish(), snapshot);
    }
}
