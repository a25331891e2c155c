//! LimitRanger: a namespace's limit ranges fill in what containers leave out, and bound containers, pods and claims.
//!
//! It runs in two steps, as in the API server: [`LimitDefaults`] early in admission, and [`LimitBounds`] late.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use super::lookup::Lookup;
use super::volumes::claims_before_first_pod;
use crate::Name;
use crate::amount::{CPU, MEMORY, Resources, STORAGE, format_quantity};
use crate::framework::{Admission, Bound, Plugin, Rejection};
use crate::model::{Claim, Container, Footprint, LimitItem, LimitRange, LimitScope, Pod, Template, VolumeClaim};
use crate::report::Code;
use crate::scenario::Workload;
use crate::words::listed;

pub(crate) struct LimitDefaults {
    pub lookup: Rc<Lookup>,
}

impl Plugin for LimitDefaults {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        let ranges = self.lookup.limit_ranges(&workload.template.namespace);
        if ranges.is_empty() || admission.exists {
            return;
        }
        for sentence in add_defaults(&ranges, &mut admission.footprint) {
            admission.note(sentence);
        }
    }

    fn admit_replacement(&self, pod: &mut Pod, _rejections: &mut Vec<Rejection>) {
        let ranges = self.lookup.limit_ranges(&pod.template.namespace);
        if ranges.is_empty() {
            return;
        }
        let mut footprint = Footprint::clone(&pod.footprint);
        if !add_defaults(&ranges, &mut footprint).is_empty() {
            pod.footprint = Arc::new(footprint);
        }
    }
}

/// Returns a sentence for each container that gets a default.
fn add_defaults(ranges: &[&LimitRange], footprint: &mut Footprint) -> Vec<String> {
    // The API server picks among rival defaults at random. The larger request is the harder to place.
    let (mut requests, mut limits) = (Resources::default(), Resources::default());
    for (_, item) in items(ranges, LimitScope::Container) {
        requests.raise_to(&item.default_requests);
        limits.raise_to(&item.default_limits);
    }
    // A pod with pod-level limits has had its pod-level requests defaulted by now, to the containers' sum.
    for resource in [CPU, MEMORY] {
        let stating =
            footprint.containers.iter().filter(|container| container.requests.get(resource).is_some()).count();
        let gets_more = requests.get(resource).is_some() && stating < footprint.containers.len();
        if !footprint.pod_limits.is_empty()
            && footprint.pod_requests.get(resource).is_none()
            && stating > 0
            && gets_more
        {
            footprint.pod_requests.set(resource, footprint.containers_request(resource));
        }
    }
    let mut sentences = Vec::new();
    for container in &mut footprint.containers {
        let mut filled = fill(&mut container.requests, &requests, "request");
        filled.extend(fill(&mut container.limits, &limits, "limit"));
        if !filled.is_empty() {
            sentences.push(format!("By a limit range's default, {} gets {}.", container.title(), listed(&filled)));
        }
    }
    sentences
}

fn fill(stated: &mut Resources, defaults: &Resources, noun: &str) -> Vec<String> {
    let mut filled = Vec::new();
    for (resource, amount) in defaults.iter() {
        if stated.get(resource).is_none() {
            stated.set(resource, amount);
            filled.push(format!("a {resource} {noun} of {}", format_quantity(resource, amount)));
        }
    }
    filled
}

fn items<'a>(ranges: &'a [&'a LimitRange], scope: LimitScope) -> impl Iterator<Item = (&'a LimitRange, &'a LimitItem)> {
    let all = ranges.iter().flat_map(|&range| range.items.iter().map(move |item| (range, item)));
    all.filter(move |(_, item)| item.scope == scope)
}

pub(crate) struct LimitBounds {
    pub lookup: Rc<Lookup>,
}

impl Plugin for LimitBounds {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        let ranges = self.lookup.limit_ranges(&workload.template.namespace);
        if ranges.is_empty() || admission.exists {
            return;
        }
        admission.has_size_rules = true;
        let mut rejections = Vec::new();
        for claim in claims_before_first_pod(&self.lookup, workload) {
            rejections.extend(check_claim(&ranges, claim).map(Rejection::preceding_pod));
        }
        check_pod(&ranges, admission.final_footprint(), &mut rejections);
        for claim in &workload.claims {
            if let Claim::EphemeralVolume(spec) = claim {
                rejections.extend(check_claim(&ranges, spec));
            }
        }
        if rejections.is_empty() {
            admission.note(sentence_on_admitted(workload, &ranges));
        }
        admission.rejections.append(&mut rejections);
    }

    fn admit_replacement(&self, pod: &mut Pod, rejections: &mut Vec<Rejection>) {
        let ranges = self.lookup.limit_ranges(&pod.template.namespace);
        if !ranges.is_empty() {
            check_pod(&ranges, &pod.footprint, rejections);
        }
    }

    fn request_range(&self, template: &Template, container: &Container, resource: &str) -> RangeInclusive<i64> {
        let (mut least, mut most) = (0, i64::MAX);
        for (_, item) in items(&self.lookup.limit_ranges(&template.namespace), LimitScope::Container) {
            least = least.max(item.min.amount(resource));
            most = most.min(item.max.get(resource).unwrap_or(i64::MAX));
            for (_, ratio) in item.max_ratios.iter().filter(|(name, _)| name == resource) {
                let by_ratio = (container.limits.amount(resource) as u128 * 1000).div_ceil((*ratio).max(1) as u128);
                least = least.max(by_ratio.try_into().unwrap_or(i64::MAX));
            }
        }
        least..=most
    }
}

fn sentence_on_admitted(workload: &Workload, ranges: &[&LimitRange]) -> String {
    for claim in &workload.claims {
        if let Claim::VolumeTemplate(spec) = claim
            && let Some(cause) = claim_out_of_bounds(ranges, spec)
        {
            return format!("Only replicas of {} whose claims exist can start: {cause}.", workload.name);
        }
    }
    let names: Vec<_> = ranges.iter().map(|range| format!("{}/{}", range.namespace, range.name)).collect();
    format!("{} is within the bounds of {}.", workload.name, listed(&names))
}

/// Why the ranges would refuse a claim of this template. One that exists is not asked again, so a StatefulSet whose template is
/// out of bounds still starts the replicas that have their claims.
pub(super) fn claim_out_of_bounds(ranges: &[&LimitRange], claim: &VolumeClaim) -> Option<Name> {
    // A running set's claims may not be in the input, and then nothing is known of their size.
    if claim.size == 0 {
        return None;
    }
    check_claim(ranges, claim)?.reason.detail
}

fn check_claim(ranges: &[&LimitRange], claim: &VolumeClaim) -> Option<Rejection> {
    items(ranges, LimitScope::VolumeClaim).find_map(|(range, item)| {
        Subject { range, title: format!("the claim {}", claim.name) }.check_size(item, claim.size)
    })
}

fn check_pod(ranges: &[&LimitRange], footprint: &Footprint, rejections: &mut Vec<Rejection>) {
    for fault in footprint.faults() {
        let bound = match fault.container {
            Some(_) => Bound::TooMuch(fault.resource),
            None => Bound::TooLittle(fault.resource),
        };
        let cause = format!("with the namespace's defaults, {}", fault.message);
        rejections.push(Rejection::new(Code::LimitRange, cause, Some(bound)));
    }
    for (range, item) in items(ranges, LimitScope::Container) {
        for container in &footprint.containers {
            let amounts = |resource: &str| (container.requests.get(resource), container.limits.get(resource));
            Subject { range, title: container.title() }.check(item, &amounts, rejections);
        }
    }
    for (range, item) in items(ranges, LimitScope::Pod) {
        let amounts = |resource: &str| {
            let is_stated = footprint.containers.iter().any(|container| container.requests.get(resource).is_some());
            let of_containers = is_stated.then(|| footprint.containers_request(resource));
            (footprint.pod_requests.get(resource).or(of_containers), footprint.stated_limit(resource))
        };
        Subject { range, title: "the pod".into() }.check(item, &amounts, rejections);
    }
}

/// A container, a pod or a claim, under one limit range.
struct Subject<'a> {
    range: &'a LimitRange,
    title: String,
}

/// A resource's request and limit.
type Amounts<'a> = &'a dyn Fn(&str) -> (Option<i64>, Option<i64>);

impl Subject<'_> {
    fn rejection(&self, fact: &str, rule: &str, bound: Option<Bound>) -> Rejection {
        let cause = format!("{} {fact}, and {}/{} {rule}", self.title, self.range.namespace, self.range.name);
        Rejection::new(Code::LimitRange, cause, bound)
    }

    fn check(&self, item: &LimitItem, amounts: Amounts<'_>, rejections: &mut Vec<Rejection>) {
        let has = |resource: &Name, noun: &str, amount: Option<i64>| match amount {
            Some(amount) => format!("has a {resource} {noun} of {}", format_quantity(resource, amount)),
            None => format!("has no {resource} {noun}"),
        };
        for (resource, min) in item.min.iter() {
            let (noun, amount) = match amounts(resource) {
                (request, _) if request.is_none_or(|request| request < min) => ("request", request),
                (_, Some(limit)) if limit < min => ("limit", Some(limit)),
                _ => continue,
            };
            let rule = format!("asks for at least {}", format_quantity(resource, min));
            rejections.push(self.rejection(
                &has(resource, noun, amount),
                &rule,
                Some(Bound::TooLittle(resource.clone())),
            ));
        }
        for (resource, max) in item.max.iter() {
            let (noun, amount) = match amounts(resource) {
                (_, limit) if limit.is_none_or(|limit| limit > max) => ("limit", limit),
                (Some(request), _) if request > max => ("request", Some(request)),
                _ => continue,
            };
            let rule = format!("allows at most {}", format_quantity(resource, max));
            let bound = amount.map(|_| Bound::TooMuch(resource.clone()));
            rejections.push(self.rejection(&has(resource, noun, amount), &rule, bound));
        }
        for (resource, most) in &item.max_ratios {
            let (request, limit) = amounts(resource);
            let (request, limit) = (request.filter(|&request| request > 0), limit.filter(|&limit| limit > 0));
            let is_within =
                |(request, limit): (i64, i64)| i128::from(limit) * 1000 <= i128::from(request) * i128::from(*most);
            if !request.zip(limit).is_some_and(is_within) {
                let fact = format!("{} and {}", has(resource, "request", request), has(resource, "limit", limit));
                let rule = format!("needs a limit of at most {} times the request", *most as f64 / 1000.0);
                rejections.push(self.rejection(&fact, &rule, limit.map(|_| Bound::TooLittle(resource.clone()))));
            }
        }
    }

    fn check_size(&self, item: &LimitItem, size: i64) -> Option<Rejection> {
        let rule = match (item.min.get(STORAGE), item.max.get(STORAGE)) {
            (Some(min), _) if size < min => format!("asks for at least {}", format_quantity(STORAGE, min)),
            (_, Some(max)) if size > max => format!("allows at most {}", format_quantity(STORAGE, max)),
            _ => return None,
        };
        Some(self.rejection(&format!("requests {}", format_quantity(STORAGE, size)), &rule, None))
    }
}
