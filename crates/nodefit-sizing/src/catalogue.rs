//! Instance types as their clouds advertise them. `tools/refresh-catalogue.py` writes the data.

use nodefit_core::{CPU, GPU, MEMORY, MIB, Name, OwnShape, Provider, Ratio, Resources};

use crate::SizingError;

const DATA: &str = include_str!("../data/catalogue.csv");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cloud {
    Aws,
    Gcp,
    Azure,
}

#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub(crate) name: Name,
    /// `None` for the user's own hardware.
    pub(crate) cloud: Option<Cloud>,
    pub(crate) size: Resources,
    /// AWS: network interfaces on the default card, and IPv4 addresses on each.
    pub(crate) network: Option<(i64, i64)>,
    pub(crate) hourly_price: Option<Ratio>,
    pub(crate) own_price: bool,
    pub(crate) arm: bool,
    pub(crate) shared_core: bool,
    /// Variants, burstable types and older families are sized only when they are named.
    pub(crate) ranked: bool,
}

impl Shape {
    pub(crate) fn vcpus(&self) -> i64 {
        self.size.amount(CPU) / 1000
    }

    fn parse(row: &str) -> Option<Self> {
        let [cloud, name, vcpus, mib, gpus, interfaces, addresses, price, traits] =
            row.split(',').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let number = |text: &str| text.parse::<i64>().ok();
        let mut size = Resources::cpu_memory(number(vcpus)? * 1000, number(mib)? * MIB);
        if let Some(gpus) = number(gpus) {
            size.set(GPU, gpus);
        }
        let clouds = [("aws", Cloud::Aws), ("gcp", Cloud::Gcp), ("azure", Cloud::Azure)];
        Some(Self {
            name: name.into(),
            cloud: Some(clouds.iter().find(|(key, _)| *key == cloud)?.1),
            size,
            network: number(interfaces).zip(number(addresses)),
            hourly_price: price.parse().ok(),
            own_price: false,
            arm: traits.contains("arm"),
            shared_core: traits.contains("shared"),
            ranked: !traits.contains("unranked"),
        })
    }
}

/// A line of the data's header: `shapes`, `prices` or `sources`.
pub(crate) fn header(key: &str) -> &'static str {
    DATA.lines().find_map(|line| line.strip_prefix("# ")?.strip_prefix(key)?.strip_prefix(": ")).unwrap_or_default()
}

/// What a provider runs on, with the user's own shapes and prices.
pub(crate) struct Catalogue {
    provider: Provider,
    pub(crate) shapes: Vec<Shape>,
}

impl Catalogue {
    pub(crate) fn new(provider: Provider, own: &[OwnShape]) -> Result<Self, SizingError> {
        let cloud = match provider {
            Provider::Eks => Some(Cloud::Aws),
            Provider::Gke => Some(Cloud::Gcp),
            Provider::Aks => Some(Cloud::Azure),
            Provider::Openshift | Provider::Kubeadm => None,
        };
        let all = || DATA.lines().filter_map(Shape::parse);
        let shapes = all().filter(|shape| cloud.is_none() || shape.cloud == cloud);
        let mut catalogue = Self { provider, shapes: shapes.collect() };
        for OwnShape { name, size, hourly_price } in own.iter().filter(|own| !own.name.is_empty()) {
            let at = match catalogue.position(name) {
                Ok(at) => at,
                // A price for another cloud's type waits until that cloud is chosen.
                Err(_) if size.is_empty() && all().any(|shape| plain(&shape.name) == plain(name)) => continue,
                Err(unknown) if size.is_empty() => return Err(unknown),
                Err(_) => {
                    catalogue.shapes.push(Shape { name: name.clone(), cloud, ..Shape::default() });
                    catalogue.shapes.len() - 1
                }
            };
            let shape = &mut catalogue.shapes[at];
            shape.size.overlay(size);
            require_cpu_and_memory(name, &shape.size)?;
            shape.ranked = true;
            shape.own_price |= hourly_price.is_some();
            shape.hourly_price = hourly_price.or(shape.hourly_price);
        }
        Ok(catalogue)
    }

    pub(crate) fn position(&self, name: &Name) -> Result<usize, SizingError> {
        let wanted = plain(name);
        self.shapes.iter().position(|shape| plain(&shape.name) == wanted).ok_or_else(|| {
            let shared =
                |shape: &&Shape| plain(&shape.name).bytes().zip(wanted.bytes()).take_while(|(a, b)| a == b).count();
            let hint = match self.shapes.iter().rev().max_by_key(shared).filter(|shape| shared(shape) > 1) {
                Some(near) => format!("try {}, or add it as a shape", near.name),
                None => "add it as a shape".into(),
            };
            SizingError::UnknownInstance { provider: self.provider.title(), name: name.clone(), hint }
        })
    }
}

pub(crate) fn require_cpu_and_memory(name: &Name, size: &Resources) -> Result<(), SizingError> {
    let complete = size.amount(CPU) > 0 && size.amount(MEMORY) > 0 && size.iter().all(|(_, amount)| amount < 1 << 60);
    if complete { Ok(()) } else { Err(SizingError::IncompleteShape(name.clone())) }
}

/// Azure's sizes are written as `Standard_D4s_v5`, `D4s_v5` and `D4s v5`.
fn plain(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace(' ', "_").trim_start_matches("standard_").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_read_and_the_data_is_dated() {
        let rows = DATA.lines().filter(|line| !line.starts_with('#')).count();
        assert_eq!(Catalogue::new(Provider::Kubeadm, &[]).unwrap().shapes.len(), rows);
        assert!(header("shapes").starts_with("20") && header("prices").starts_with("20"));
        assert!(header("sources").contains("moto"));
    }

    #[test]
    fn each_cloud_ranks_general_compute_memory_and_gpu_types() {
        for provider in [Provider::Eks, Provider::Gke, Provider::Aks] {
            let shapes = Catalogue::new(provider, &[]).unwrap().shapes;
            let ranked = || shapes.iter().filter(|shape| shape.ranked);
            for gib in [2, 4, 8] {
                assert!(ranked().any(|shape| shape.size.amount(MEMORY) == shape.vcpus() * (gib << 30)));
            }
            assert!(ranked().any(|shape| shape.size.amount(GPU) == 8));
        }
    }
}
