//! The scheduler's config, and the executor's one setting that bears on room. Keys left out keep their shipped values.

use nodefit_core::{ArmadaClass, ArmadaConfig, FloatingResource, Name};

use crate::error::Result;
use crate::kubernetes::fields::{flag, names, optional_name, quantity, required_name, resources};
use crate::limits;
use crate::tree::{Kind, Value};

const MINIMUM: &str = "minimumResourcesMarkedAllocatedToNonArmadaPodsPerNode";
const SIGNS: [&str; 8] = [
    "priorityClasses",
    "defaultPriorityClassName",
    "priorityClassNameOverride",
    "respectNodePodLimits",
    "supportedResourceTypes",
    "indexedNodeLabels",
    "floatingResources",
    "maximumSchedulingBurst",
];
const UNMODELLED: [&str; 6] = [
    "awayNodeTypes",
    "experimentalMarketScheduling",
    "marketDriven",
    "maximumResourceFractionPerQueue",
    "maximumSchedulingRate",
    "maximumPerQueueSchedulingRate",
];
/// Helm values and the operator's resources nest the config under keys of their own.
const DEEPEST: usize = 4;

/// Returns whether the document held any of Armada's config.
pub(super) fn read(document: Value, config: &mut Option<ArmadaConfig>) -> Result<bool> {
    let is_scheduling = |value: Value| value.key() == "scheduling" && SIGNS.iter().any(|key| value.get(key).exists());
    let scheduling = find(document, DEEPEST, &is_scheduling);
    let minimum = find(document, DEEPEST, &|value| value.key() == MINIMUM);
    if let Some(scheduling) = scheduling {
        read_scheduling(scheduling, config.get_or_insert_default())?;
    }
    if let Some(minimum) = minimum {
        config.get_or_insert_default().non_armada_minimum = resources(minimum)?;
    }
    Ok(scheduling.is_some() || minimum.is_some())
}

fn read_scheduling(scheduling: Value, config: &mut ArmadaConfig) -> Result<()> {
    for setting in scheduling.children() {
        match setting.key() {
            "priorityClasses" if setting.exists() => config.priority_classes = classes(setting)?,
            "defaultPriorityClassName" if setting.exists() => config.default_class = setting.text().into(),
            "priorityClassNameOverride" => config.class_override = optional_name(setting),
            "respectNodePodLimits" => config.respect_pod_limits = flag(setting)?,
            "indexedNodeLabels" => config.indexed_labels = names(list(setting)?),
            "floatingResources" => config.floating = floating(list(setting)?)?,
            "supportedResourceTypes" if setting.exists() => {
                let named = list(setting)?.children().map(|resource| required_name(resource, "name"));
                config.supported_resources = named.collect::<Result<_>>()?;
            }
            _ => {}
        }
    }
    let burst = |key| scheduling.get(key).integer::<u32>();
    if let bursts @ ([Some(_), _] | [_, Some(_)]) =
        [burst("maximumSchedulingBurst")?, burst("maximumPerQueueSchedulingBurst")?]
    {
        let [overall, per_queue] = bursts.map(|burst| burst.unwrap_or(ArmadaConfig::default().largest_gang));
        config.largest_gang = overall.min(per_queue);
    }
    let is_set = |value: Value| value.has_children() || !matches!(value.text(), "" | "false");
    let is_used = |key: &&str| find(scheduling, DEEPEST, &|value| value.key() == *key && is_set(value)).is_some();
    config.unmodelled = UNMODELLED.into_iter().filter(is_used).map(Name::new_static).collect();
    Ok(())
}

fn classes(map: Value) -> Result<Vec<ArmadaClass>> {
    if map.kind() != Kind::Map {
        return Err(map.expected("a map of classes by name"));
    }
    limits::CLASSES.check(map.children().count(), map.line())?;
    let class = |class: Value| {
        let priority = class.get("priority").integer()?.filter(|priority| *priority >= 0);
        let priority = priority.ok_or_else(|| class.error("a class needs a \"priority\" of 0 or more"))?;
        Ok(ArmadaClass { name: class.key().into(), priority, preemptible: flag(class.get("preemptible"))? })
    };
    map.children().map(class).collect()
}

fn floating(resources: Value) -> Result<Vec<FloatingResource>> {
    let mut all = Vec::new();
    for resource in resources.children() {
        let name = required_name(resource, "name")?;
        for pool in list(resource.get("pools"))?.children() {
            let quantity = quantity(&name, pool.get("quantity"))?;
            all.push(FloatingResource { name: name.clone(), pool: required_name(pool, "name")?, quantity });
        }
    }
    Ok(all)
}

fn list(value: Value) -> Result<Value> {
    if matches!(value.kind(), Kind::List | Kind::Null) { Ok(value) } else { Err(value.expected("a list")) }
}

fn find<'a>(value: Value<'a>, depth: usize, is_wanted: &dyn Fn(Value) -> bool) -> Option<Value<'a>> {
    if is_wanted(value) {
        return Some(value);
    }
    let depth = depth.checked_sub(1)?;
    value.children().find_map(|child| find(child, depth, is_wanted))
}
