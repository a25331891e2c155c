//! The names in devices and their claims.
//!
//! A selector is a program that may quote anything. So each is run on every device first, the device gets the result as
//! an attribute, and the selector becomes one that reads it. Other attributes are dropped, unless a claim compares them.

use super::{Aliases, Sort};
use crate::Name;
use crate::model::{
    Attribute, Device, DeviceAllocation, DeviceChoice, DeviceClaim, DeviceClass, DeviceId, DeviceRequest,
    MatchAttribute, ResourceSlice, Selected,
};

/// The domain of the attributes that hiding makes.
const DOMAIN: &str = "nodefit";

impl Aliases<'_> {
    /// A device on which the selector fails lacks the attribute, so that the new one fails too. One on which it could not
    /// be evaluated is marked as not modelled.
    fn device_selectors(&mut self, expressions: &mut [Name]) {
        for expression in expressions {
            let position = self.selectors.iter().position(|known| known == expression).unwrap_or_else(|| {
                self.selectors.push(expression.clone());
                self.selectors.len() - 1
            });
            *expression = format!("device.attributes['{DOMAIN}'].selector{position}").into();
        }
    }

    pub(super) fn device_class(&mut self, DeviceClass { name, selectors, extended_resource: _ }: &mut DeviceClass) {
        self.replace(Sort::Class, name);
        self.device_selectors(selectors);
    }

    pub(super) fn resource_slice(&mut self, slice: &mut ResourceSlice) {
        let ResourceSlice { name, driver, pool, generation: _, slices_in_pool: _, node, node_affinity, devices } =
            slice;
        // Until every selector and constraint has been seen, there is nothing to keep.
        let results = if self.assigned { self.results(driver, devices) } else { Vec::new() };
        for (position, Device { name, attributes, unmodelled }) in devices.iter_mut().enumerate() {
            self.replace(Sort::Object, name);
            *attributes = self.compared_attributes(driver, attributes);
            for (selector, by_device) in results.iter().enumerate() {
                let result = by_device.get(position).copied().unwrap_or(Selected::Unknown);
                *unmodelled |= result == Selected::Unknown;
                if result != Selected::Error {
                    attributes.push((
                        format!("{DOMAIN}/selector{selector}").into(),
                        Attribute::Boolean(result != Selected::No),
                    ));
                }
            }
        }
        self.replace(Sort::Object, name);
        self.replace(Sort::Class, driver);
        self.replace(Sort::Object, pool);
        self.replace_some(Sort::Node, node);
        for term in node_affinity.iter_mut().flatten() {
            self.node_term(term);
        }
    }

    /// By selector, then by device.
    fn results(&self, driver: &Name, devices: &[Device]) -> Vec<Vec<Selected>> {
        let devices: Vec<_> = devices.iter().map(|device| (driver, device)).collect();
        let of_selector =
            |expression: &Name| self.evaluator.map(|evaluate| evaluate(expression, &devices)).unwrap_or_default();
        self.selectors.iter().map(of_selector).collect()
    }

    fn compared_attributes(&mut self, driver: &str, attributes: &[(Name, Attribute)]) -> Vec<(Name, Attribute)> {
        let mut kept = Vec::new();
        for (name, value) in attributes {
            let qualified = if name.contains('/') { name.to_string() } else { format!("{driver}/{name}") };
            let position = self.matched_attributes.iter().position(|known| *known == qualified);
            let mut value = value.clone();
            match &mut value {
                Attribute::Text(text) if position.is_some() || !self.assigned => self.replace(Sort::Value, text),
                Attribute::Text(_)
                | Attribute::Integer(_)
                | Attribute::Boolean(_)
                | Attribute::Version(_)
                | Attribute::Quantity(_) => {}
            }
            kept.extend(position.map(|position| (attribute_alias(position), value)));
        }
        kept
    }

    pub(super) fn device_claim(&mut self, claim: &mut DeviceClaim) {
        let DeviceClaim { namespace, name, requests, constraints, unmodelled: _, allocation, owner } = claim;
        self.namespaced(namespace, name);
        self.replace_some(Sort::Workload, owner);
        for DeviceRequest { name, choices } in requests {
            self.replace(Sort::Object, name);
            for DeviceChoice { name, class, selectors, count: _ } in choices {
                self.replace(Sort::Object, name);
                self.replace(Sort::Class, class);
                self.device_selectors(selectors);
            }
        }
        for MatchAttribute { attribute, requests } in constraints {
            if !self.matched_attributes.contains(attribute) {
                self.matched_attributes.push(attribute.clone());
            }
            *attribute =
                attribute_alias(self.matched_attributes.iter().take_while(|known| *known != attribute).count());
            for path in requests {
                let mut parts: Vec<Name> = path.split('/').map(Name::from).collect();
                self.replace_all(Sort::Object, &mut parts);
                *path = parts.join("/").into();
            }
        }
        if let Some(DeviceAllocation { devices, node_affinity }) = allocation {
            for DeviceId { driver, pool, device } in devices {
                self.replace(Sort::Class, driver);
                self.replace(Sort::Object, pool);
                self.replace(Sort::Object, device);
            }
            for term in node_affinity.iter_mut().flatten() {
                self.node_term(term);
            }
        }
    }
}

fn attribute_alias(position: usize) -> Name {
    format!("{DOMAIN}/attribute{position}").into()
}
