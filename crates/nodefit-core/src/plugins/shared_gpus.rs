//! NVIDIA's device plugin, on a node that shares its GPUs by MPS, refuses a container that asks for more than one unit.
//!
//! The scheduler binds such a pod, and it then never starts. The rule is applied to the pod's total.

use crate::amount::GPU;
use crate::framework::{LedgerRules, Supply};
use crate::model::Node;
use crate::report::Code;
use crate::scenario::Setting;

const STRATEGY_LABEL: &str = "nvidia.com/gpu.sharing-strategy";

/// The plain ledger, but for that.
pub(crate) struct SharedGpuLedger;

impl LedgerRules for SharedGpuLedger {
    fn supply(&self, _position: usize, node: &Node, resource: &str, setting: Setting) -> Option<Supply> {
        let supply = Supply::plain(node, resource, setting)?;
        let is_shared = resource.starts_with(GPU) && node.labels.get(STRATEGY_LABEL).is_some_and(|it| it == "mps");
        if is_shared && supply.largest_request > 1 {
            return Some(Supply { largest_request: 1, too_large: Code::SharedGpu, ..supply });
        }
        Some(supply)
    }
}
