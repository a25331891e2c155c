//! What the verdict cannot know, and what it leaves out.

use super::Hearing;
use super::outcome::Outcome;
use crate::fit::{Ask, Evicting, Question, UNBOUNDED};
use crate::words::amounts;
use crate::{
    CPU, Coverage, MEMORY, MIB, Name, PODS, Platform, Proof, Summary, Usage, Verdict, Warning, counted, listed,
};

/// The kubelet's default, for nodes that state no limit.
const USUAL_POD_LIMIT: u64 = 110;

/// Whether a warning with this code says why a verdict is unverified.
pub(super) fn leaves_it_open(code: &str) -> bool {
    code.ends_with("-unknown") || matches!(code, "incomplete-input" | "rounded-input" | "unknown-runtime-class")
}

struct Findings<'a> {
    question: &'a Question,
    hearing: &'a Hearing,
    outcome: &'a Outcome,
    summary: &'a Summary,
    warnings: Vec<Warning>,
}

pub(super) fn collect(
    question: &Question,
    hearing: &Hearing,
    outcome: &Outcome,
    summary: &Summary,
    without_policy: Verdict,
) -> Vec<Warning> {
    let mut findings = Findings { question, hearing, outcome, summary, warnings: Vec::new() };
    findings.missing_input();
    findings.warnings.extend(question.warnings.iter().chain(&question.edited.warnings).cloned());
    findings.blind_spots();
    findings.order();
    findings.preemption();
    findings.overcommit(without_policy);
    findings.workloads();
    let ground = &question.ground;
    findings.warnings.extend(super::reduced::warnings(
        &ground.snapshot,
        &ground.cluster.templates,
        &ground.scenario.policy,
    ));
    question.asks.iter().enumerate().for_each(|(at, ask)| findings.about_ask(at, ask));
    question.ground.rules.warn(&mut findings.warnings);
    let mut unique: Vec<Warning> = Vec::new();
    for warning in findings.warnings.iter().chain(&question.ground.snapshot.facts().warnings) {
        unique.extend((!unique.contains(warning)).then(|| warning.clone()));
    }
    unique
}

impl Findings<'_> {
    fn add(&mut self, code: &'static str, message: String) {
        self.warnings.push(Warning::new(code, message));
    }

    fn nodes_where(&self, is_so: &dyn Fn(usize) -> bool) -> Vec<Name> {
        let nodes = self.question.ground.cluster.nodes.iter().enumerate();
        nodes.filter(|(at, _)| is_so(*at)).map(|(_, node)| node.name.clone()).collect()
    }

    fn missing_input(&mut self) {
        let (ground, platform) = (&self.hearing.trial.ground, self.summary.platform);
        let facts = ground.snapshot.facts();
        facts.gaps.iter().for_each(|gap| self.add("incomplete-input", gap.clone()));
        if self.question.edited.incomplete {
            let message = "The input does not show all the pods that these changes displace, or their placement rules.";
            self.add("displaced-unknown", message.into());
        }
        for pool in self.summary.pools.iter().filter(|pool| pool.used.is_none()) {
            self.add(
                "pool-use-unknown",
                format!("No snapshot shows how much of the shared pool {} is in use. Give its current use.", pool.name),
            );
        }
        if self.hearing.trial.asks.iter().any(|ask| ground.screen(&ask.template).has_unknown) {
            self.add(
                "attributes-unknown",
                "The workload's constraints read node attributes that the input does not have.".into(),
            );
        }
        let inexact: Vec<_> = ground.stocks.iter().filter(|stock| !stock.is_exact).collect();
        if inexact.is_empty() {
            return;
        }
        let unknown = self.nodes_where(&|node| inexact.iter().any(|stock| !stock.lines[node].knows_usage));
        if !unknown.is_empty() {
            let has_no_figures = facts.pod_list == Coverage::Missing
                && ground.cluster.nodes.iter().all(|node| node.usage == Usage::FromPods);
            let advice = match platform {
                Platform::Kubernetes | Platform::Armada if has_no_figures && !facts.tabular => {
                    " Add the pods (`kubectl get pods -A -o json`), or say that the nodes are empty."
                }
                _ if facts.pod_list == Coverage::Missing => " Add what they hold, or say that the nodes are empty.",
                _ => "",
            };
            self.add(
                "usage-unknown",
                format!(
                    "The input does not say all that is already requested on {}.{advice}",
                    counted(unknown.len(), "node")
                ),
            );
        }
        for stock in &inexact {
            let (unsized_nodes, name) =
                (self.nodes_where(&|node| !stock.lines[node].knows_size), platform.resource_name(&stock.resource));
            if !unsized_nodes.is_empty() {
                self.add("size-unknown", format!("The input gives no {name} size for {}.", listed(&unsized_nodes)));
            }
        }
        if inexact.iter().any(|stock| stock.lines.iter().any(|line| line.leeway > 0)) {
            self.add(
                "rounded-input",
                "The input's figures are rounded, so an answer is given only where their whole range agrees.".into(),
            );
        }
    }

    fn blind_spots(&mut self) {
        let (ground, platform) = (&self.question.ground, self.summary.platform);

        if !matches!(platform, Platform::Kubernetes | Platform::Armada) {
            return;
        }
        if ground.cluster.has_opaque {
            let message = "Describe text hides pod-level requests, nominated pods, and pods' labels and priorities, so there \
                           may be less room than it shows. `kubectl get nodes,pods -A -o json` has them all.";
            self.add("describe-text", message.into());
        } else if let Some(namespace) = ground.snapshot.sole_namespace()
            && ground.snapshot.facts().pod_list == Coverage::Complete
        {
            self.add(
                "one-namespace",
                format!(
                    "Every pod is in the namespace {namespace}. If -A was left out, the nodes hold more than is shown."
                ),
            );
        }
        let Some(survey) = &self.hearing.survey else { return };
        if survey.total >= UNBOUNDED {
            self.add(
                "no-limit",
                "The workload requests nothing that the nodes limit, so its replicas cannot be counted.".into(),
            );
        } else if let Some(slots) = self.hearing.trial.ground.stocks.iter().find(|stock| stock.resource == PODS)
            && slots
                .lines
                .iter()
                .zip(&survey.by_node)
                .any(|(line, &copies)| copies > USUAL_POD_LIMIT && !line.is_stated)
        {
            self.add(
                "no-pod-limit",
                format!("The nodes state no pod limit, and some take more than the usual {USUAL_POD_LIMIT} pods."),
            );
        }
    }

    fn order(&mut self) {
        let (trial, summary) = (&self.hearing.trial, self.summary);
        if let Some(survey) =
            self.hearing.survey.as_ref().filter(|survey| survey.most > survey.total && trial.asks.len() == 1)
        {
            let (least, most) = (survey.total, survey.most);
            self.add("order-dependent", format!("How many fit depends on the order of placement: from {least} to {most} in the orders tried. The least is given."));
        } else if summary.verdict == Verdict::Fits && trial.needs_its_order() {
            self.add("order-dependent", "It fits in the order listed, but the result depends on the order of arrival: in another, some pods stay Pending.".into());
        } else if summary.proof == Some(Proof::OrderDependent) {
            self.add("order-dependent", "The result depends on the order of arrival: a placement exists, but the scheduler does not reach it in this one.".into());
        } else if summary.proof == Some(Proof::NoPlacementFound) {
            self.add("no-placement-found", "No placement was found, but it is not proved that none exists.".into());
        } else if summary.max_replicas.is_some()
            && trial.ground.cluster.nodes.len() > 1
            && summary.displaced.as_ref().is_some_and(|displaced| !displaced.moved.is_empty())
        {
            self.add(
                "order-dependent",
                "The room that is left depends on where the displaced pods land, and so on their order of placement."
                    .into(),
            );
        }
    }

    fn preemption(&mut self) {
        let summary = self.summary;
        if let Some(broken) =
            summary.preemption.as_ref().map(|preemption| preemption.budget_violations).filter(|&broken| broken > 0)
        {
            self.add(
                "budget-violated",
                format!(
                    "{} would break a disruption budget, which does not stop the scheduler.",
                    counted(broken, "eviction")
                ),
            );
        }
        let protect = &self.question.ground.scenario.protect;
        if summary.platform != Platform::Armada
            && summary.preemption.is_some()
            && *protect != crate::Protection::default()
        {
            self.add(
                "protection-not-enforced",
                "The scheduler does not know which pods you protect, and may choose them as victims.".into(),
            );
        }
        let lacks_room = matches!(summary.verdict, Verdict::WaitsForJobs | Verdict::OverCommitted);
        if summary.platform == Platform::Armada
            && lacks_room
            && self.hearing.trial.fits_evicting(Evicting::UpToEqualPriority)
        {
            self.add(
                "fair-share",
                "It could start now only through fair-share preemption, which is not guaranteed.".into(),
            );
        }
    }

    fn overcommit(&mut self, without_policy: Verdict) {
        let (summary, ground) = (self.summary, &self.question.ground);
        let raises = |stock: &std::rc::Rc<crate::fit::Stock>| {
            stock.lines.iter().any(|line| line.supply.schedulable.get() > line.supply.allocatable.get())
        };
        if summary.platform == Platform::CubeSandbox
            || ground.scenario.policy == ground.scenario.policy.today()
            || !self.hearing.trial.ground.stocks.iter().any(raises)
        {
            return;
        }
        let advice = match &summary.requests_today {
            Some(requests) => format!(
                " To make it real, request {}.",
                amounts(summary.platform, &requests.iter().map(|(name, amount)| (name, *amount)).collect())
            ),
            None if summary.verdict == without_policy || summary.verdict.is_refusal() => String::new(),
            None => " To make it real, divide the requests of all pods by the ratio.".into(),
        };
        let (platform, real) = (summary.platform.name(), without_policy.as_str());
        let message = format!(
            "{platform} places nothing beyond allocatable, so the ratio is a what-if: without it the verdict is \
             {real}.{advice}"
        );
        self.add("ratio-what-if", message);
    }

    fn workloads(&mut self) {
        let ground = &self.question.ground;
        for (workload, outcome) in ground.scenario.workloads.iter().zip(&self.summary.workloads) {
            let (namespace, name) = (&workload.template.namespace, &workload.name);
            let is_same = |template: &std::sync::Arc<crate::Template>| {
                template.owner.as_ref().is_some_and(|owner| owner.kind == workload.kind && owner.name == *name)
                    && template.namespace == *namespace
            };
            if workload.resize.is_none() && ground.cluster.templates.iter().any(is_same) {
                let message = format!(
                    "{namespace}/{name} is already running, and these replicas are counted on top. To replace it, resize it."
                );
                self.add("already-running", message);
            }
            if workload.kind == crate::Kind::DaemonSet && outcome.asked == 0 {
                self.add("no-node-selected", format!("The DaemonSet {name} selects no node, so it runs nowhere."));
            }
        }
    }

    fn about_ask(&mut self, at: usize, ask: &Ask) {
        let (ground, name, platform) = (&self.question.ground, &ask.name, self.summary.platform);
        if !ask.template.unmodelled.is_empty() {
            self.add(
                "not-modelled",
                format!(
                    "{name} uses {}, which nodefit does not model and which may keep it from running.",
                    listed(&ask.template.unmodelled)
                ),
            );
        }
        if let memory @ 1..MIB = ask.requests.amount(MEMORY) {
            self.add(
                "tiny-memory",
                format!("{name} asks for {memory} bytes of memory. Was a unit such as Mi or Gi left out?"),
            );
        }
        let ignored = ask
            .requests
            .iter()
            .filter(|(each, amount)| *amount > 0 && ask.demand.get(each).or(ask.pooled.get(each)).is_none());
        let ignored: Vec<_> = ignored.map(|(each, _)| each.clone()).collect();
        if !ignored.is_empty() {
            self.add(
                "resource-ignored",
                format!("{} does not check {}, so there may be none for {name}.", platform.name(), listed(&ignored)),
            );
        }
        let used = |is_so: &dyn Fn(usize, u32) -> bool| -> Vec<Name> {
            self.outcome.landed[at]
                .iter()
                .filter(|&&(node, replicas)| is_so(node, replicas))
                .map(|&(node, _)| ground.cluster.nodes[node].name.clone())
                .collect()
        };
        let not_ready = used(&|node, _| ground.cluster.nodes[node].not_ready);
        let full = used(&|node, replicas| {
            let slots = || ground.cluster.nodes[node].size.allocatable().get(PODS).unwrap_or(i64::MAX);
            !ground.rules.counts(PODS) && ground.cluster.residents_of(node).len() as i64 + i64::from(replicas) > slots()
        });
        let unbacked = used(&|node, replicas| {
            let mut stocks = self
                .hearing
                .trial
                .ground
                .stocks
                .iter()
                .filter(|stock| [CPU, MEMORY].contains(&stock.resource.as_str()));
            platform == Platform::CubeSandbox
                && stocks.any(|stock| {
                    let booked = stock.held.total[node]
                        .saturating_add(ask.demand.amount(&stock.resource).saturating_mul(replicas.into()));
                    booked > stock.lines[node].supply.capacity.get()
                })
        });
        if !not_ready.is_empty() {
            self.add(
                "node-not-ready",
                format!(
                    "The scheduler would use {}, which is not Ready but has no taint to say so.",
                    listed(&not_ready)
                ),
            );
        }
        if !full.is_empty() {
            self.add(
                "pod-slots-full",
                format!(
                    "Armada ignores pod limits here and would use {}, where the pod slots are full.",
                    listed(&full)
                ),
            );
        }
        if !unbacked.is_empty() {
            self.add(
                "not-physically-backed",
                format!("It is admitted, but on {} the bookings would exceed the physical size.", listed(&unbacked)),
            );
        }
    }
}
