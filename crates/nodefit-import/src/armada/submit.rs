//! A submit file's jobs as workloads. Neighbours that are alike become replicas of one.

use nodefit_core::{ArmadaJob, Gang, Kind, Name, Workload};
use rustc_hash::FxHashMap;

use crate::error::{Result, quote};
use crate::kubernetes::fields::{optional_name, required_name};
use crate::kubernetes::{ARMADA_GANG, POD_SPEC, check_pod_spec, footprint, template};
use crate::limits;
use crate::output::Output;
use crate::tree::Value;

const CARDINALITY: &str = "armadaproject.io/gangCardinality";
const UNIFORMITY: &str = "armadaproject.io/gangNodeUniformityLabel";

/// What a gang's members must agree on, and how many were seen.
struct Members {
    terms: (u32, Option<Name>, Option<Gang>),
    count: u32,
    last: usize,
    line: u32,
}

pub(super) fn is_submit_file(document: Value) -> bool {
    let jobs = document.get("jobs");
    jobs.exists() && document.get("queue").exists() || jobs.children().any(|job| pod_spec(job).exists())
}

pub(super) fn workloads(document: Value, output: &mut Output) -> Result<Vec<Workload>> {
    let queue = required_name(document, "queue")?;
    let set = optional_name(document.get("jobSetId")).unwrap_or(queue.clone());
    let (mut workloads, mut gangs) = (Vec::<Workload>::new(), FxHashMap::<Name, Members>::default());
    for job in document.get("jobs").children() {
        let (workload, cardinality) = workload(document, job, &queue)?;
        let terms = (cardinality, workload.template.priority_class.clone(), workload.gang.clone());
        match workloads.last_mut() {
            Some(last) if *last == Workload { replicas: last.replicas, ..workload.clone() } => last.replicas += 1,
            _ => workloads.push(workload),
        }
        let Some(Gang { id, .. }) = &terms.2 else { continue };
        let first = || Members { terms: terms.clone(), count: 0, last: 0, line: job.line() };
        let members = gangs.entry(id.clone()).or_insert_with(first);
        (members.count, members.last) = (members.count + 1, workloads.len() - 1);
        if members.terms != terms {
            let rule = "must agree on cardinality, priority class and uniformity label";
            return Err(job.error(format!("the members of gang {} {rule}", quote(id))));
        }
        if members.count > cardinality {
            return Err(job.error(format!("gang {} has more members than its cardinality of {cardinality}", quote(id))));
        }
    }
    for (id, Members { terms: (cardinality, ..), count, last, line }) in gangs {
        if count < cardinality {
            workloads[last].replicas += cardinality - count;
            let message = format!("gang {} lists {count} of its {cardinality} members", quote(&id));
            output.warn(Some(line), "gang-incomplete", &format!("{message}; the rest are taken to be like the last"));
        }
    }
    let is_alone = workloads.len() == 1;
    for (workload, number) in workloads.iter_mut().zip(1_u32..) {
        workload.name = if is_alone { set.clone() } else { format!("{set}-{number}").into() };
    }
    Ok(workloads)
}

fn pod_spec(job: Value) -> Value {
    job.get("podSpecs").children().next().unwrap_or(job.get("podSpec"))
}

/// One job, and the cardinality of its gang.
fn workload(document: Value, job: Value, queue: &str) -> Result<(Workload, u32)> {
    let spec = pod_spec(job);
    check_pod_spec(spec)?;
    POD_SPEC.check(spec)?;
    let footprint = footprint(spec)?;
    let (gang, cardinality) = gang(job.get("annotations"), queue)?;
    let mut template = template(job, spec)?;
    template.batch = true;
    template.priority_class = template.priority_class.or(optional_name(job.get("priorityClassName")));
    template.armada = Some(Box::new(ArmadaJob {
        gang: gang.as_ref().map(|gang| gang.id.clone()),
        grace_period: spec.get("terminationGracePeriodSeconds").integer()?,
        ..Default::default()
    }));
    let faults = super::validation::faults(document, job, spec);
    Ok((Workload { kind: Kind::ArmadaJob, footprint, template, gang, faults, ..Workload::default() }, cardinality))
}

fn gang(annotations: Value, queue: &str) -> Result<(Option<Gang>, u32)> {
    if !annotations.get(ARMADA_GANG).exists() {
        return Ok((None, 1));
    }
    let id = format!("{queue}/{}", required_name(annotations, ARMADA_GANG)?).into();
    let cardinality = annotations.get(CARDINALITY).integer::<u32>()?.filter(|count| *count > 0);
    let cardinality =
        cardinality.ok_or_else(|| annotations.error(format!("a gang needs a {CARDINALITY} of 1 or more")))?;
    limits::REPLICAS.check(cardinality as usize, annotations.line())?;
    let gang = Gang { id, uniform_by: optional_name(annotations.get(UNIFORMITY)) };
    Ok(((cardinality > 1).then_some(gang), cardinality))
}
