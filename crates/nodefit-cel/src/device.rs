//! The variable `device`.

use std::collections::HashMap;
use std::sync::Arc;

use cel::Value;
use nodefit_core::{Attribute, Device};

use crate::library;

type ByDomain<'a> = HashMap<&'a str, HashMap<&'a str, Value>>;

/// Absent when one of the device's attributes cannot be read.
pub(crate) fn variable(driver: &str, device: &Device, empty_domains: &[Arc<String>]) -> Option<Value> {
    let mut attributes = ByDomain::new();
    let mut capacity = ByDomain::new();
    for domain in empty_domains {
        attributes.entry(domain).or_default();
        capacity.entry(domain).or_default();
    }
    for (qualified_name, attribute) in &device.attributes {
        let (domain, name) = qualified_name.split_once('/').unwrap_or((driver, qualified_name));
        let (map, value) = match attribute {
            Attribute::Text(text) => (&mut attributes, Value::from(text.as_str())),
            Attribute::Integer(digits) => (&mut attributes, Value::Int(digits.parse().ok()?)),
            Attribute::Boolean(value) => (&mut attributes, Value::Bool(*value)),
            Attribute::Version(text) => (&mut attributes, library::version(text)?),
            Attribute::Quantity(text) => (&mut capacity, library::quantity(text)?),
        };
        map.entry(domain).or_default().insert(name, value);
    }
    let fields = HashMap::from([
        ("driver", Value::from(driver)),
        ("allowMultipleAllocations", Value::Bool(false)),
        ("attributes", attributes.into()),
        ("capacity", capacity.into()),
    ]);
    Some(fields.into())
}
