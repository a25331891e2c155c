//! A node from either list. The lists leave out zero values, so what is absent is zero.

use nodefit_core::{
    CPU, CubeNode, HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, MEMORY, MIB, Node, NodeSize, PODS, POOL_LABEL, Resources,
    Usage, ZONE_LABEL,
};

use super::decimal;
use crate::error::Result;
use crate::kubernetes::fields::{flag, labels, optional_name, required_name, seconds};
use crate::output::Output;
use crate::tree::Value;

const DISABLED_LABEL: &str = "cube.cloud.tencentcloud.com/scheduling-disabled";

pub(super) fn read(value: Value, output: &mut Output) -> Result<()> {
    let mut node = Node { name: required_name(value, "InstanceID")?, usage: Usage::Reported, ..Node::default() };
    node.labels = labels(value.get("NodeLabels"))?;
    node.labels.insert(HOSTNAME_LABEL, node.name.clone());
    for (label, key) in [(INSTANCE_TYPE_LABEL, "InstanceType"), (POOL_LABEL, "ClusterLabel"), (ZONE_LABEL, "Zone")] {
        if let Some(name) = optional_name(value.get(key)) {
            node.labels.insert(label, name);
        }
    }
    node.not_ready = !flag(value.get("Healthy"))?;
    node.cordoned =
        flag(value.get("SchedulingDisabled"))? || node.labels.get(DISABLED_LABEL).is_some_and(|on| on == "true");

    let (facts, count) = (value.get("HostFacts"), |key| scaled(value.get(key), 1));
    let mut quota = Resources::cpu_memory(count("QuotaCpu")?, scaled(value.get("QuotaMem"), MIB)?);
    let (mut physical, memory_quota) = (Resources::default(), quota.amount(MEMORY));
    set_if_given(&mut quota, PODS, count("MaxMvmLimit")?);
    set_if_given(&mut physical, CPU, scaled(facts.get("cpu_count"), 1000)?);
    set_if_given(&mut physical, MEMORY, scaled(facts.get("mem_total_mb"), MIB)?);
    set_if_given(&mut node.live, MEMORY, scaled(value.get("MemUsage"), MIB)?);
    // The quota is what the Cubelet has already derived, so nothing more is applied to it here.
    node.size = NodeSize::from_allocatable(quota, physical);
    node.reported_held = Resources::cpu_memory(count("QuotaCpuUsage")?, scaled(value.get("QuotaMemUsage"), MIB)?);
    node.reported_held.set(PODS, count("mvm_num")?);

    let mut disk_percent = None;
    for key in ["StorageDiskUsagePer", "SysDiskUsagePer", "DataDiskUsagePer"] {
        disk_percent = disk_percent.max(decimal(value.get(key))?);
    }
    // Go prints the year 1 for a time that was never set.
    let metrics_at = seconds(value.get("MetricUpdateAt")).filter(|&time| time > 0);
    node.cube = Some(Box::new(CubeNode {
        memory_total: Some(scaled(value.get("MemMBTotal"), MIB)?).filter(|&total| total != memory_quota && total > 0),
        cpu_percent: decimal(value.get("CpuUtil"))?,
        disk_percent,
        metrics_at,
    }));
    let newest = &mut output.builder.facts.newest_time;
    *newest = (*newest).max(metrics_at);
    output.add_node(node)
}

fn scaled(value: Value, unit: i64) -> Result<i64> {
    let amount = value.integer::<i64>()?.unwrap_or(0).checked_mul(unit).filter(|&amount| amount >= 0);
    amount.ok_or_else(|| value.expected("a whole number in its range"))
}

fn set_if_given(amounts: &mut Resources, resource: &str, amount: i64) {
    if amount > 0 {
        amounts.set(resource, amount);
    }
}
