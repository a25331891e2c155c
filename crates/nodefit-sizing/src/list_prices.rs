//! The clouds' list prices. `tools/refresh-catalogue` writes the data, and explains its form.

use std::sync::LazyLock;

use nodefit_core::{Name, Ratio};
use rustc_hash::FxHashMap;

use crate::catalogue::plain;

const PRICES: &str = include_str!("../data/prices.csv");
const REGIONS: &str = include_str!("../data/regions.csv");
/// A region's prices are given in these parts of the home region's.
const PARTS: i64 = 10_000;

/// The cloud, the type's own name, its price at home and its group.
type TypeRow = (&'static str, &'static str, Ratio, usize);

/// By plain name.
static TYPES: LazyLock<FxHashMap<String, TypeRow>> = LazyLock::new(|| {
    let parse = |row: &'static str| {
        let [cloud, name, price, group] = row.split(',').collect::<Vec<_>>()[..] else { return None };
        Some((plain(name), (cloud, name, price.parse().ok()?, group.parse().ok()?)))
    };
    PRICES.lines().filter_map(parse).collect()
});

/// One cloud's prices in one region, in US dollars an hour.
pub(crate) struct PriceList {
    cloud: &'static str,
    pub region: &'static str,
    pub date: &'static str,
    /// By group. The home region has no on-demand row.
    on_demand: Option<Vec<&'static str>>,
    spot: Option<Vec<&'static str>>,
}

impl PriceList {
    /// The list for the cloud that sells a type, in the region that `location` is or is a zone of. `None` when the type
    /// has no price anywhere. It is the home region's list, and says so with `true`, if that region does not price it.
    pub(crate) fn of_type(name: &str, location: Option<&str>) -> Option<(Self, bool)> {
        let &(cloud, ..) = TYPES.get(&plain(name))?;
        let asked = location.and_then(|location| Self::at(cloud, location));
        match asked.filter(|list| list.on_demand(name).is_some()) {
            Some(list) => Some((list, false)),
            None => Some((Self::home(cloud), location.is_some())),
        }
    }

    pub(crate) fn home(cloud: &'static str) -> Self {
        let header = PRICES.lines().find_map(|line| line.strip_prefix("# ")?.strip_prefix(cloud)?.strip_prefix(": "));
        let (date, region) = header.and_then(|header| header.split_once(' ')).unwrap_or_default();
        Self { cloud, region, date, on_demand: None, spot: row(cloud, region, "spot") }
    }

    /// `None` when the cloud has no prices there.
    pub(crate) fn at(cloud: &'static str, location: &str) -> Option<Self> {
        let (home, location) = (Self::home(cloud), location.to_ascii_lowercase());
        // A zone is `us-east-1a`, `us-central1-a` or `eastus-1`.
        let is_in = |region: &str| match location.strip_prefix(region) {
            Some(zone) => {
                zone.is_empty() || zone.starts_with('-') || (cloud == "aws" && zone.starts_with(char::is_alphabetic))
            }
            None => false,
        };
        if is_in(home.region) {
            return Some(home);
        }
        let mut regions = REGIONS.lines().filter_map(|line| line.strip_prefix(cloud)?.split(',').nth(1));
        let region = regions.find(|region| is_in(region))?;
        Some(Self { region, on_demand: row(cloud, region, "on-demand"), spot: row(cloud, region, "spot"), ..home })
    }

    /// `None` when the type is not sold here.
    pub(crate) fn on_demand(&self, name: &str) -> Option<Ratio> {
        match &self.on_demand {
            Some(row) => self.by_row(name, row),
            None => self.entry(name).map(|(_, price, _)| price),
        }
    }

    pub(crate) fn spot(&self, name: &str) -> Option<Ratio> {
        self.by_row(name, self.spot.as_ref()?)
    }

    /// The type's name as its cloud writes it.
    pub(crate) fn name_of(&self, name: &str) -> Option<Name> {
        self.entry(name).map(|(name, ..)| name.into())
    }

    fn entry(&self, name: &str) -> Option<(&'static str, Ratio, usize)> {
        let &(cloud, name, price, group) = TYPES.get(&plain(name))?;
        (cloud == self.cloud).then_some((name, price, group))
    }

    fn by_row(&self, name: &str, row: &[&str]) -> Option<Ratio> {
        let (_, price, group) = self.entry(name)?;
        Some(price.portion(row.get(group)?.parse().ok()?, PARTS))
    }
}

fn row(cloud: &str, region: &str, market: &str) -> Option<Vec<&'static str>> {
    let start = format!("{cloud},{region},{market},");
    Some(REGIONS.lines().find_map(|line| line.strip_prefix(&start))?.split(',').collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn price(name: &str, location: Option<&str>) -> (&'static str, bool, f64) {
        let (list, is_elsewhere) = PriceList::of_type(name, location).unwrap();
        (list.region, is_elsewhere, list.on_demand(name).unwrap().into())
    }

    #[test]
    fn every_row_is_read_and_each_cloud_is_dated() {
        assert_eq!(TYPES.len(), PRICES.lines().filter(|line| !line.starts_with('#')).count());
        for cloud in ["aws", "gcp", "azure"] {
            assert!(PriceList::home(cloud).date.starts_with("20"));
        }
    }

    #[test]
    fn a_zone_stands_for_its_region_and_for_no_other() {
        assert_eq!(price("m6i.4xlarge", Some("us-east-1b")), ("us-east-1", false, 0.768));
        assert_eq!(price("n2-standard-8", Some("europe-west10-a")).0, "europe-west10");
        assert_eq!(price("n2-standard-8", Some("europe-west1-b")).0, "europe-west1");
        assert_eq!(price("standard_d8s_v5", Some("eastus2-1")).0, "eastus2");
        assert!(price("Standard_D8s_v5", Some("westeurope")).2 > price("Standard_D8s_v5", None).2);
    }

    #[test]
    fn a_region_with_no_prices_gets_the_home_regions_and_says_so() {
        assert_eq!(price("m6i.4xlarge", Some("eu-west-1a")), ("us-east-1", true, 0.768));
        assert!(PriceList::of_type("r650", None).is_none());
    }

    #[test]
    fn only_google_has_spot_prices() {
        let spot = |name| PriceList::of_type(name, None).unwrap().0.spot(name).map(f64::from);
        assert!(spot("n2-standard-8").is_some_and(|spot| spot < price("n2-standard-8", None).2));
        assert_eq!(spot("m6i.4xlarge"), None);
    }
}
