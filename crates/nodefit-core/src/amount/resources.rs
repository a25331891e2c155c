use std::fmt;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::format_quantity;
use super::quantity::parse_stored;
use crate::{Name, Platform};

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const DISK: &str = "ephemeral-storage";
/// What a volume claim requests.
pub const STORAGE: &str = "storage";
pub const GPU: &str = "nvidia.com/gpu";
/// Slots: pods on Kubernetes, allocations on Nomad, sandboxes on CubeSandbox.
pub const PODS: &str = "pods";

/// Whether a resource is counted in bytes.
pub fn is_size(resource: &str) -> bool {
    matches!(resource, MEMORY | DISK | STORAGE) || resource.starts_with("hugepages-")
}

/// Amounts by resource name: millicores (MHz on Nomad), bytes or counts, never negative. Absent is not zero.
///
/// In documents it is a map of quantities, such as `{"cpu": "500m", "memory": "8Gi"}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, Quantity>"))]
pub struct Resources(Vec<(Name, i64)>);

/// A quantity such as `"500m"`, `"8Gi"` or `2`.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only gives the schema its shape")]
enum Quantity {
    Text(String),
    Number(f64),
}

impl Resources {
    pub fn cpu_memory(cpu: i64, memory: i64) -> Self {
        Self::default().with(CPU, cpu).with(MEMORY, memory)
    }

    pub fn get(&self, resource: &str) -> Option<i64> {
        self.0.iter().find(|(name, _)| name == resource).map(|(_, amount)| *amount)
    }

    /// The amount, or zero when absent.
    pub fn amount(&self, resource: &str) -> i64 {
        self.get(resource).unwrap_or(0)
    }

    pub fn set(&mut self, resource: &str, amount: i64) {
        let place = Self::order(resource);
        let at = self.0.iter().position(|(name, _)| Self::order(name) >= place).unwrap_or(self.0.len());
        match self.0.get_mut(at) {
            Some((name, known)) if name == resource => *known = amount.max(0),
            _ => {
                self.0.reserve_exact(1);
                self.0.insert(at, (resource.into(), amount.max(0)));
            }
        }
    }

    #[must_use]
    pub fn with(mut self, resource: &str, amount: i64) -> Self {
        self.set(resource, amount);
        self
    }

    pub fn remove(&mut self, resource: &str) {
        self.0.retain(|(name, _)| name != resource);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// CPU, memory, disk and slots, then the rest by name.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, i64)> {
        self.0.iter().map(|(name, amount)| (name, *amount))
    }

    /// Adds `other`, saturating.
    pub fn add(&mut self, other: &Self) {
        self.combine(other, i64::saturating_add);
    }

    /// Keeps the larger amount of each resource.
    pub fn raise_to(&mut self, other: &Self) {
        self.combine(other, i64::max);
    }

    /// Takes each amount that `other` has.
    pub fn overlay(&mut self, other: &Self) {
        self.combine(other, |_, theirs| theirs);
    }

    fn combine(&mut self, other: &Self, merge: fn(i64, i64) -> i64) {
        for (name, amount) in other.iter() {
            self.set(name, merge(self.amount(name), amount));
        }
    }

    fn order(resource: &str) -> (usize, &str) {
        match resource {
            CPU => (0, ""),
            MEMORY => (1, ""),
            DISK => (2, ""),
            PODS => (3, ""),
            other => (4, other),
        }
    }
}

impl<S: AsRef<str>> FromIterator<(S, i64)> for Resources {
    fn from_iter<I: IntoIterator<Item = (S, i64)>>(amounts: I) -> Self {
        amounts.into_iter().fold(Self::default(), |all, (name, amount)| all.with(name.as_ref(), amount))
    }
}

impl Serialize for Resources {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, amount)| (name, format_quantity(name, amount))))
    }
}

impl<'de> Deserialize<'de> for Resources {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ResourcesVisitor)
    }
}

struct ResourcesVisitor;

impl<'de> Visitor<'de> for ResourcesVisitor {
    type Value = Resources;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("quantities by resource name")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Resources, A::Error> {
        let mut resources = Resources::default();
        while let Some(name) = map.next_key::<Name>()? {
            let text = map.next_value_seed(QuantityText)?;
            let amount = parse_stored(&name, &text, Platform::Kubernetes);
            resources.set(&name, amount.map_err(|error| de::Error::custom(format!("{name}: {error}")))?);
        }
        Ok(resources)
    }
}

/// A quantity written as a string or as a bare number.
struct QuantityText;

impl<'de> de::DeserializeSeed<'de> for QuantityText {
    type Value = Name;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Name, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for QuantityText {
    type Value = Name;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a quantity such as \"500m\" or \"8Gi\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Name, E> {
        Ok(text.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Name, E> {
        Ok(number.to_string().into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Name, E> {
        Ok(number.to_string().into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Name, E> {
        Ok(number.to_string().into())
    }
}
