use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{
    Admission, Allocator, AllocatorBasis, CapacityConstraint, Charge, Exclusion, Notes, Rejection, Replica, Status,
    TopologyConstraint,
};
use crate::Name;
use crate::cluster::Cluster;
use crate::model::{Container, Node, NodeRules, Pod, Template};
use crate::report::Warning;
use crate::scenario::Workload;

/// One rule. It implements the methods that it needs, and the defaults leave everything as it is.
///
/// Results are cached, so a plugin may keep from the scenario only what its profile's
/// [`ProfileKey`](super::ProfileKey) holds, unless it uses it in `admit` or in what it tells the
/// user. `charges` and `allocator` may also use the profile's [`Additions`](super::Additions).
pub(crate) trait Plugin {
    /// Fills in what the platform adds to a workload before scheduling it, or rejects it.
    fn admit(&self, _workload: &Workload, _admission: &mut Admission) {}

    /// The same for the pod that a controller makes in place of a running one, which has most of that already.
    fn admit_replacement(&self, _pod: &mut Pod, _rejections: &mut Vec<Rejection>) {}

    /// What the input lacks to check this rule for an admitted workload. The verdict is then unverified.
    fn missing_input(&self, _workload: &Workload, _template: &Template) -> Option<Warning> {
        None
    }

    /// The requests that `admit` lets a container have, whatever room there is. Ceilings stay within them.
    fn request_range(&self, _template: &Template, _container: &Container, _resource: &str) -> RangeInclusive<i64> {
        0..=i64::MAX
    }

    /// The running workload, as `namespace/name`, that submitting this one replaces if it is there.
    fn replaces(&self, _workload: &Workload) -> Option<Name> {
        None
    }

    /// Whether a node is a candidate, whatever it holds. `position` is the node's place in the cluster.
    fn static_filter(&self, _rules: &NodeRules, _position: usize, _node: &Node) -> Status {
        Status::Pass
    }

    /// Changes a template so that `static_filter` passes the nodes that it keeps for other pods. If the pod then fits,
    /// it is blocked and not too large.
    fn allow_dedicated_nodes(&self, _template: &mut Template) {}

    /// What each replica takes from its node.
    fn capacity(&self, _replica: Replica<'_>) -> Vec<CapacityConstraint> {
        Vec::new()
    }

    /// The pod's own rules about other pods.
    fn topology(&self, _template: &Arc<Template>) -> Vec<TopologyConstraint> {
        Vec::new()
    }

    /// Adds a running pod's rules about the incoming one to `found`. The cluster's template index decides which pods
    /// are asked, and they can be millions when a zone is lost, which is why this returns no list of its own.
    fn add_exclusions(&self, _running: &Template, _incoming: &Template, _found: &mut Vec<Exclusion>) {}

    /// Resources that only a budget has, so that nodes are not asked for them.
    fn floating_resources(&self) -> Vec<Name> {
        Vec::new()
    }

    /// Adds what the replicas take from each budget that applies to them.
    fn add_charges(&self, _replica: Replica<'_>, _charges: &mut Vec<Charge>) {}

    /// Whether the replica needs anything of this plugin's allocator.
    fn has_claims(&self, _replica: Replica<'_>) -> bool {
        false
    }

    /// With what the pods that the snapshot shows on their nodes hold. The scheduler reserves for the others.
    fn allocator(&self, _cluster: &Cluster, _basis: AllocatorBasis) -> Option<Box<dyn Allocator>> {
        None
    }

    /// Says what the replicas' claims come to, and what the input leaves open about them.
    fn explain_claims(&self, _replica: Replica<'_>, _notes: &mut Notes) {}

    /// What the user should know of replicas that land on these nodes.
    fn placement_warning(&self, _replica: Replica<'_>, _nodes: &[&Name]) -> Option<Warning> {
        None
    }

    /// What the user should know whatever the workload is.
    fn warnings(&self) -> Vec<Warning> {
        Vec::new()
    }
}
