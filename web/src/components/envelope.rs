//! A workload's further resources, and where it may go.

use nodefit_core::{
    CPU, Change, DISK, GPU, HOSTNAME_LABEL, Kind, MEMORY, Name, Objects, PlacementRule, Platform, Resources, Template,
    Workload, ZONE_LABEL,
};
use yew::prelude::*;

use crate::page::Page;
use crate::state::typed;
use crate::ui::{self, div, text};

/// Those that have a control of their own.
const NAMED: [&str; 4] = [CPU, MEMORY, DISK, GPU];

pub(super) fn resources_and_placement(page: &Page, workload: &Workload) -> Html {
    let (template, requests) = (&workload.template, workload.effective_requests());
    let in_use = requests.iter().any(|(name, amount)| amount > 0 && name != CPU && name != MEMORY)
        || !template.node_selector.is_empty()
        || !template.tolerations.is_empty()
        || workload.sets_limits
        || !rules(template).is_empty();
    page.disclosure("Other resources and placement", in_use, &|| {
        vec![
            div("fields", fields(page, workload, &requests)),
            on_every_node(page, workload),
            limits_switch(page, workload),
            shortcuts(page, template),
            rule_list(page, template),
        ]
    })
}

fn fields(page: &Page, workload: &Workload, requests: &Resources) -> Vec<Html> {
    let (platform, template) = (page.platform(), &workload.template);
    let is_kubernetes = matches!(platform, Platform::Kubernetes | Platform::Armada);
    let amount = |label: &'static str, resource: &'static str, example| {
        let on = page.adjust_workload(label, move |workload, amount| request(workload, resource, amount));
        ui::amount_field(label, resource, platform, requests.get(resource).filter(|&it| it > 0), example, on)
    };
    let on_others = page.adjust_workload("Other resources", |workload, typed: Resources| {
        others(&workload.effective_requests()).iter().for_each(|(name, _)| request(workload, name, None));
        workload.requests.overlay(&typed);
    });
    let on_name = page.adjust_workload("Name", |workload, name: Option<Name>| workload.name = name.unwrap_or_default());
    let on_selector =
        page.adjust_workload("Node selector", |workload, labels| workload.template.node_selector = labels);
    let tolerations = || {
        let on = page.adjust_workload("Tolerations", |workload, typed| workload.template.tolerations = typed);
        let shown = typed::show_tolerations(&template.tolerations);
        ui::wide(ui::text_field(
            "Tolerations",
            &shown,
            "e.g. dedicated=ml:NoSchedule",
            ui::parsed(typed::tolerations, on),
        ))
    };
    let namespace = || {
        let on = page.adjust_workload("Namespace", |workload, name: Option<Name>| {
            workload.move_to(&name.unwrap_or_else(|| Template::default().namespace));
        });
        let named = Some(&template.namespace).filter(|name| **name != Template::default().namespace);
        ui::name_field("Namespace", named, "default", on)
    };
    vec![
        ui::name_field("Name", Some(&workload.name), "", on_name),
        ui::when(platform == Platform::Kubernetes && workload.resize.is_none(), &namespace),
        ui::when(platform != Platform::CubeSandbox, &|| amount("Disk", DISK, "none")),
        ui::when(is_kubernetes, &|| amount("GPUs", GPU, "none")),
        ui::resources_field(
            "Other resources",
            platform,
            &others(requests),
            "e.g. hugepages-2Mi=1Gi, licences=2",
            on_others,
        ),
        ui::labels_field("Node selector", &template.node_selector, "e.g. pool=general", on_selector),
        ui::when(is_kubernetes, &tolerations),
    ]
}

fn others(requests: &Resources) -> Resources {
    requests.iter().filter(|(name, amount)| *amount > 0 && !NAMED.contains(&name.as_str())).collect()
}

/// To ask for none of what a manifest asks for takes an explicit zero.
fn request(workload: &mut Workload, resource: &str, amount: Option<i64>) {
    match amount {
        None if workload.footprint.request(resource) == 0 => workload.requests.remove(resource),
        _ => workload.requests.set(resource, amount.unwrap_or(0)),
    }
}

/// A manifest has its own kind.
fn on_every_node(page: &Page, workload: &Workload) -> Html {
    let on_change = page.adjust_workload("Every node", |workload, is_daemon| {
        workload.kind = if is_daemon { Kind::DaemonSet } else { Kind::Envelope };
    });
    let applies = workload.footprint.containers.is_empty() && page.platform() != Platform::CubeSandbox;
    ui::when(applies, &|| ui::checkbox("Run one on every node", workload.kind == Kind::DaemonSet, on_change.clone()))
}

/// Only a quota or a limit range makes limits matter.
fn limits_switch(page: &Page, workload: &Workload) -> Html {
    let has_policy = |objects: &Objects| !objects.quotas.is_empty() || !objects.limit_ranges.is_empty();
    let applies = workload.sets_limits || has_policy(&page.snapshot().facts().objects) || has_policy(&workload.objects);
    let on_change = page.adjust_workload("Limits", |workload, sets_limits| workload.sets_limits = sets_limits);
    ui::when(applies, &|| ui::checkbox("Missing limits equal the requests", workload.sets_limits, on_change.clone()))
}

fn shortcuts(page: &Page, template: &Template) -> Html {
    let apart = page.edit_workload(|workload| workload.keep_apart(HOSTNAME_LABEL));
    let spread = page.edit_workload(|workload| workload.spread_over(ZONE_LABEL));
    let can_spread = template.spread.is_empty() && !page.cluster().names().zones.is_empty();
    ui::when(matches!(page.platform(), Platform::Kubernetes), &|| {
        div(
            "row",
            vec![
                ui::when(template.pod_anti_affinity.is_empty(), &|| {
                    ui::button("At most one to a node", "small", apart.clone())
                }),
                ui::when(can_spread, &|| ui::button("Spread over zones", "small", spread.clone())),
            ],
        )
    })
}

fn rules(template: &Template) -> Vec<(&'static str, PlacementRule)> {
    let all = [
        (
            template.node_affinity.is_some() || template.node_name.is_some(),
            "Node affinity",
            PlacementRule::NodeSelector,
        ),
        (!template.host_ports.is_empty(), "Host ports", PlacementRule::HostPorts),
        (!template.pod_affinity.is_empty(), "Pod affinity", PlacementRule::PodAffinity),
        (!template.pod_anti_affinity.is_empty(), "Pod anti-affinity", PlacementRule::PodAntiAffinity),
        (!template.spread.is_empty(), "Topology spread", PlacementRule::Spread),
        (!template.domain_limits.is_empty(), "Distinct hosts or properties", PlacementRule::DomainLimits),
    ];
    all.into_iter().filter(|(applies, ..)| *applies).map(|(_, name, rule)| (name, rule)).collect()
}

fn rule_list(page: &Page, template: &Template) -> Html {
    let item = |(name, rule): (&str, PlacementRule)| {
        let relax =
            page.edit(move |scenario| scenario.apply(&Change::Relax { workload: scenario.focus_position(), rule }));
        div("chip", vec![text("span", "", name), ui::remove_button(&format!("Remove: {name}"), relax)])
    };
    div("row", rules(template).into_iter().map(item).collect())
}
