//! The main containers whose requests an operator works out, so that no path leads to them.

use nodefit_core::{CPU, GIB, MEMORY, MIB, Ratio, Resources};

use super::path::Scope;
use crate::editable::Editable;
use crate::error::Result;
use crate::kubernetes::fields::{flag, quantity, resources};
use crate::tree::{Kind, Value};

pub(super) const NAMES: [&str; 3] = ["spark-driver", "spark-executor", "virt-launcher"];

pub(super) fn container(formula: &str, scope: Scope) -> Result<Editable> {
    let line = scope.object.line();
    let (name, requests) = match formula.strip_prefix("spark-") {
        Some(role) => (format!("spark-kubernetes-{role}"), spark(scope.spec, role)?),
        None => ("compute".into(), virt_launcher(scope.each.unwrap_or(scope.object).get("spec").get("domain"))?),
    };
    let mut container = Editable::new(Kind::Map, line);
    container.set(&["name"], name, line);
    for (resource, amount) in requests.iter() {
        // All but CPU have a limit that equals the request, or must have.
        let (side, unit) = if resource == CPU { ("requests", "m") } else { ("limits", "") };
        container.set(&["resources", side, resource], format!("{amount}{unit}"), line);
    }
    Ok(container)
}

/// As the Spark operator's `resourceusage` package has it. A field outranks the same setting in `sparkConf`.
fn spark(application: Value, role: &str) -> Result<Resources> {
    const LEAST_OVERHEAD: i64 = 384 * MIB;
    let (pod, conf) = (application.get(role), application.get("sparkConf"));
    let own = |setting: &str| conf.get(&format!("spark.{role}.{setting}"));
    let request = conf.get(&format!("spark.kubernetes.{role}.request.cores"));
    let cores = first([pod.get("coreRequest"), request, pod.get("cores"), own("cores")]);
    let cpu = cores.map(|cores| quantity(CPU, cores)).transpose()?.unwrap_or(1000);

    let heap = jvm_size(first([pod.get("memory"), own("memory")]), MIB)?.unwrap_or(GIB);
    let shared_factor = conf.get("spark.kubernetes.memoryOverheadFactor");
    let factor = match first([own("memoryOverheadFactor"), application.get("memoryOverheadFactor"), shared_factor]) {
        Some(zero) if zero.text().bytes().all(|byte| matches!(byte, b'0' | b'.')) => None,
        Some(factor) => Some(factor.text().parse::<Ratio>().map_err(|_| factor.expected("a number such as 0.2"))?),
        None if matches!(application.get("type").text(), "Python" | "R") => Some(Ratio::percent(40)),
        None => Some(Ratio::percent(10)),
    };
    let by_factor = factor.map_or(0, |factor| factor.times(heap / MIB).saturating_mul(MIB)).max(LEAST_OVERHEAD);
    let overhead = jvm_size(first([pod.get("memoryOverhead"), own("memoryOverhead")]), MIB)?.unwrap_or(by_factor);
    let mut memory = heap.saturating_add(overhead);
    if role == "executor" && application.get("type").text() == "Python" {
        memory = memory.saturating_add(jvm_size(first([own("pyspark.memory")]), MIB)?.unwrap_or(0));
    }
    if role == "executor" && flag(conf.get("spark.memory.offHeap.enabled"))? {
        memory = memory.saturating_add(jvm_size(first([conf.get("spark.memory.offHeap.size")]), 1)?.unwrap_or(0));
    }

    let mut requests = Resources::cpu_memory(cpu, memory);
    if let Some(gpu) = pod.get("gpu").get("name").as_str() {
        requests.set(gpu, quantity(gpu, pod.get("gpu").get("quantity"))?);
    }
    Ok(requests)
}

fn first<const N: usize>(values: [Value<'_>; N]) -> Option<Value<'_>> {
    values.into_iter().find(|value| value.exists())
}

/// To the JVM, `512m` is 512 MiB. `bare_unit` is that of a number by itself.
fn jvm_size(value: Option<Value>, bare_unit: i64) -> Result<Option<i64>> {
    let Some(value) = value else { return Ok(None) };
    let text = value.text().to_ascii_lowercase();
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let position = ["", "k", "m", "g", "t"].iter().position(|known| *known == unit.strip_suffix('b').unwrap_or(unit));
    let unit = if unit.is_empty() { Some(bare_unit) } else { position.map(|position| 1 << (10 * position)) };
    let size = digits.parse::<i64>().ok().zip(unit).and_then(|(number, unit)| number.checked_mul(unit));
    size.map(Some).ok_or_else(|| value.expected("a size as Spark writes them, such as 512m or 4g"))
}

/// As KubeVirt's `renderresources.go` and its KVM backend have it, with the default allocation ratios.
fn virt_launcher(domain: Value) -> Result<Resources> {
    /// The launcher and its monitor, virtlogd, virtqemud, QEMU and one I/O thread.
    const PROCESSES: i64 = (100 + 25 + 25 + 40 + 50 + 8) * MIB;
    const VCPUS_TO_A_CPU: i64 = 10;
    let (topology, devices, written) = (domain.get("cpu"), domain.get("devices"), domain.get("resources"));
    let mut requests = resources(written.get("limits"))?;
    requests.overlay(&resources(written.get("requests"))?);

    let mut vcpus: i64 = 1;
    for key in ["sockets", "cores", "threads"] {
        vcpus = vcpus.saturating_mul(topology.get(key).integer::<u16>()?.unwrap_or(1).max(1).into());
    }
    if !topology.exists() {
        vcpus = (requests.amount(CPU).saturating_add(999) / 1000).max(1);
    }
    let is_dedicated = flag(topology.get("dedicatedCpuPlacement"))?;
    if requests.get(CPU).is_none() {
        requests.set(CPU, vcpus * 1000 / if is_dedicated { 1 } else { VCPUS_TO_A_CPU });
    }
    if is_dedicated && flag(topology.get("isolateEmulatorThread"))? {
        requests.add(&Resources::default().with(CPU, 1000));
    }

    let guest = first([domain.get("memory").get("guest")]).map(|guest| quantity(MEMORY, guest)).transpose()?;
    let memory = requests.get(MEMORY).or(guest).unwrap_or(0);
    let passed_through = devices.get("gpus").children().chain(devices.get("hostDevices").children());
    let extras = [
        (devices.get("autoattachGraphicsDevice").boolean()? != Some(false), 32 * MIB),
        (passed_through.clone().next().is_some(), GIB),
        (devices.get("tpm").exists(), 53 * MIB),
        (is_dedicated, 100 * MIB),
    ];
    let extra: i64 = extras.iter().filter(|(applies, _)| *applies).map(|(_, bytes)| bytes).sum();
    let overhead = (PROCESSES + extra + memory / 512).saturating_add(vcpus.saturating_mul(8 * MIB));
    let overhead = if flag(written.get("overcommitGuestOverhead"))? { 0 } else { overhead };
    requests.set(MEMORY, memory.saturating_add(overhead));
    if let Some(page_size) = domain.get("memory").get("hugepages").get("pageSize").as_str() {
        let pages = guest.unwrap_or(memory).min(memory);
        requests.set(&format!("hugepages-{page_size}"), pages);
        requests.set(MEMORY, (memory - pages).saturating_add(overhead));
    }
    for device in passed_through.filter_map(|device| device.get("deviceName").as_str()) {
        requests.add(&Resources::default().with(device, 1));
    }
    Ok(requests)
}
