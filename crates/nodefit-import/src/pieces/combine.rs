//! Makes one snapshot of a list of pieces.

use std::sync::Arc;

use nodefit_core::{ArmadaConfig, Facts, Name, Node, Platform, Snapshot, SnapshotBuilder, Usage};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Content, Pieces, Supplier, coverage};
use crate::error::Result;
use crate::output::{Output, Purpose};
use crate::{Count, Missing, SNAPSHOT_COMMAND, Summary, kubernetes, nomad, partial};

pub struct Combined {
    pub snapshot: Arc<Snapshot>,
    pub summary: Summary,
}

impl Pieces {
    /// Fails only when the pieces together pass a limit.
    pub fn combine(&self) -> Result<Combined> {
        let snapshot = match self.all() {
            // The usual case, and the largest: it is shared, and not copied.
            [only] if only.snapshot.platform() != Platform::Nomad && only.header.loads.is_empty() => {
                only.snapshot.clone()
            }
            _ => Arc::new(join(&self.suppliers())?),
        };
        let (mut files, mut skipped) = (Vec::new(), Vec::<Count>::new());
        for piece in self.all() {
            files.extend_from_slice(&piece.header.files);
            for count in &piece.header.skipped {
                match skipped.iter_mut().find(|known| known.what == count.what) {
                    Some(known) => known.count += count.count,
                    None => skipped.push(count.clone()),
                }
            }
        }
        let mut summary = Summary::of(files, &snapshot, &[], skipped);
        let facts = snapshot.facts();
        if facts.platform == Platform::Kubernetes && !facts.gaps.is_empty() && !snapshot.lacks_usage() {
            summary.missing = vec![Missing { what: "a whole snapshot".into(), command: SNAPSHOT_COMMAND.into() }];
        }
        Ok(Combined { snapshot, summary })
    }
}

fn join(suppliers: &[Supplier]) -> Result<Snapshot> {
    let mut output = Output::new(Purpose::Snapshot, SnapshotBuilder::default());
    for node in nodes(suppliers) {
        output.add_node(node)?;
    }
    for supplier in suppliers {
        add_facts(supplier, &mut output.builder.facts);
        if supplier.gives(Content::Pods) {
            for pod in supplier.piece.snapshot.pods() {
                output.builder.add_shared_pod(pod.clone());
            }
            crate::limits::PODS.check_total(output.builder.pods().len())?;
        }
        if supplier.gives(Content::Loads) {
            for (name, load) in &supplier.piece.header.loads {
                if let Some(node) = output.builder.node_mut(name) {
                    node.live = load.clone();
                }
            }
        }
    }
    settle_platform(suppliers, &mut output.builder.facts);
    add_doubts(suppliers, &mut output.builder);
    coverage::settle(suppliers, &mut output.builder);
    if output.builder.facts.platform == Platform::Nomad {
        join_nomad(suppliers, &mut output)?;
    } else {
        kubernetes::settle(&mut output);
    }
    for supplier in suppliers {
        let own = &supplier.piece.header.scope;
        output.scope.has_real_nodes |= own.has_real_nodes && supplier.gives(Content::Nodes);
        if supplier.gives(Content::Pods) {
            output.scope.namespaces.extend_from_slice(&own.namespaces);
            output.scope.has_unscoped_list |= own.has_unscoped_list || own.namespaces.is_empty();
        }
    }
    partial::settle(&mut output);
    output.store_warnings();
    Ok(output.builder.finish())
}

/// The pieces that give nodes say which there are. Older pieces fill in what those do not know of them.
fn nodes(suppliers: &[Supplier]) -> Vec<Node> {
    let mut positions = FxHashMap::<&Name, usize>::default();
    for supplier in suppliers.iter().filter(|supplier| supplier.gives(Content::Nodes)) {
        for node in supplier.piece.snapshot.nodes() {
            let next = positions.len();
            positions.entry(&node.name).or_insert(next);
        }
    }
    let mut nodes: Vec<Option<Node>> = vec![None; positions.len()];
    for supplier in suppliers.iter().filter(|supplier| describes_nodes(supplier)) {
        for node in supplier.piece.snapshot.nodes() {
            let Some(&at) = positions.get(&node.name) else { continue };
            let mut newer = Node::clone(node);
            if !supplier.gives(Content::Totals) {
                (newer.usage, newer.reported_held, newer.reported_limits) = Default::default();
            }
            nodes[at] = Some(match nodes[at].take() {
                Some(older) => merge(older, newer),
                None => newer,
            });
        }
    }
    nodes.into_iter().flatten().collect()
}

fn describes_nodes(supplier: &Supplier) -> bool {
    [Content::Nodes, Content::NodeDetails, Content::Totals, Content::Pods].iter().any(|&it| supplier.gives(it))
}

fn merge(older: Node, mut newer: Node) -> Node {
    if older.nomad.is_some() && newer.nomad.is_some() {
        return nomad::merge_nodes(older, newer);
    }
    if newer.usage == Usage::FromPods {
        newer.usage = older.usage;
        (newer.reported_held, newer.reported_limits) = (older.reported_held, older.reported_limits);
    }
    newer
}

fn add_facts(supplier: &Supplier, facts: &mut Facts) {
    // Every field is named, so that a new one does not compile until it is decided how pieces share it.
    let Facts {
        platform: _,
        pod_list: _,
        tabular: _,
        gaps: _,
        warnings: _,
        newest_time,
        priority_classes,
        runtime_classes,
        namespaces,
        budgets,
        objects,
        envelope,
        armada,
        nomad,
        cube,
    } = supplier.piece.snapshot.facts().clone();
    facts.newest_time = facts.newest_time.max(newest_time);
    if supplier.gives(Content::PriorityClasses) {
        facts.priority_classes.extend(priority_classes);
    }
    if supplier.gives(Content::RuntimeClasses) {
        facts.runtime_classes.extend(runtime_classes);
    }
    if supplier.gives(Content::Namespaces) {
        facts.namespaces.extend(namespaces);
    }
    if supplier.gives(Content::Budgets) {
        facts.budgets.extend(budgets);
    }
    facts
        .objects
        .extend_from(&objects, &|list, length| 0..if supplier.gives(Content::Objects(list)) { length } else { 0 });
    if supplier.gives(Content::JobsManager) {
        facts.envelope = envelope;
    }
    if let Some(armada) = armada {
        let known = facts.armada.get_or_insert_with(|| ArmadaConfig { lacks_scheduler: true, ..Default::default() });
        add_armada_config(supplier, armada, known);
    }
    if let Some(nomad) = nomad {
        let config = facts.nomad.get_or_insert_default();
        for job in nomad.jobs {
            if supplier.gives(if job.groups.is_empty() { Content::NomadJobs } else { Content::NomadJobRules }) {
                config.jobs.push(job);
            }
        }
        if supplier.gives(Content::NomadScheduler) {
            (config.preempting, config.spread) = (nomad.preempting, nomad.spread);
        }
    }
    if let Some(cube) = cube {
        let config = facts.cube.get_or_insert_default();
        if supplier.gives(Content::CubeMaster) {
            config.master = cube.master;
        }
        if supplier.gives(Content::Cubelets) {
            config.cubelets.retain(|known| !cube.cubelets.contains(known));
            config.cubelets.extend(cube.cubelets);
        }
    }
}

fn add_armada_config(supplier: &Supplier, own: ArmadaConfig, known: &mut ArmadaConfig) {
    if supplier.gives(Content::ArmadaExecutor) {
        (known.executor, known.non_armada_minimum) = (own.executor.clone(), own.non_armada_minimum.clone());
    }
    if supplier.gives(Content::ArmadaServer) {
        known.server.clone_from(&own.server);
    }
    if supplier.gives(Content::ArmadaScheduler) {
        let ArmadaConfig { executor, server, non_armada_minimum, .. } = std::mem::take(known);
        *known = ArmadaConfig { executor, server, non_armada_minimum, ..own };
    }
}

fn settle_platform(suppliers: &[Supplier], facts: &mut Facts) {
    let platforms = suppliers.iter().map(|supplier| supplier.piece.snapshot.platform());
    facts.platform = platforms.rev().find(|&platform| platform != Platform::Kubernetes).unwrap_or_default();
    let mut node_lists = suppliers.iter().filter(|supplier| supplier.gives(Content::Nodes)).peekable();
    facts.tabular = facts.platform == Platform::Kubernetes
        && node_lists.peek().is_some()
        && node_lists.all(|list| list.piece.snapshot.facts().tabular);
}

/// Keeps each piece's gaps and warnings for as long as they can bear on the answer.
fn add_doubts(suppliers: &[Supplier], builder: &mut SnapshotBuilder) {
    for (at, supplier) in suppliers.iter().enumerate() {
        let piece = supplier.piece;
        let held = Supplier { piece, contents: piece.contents() };
        if describes_nodes(&held) && !describes_nodes(supplier) {
            continue;
        }
        let is_made_good = !piece.header.pod_gaps.is_empty()
            && !supplier.gives(Content::Pods)
            && suppliers[at + 1..].iter().any(|newer| lists_pods_of(newer, builder));
        let (own, facts) = (piece.snapshot.facts(), &mut builder.facts);
        for gap in &own.gaps {
            let is_lifted = is_made_good && piece.header.pod_gaps.contains(gap);
            if !is_lifted && !facts.gaps.contains(gap) {
                facts.gaps.push(gap.clone());
            }
        }
        for warning in &own.warnings {
            if !facts.warnings.contains(warning) {
                facts.warnings.push(warning.clone());
            }
        }
    }
}

/// Whether it is a whole pod list with no pod on an unknown node. Such a pod would show that nodes were lost too.
fn lists_pods_of(supplier: &Supplier, builder: &SnapshotBuilder) -> bool {
    if !supplier.gives(Content::Pods) || !supplier.piece.has_all_pods() || supplier.piece.header.is_addition {
        return false;
    }
    let mut names = FxHashSet::default();
    for node in builder.nodes() {
        names.insert(&node.name);
        names.extend(node.nomad.as_ref().map(|nomad| &nomad.id));
    }
    supplier.piece.snapshot.pods().iter().filter_map(|pod| pod.status.node.as_ref()).all(|node| names.contains(node))
}

fn join_nomad(suppliers: &[Supplier], output: &mut Output) -> Result<()> {
    let (mut ports, mut running_jobs) = (Vec::new(), Vec::new());
    for supplier in suppliers {
        if supplier.gives(Content::Pods) {
            ports.extend_from_slice(&supplier.piece.header.dynamic_ports);
            // A job list can show that allocations are missing only if it is not older than they are.
            running_jobs.clear();
        }
        if supplier.gives(Content::NomadJobs) && !supplier.gives(Content::Pods) {
            running_jobs.extend_from_slice(&supplier.piece.header.running_jobs);
        }
    }
    nomad::join(&ports, running_jobs, output)
}
