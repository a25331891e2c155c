//! The `scheduler` section of CubeMaster's configuration, and `host.quota` of a Cubelet's.

use nodefit_core::{
    CPU, CubeMaster, CubeRatios, CubeTypeSettings, Cubelet, LargeSandboxes, MEMORY, MIB, Name, PODS, Ratio, Resources,
    parse_quantity,
};

use super::{decimal, positive, ratio};
use crate::error::{Result, quote};
use crate::kubernetes::fields::{duration, flag, names, quantity};
use crate::limits;
use crate::output::Output;
use crate::tree::Value;

const MASTER_KEYS: [&str; 10] = [
    "profiles",
    "overcommit_ratio",
    "node_max_",
    "max_mvm_",
    "filter",
    "priority_select_num",
    "metric_update_timeout",
    "ignore_redis_allocation",
    "disk_usage_max_percent",
    "large_size_affinity_conf",
];
const TYPE_KEYS: [&str; 4] =
    ["overcommit_ratio_conf", "node_max_mem_reserved_conf", "node_max_mvm_num_conf", "large_size_affinity_conf"];

pub(super) fn is_master(scheduler: Value) -> bool {
    scheduler.children().any(|setting| MASTER_KEYS.iter().any(|start| setting.key().starts_with(start)))
}

pub(super) fn read_master(scheduler: Value, output: &mut Output) -> Result<()> {
    let filters = scheduler.get("filter").get("enable_filters");
    if filters.as_str().is_some() {
        return Err(filters.expected("a list"));
    }
    let profiles = scheduler.get("profiles");
    let mut master = CubeMaster {
        all: CubeTypeSettings {
            ratios: master_ratios(scheduler.get("overcommit_ratio"), output),
            reserve: mebibytes(scheduler.get("node_max_mem_reserved_in_mb"))?,
            sandbox_cap: positive(scheduler.get("node_max_mvm_num"))?,
            cap_share: decimal(scheduler.get("node_max_mvm_num_reserve_num_percent"))?,
            ..CubeTypeSettings::default()
        },
        by_type: Vec::new(),
        filters: filters.exists().then(|| names(filters)),
        ignore_booked: flag(scheduler.get("ignore_redis_allocation"))?,
        request_limit: sizes(scheduler, "max_mvm_cpu", "max_mvm_memory")?,
        max_cpu_percent: decimal(scheduler.get("node_max_cpu_util"))?,
        max_disk_percent: decimal(scheduler.get("disk_usage_max_percent"))?,
        metrics_timeout: duration(scheduler.get("metric_update_timeout"))?,
        has_unknown_filters: profiles.children().any(|profile| profile.get("filters").has_children()),
    };
    if profiles.has_children() {
        // Every profile runs these, whatever `enable_filters` says.
        master.filters.get_or_insert_default().extend(["cpu", "mem", "disk"].map(Name::new_static));
    }
    for entry in TYPE_KEYS.iter().flat_map(|key| scheduler.get(key).children()) {
        if master.by_type.iter().all(|(name, _)| name != entry.key()) {
            master.by_type.push((Name::new(entry.key()), type_settings(scheduler, entry.key(), output)?));
            limits::LABELS.check(master.by_type.len(), entry.line())?;
        }
    }
    if scheduler.get("affinityconf").children().any(|rule| rule.get("enable").text() == "true") {
        let message = "affinityconf keeps some sandboxes to some clusters, which nodefit does not model";
        output.warn(Some(scheduler.get("affinityconf").line()), "not-modelled", message);
    }
    output.builder.facts.cube.get_or_insert_default().master = Some(master);
    Ok(())
}

fn type_settings(scheduler: Value, instance_type: &str, output: &mut Output) -> Result<CubeTypeSettings> {
    let [ratios, reserve, cap, large] = TYPE_KEYS.map(|key| scheduler.get(key).get(instance_type));
    let marks = sizes(large, "cpu_lower_water_mark", "memory_lower_water_mark")?;
    Ok(CubeTypeSettings {
        ratios: master_ratios(ratios, output),
        reserve: mebibytes(reserve.get("max_mem_reserved_in_mb"))?,
        reserve_share: decimal(reserve.get("max_mem_reserved_in_mb_percent"))?,
        sandbox_cap: positive(cap.get("mvm_num"))?,
        cap_share: decimal(cap.get("mvm_num_reserve_num_percent"))?,
        large: flag(large.get("enable"))?
            .then(|| LargeSandboxes { marks, below: large.get("operator").text() == "Lt" }),
    })
}

/// A side that is missing or invalid falls back to the built-in ratio, and not to the global setting.
fn master_ratios(pair: Value, output: &mut Output) -> Option<CubeRatios> {
    let mut side = |key: &str, built_in: u32| {
        let (value, ratio) = (pair.get(key), ratio(pair.get(key)));
        if ratio.is_none() {
            let fault = if value.exists() {
                format!("is {}, which is not valid", quote(value.text()))
            } else {
                "is missing".into()
            };
            let message = format!(
                "{key} of {} {fault}, so a master that applies ratios uses its built-in {built_in}",
                quote(pair.key())
            );
            output.warn(Some(value.line()), "invalid-ratio", &message);
        }
        ratio
    };
    pair.exists().then(|| CubeRatios { cpu: side("cpu_ratio", 3), memory: side("mem_ratio", 2) })
}

pub(super) fn read_cubelet(quota: Value, output: &mut Output) -> Result<()> {
    let mut cubelet = Cubelet::default();
    for (resource, key) in [(CPU, "mcpu_limit"), (PODS, "mvm_limit")] {
        positive(quota.get(key))?.into_iter().for_each(|limit| cubelet.limits.set(resource, limit));
    }
    let memory = quota.get("mem_limit");
    match parse_quantity(MEMORY, memory.text()) {
        Ok(limit @ MIB..) => cubelet.limits.set(MEMORY, limit / MIB * MIB),
        _ if matches!(memory.text(), "" | "0") => {}
        _ => {
            let message =
                format!("mem_limit {} is not a size such as 48Gi, so it counts as unset", quote(memory.text()));
            output.warn(Some(memory.line()), "ignored-key", &message);
        }
    }
    let mut own_ratio = |key: &str| {
        let (value, ratio) = (quota.get(key), ratio(quota.get(key)));
        if value.exists() && ratio.is_none() {
            output.warn(Some(value.line()), "invalid-ratio", &format!("{key} is not valid, so its default is used"));
        }
        ratio
    };
    cubelet.ratios = CubeRatios { cpu: own_ratio("cpu_overcommit_ratio"), memory: own_ratio("mem_overcommit_ratio") };
    cubelet.factors = CubeRatios {
        cpu: factor(quota.get("cpu_overcommit_factor"), 20, cubelet.limits.get(CPU), output)?,
        memory: factor(quota.get("mem_overcommit_factor"), 3, cubelet.limits.get(MEMORY), output)?,
    };
    let cubelets = &mut output.builder.facts.cube.get_or_insert_default().cubelets;
    cubelets.retain(|known| *known != cubelet);
    cubelets.push(cubelet);
    limits::LABELS.check(cubelets.len(), quota.line())
}

/// Zero is the default. A Cubelet refuses to start on one that is out of range.
fn factor(value: Value, most: u32, limit: Option<i64>, output: &mut Output) -> Result<Option<Ratio>> {
    let factor = ratio(value).filter(|&factor| factor <= Ratio::percent(most * 100));
    if factor.is_none() && !value.text().bytes().all(|byte| matches!(byte, b'0' | b'.')) {
        return Err(value.expected(&format!("from 0 to {most}")));
    }
    if factor.and(limit).is_some() {
        output.warn(Some(value.line()), "ignored-key", &format!("{} is ignored, because a limit is set", value.key()));
    }
    Ok(factor)
}

fn mebibytes(value: Value) -> Result<Option<i64>> {
    Ok(positive(value)?.map(|amount| amount.saturating_mul(MIB)))
}

fn sizes(map: Value, cpu: &str, memory: &str) -> Result<Resources> {
    let given =
        [(CPU, map.get(cpu)), (MEMORY, map.get(memory))].into_iter().filter(|(_, size)| !size.text().is_empty());
    given.map(|(resource, size)| Ok((resource, quantity(resource, size)?))).collect()
}
