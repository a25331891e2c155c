//! Whether an envelope can run here, and what stands in its way. A cause outranks its symptom.

use crate::{
    Amounts, Answer, CPU, Coverage, DISK, Finding, GIB, GrowthHint, Headline, LedgerLine, MEMORY, Name, NodeReadiness,
    Phase, Planner, Pod, REPORT_VERSION, Readiness, RemedySearch, Resources, Scenario, ScenarioError, Severity,
    Snapshot, Verdict, Workload, counted, listed,
};

const STUCK_AFTER_SECONDS: i64 = 300;
const NOTABLE_RESTARTS: u32 = 3;

fn is_gpu(resource: &str) -> bool {
    resource.contains("gpu")
}

impl Planner {
    /// Checks the scenario's workload, or else the envelope in the snapshot, or else 2 CPU and 8Gi, on the Ready nodes.
    pub fn readiness(&self, scenario: &Scenario) -> Result<Readiness, ScenarioError> {
        let (readiness, search) = self.readiness_before_remedies(scenario)?;
        Ok(Readiness { remedies: search.finish(), ..readiness })
    }

    /// The same with no remedies yet, and the search for them.
    pub fn readiness_before_remedies(&self, scenario: &Scenario) -> Result<(Readiness, RemedySearch), ScenarioError> {
        let (planner, mut scenario) = (self.scratch(true), scenario.clone());
        let (source, is_readable) = fill_in_envelope(self.snapshot(), &mut scenario);
        let skipped_disk = skip_disk_if_unstated(self.snapshot(), &mut scenario);
        let mut answer = planner.evaluate(&scenario)?;
        let envelope =
            answer.summary().workloads.get(scenario.focus_position()).map(|workload| workload.requests.clone());
        let mut findings = pod_health(self.snapshot(), &scenario.readiness.namespaces);
        findings.extend(skipped_disk);
        let mut gpu_fallback = false;
        if let Some(on_cpu) = without_gpus(&scenario).filter(|_| answer.summary().verdict != Verdict::Fits) {
            let fallback = planner.evaluate(&on_cpu)?;
            let is_milder = |verdict: Verdict| verdict != answer.summary().verdict && !verdict.is_refusal();
            if scenario.readiness.gpu_fallback {
                gpu_fallback = fallback.summary().verdict == Verdict::Fits;
                let message = "No node with room for the rest is known to have the GPUs free, so it would run on CPU. Check the device plugin.";
                findings.push(finding("gpu-fallback", Severity::Warn, message.into(), Vec::new()));
                (scenario, answer) = (on_cpu, fallback);
            } else if is_milder(fallback.summary().verdict) {
                let message = "Only the GPUs are short. If the workload can run on CPU, turn on GPU fallback.";
                findings.push(finding("gpu-short", Severity::Note, message.into(), Vec::new()));
            }
        }

        let summary = answer.summary();
        let nodes = ready_nodes(&answer, &scenario.readiness.margin);
        let verdict = match summary.verdict {
            _ if nodes.is_empty() => Verdict::TooLarge,
            _ if !is_readable => Verdict::Unverified,
            verdict => verdict,
        };
        let sentence = match verdict {
            _ if nodes.is_empty() => "No node is Ready.".to_owned(),
            _ if !is_readable => format!("The envelope in {source} could not be read."),
            _ => format!("{} {}", summary.headline, summary.detail).trim_end().to_owned(),
        };
        findings.push(capacity_finding(verdict, sentence));
        let rank = |finding: &Finding| rank_of(&finding.code, verdict);
        crate::sort_by(&mut findings, |left, right| rank(left).cmp(&rank(right)));
        let headline = rank(&findings[0]).1;
        let readiness = Readiness {
            version: REPORT_VERSION,
            platform: summary.platform,
            headline,
            message: findings[0].message.clone(),
            growth_hint: envelope
                .as_ref()
                .filter(|_| verdict == Verdict::Fits)
                .and_then(|envelope| growth_hint(&planner, &scenario, &nodes, envelope)),
            envelope: envelope.filter(|_| is_readable),
            envelope_source: source,
            verdict,
            gpu_fallback,
            findings,
            waits_for: summary.waits_for.clone(),
            reasons: summary.reasons.clone(),
            nodes,
            remedies: Vec::new(),
            warnings: summary.warnings.clone(),
        };
        Ok((readiness, RemedySearch::new(planner, scenario, is_readable.then_some(answer))))
    }
}

/// Where a finding stands in the order of headlines, and the headline that it gives.
fn rank_of(code: &str, verdict: Verdict) -> (u8, Headline) {
    match (code, verdict) {
        ("pod-failure", _) => (1, Headline::PodFailure),
        ("capacity", Verdict::OverCommitted) => (2, Headline::OverCommitted),
        ("capacity", Verdict::WaitsForJobs) => (3, Headline::WaitingForJob),
        ("stuck-pending", _) => (4, Headline::StuckPending),
        ("capacity", Verdict::TooLarge) => (5, Headline::TooLarge),
        ("capacity", Verdict::Blocked) => (5, Headline::Blocked),
        ("capacity", Verdict::Unverified) => (6, Headline::Unverified),
        ("pods-unknown", _) => (7, Headline::Unverified),
        ("capacity", _) => (8, Headline::Ready),
        _ => (9, Headline::Ready),
    }
}

/// Returns where the envelope came from, and whether it could be read.
fn fill_in_envelope(snapshot: &Snapshot, scenario: &mut Scenario) -> (String, bool) {
    if !scenario.workloads.is_empty() {
        return ("the question".into(), true);
    }
    let found = snapshot.facts().envelope.as_ref();
    let requests = found.and_then(|envelope| envelope.requests.clone());
    let is_readable = found.is_none() || requests.is_some();
    scenario.workloads.push(Workload::envelope(requests.unwrap_or(Resources::cpu_memory(2000, 8 * GIB)), 1));
    (found.map_or("the default".into(), |envelope| envelope.source.to_string()), is_readable)
}

/// Nodes that report no disk are not refused for it.
fn skip_disk_if_unstated(snapshot: &Snapshot, scenario: &mut Scenario) -> Option<Finding> {
    let asks_for_disk = scenario.workloads.iter().any(|workload| workload.effective_requests().amount(DISK) > 0);
    if !asks_for_disk || snapshot.nodes().iter().any(|node| node.size.allocatable().get(DISK).is_some()) {
        return None;
    }
    scenario.workloads.iter_mut().for_each(|workload| workload.requests.set(DISK, 0));
    let message = "No node reports its disk, so the disk request was not checked.";
    Some(finding("disk-unchecked", Severity::Warn, message.into(), Vec::new()))
}

fn without_gpus(scenario: &Scenario) -> Option<Scenario> {
    let mut on_cpu = scenario.clone();
    for workload in &mut on_cpu.workloads {
        let requests = workload.effective_requests();
        requests
            .iter()
            .filter(|(name, amount)| is_gpu(name) && *amount > 0)
            .for_each(|(name, _)| workload.requests.set(name, 0));
    }
    (on_cpu != *scenario).then_some(on_cpu)
}

fn finding(code: &'static str, severity: Severity, message: String, pods: Vec<String>) -> Finding {
    Finding { code: Name::new_static(code), severity, message, pods }
}

fn capacity_finding(verdict: Verdict, sentence: String) -> Finding {
    let severity = match verdict {
        Verdict::Fits => Severity::Ok,
        Verdict::FitsWithPreemption | Verdict::WaitsForJobs => Severity::Warn,
        Verdict::Unverified => Severity::Unknown,
        _ => Severity::Fail,
    };
    finding("capacity", severity, sentence, Vec::new())
}

fn pod_health(snapshot: &Snapshot, namespaces: &[Name]) -> Vec<Finding> {
    let watched = || {
        let live = snapshot.pods().iter().filter(|pod| pod.status.phase != Phase::Finished);
        live.filter(|pod| namespaces.is_empty() || namespaces.contains(&pod.template.namespace))
    };
    // A paste has no capture time, and the reader's clock may be days later.
    let now = snapshot.pods().iter().filter_map(|pod| pod.status.created).chain(snapshot.facts().newest_time).max();
    let is_stuck = |pod: &Pod| {
        let age = now.zip(pod.status.created).map_or(0, |(now, created)| now.saturating_sub(created));
        pod.status.phase == Phase::Pending && !pod.status.crash_looping && age > STUCK_AFTER_SECONDS
    };
    let mut findings = Vec::new();
    let mut report = |code, severity, what: &str, is_affected: &dyn Fn(&Pod) -> bool| {
        let mut pods: Vec<_> = watched().filter(|pod| is_affected(pod)).map(|pod| pod.full_name()).collect();
        crate::sort_by(&mut pods, Ord::cmp);
        if !pods.is_empty() {
            findings.push(finding(
                code,
                severity,
                format!("{} {what}: {}.", counted(pods.len(), "pod"), listed(&pods)),
                pods,
            ));
        }
    };
    report("pod-failure", Severity::Fail, "in a crash loop", &|pod| pod.status.crash_looping);
    report("stuck-pending", Severity::Fail, "Pending for over 5 minutes", &is_stuck);
    report("restarts", Severity::Note, "restarted 3 times or more", &|pod| pod.status.restarts >= NOTABLE_RESTARTS);
    if snapshot.facts().pod_list != Coverage::Complete && watched().next().is_some() {
        let message = "The input does not show every pod's state, so their health could not be checked.";
        findings.push(finding("pods-unknown", Severity::Unknown, message.into(), Vec::new()));
    }
    findings
}

fn ready_nodes(answer: &Answer, margin: &Resources) -> Vec<NodeReadiness> {
    let nodes = answer.question().ground.cluster.nodes.iter().enumerate().filter(|(_, node)| !node.not_ready);
    let describe = |(at, node): (usize, &std::sync::Arc<crate::Node>)| {
        let (ledger, is_known) = (answer.ledger(at), answer.node(at).free.is_some());
        let free = |with_jobs_ended: bool| {
            let amount = |line: &LedgerLine| {
                let after_jobs = line
                    .schedulable
                    .saturating_sub(answer.steady_held(at, &line.resource))
                    .saturating_sub(line.set_aside);
                Some((
                    line.resource.clone(),
                    line.free.map(|free| if with_jobs_ended { after_jobs.max(0) } else { free })?,
                ))
            };
            is_known.then(|| ledger.iter().filter_map(amount).collect::<Amounts>())
        };
        let steady_free = free(true);
        let recommended = steady_free.as_ref().and_then(|free| {
            let whole =
                |resource: &str, unit: i64| free.amount(resource).saturating_sub(margin.amount(resource)) / unit * unit;
            let (cpu, memory) = (whole(CPU, 1000), whole(MEMORY, GIB));
            (cpu >= 1000 && memory >= 2 * GIB).then(|| (&Resources::cpu_memory(cpu, memory)).into())
        });
        let allocatable = ledger.iter().map(|line| (line.resource.clone(), line.allocatable)).collect();
        NodeReadiness { name: node.name.clone(), allocatable, steady_free, now_free: free(false), recommended }
    };
    nodes.map(describe).collect()
}

/// The largest recommended size, by CPU and then memory, that is twice the envelope and is not refused.
fn growth_hint(
    planner: &Planner,
    scenario: &Scenario,
    nodes: &[NodeReadiness],
    envelope: &Amounts,
) -> Option<GrowthHint> {
    let size = |amounts: &Amounts| (amounts.amount(CPU), amounts.amount(MEMORY));
    let is_twice = |amounts: &Amounts| {
        [CPU, MEMORY].iter().all(|resource| amounts.amount(resource) / 2 >= envelope.amount(resource))
    };
    let mut offers: Vec<_> = nodes
        .iter()
        .filter_map(|node| Some((&node.name, node.recommended.as_ref().filter(|size| is_twice(size))?)))
        .collect();
    crate::sort_by(&mut offers, |left, right| size(right.1).cmp(&size(left.1)));
    offers.dedup_by_key(|(_, amounts)| size(amounts));
    let (node, requests) = offers.into_iter().take(16).find(|(_, amounts)| {
        let (mut grown, (cpu, memory)) = (scenario.clone(), size(amounts));
        grown.apply(&crate::Change::Requests {
            workload: scenario.focus_position(),
            requests: Resources::cpu_memory(cpu, memory),
        });
        matches!(planner.verdict(&grown), Ok(Verdict::Fits | Verdict::WaitsForJobs))
    })?;
    Some(GrowthHint { node: node.clone(), requests: requests.clone() })
}
