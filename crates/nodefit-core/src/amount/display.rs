//! Integer amounts to text.

use super::{CPU, MIB, is_size};
use crate::Platform;

const BINARY_UNITS: [(&str, i64); 5] =
    [("Pi", 1 << 50), ("Ti", 1 << 40), ("Gi", 1 << 30), ("Mi", MIB), ("Ki", 1 << 10)];

/// The exact amount as a Kubernetes quantity: `1500m`, `2`, `8Gi`, `5G`.
pub fn format_quantity(resource: &str, amount: i64) -> String {
    if resource == CPU {
        return if amount % 1000 == 0 { (amount / 1000).to_string() } else { format!("{amount}m") };
    }
    let decimal_units = [("T", 1_000_000_000_000), ("G", 1_000_000_000), ("M", 1_000_000)];
    let exact = BINARY_UNITS.iter().chain(&decimal_units).filter(|(_, size)| amount % size == 0);
    match exact.max_by_key(|(_, size)| size) {
        Some((unit, size)) if is_size(resource) && amount != 0 => format!("{}{unit}", amount / size),
        _ => amount.to_string(),
    }
}

/// Rounds a ceiling down to what people put in a manifest: whole Mi for sizes.
pub fn manifest_floor(resource: &str, amount: i64) -> i64 {
    if is_size(resource) && amount >= MIB { amount - amount % MIB } else { amount }
}

impl Platform {
    /// The exact amount, which [`parse_typed`](crate::parse_typed) reads back.
    pub fn show_exact(self, resource: &str, amount: i64) -> String {
        if resource == CPU && self == Platform::Nomad {
            format!("{amount} MHz")
        } else {
            format_quantity(resource, amount)
        }
    }

    /// A short form to read: `1500m`, `14.5Gi`. It rounds down, so it never overstates room.
    pub fn show(self, resource: &str, amount: i64) -> String {
        let exact = self.show_exact(resource, amount);
        if resource == CPU && self != Platform::Nomad && amount >= 100_000 {
            return decimal(amount, 1000);
        }
        match BINARY_UNITS.iter().find(|(_, size)| amount.saturating_abs() >= *size) {
            Some((unit, size)) if is_size(resource) && exact.len() > 5 => format!("{}{unit}", decimal(amount, *size)),
            _ => exact,
        }
    }

    /// Like [`Platform::show`], but whole cores say what they are: `2 CPU`.
    pub(crate) fn show_in_prose(self, resource: &str, amount: i64) -> String {
        let shown = self.show(resource, amount);
        if resource == CPU && amount > 0 && shown.ends_with(|last: char| last.is_ascii_digit()) {
            shown + " CPU"
        } else {
            shown
        }
    }

    /// An amount with its resource, for a sentence: `2 CPU`, `8Gi memory`, `1 nvidia.com/gpu`.
    pub fn describe(self, resource: &str, amount: i64) -> String {
        let exact = self.show_exact(resource, amount);
        let shown = if exact.len() <= 9 { exact } else { self.show(resource, amount) };
        format!("{shown} {}", self.resource_name(resource))
    }

    /// What people call a resource.
    pub fn resource_name(self, resource: &str) -> &str {
        match (resource, self) {
            (CPU, _) => "CPU",
            (super::DISK, _) => "disk",
            (super::PODS, Platform::Nomad) => "allocation slots",
            (super::PODS, Platform::CubeSandbox) => "sandbox slots",
            (super::PODS, _) => "pod slots",
            _ => resource,
        }
    }
}

/// `amount / unit` to three figures, cut off and not rounded.
fn decimal(amount: i64, unit: i64) -> String {
    let whole = amount / unit;
    let hundredths = (amount % unit).abs() * 100 / unit;
    let text = match whole.abs() {
        0..10 => format!("{whole}.{hundredths:02}"),
        10..100 => format!("{whole}.{}", hundredths / 10),
        _ => return whole.to_string(),
    };
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{GIB, MEMORY};

    #[test]
    fn exact_forms() {
        assert_eq!(format_quantity(CPU, 3854), "3854m");
        assert_eq!(format_quantity(MEMORY, 29_670 * MIB), "29670Mi");
        assert_eq!(format_quantity(MEMORY, 5_000_000_000), "5G");
        assert_eq!(format_quantity("pods", 1024), "1024");
        assert_eq!(Platform::Nomad.show_exact(CPU, 3000), "3000 MHz");
    }

    #[test]
    fn short_forms_round_down() {
        let show = |amount| Platform::Kubernetes.show(MEMORY, amount);
        assert_eq!(show(8 * GIB - 1), "7.99Gi");
        assert_eq!(show(3584 * MIB), "3.5Gi");
        assert_eq!(show(10 * GIB + 1), "10Gi");
        assert_eq!(show(512 * MIB), "512Mi");
        assert_eq!(show(0), "0");
    }
}
