//! The catalogue as the engine asks for it, to price a running cluster and to look for cheaper nodes.

use nodefit_core::{Offer, OfferQuery, SizingOptions};

use crate::catalogue::{SHAPES, Shape};
use crate::list_prices::PriceList;
use crate::machine::Machine;

/// A [`Catalogue`](nodefit_core::Catalogue).
///
/// ```
/// use nodefit_core::OfferQuery;
/// let offers = nodefit_sizing::offers(&OfferQuery { instance: "m6i.4xlarge".into(), ..OfferQuery::default() });
/// assert_eq!(offers[0].region, "us-east-1");
/// ```
pub fn offers(query: &OfferQuery) -> Vec<Offer> {
    let Some((list, is_elsewhere)) = PriceList::of_type(&query.instance, query.location.as_deref()) else {
        return Vec::new();
    };
    let offer = |name: &str, shape: Option<&Shape>| {
        let mut offer = Offer {
            instance: list.name_of(name)?,
            region: list.region.into(),
            is_elsewhere,
            date: list.date.into(),
            hourly_price: list.on_demand(name)?,
            hourly_spot_price: list.spot(name),
            ..Offer::default()
        };
        if let Some(shape) = shape {
            let cloud = shape.cloud?;
            let machine = Machine::estimate(shape, cloud.provider().reservations()[0], &SizingOptions::default());
            offer.class =
                format!("{} {} {}", cloud.key(), if shape.arm { "arm64" } else { "amd64" }, shape.gpu_model).into();
            offer.allocatable = machine.allocatable().clone();
        }
        Some(offer)
    };
    let name = list.name_of(&query.instance).unwrap_or_default();
    let own = SHAPES.iter().find(|shape| shape.name == name);
    let mut offers: Vec<_> = offer(&name, own).into_iter().collect();
    if let Some(own) = own.filter(|_| query.with_alternatives) {
        let is_alike =
            |shape: &&Shape| (shape.cloud, shape.arm, &shape.gpu_model) == (own.cloud, own.arm, &own.gpu_model);
        let alike = SHAPES.iter().filter(|shape| shape.ranked).filter(is_alike);
        offers.extend(alike.filter_map(|shape| offer(&shape.name, Some(shape))));
    }
    offers
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alternatives(instance: &str) -> Vec<String> {
        let query = OfferQuery { instance: instance.into(), location: None, with_alternatives: true };
        offers(&query).iter().skip(1).map(|offer| offer.instance.to_string()).collect()
    }

    #[test]
    fn alternatives_keep_the_cloud_the_architecture_and_the_gpu_model() {
        assert!(alternatives("g5.2xlarge").iter().all(|name| name.starts_with("g5.")));
        assert!(alternatives("m7g.large").iter().all(|name| name.contains("g.")));
        let general = alternatives("m6i.large");
        assert!(general.contains(&"c6a.xlarge".into()));
        assert!(general.iter().all(|name| !name.contains("g.") && !name.starts_with(['g', 'p', 't'])));
    }

    #[test]
    fn a_retired_type_and_one_of_unknown_size_have_a_price_and_are_no_alternative() {
        for instance in ["Standard_NC6s_v3", "Standard_DS2_v2"] {
            let query = OfferQuery { instance: instance.into(), location: None, with_alternatives: true };
            assert_eq!(offers(&query).len(), 1, "{instance}");
        }
    }
}
