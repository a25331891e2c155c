//! Which parts of an object are wanted, and what kind of value each must be.

use crate::error::Result;
use crate::tree::{Kind, Value};

pub(crate) type Fields = &'static [(&'static str, Shape)];

pub(crate) enum Shape {
    /// Kept whole, whatever it is.
    Any,
    Scalar,
    /// A map of scalars under any keys, such as labels.
    Scalars,
    List(&'static Shape),
    /// A map of which only these keys are wanted. The JSON reader skips the others without parsing them.
    Only(Fields),
    /// A map kept whole, but for these keys, which have shapes of their own.
    Open(Fields),
    /// Wanted only if it holds this text somewhere, which is rare.
    Mentioning(&'static str, &'static Shape),
}

impl Shape {
    /// The shape of a map's value, or `None` if it is not wanted.
    pub(crate) fn field(&self, key: &[u8]) -> Option<&'static Shape> {
        let find = |fields: Fields| fields.iter().find(|(name, _)| name.as_bytes() == key).map(|(_, shape)| shape);
        match self {
            Self::Only(fields) => find(fields),
            Self::Open(fields) => find(fields).or(Some(&Self::Any)),
            Self::Scalars => Some(&Self::Scalar),
            _ => Some(&Self::Any),
        }
    }

    pub(crate) fn item(&self) -> &'static Shape {
        if let Self::List(item) = self { item } else { &Self::Any }
    }

    /// The shape of the maps found here, whether one stands alone or in a list.
    pub(crate) fn members(&self) -> &Shape {
        match self {
            Self::List(inner) | Self::Mentioning(_, inner) => inner.members(),
            _ => self,
        }
    }

    /// Finds a list where a map belongs, and the like, which would otherwise read as if nothing were there.
    pub(crate) fn check(&self, value: Value) -> Result<()> {
        match (self, value.kind()) {
            (Self::Any | Self::Mentioning(..), _) | (_, Kind::Null) | (Self::Scalar, Kind::Scalar) => Ok(()),
            (Self::Scalar, _) => Err(value.expected("a single value")),
            (Self::List(item), Kind::List) => value.children().try_for_each(|child| item.check(child)),
            (Self::List(_), _) => Err(value.expected("a list")),
            (_, Kind::Map) => value
                .children()
                .try_for_each(|child| self.field(child.key().as_bytes()).map_or(Ok(()), |shape| shape.check(child))),
            _ => Err(value.expected("a map")),
        }
    }
}
