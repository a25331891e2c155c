//! Flags that name workloads, or change them.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use nodefit_core::{
    CPU, Change, DISK, GPU, Gang, MEMORY, Name, PODS, Planner, Platform, Portion, Ratio, Resources, Scenario,
    Toleration, Warning, Workload,
};

use super::ReadingFlags;
use crate::values::{self, ResourceList};

#[derive(Args)]
#[command(next_help_heading = "Workload")]
pub(crate) struct WorkloadFlags {
    /// One replica's CPU: 2 or 500m. On Nomad, MHz
    #[arg(long, value_name = "Q", value_parser = ResourceList::of(CPU), allow_hyphen_values = true)]
    cpu: Option<ResourceList>,
    /// One replica's memory: 8Gi or 512Mi
    #[arg(long, value_name = "Q", value_parser = ResourceList::of(MEMORY), allow_hyphen_values = true)]
    memory: Option<ResourceList>,
    /// One replica's disk (ephemeral-storage)
    #[arg(long, value_name = "Q", value_parser = ResourceList::of(DISK), allow_hyphen_values = true)]
    disk: Option<ResourceList>,
    /// One replica's GPUs (nvidia.com/gpu)
    #[arg(long, value_name = "N", value_parser = ResourceList::of(GPU))]
    gpu: Option<ResourceList>,
    /// One replica's request of any resource; repeatable
    #[arg(long, value_name = "NAME=Q")]
    resource: Vec<ResourceList>,
    /// Manifests, a Nomad job, an Armada submit file, a table or a folder; repeatable
    #[arg(long, short = 'f', value_name = "FILE")]
    workload: Vec<PathBuf>,
    /// A workload already running, which is rolled out by its strategy
    #[arg(long, value_name = "NAMESPACE/NAME")]
    resize: Option<Name>,
    /// A Pending pod of the snapshot, to see why it is stuck
    #[arg(long, value_name = "NAMESPACE/NAME", conflicts_with_all = ["resize", "workload"])]
    pending: Option<Name>,
    /// How many replicas must be placed
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    replicas: Option<u32>,
    /// Give each container with no limit on CPU or memory one that equals its request
    #[arg(long)]
    set_limits: bool,
    /// Extra replicas that a rolling update runs at once: a number or a percentage [default: its strategy's]
    #[arg(long, value_name = "N")]
    surge: Option<Portion>,
    /// How many replicas a rolling update may have unavailable, likewise
    #[arg(long, value_name = "N", requires = "resize")]
    max_unavailable: Option<Portion>,
    /// Take as many tasks as fit, from --replicas up to N
    #[arg(long, value_name = "N")]
    max_tasks: Option<u32>,
    /// Exactly N tasks on each node that is used
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    tasks_per_node: Option<u32>,
    /// Requests to try when the workload's own do not fit; repeatable, in order
    #[arg(long, value_name = "LIST")]
    alternative: Vec<ResourceList>,
    /// Of several workloads, the one that requests, counts and ceilings are about [default: the first]
    #[arg(long, value_name = "NAME")]
    focus: Option<Name>,
    /// Multiply every workload's replicas, rounding up
    #[arg(long, value_name = "R")]
    growth: Option<Ratio>,
    /// Ask for each autoscaler's maximum. With no workload, it is --max-autoscalers
    #[arg(long)]
    autoscale: bool,
    /// Leave out the workloads of this name, or of this kind if nodefit does not know it; repeatable
    #[arg(long, value_name = "NAME|KIND")]
    leave_out: Vec<Name>,

    #[command(flatten)]
    placement: PlacementFlags,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Placement, for every workload")]
struct PlacementFlags {
    /// The priority
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    priority: Option<i32>,
    /// A priority class of the snapshot or of Armada's config
    #[arg(long, value_name = "NAME")]
    priority_class: Option<Name>,
    /// Only nodes with this label; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::label, value_delimiter = ',')]
    selector: Vec<(Name, Name)>,
    /// Tolerate a taint, written KEY[=VALUE][:EFFECT], or all; repeatable
    #[arg(long, value_name = "TAINT", value_parser = values::toleration, value_delimiter = ',')]
    tolerate: Vec<Toleration>,
    /// Spread replicas evenly over the values of a node label
    #[arg(long, value_name = "LABEL")]
    spread: Vec<Name>,
    /// At most one replica for each value of a node label
    #[arg(long, value_name = "LABEL")]
    keep_apart: Vec<Name>,
    /// Place all replicas together or not at all
    #[arg(long)]
    gang: bool,
    /// A gang whose members share one value of a node label
    #[arg(long, value_name = "LABEL")]
    uniform_by: Option<Name>,
}

impl WorkloadFlags {
    /// Replaces the scenario's workloads with those that the flags name, if they name any.
    pub(crate) fn choose(
        &self,
        scenario: &mut Scenario,
        planner: &Planner,
        reading: &ReadingFlags,
    ) -> Result<Vec<Warning>> {
        let mut warnings = Vec::new();
        if !self.workload.is_empty() {
            let imported = reading.read_workloads(&self.workload)?;
            warnings = imported.workload_warnings();
            (scenario.workloads, scenario.focus) = (imported.workloads, 0);
        } else if let Some(name) = self.resize.as_ref().or(self.pending.as_ref()) {
            if self.pending.is_some() {
                require_pending(planner, name)?;
            }
            (scenario.workloads, scenario.focus) = (vec![planner.workload_of(name)?], 0);
        }
        Ok(warnings)
    }

    /// Whether the flags change a workload without giving both its CPU and its memory.
    pub(crate) fn is_partial(&self, platform: Platform) -> Result<bool> {
        let requests = self.requests(platform)?;
        let is_whole = requests.get(CPU).is_some() && requests.get(MEMORY).is_some();
        Ok(!is_whole && (self.changes_one() || self.placement != PlacementFlags::default() || self.growth.is_some()))
    }

    /// Applies the overrides. With no workload yet, the requests make an envelope.
    pub(crate) fn adjust(&self, scenario: &mut Scenario, platform: Platform) -> Result<Vec<Warning>> {
        let mut warnings = self.leave_out(scenario)?;
        let requests = self.requests(platform)?;
        if scenario.workloads.is_empty() && !requests.is_empty() {
            scenario.workloads.push(Workload::default());
        }
        if scenario.workloads.is_empty() && self.is_partial(platform)? {
            bail!("there is no workload for these flags to change; add --cpu and --memory, --workload or --resize");
        }
        scenario.growth = self.growth.unwrap_or(scenario.growth);
        scenario.autoscale |= self.autoscale;
        scenario.focus = self.find_focus(scenario)?;
        scenario.workloads.iter_mut().for_each(|workload| self.placement.apply(workload));
        if let Some(replicas) = self.replicas {
            scenario.apply(&Change::Replicas { workload: scenario.focus, replicas });
        }
        if let Some(workload) = scenario.workloads.get_mut(scenario.focus) {
            workload.requests.overlay(&requests);
            self.adjust_focused(workload, platform)?;
        }
        warnings.extend(self.doubt(scenario));
        Ok(warnings)
    }

    fn leave_out(&self, scenario: &mut Scenario) -> Result<Vec<Warning>> {
        let mut warnings = Vec::new();
        for name in &self.leave_out {
            let is_meant = |it: &Workload| is_named(it, name) || it.unknown_kind.as_ref() == Some(name);
            if !scenario.workloads.iter().any(is_meant) {
                bail!("--leave-out: there is no workload named \"{name}\"; {}", choices(&names_of(scenario)));
            }
            let focus = scenario.focus_position();
            scenario.focus = scenario.workloads[..focus].iter().filter(|it| !is_meant(it)).count();
            scenario.workloads.retain(|it| !is_meant(it));
            warnings.push(Warning::new("left-out", format!("{name} was left out, as asked.")));
        }
        Ok(warnings)
    }

    fn adjust_focused(&self, workload: &mut Workload, platform: Platform) -> Result<()> {
        if !self.workload.is_empty() && self.resize.is_some() {
            workload.resize.clone_from(&self.resize);
        }
        workload.sets_limits |= self.set_limits;
        if self.surge.is_some() {
            workload.set_surge(self.surge);
        }
        workload.strategy.max_unavailable = self.max_unavailable.or(workload.strategy.max_unavailable);
        workload.max_tasks = self.max_tasks.or(workload.max_tasks);
        workload.tasks_per_node = self.tasks_per_node.or(workload.tasks_per_node);
        if !self.alternative.is_empty() {
            workload.alternatives = self.alternative.iter().map(|list| list.on(platform)).collect::<Result<_>>()?;
        }
        if let Some(most) = self.max_tasks.filter(|&most| most < workload.replicas) {
            bail!("--max-tasks {most} is less than the {} replicas that must be placed", workload.replicas);
        }
        Ok(())
    }

    fn requests(&self, platform: Platform) -> Result<Resources> {
        let mut requests = Resources::default();
        for list in self.request_lists() {
            requests.overlay(&list.on(platform)?);
        }
        if requests.get(PODS).is_some() {
            bail!("--resource {PODS}: each replica takes one slot; for a count, use --replicas");
        }
        Ok(requests)
    }

    fn request_lists(&self) -> impl Iterator<Item = &ResourceList> {
        self.resource.iter().chain([&self.cpu, &self.memory, &self.disk, &self.gpu].into_iter().flatten())
    }

    /// Whether any flag is about the focused workload alone.
    fn changes_one(&self) -> bool {
        let counts = [self.replicas, self.max_tasks, self.tasks_per_node];
        self.request_lists().next().is_some()
            || counts.iter().any(Option::is_some)
            || !self.alternative.is_empty()
            || self.surge.is_some()
            || self.set_limits
    }

    /// The workload that `--focus` names, else the one that `--resize` names, else the scenario's own.
    fn find_focus(&self, scenario: &Scenario) -> Result<usize> {
        let position = |name: &Name| scenario.workloads.iter().position(|it| is_named(it, name));
        let Some(name) = &self.focus else {
            return Ok(self.resize.as_ref().and_then(position).unwrap_or(scenario.focus_position()));
        };
        position(name).with_context(|| {
            format!("--focus: there is no workload named \"{name}\"; {}", choices(&names_of(scenario)))
        })
    }

    fn doubt(&self, scenario: &Scenario) -> Option<Warning> {
        let message = "The requests and counts given as flags changed one workload only. Choose it with --focus.";
        let is_unclear = scenario.workloads.len() > 1 && self.focus.is_none() && self.changes_one();
        is_unclear.then(|| Warning::new("one-workload-changed", message))
    }
}

impl PlacementFlags {
    fn apply(&self, workload: &mut Workload) {
        let template = &mut workload.template;
        if self.priority_class.is_some() {
            (template.priority_class, template.priority) = (self.priority_class.clone(), None);
        }
        template.priority = self.priority.or(template.priority);
        self.selector.iter().for_each(|(key, value)| template.node_selector.insert(key.clone(), value.clone()));
        template.tolerations.extend_from_slice(&self.tolerate);
        self.spread.iter().for_each(|label| workload.spread_over(label));
        self.keep_apart.iter().for_each(|label| workload.keep_apart(label));
        if self.gang || self.uniform_by.is_some() {
            let gang = workload.gang.get_or_insert_with(|| Gang { id: "gang".into(), uniform_by: None });
            gang.uniform_by = self.uniform_by.clone().or(gang.uniform_by.take());
        }
    }
}

fn is_named(workload: &Workload, name: &Name) -> bool {
    workload.name == *name || format!("{}/{}", workload.template.namespace, workload.name) == *name
}

fn names_of(scenario: &Scenario) -> Vec<Name> {
    scenario.workloads.iter().map(|workload| workload.name.clone()).collect()
}

fn require_pending(planner: &Planner, name: &Name) -> Result<()> {
    let pending = planner.pending_pods();
    if !pending.contains(name) {
        bail!("--pending: the snapshot has no Pending pod named \"{name}\"; {}", choices(&pending));
    }
    Ok(())
}

fn choices(names: &[Name]) -> String {
    const SHOWN: usize = 10;
    match names.len() {
        0 => "there are none".into(),
        1..=SHOWN => format!("there are: {}", names.join(", ")),
        all => format!("there are: {} and {} more", names[..SHOWN].join(", "), all - SHOWN),
    }
}
