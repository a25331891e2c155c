//! NodeDeclaredFeatures: a pod that uses a new feature of the kubelet goes only to a node that declares it.

use smol_str::format_smolstr;

use crate::framework::{Plugin, Refusal, Status};
use crate::model::{Node, NodeRules};
use crate::report::Code;

pub(crate) struct NodeDeclaredFeatures;

impl Plugin for NodeDeclaredFeatures {
    fn static_filter(&self, rules: &NodeRules, _position: usize, node: &Node) -> Status {
        let Some(missing) = rules.node_features.iter().find(|feature| !node.features.contains(feature)) else {
            return Status::Pass;
        };
        Status::Refuse(Refusal {
            code: Code::NodeFeature,
            detail: Some(format_smolstr!("it does not declare {missing}")),
            message: "node(s) didn't match Pod's required features",
        })
    }
}
