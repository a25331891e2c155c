//! The configs of the scheduler, the executor and the server. Keys left out keep their shipped values.

use nodefit_core::{ArmadaClass, ArmadaConfig, ArmadaExecutor, FloatingResource, Name};

use super::server;
use crate::error::Result;
use crate::kubernetes::fields::{flag, names, optional_name, quantity, required_name, resources};
use crate::limits;
use crate::tree::{Kind, Value};

const MINIMUM: &str = "minimumResourcesMarkedAllocatedToNonArmadaPodsPerNode";
const SIGNS: [&str; 11] = [
    "pools",
    "indexedResources",
    "indexedTaints",
    "priorityClasses",
    "defaultPriorityClassName",
    "priorityClassNameOverride",
    "respectNodePodLimits",
    "supportedResourceTypes",
    "indexedNodeLabels",
    "floatingResources",
    "maximumSchedulingBurst",
];
const EXECUTOR_SIGNS: [&str; 4] = [MINIMUM, "trackedNodeLabels", "toleratedTaints", "nodePoolLabel"];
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
    let is_executor = |value: Value| {
        EXECUTOR_SIGNS.iter().any(|key| value.get("kubernetes").get(key).exists())
            || value.get("application").get("pool").exists() && value.get("application").get("clusterId").exists()
    };
    let executor = find(document, DEEPEST, &is_executor);
    let minimum = find(document, DEEPEST, &|value| value.key() == MINIMUM);
    let submission = find(document, DEEPEST, &server::is_submission);
    if [scheduling, executor, minimum, submission].iter().all(Option::is_none) {
        return Ok(false);
    }
    let config = config.get_or_insert_with(|| ArmadaConfig { lacks_scheduler: true, ..ArmadaConfig::default() });
    if let Some(scheduling) = scheduling {
        config.lacks_scheduler = false;
        read_scheduling(scheduling, config)?;
    }
    if let Some(executor) = executor {
        read_executor(executor, config)?;
    }
    if let Some(minimum) = minimum {
        config.executor.get_or_insert_default();
        config.non_armada_minimum = resources(minimum)?;
    }
    if let Some(submission) = submission {
        config.server = Some(server::read(submission)?);
    }
    Ok(true)
}

fn read_scheduling(scheduling: Value, config: &mut ArmadaConfig) -> Result<()> {
    for setting in scheduling.children() {
        match setting.key() {
            "priorityClasses" if setting.exists() => config.priority_classes = classes(setting)?,
            "defaultPriorityClassName" if setting.exists() => config.default_class = setting.text().into(),
            "priorityClassNameOverride" => config.class_override = optional_name(setting),
            "respectNodePodLimits" => config.respect_pod_limits = flag(setting)?,
            "indexedNodeLabels" => config.indexed_labels = names(list(setting)?),
            "indexedTaints" => config.indexed_taints = names(list(setting)?),
            "pools" if setting.exists() => {
                config.pools =
                    list(setting)?.children().map(|pool| required_name(pool, "name")).collect::<Result<_>>()?;
            }
            "indexedResources" if setting.exists() => config.index = index(list(setting)?)?,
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

fn index(resources: Value) -> Result<Vec<(Name, i64)>> {
    let mut index = Vec::new();
    for resource in resources.children() {
        let name = required_name(resource, "name")?;
        let resolution = quantity(&name, resource.get("resolution"))?;
        index.push((name, resolution));
    }
    Ok(index)
}

fn read_executor(document: Value, config: &mut ArmadaConfig) -> Result<()> {
    let (kubernetes, application) = (document.get("kubernetes"), document.get("application"));
    let mut executor = ArmadaExecutor::default();
    if kubernetes.get("trackedNodeLabels").exists() {
        executor.tracked_labels = names(list(kubernetes.get("trackedNodeLabels"))?);
    }
    executor.tolerated_taints = names(list(kubernetes.get("toleratedTaints"))?);
    executor.pool = optional_name(application.get("pool")).unwrap_or(executor.pool);
    executor.pool_label = optional_name(kubernetes.get("nodePoolLabel")).unwrap_or(executor.pool_label);
    executor.has_reserved_pools = application.get("reservedNodePoolSuffix").as_str() != Some("");
    config.executor = Some(executor);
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

pub(super) fn list(value: Value) -> Result<Value> {
    if matches!(value.kind(), Kind::List | Kind::Null) { Ok(value) } else { Err(value.expected("a list")) }
}

fn find<'a>(value: Value<'a>, depth: usize, is_wanted: &dyn Fn(Value) -> bool) -> Option<Value<'a>> {
    if is_wanted(value) {
        return Some(value);
    }
    let depth = depth.checked_sub(1)?;
    value.children().find_map(|child| find(child, depth, is_wanted))
}
