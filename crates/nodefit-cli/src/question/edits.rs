//! Flags for what-ifs about the cluster.

use anyhow::{Result, bail};
use clap::Args;
use nodefit_core::{CPU, Change, Edit, Labels, MEMORY, Name, Platform, PoolMaximum, Ratio, Scenario};

use crate::values::{self, Named, NewNodes, ResourceList};

#[derive(Args)]
#[command(next_help_heading = "What-ifs, each repeatable, applied in this order before the workloads arrive")]
pub(crate) struct EditFlags {
    /// Add nodes like one in the snapshot, of a given size, or both (N:NODE:LIST)
    #[arg(long, value_name = "N:NODE|N:LIST")]
    add_nodes: Vec<NewNodes>,
    /// Give one key of a quota another hard limit
    #[arg(long, value_name = "NAMESPACE/NAME:KEY=Q", value_parser = values::quota)]
    set_quota: Vec<Edit>,
    /// Let a cordoned node take pods
    #[arg(long, value_name = "NODE")]
    uncordon: Vec<Name>,
    /// Let a node take no more pods
    #[arg(long, value_name = "NODE")]
    cordon: Vec<Name>,
    /// A running workload or pod has finished or been stopped
    #[arg(long, value_name = "NAMESPACE/NAME")]
    finish: Vec<Name>,
    /// Change a node's allocatable amounts
    #[arg(long, value_name = "NODE:LIST")]
    resize_node: Vec<Named<ResourceList>>,
    /// Change a running workload's requests, a DaemonSet's included
    #[arg(long, value_name = "NAMESPACE/NAME:LIST")]
    resize_workload: Vec<Named<ResourceList>>,
    /// Change a running workload's replicas
    #[arg(long, value_name = "NAMESPACE/NAME:N")]
    scale_workload: Vec<Named<u32>>,
    /// Multiply the replicas of a namespace's running workloads, rounding up
    #[arg(long, value_name = "NS:R")]
    scale_namespace: Vec<Named<Ratio>>,
    /// Take every running workload that has an autoscaler to its maximum
    #[arg(long)]
    max_autoscalers: bool,
    /// Give a disruption budget this maxUnavailable, or delete it with none
    #[arg(long, value_name = "NAMESPACE/NAME:N", value_parser = values::budget)]
    set_budget: Vec<Edit>,
    /// As kubectl drain: the node stays, cordoned, and disruption budgets can hold it up
    #[arg(long, value_name = "NODE")]
    drain: Vec<Name>,
    /// A node is unreachable, and stays registered
    #[arg(long, value_name = "NODE")]
    fail_node: Vec<Name>,
    /// The same for every node of a zone
    #[arg(long, value_name = "ZONE")]
    lose_zone: Vec<Name>,
    /// A node is gone, and its Node object with it
    #[arg(long, value_name = "NODE")]
    remove_node: Vec<Name>,
    /// Replace these nodes one after another, in the order of their names, as an upgrade does
    #[arg(long, value_name = "LABEL=VALUE|all", value_parser = values::node_labels)]
    roll_nodes: Vec<Labels>,
    /// How many new nodes an upgrade adds before it drains their old ones [default: 1]
    #[arg(long, value_name = "N")]
    node_surge: Option<u32>,
    /// Let Karpenter or the cluster autoscaler add nodes, within the limits in the snapshot
    #[arg(long, help_heading = "Node autoscaler")]
    node_autoscaler: bool,
    /// The most nodes that a pool may have; repeatable, and implies --node-autoscaler
    #[arg(long, value_name = "POOL:MAX", help_heading = "Node autoscaler")]
    node_group: Vec<Named<u32>>,
}

impl EditFlags {
    /// Adds the edits after the scenario's own.
    pub(crate) fn apply(&self, scenario: &mut Scenario, platform: Platform) -> Result<()> {
        let edits = &mut scenario.edits;
        for NewNodes { count, like, allocatable } in &self.add_nodes {
            let allocatable = allocatable.on(platform)?;
            if like.is_none() && [CPU, MEMORY].iter().any(|resource| allocatable.get(resource).is_none()) {
                bail!("--add-nodes: give both cpu and memory, or a node to copy");
            }
            edits.push(Edit::AddNodes { count: *count, like: like.clone(), allocatable, labels: Labels::default() });
        }
        edits.extend_from_slice(&self.set_quota);
        add_once(edits, &self.uncordon, |node| Edit::Uncordon { node });
        add_once(edits, &self.cordon, |node| Edit::Cordon { node });
        add_once(edits, &self.finish, |workload| Edit::Finish { workloads: vec![workload] });
        for Named { name, value } in &self.resize_node {
            edits.push(Edit::ResizeNode { node: name.clone(), allocatable: value.on(platform)? });
        }
        for Named { name, value } in &self.resize_workload {
            edits.push(Edit::ResizeWorkload { workload: name.clone(), requests: value.on(platform)? });
        }
        for Named { name, value } in &self.scale_workload {
            edits.push(Edit::ScaleWorkload { workload: name.clone(), replicas: *value });
        }
        for Named { name, value } in &self.scale_namespace {
            edits.push(Edit::ScaleNamespace { namespace: name.clone(), factor: *value });
        }
        edits.extend(self.max_autoscalers.then_some(Edit::MaxAutoscalers {}));
        edits.extend_from_slice(&self.set_budget);
        add_once(edits, &self.drain, |node| Edit::Drain { node });
        add_once(edits, &self.fail_node, |node| Edit::FailNode { node });
        add_once(edits, &self.lose_zone, |zone| Edit::LoseZone { zone });
        add_once(edits, &self.remove_node, |node| Edit::RemoveNode { node });
        edits.extend(self.roll_nodes.iter().map(|labels| Edit::RollNodes { labels: labels.clone(), surge: 1 }));
        if let Some(surge) = self.node_surge {
            if !edits.iter().any(|edit| matches!(edit, Edit::RollNodes { .. })) {
                bail!("--node-surge: there is no upgrade; add --roll-nodes");
            }
            scenario.apply(&Change::NodeSurge { surge });
        }
        scenario.node_autoscaler |= self.node_autoscaler || !self.node_group.is_empty();
        for Named { name, value } in &self.node_group {
            scenario.apply(&Change::PoolMaximum(PoolMaximum { pool: name.clone(), nodes: *value }));
        }
        Ok(())
    }
}

/// A node named twice is drained once.
fn add_once(edits: &mut Vec<Edit>, names: &[Name], edit: fn(Name) -> Edit) {
    let first_mentions = names.iter().enumerate().filter(|&(at, name)| !names[..at].contains(name));
    edits.extend(first_mentions.map(|(_, name)| edit(name.clone())));
}
