use serde::Serialize;

use crate::Name;

/// What the nodes cost, in cents a month. Nodes with no price are in neither sum.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Cost {
    pub monthly_cents_today: i64,
    /// Once the edits are made, with the autoscaler's nodes. A node that is only drained or lost is still paid for.
    pub monthly_cents: i64,
    pub unpriced_nodes_today: usize,
    pub unpriced_nodes: usize,
    pub currency: Name,
    /// Where the prices are from, in sentences.
    pub price_basis: String,
}
