//! Everything in a scenario that makes the answers differ from the cluster as it was read.

use std::rc::Rc;

use nodefit_core::{CPU, MEMORY, Planner, RatioAt, Scenario};
use nodefit_render::{count, describe_edit};

use super::typed;
use super::workloads::remove_at;

/// A what-if or an assumption, and how to take it back.
pub(crate) struct Departure {
    pub label: String,
    pub remove: Rc<dyn Fn(&mut Scenario)>,
}

fn departure(label: String, remove: impl Fn(&mut Scenario) + 'static) -> Departure {
    Departure { label, remove: Rc::new(remove) }
}

/// Ratios, reservations and changes to the cluster.
pub(crate) fn what_ifs(planner: &Planner, scenario: &Scenario) -> Vec<Departure> {
    let mut all = policy_what_ifs(planner, scenario);
    for (at, edit) in scenario.edits.iter().enumerate() {
        all.push(departure(describe_edit(edit, planner.platform(scenario)), move |scenario| {
            remove_at(&mut scenario.edits, at)
        }));
    }
    if scenario.node_autoscaler {
        all.push(departure("The node autoscaler adds nodes".into(), |scenario| scenario.node_autoscaler = false));
    }
    all
}

/// Ratios and reservations. A ratio that is set to the cluster's own is no what-if.
pub(crate) fn policy_what_ifs(planner: &Planner, scenario: &Scenario) -> Vec<Departure> {
    let (policy, mut all) = (&scenario.policy, Vec::new());
    let without_ratios = Scenario { policy: policy.today(), ..Scenario::default() };
    let is_what_if = |ratio, resource| policy.preset.is_some() || ratio != planner.ratio(&without_ratios, resource);
    if let Some(preset) = policy.preset {
        all.push(departure(format!("Ratios of {}", preset.label()), |scenario| scenario.policy.preset = None));
    }
    if let Some(ratio) = policy.cpu_ratio.filter(|&ratio| is_what_if(ratio, CPU)) {
        all.push(departure(format!("CPU ×{ratio}"), |scenario| scenario.policy.cpu_ratio = None));
    }
    if let Some(ratio) = policy.memory_ratio.filter(|&ratio| is_what_if(ratio, MEMORY)) {
        all.push(departure(format!("Memory ×{ratio}"), |scenario| scenario.policy.memory_ratio = None));
    }
    if !policy.reserved.is_empty() {
        let label = format!("Reserve {}", typed::show_resources(&policy.reserved, planner.platform(scenario)));
        all.push(departure(label, |scenario| scenario.policy.reserved = Default::default()));
    }
    if !policy.groups.is_empty() {
        let label = format!("Own settings for {}", count(policy.groups.len(), "node group"));
        all.push(departure(label, |scenario| scenario.policy.groups.clear()));
    }
    all
}

/// What the user has said about the cluster, where the input does not show it.
pub(crate) fn assumptions(scenario: &Scenario) -> Vec<Departure> {
    let mut all = Vec::new();
    if scenario.empty {
        all.push(departure("Empty nodes".into(), |scenario| scenario.empty = false));
    }
    for &assumption in &scenario.assumptions {
        all.push(departure(assumption.statement().into(), move |scenario| {
            scenario.assumptions.retain(|&it| it != assumption)
        }));
    }
    if let Some(design) = scenario.policy.ratio_at {
        let label = match design {
            RatioAt::None => "No ratio is applied",
            RatioAt::Scheduler => "The scheduler applies ratios",
            RatioAt::Node => "The nodes apply ratios",
            RatioAt::Both => "Ratios are applied twice",
        };
        all.push(departure(label.into(), |scenario| scenario.policy.ratio_at = None));
    }
    for (at, pool) in scenario.pools.iter().enumerate() {
        if let Some(used) = pool.used {
            all.push(departure(format!("{used} {} in use", pool.name), move |scenario| forget_use(scenario, at)));
        }
    }
    if scenario.protect != Default::default() {
        all.push(departure("Some pods are never evicted".into(), |scenario| scenario.protect = Default::default()));
    }
    all
}

/// A pool with no total of its own was listed only to say how much of it is in use.
fn forget_use(scenario: &mut Scenario, at: usize) {
    match scenario.pools.get_mut(at) {
        Some(pool) if pool.total.is_some() => pool.used = None,
        _ => remove_at(&mut scenario.pools, at),
    }
}
