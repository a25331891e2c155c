//! The units that headers and cells name.

use nodefit_core::{CPU, is_size};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Whole,
    Milli,
    Megahertz,
    Gigahertz,
    /// A size, by its suffix in a Kubernetes quantity.
    Size(&'static str),
    /// A share of the node's own amount.
    Percent,
    /// The same, as a fraction of 1.
    Fraction,
}

impl Unit {
    /// The unit that a word means for this resource.
    pub(super) fn named(word: &str, resource: &str) -> Option<Self> {
        // To Kubernetes, `512m` of memory is half a byte. Nobody means that, so it is not guessed at.
        if is_size(resource) && word == "m" {
            return None;
        }
        Some(match word.to_ascii_lowercase().as_str() {
            "%" | "percent" | "pct" => Self::Percent,
            "fraction" => Self::Fraction,
            word if is_size(resource) => Self::Size(match word {
                "b" | "byte" | "bytes" => "",
                "k" | "kb" => "k",
                "ki" | "kib" => "Ki",
                "m" | "mb" | "megabytes" => "M",
                "mi" | "mib" => "Mi",
                "g" | "gb" | "gigabytes" => "G",
                "gi" | "gib" => "Gi",
                "t" | "tb" => "T",
                "ti" | "tib" => "Ti",
                _ => return None,
            }),
            "core" | "cores" | "cpus" | "vcpu" | "vcpus" | "vcore" | "vcores" if resource == CPU => Self::Whole,
            "m" | "milli" | "millis" | "millicore" | "millicores" | "millicpu" | "mcpu" | "mcores"
                if resource == CPU =>
            {
                Self::Milli
            }
            "mhz" if resource == CPU => Self::Megahertz,
            "ghz" if resource == CPU => Self::Gigahertz,
            "gpu" | "gpus" | "cards" if resource != CPU => Self::Whole,
            _ => return None,
        })
    }

    /// The units that a resource's column is likely to have.
    pub(super) fn usual_words(resource: &str) -> &'static [&'static str] {
        match resource {
            CPU => &["cores", "millicores", "MHz"],
            _ if is_size(resource) => &["GiB", "MiB", "GB", "MB", "KiB", "TiB", "bytes"],
            _ => &[],
        }
    }

    pub(super) fn word(self, resource: &str) -> Option<&'static str> {
        let mut words = Self::usual_words(resource).iter().chain(&["GHz", "kB", "TB", "%", "fraction"]);
        words.find(|word| Self::named(word, resource) == Some(self)).copied()
    }

    /// Its suffix in a Kubernetes quantity. A MHz is held as a millicore is.
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Whole | Self::Gigahertz | Self::Percent => "",
            Self::Milli | Self::Megahertz => "m",
            Self::Fraction => "e2",
            Self::Size(suffix) => suffix,
        }
    }

    /// Whether people write fractions of it.
    pub(super) fn is_coarse(self, resource: &str) -> bool {
        match self {
            Self::Whole => resource == CPU,
            Self::Size(suffix) => suffix.starts_with(['G', 'T']),
            Self::Gigahertz | Self::Percent | Self::Fraction => true,
            Self::Milli | Self::Megahertz => false,
        }
    }
}
