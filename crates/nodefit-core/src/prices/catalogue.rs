//! What the engine asks about instance types. It holds no list prices itself, so that a page can fetch them late.

use serde::{Deserialize, Serialize};

use crate::{Name, Ratio, Resources};

/// Gives the instance type that is asked about, and then its alternatives. It gives nothing for a type that has no
/// list price. `nodefit_sizing::offers` is one.
pub type Catalogue = fn(&OfferQuery) -> Vec<Offer>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OfferQuery {
    pub instance: Name,
    /// A region, or one of its zones.
    pub location: Option<Name>,
    /// Also give the current types of the same `class` that are sold there.
    pub with_alternatives: bool,
}

/// An instance type in one region.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub instance: Name,
    /// Whose price it is.
    pub region: Name,
    /// The location that was asked about has no price, so this is the cloud's home region's.
    pub is_elsewhere: bool,
    /// The price's month: `2026-07`.
    pub date: Name,
    /// In US dollars.
    pub hourly_price: Ratio,
    pub hourly_spot_price: Option<Ratio>,
    /// Types of one cloud, architecture and GPU model share it. Empty when only the price is known, as is `allocatable`.
    pub class: Name,
    /// A cautious estimate for a node of the cloud's managed Kubernetes.
    pub allocatable: Resources,
}
