use serde::{Serialize, Serializer};

use crate::{Name, Resources};

/// Values by resource name, with CPU, memory, disk and slots first.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(inline, with = "std::collections::BTreeMap<String, T>"))]
pub struct ByResource<T>(Vec<(Name, T)>);

pub type Amounts = ByResource<i64>;
/// A side is `None` when no value fits or free room is unknown.
pub type Ceilings = ByResource<Option<i64>>;

impl<T> ByResource<T> {
    pub fn get(&self, resource: &str) -> Option<&T> {
        self.0.iter().find(|(name, _)| name == resource).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &T)> {
        self.0.iter().map(|(name, value)| (name, value))
    }
}

impl Amounts {
    /// The amount, or zero when absent.
    pub fn amount(&self, resource: &str) -> i64 {
        self.get(resource).copied().unwrap_or(0)
    }
}

impl Ceilings {
    pub fn side(&self, resource: &str) -> Option<i64> {
        self.get(resource).copied().flatten()
    }
}

impl<T> Default for ByResource<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<(Name, T)> for ByResource<T> {
    fn from_iter<I: IntoIterator<Item = (Name, T)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl From<&Resources> for Amounts {
    fn from(resources: &Resources) -> Self {
        resources.iter().map(|(name, amount)| (name.clone(), amount)).collect()
    }
}

impl From<&Amounts> for Resources {
    fn from(amounts: &Amounts) -> Self {
        amounts.iter().map(|(name, &amount)| (name, amount)).collect()
    }
}

impl<T: Serialize> Serialize for ByResource<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
