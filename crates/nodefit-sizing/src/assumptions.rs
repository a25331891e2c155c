//! What a sizing takes for granted, and what it cannot know.

use nodefit_core::{
    Claim, DISK, Name, PODS, Platform, Pricing, Provider, Ratio, Resources, Scenario, SizingOptions, Warning,
};

use crate::catalogue::{header, price_lists};
use crate::machine::platform_daemonsets;
use crate::pool::Pool;
use crate::reservation::{CHECKED, KUBELET_MAX_PODS};
use crate::rules::Rules;

pub(crate) fn list(scenario: &Scenario, zones: u32, pools: usize) -> Vec<String> {
    let options = &scenario.sizing;
    let mut lines = match (&options.node, options.provider) {
        (None, Some(provider)) => about_provider(provider, options, &scenario.pricing),
        (room, _) if room.as_ref().is_some_and(|room| room.get(PODS).is_none()) && options.max_pods.is_none() => {
            vec![format!("A node's room is as stated, with the kubelet's default of {KUBELET_MAX_PODS} pod slots.")]
        }
        _ => vec!["A node's room is as stated.".to_owned()],
    };
    let daemonsets = platform_daemonsets(options);
    let mut add = |applies: bool, line: String| lines.extend(applies.then_some(line));
    let source =
        if options.daemonsets.is_some() { "as stated" } else { "as is usual there; state your own if they differ" };
    add(
        !daemonsets.is_empty(),
        format!("The platform's DaemonSets take {} on each node, {source}.", amounts(&daemonsets)),
    );
    add(options.spare_nodes > 0, format!("Spare nodes in every count: {} for each pool.", options.spare_nodes));
    add(zones > 1, format!("There are {zones} zones, each with the same number of nodes."));
    add(options.survive_zone_loss, "The counts leave enough room after one zone is lost, spare nodes included.".into());
    let percent = options.utilisation.unwrap_or(100);
    add(percent < 100, format!("At most {percent}% of allocatable CPU and memory is requested, before spare nodes."));
    add(pools > 1, "Each pool's nodes run only its own workloads: taint them to keep others off.".into());
    add(scenario.growth != Ratio::ONE, format!("Replicas are multiplied by {}.", scenario.growth));
    add(scenario.autoscale, "Autoscaled workloads are at their maximum.".into());
    add(true, "The nodes hold nothing else. Control plane nodes are not counted.".into());
    lines
}

fn about_provider(provider: Provider, options: &SizingOptions, pricing: &Pricing) -> Vec<String> {
    let (lists, has_region) = price_lists(provider, pricing);
    let lists: Vec<_> = lists.iter().map(|list| format!("{} of {}", list.region, list.date)).collect();
    let rule = options.reservation.unwrap_or(provider.reservations()[0]);
    let mut lines = vec![
        format!(
            "Allocatable is an estimate by {}'s rule ({}), as of {CHECKED}. Counts use the low end of its memory range.",
            provider.title(),
            rule.title()
        ),
        format!("Instance types are as of {}, from {}.", header("shapes"), header("sources")),
        format!(
            "Costs are estimates from on-demand list prices in {}, for 730 hours a month. Types with no price rank \
             after the rest, by waste.",
            lists.join(", ")
        ),
    ];
    if let Some(region) = pricing.region.as_ref().filter(|_| !has_region) {
        lines.push(format!("Prices in {region} are not known, and may differ."));
    }
    lines.extend(Some(pricing.adjustments()).filter(|sentences| !sentences.is_empty()));
    let prices = options.shapes.iter().filter_map(|own| Some(format!("{} at {}", own.name, own.hourly_price?)));
    let prices = prices.collect::<Vec<_>>().join(", ");
    if !prices.is_empty() {
        lines.push(format!("Own prices for a node, by the hour: {prices}."));
    }
    if let Some(limit) = options.max_pods {
        lines.push(format!("A node runs at most {limit} pods, and the network has addresses for them all."));
    }
    if !options.arm && options.instances.is_empty() {
        lines.push("Arm instance types are left out, since the images may not run on them.".into());
    }
    lines
}

fn amounts(resources: &Resources) -> String {
    resources.iter().map(|(name, amount)| Platform::Kubernetes.describe(name, amount)).collect::<Vec<_>>().join(", ")
}

pub(crate) fn about_workloads(scenario: &Scenario, pools: &[(Pool, Rules)]) -> Vec<Warning> {
    let options = &scenario.sizing;
    let mut warnings = Vec::new();
    let mut warn = |applies: bool, code, message: &str| warnings.extend(applies.then(|| Warning::new(code, message)));
    let is_unmeasured = matches!(options.provider, Some(Provider::Openshift | Provider::Kubeadm));
    warn(
        is_unmeasured && options.node.is_none() && options.daemonsets.is_none(),
        "daemonsets-unknown",
        "This platform's own DaemonSets vary too much to assume, so none are counted. State what they request.",
    );
    let policy = &scenario.policy;
    warn(
        [policy.cpu_ratio, policy.memory_ratio].into_iter().flatten().any(|ratio| ratio != Ratio::ONE),
        "ratio-ignored",
        "Overcommit ratios do not change these counts: Kubernetes never places requests beyond allocatable. To \
         overcommit, lower the requests.",
    );
    let has_disk =
        options.node.iter().chain(options.shapes.iter().map(|own| &own.size)).any(|size| size.get(DISK).is_some());
    warn(
        !has_disk && pools.iter().any(|(pool, _)| pool.total_requests().amount(DISK) > 0),
        "disk-unknown",
        "Disk requests are not counted, because a node's disk is chosen apart from its type. Give each node enough.",
    );
    let has_rules = pools.iter().any(|(_, rules)| !rules.topology.is_empty());
    warn(
        has_rules && (options.survive_zone_loss || options.spare_nodes > 0),
        "rules-after-loss",
        "There is room after a loss, but a spread or zone rule can still keep a replacement Pending until the lost \
         nodes return or are deleted.",
    );
    let crosses_pools = |(pool, _): &(Pool, Rules)| {
        let mut terms = pool.members.iter().flat_map(|member| &member.workload.template.pod_anti_affinity);
        terms.any(|term| term.topology_key != nodefit_core::HOSTNAME_LABEL)
    };
    warn(
        pools.len() > 1 && pools.iter().any(crosses_pools),
        "not-modelled",
        "Anti-affinity between zones is followed inside each pool, and not between pools.",
    );
    for listed in &options.pools {
        let is_missing = |name: &&Name| scenario.workloads.iter().all(|workload| workload.name != **name);
        for name in listed.workloads.iter().filter(is_missing) {
            warn(
                true,
                "unused-setting",
                &format!("The pool {} lists {name}, which is not in this install.", listed.name),
            );
        }
        let is_unused = listed.workloads.is_empty() && pools.iter().all(|(pool, _)| pool.name != listed.name);
        warn(is_unused, "unused-setting", &format!("No workload is in the pool {}.", listed.name));
    }
    for member in pools.iter().flat_map(|(pool, _)| &pool.members) {
        let (workload, template) = (&member.workload, &member.workload.template);
        let others = [
            (template.runtime_class.is_some(), "a runtime class, whose overhead is unknown"),
            (workload.claims.iter().any(Claim::is_for_volume), "a volume claim"),
            (!workload.claims.iter().all(Claim::is_for_volume), "a resource claim"),
            (!workload.objects.limit_ranges.is_empty(), "a limit range, which may give it other requests"),
            (template.node_name.is_some(), "a fixed node name"),
            (workload.gang.as_ref().is_some_and(|gang| gang.uniform_by.is_some()), "a gang's uniformity label"),
        ];
        let others = others.into_iter().filter_map(|(uses, what)| uses.then_some(what));
        for what in template.unmodelled.iter().map(|what| what.as_str()).chain(others) {
            warn(true, "not-modelled", &format!("{} uses {what}. Sizing leaves that out.", workload.name));
        }
        for fault in &workload.faults {
            warn(
                true,
                "invalid-manifest",
                &format!("The API server would refuse {}: {}.", workload.name, fault.message),
            );
        }
    }
    warnings
}
