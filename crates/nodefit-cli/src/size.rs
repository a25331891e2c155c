//! `nodefit size`.

use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use nodefit_core::{
    CPU, MEMORY, MIB, Name, OwnShape, PODS, Planner, Platform, Provider, Ratio, Reservation, Resources, Scenario,
    SizingOptions, Snapshot, Warning,
};
use nodefit_sizing::{Search, SizingReport};

use crate::Outcome;
use crate::output::Format;
use crate::progress::Progress;
use crate::question::{PriceFlags, Question};
use crate::values::{self, Named, ResourceList};

const EXAMPLES: &str = "\
Examples:
  nodefit size --cpu 4 --memory 5G --replicas 9 --provider eks
  nodefit size --workload deployment.yaml --provider gke --zones 3 --spare-nodes 1
  nodefit size --workload deployment.yaml --node cpu=7910m,memory=29Gi,pods=58 --output json
  nodefit size --calculator examples/mimir/calculator.yaml --input series=2M --instance m5.xlarge --planned-nodes 9

Exit codes:
  0  some instance type works; with --planned-nodes, on that many nodes in any order of arrival
  1  bad input or bad usage
  2  none does";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Size {
    /// The report's format. CSV has a row for each instance type
    #[arg(long, short, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
    /// Replace the names of workloads and pools
    #[arg(long)]
    pub(crate) hide_names: bool,

    #[command(flatten)]
    nodes: NodeFlags,
    #[command(flatten)]
    margins: MarginFlags,
    #[command(flatten)]
    prices: PriceFlags,
    #[command(flatten)]
    question: Question,
}

#[derive(Args)]
#[command(next_help_heading = "Nodes")]
struct NodeFlags {
    /// Whose catalogue and reservation rules to use
    #[arg(long, value_name = "NAME", ignore_case = true)]
    provider: Option<ProviderName>,
    /// Compare only this instance type; repeatable
    #[arg(long, value_name = "TYPE", value_delimiter = ',')]
    instance: Vec<Name>,
    /// One node's room for workloads, in place of a provider: cpu=7910m,memory=29Gi,pods=58
    #[arg(long, value_name = "LIST", conflicts_with_all = ["provider", "instance", "vcpus", "shape", "reservation"])]
    node: Option<ResourceList>,
    /// Rank only instance types with this many vCPUs
    #[arg(long, value_name = "N", conflicts_with = "instance")]
    vcpus: Option<u32>,
    /// Rank Arm instance types too
    #[arg(long)]
    arm: bool,
    /// A machine that the catalogue lacks, as advertised; repeatable
    #[arg(long, value_name = "NAME:LIST")]
    shape: Vec<Named<ResourceList>>,
    /// Your own price for a node, by the hour; repeatable
    #[arg(long, value_name = "TYPE:PRICE")]
    price: Vec<Named<Ratio>>,
    /// Per-node agents' requests, in place of the provider's usual ones; repeatable
    #[arg(long, value_name = "LIST")]
    daemonset: Vec<ResourceList>,
    /// A reservation rule other than the provider's default, such as bottlerocket, gke-1.37 or aks-1.28
    #[arg(long, value_name = "RULE", value_parser = reservation)]
    reservation: Option<Reservation>,
    /// The kubelet's pod limit
    #[arg(long, value_name = "N")]
    max_pods: Option<u32>,
    /// EKS: the VPC CNI hands out prefixes
    #[arg(long)]
    prefix_delegation: bool,
    /// EKS: pods use other subnets than their node's
    #[arg(long)]
    custom_networking: bool,
    /// Give a workload to a pool of nodes; repeatable. Node selectors make pools too
    #[arg(long, value_name = "POOL=WORKLOAD", value_parser = values::label)]
    node_pool: Vec<(Name, Name)>,
    /// Compare only this instance type for one pool; repeatable
    #[arg(long, value_name = "POOL:TYPE")]
    pool_instance: Vec<Named<Name>>,
}

#[derive(Args)]
#[command(next_help_heading = "Margins")]
struct MarginFlags {
    /// Survive N lost nodes in each pool
    #[arg(long, value_name = "N")]
    spare_nodes: Option<u32>,
    /// Buy the same number of nodes in each of N zones
    #[arg(long, value_name = "N")]
    zones: Option<u32>,
    /// Leave enough room after a whole zone is lost
    #[arg(long)]
    survive_zone_loss: bool,
    /// Request at most this share of allocatable CPU and memory
    #[arg(long, value_name = "PERCENT", alias = "utilization", value_parser = values::percent)]
    utilisation: Option<u32>,
    /// Confirm a count, such as a published one
    #[arg(long, value_name = "N")]
    planned_nodes: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProviderName {
    Eks,
    Gke,
    Aks,
    Openshift,
    Kubeadm,
}

impl From<ProviderName> for Provider {
    fn from(name: ProviderName) -> Self {
        match name {
            ProviderName::Eks => Self::Eks,
            ProviderName::Gke => Self::Gke,
            ProviderName::Aks => Self::Aks,
            ProviderName::Openshift => Self::Openshift,
            ProviderName::Kubeadm => Self::Kubeadm,
        }
    }
}

fn reservation(name: &str) -> Result<Reservation, serde_json::Error> {
    serde_json::from_value(name.into())
}

impl Size {
    pub(crate) fn run(&self) -> Result<Outcome> {
        let mut scenario = self.question.document()?.scenario;
        let no_cluster = Arc::new(Snapshot::default());
        let mut warnings = self.question.ask(&mut scenario, &Planner::new(no_cluster.clone()))?;
        self.nodes.apply(&mut scenario.sizing)?;
        self.margins.apply(&mut scenario.sizing);
        self.prices.apply(&mut scenario.pricing)?;
        if scenario.workloads.is_empty() {
            bail!("there is nothing to size: add --cpu and --memory, --workload FILE or --calculator FILE");
        }
        if scenario.sizing.provider.is_none() && scenario.sizing.node.is_none() {
            bail!("say which nodes to buy: --provider eks|gke|aks|openshift|kubeadm, or --node cpu=8,memory=30Gi");
        }
        if self.hide_names {
            scenario = nodefit_core::hide_names(&no_cluster, &scenario).1;
            warnings = warnings.iter().map(Warning::without_names).collect();
        }
        let mut report = search(&scenario)?;
        report.warnings.extend(warnings);
        let page = || {
            let mut page = nodefit_render::sizing(&report);
            self.question.show_working(&mut page);
            page
        };
        self.output.print(&report, page, || nodefit_render::sizing_table(&report))?;
        Ok(Outcome::passed_if(report.is_satisfied()))
    }
}

fn search(scenario: &Scenario) -> Result<SizingReport> {
    let (mut search, mut progress) = (Search::new(scenario)?, Progress::start());
    while !search.step()? {
        let (done, total) = search.progress();
        progress.show(|| format!("Ranking instance types: {done} of {total}"));
    }
    Ok(search.report())
}

impl NodeFlags {
    fn apply(&self, options: &mut SizingOptions) -> Result<()> {
        if let Some(provider) = self.provider {
            options.choose_provider(provider.into());
        }
        if let Some(room) = &self.node {
            options.node = Some(amounts("--node", room)?);
        }
        if !self.instance.is_empty() || self.vcpus.is_some() {
            (options.instances, options.vcpus) = (self.instance.clone(), self.vcpus);
        }
        if !self.daemonset.is_empty() {
            let total = options.daemonsets.insert(Resources::default());
            for list in &self.daemonset {
                let requests = amounts("--daemonset", list)?;
                let runs_a_pod = requests.amount(CPU) > 0 || requests.amount(MEMORY) > 0;
                total.add(&requests.clone().with(PODS, requests.get(PODS).unwrap_or(runs_a_pod.into())));
            }
        }
        for Named { name, value } in &self.shape {
            options.shapes.push(OwnShape { name: name.clone(), size: amounts("--shape", value)?, hourly_price: None });
        }
        for Named { name, value } in &self.price {
            options.shapes.push(OwnShape {
                name: name.clone(),
                size: Resources::default(),
                hourly_price: Some(*value),
            });
        }
        self.node_pool.iter().for_each(|(pool, workload)| options.assign(workload, Some(pool)));
        self.pool_instance
            .iter()
            .for_each(|Named { name, value }| options.pool_mut(name).instances.push(value.clone()));
        options.reservation = self.reservation.or(options.reservation);
        options.max_pods = self.max_pods.or(options.max_pods);
        options.arm |= self.arm;
        options.prefix_delegation |= self.prefix_delegation;
        options.custom_networking |= self.custom_networking;
        Ok(())
    }
}

/// A slip such as `memory=250` or `mem=1Gi` would otherwise take nothing from a node.
fn amounts(flag: &str, list: &ResourceList) -> Result<Resources> {
    let amounts = list.on(Platform::Kubernetes)?;
    if (1..MIB).contains(&amounts.amount(MEMORY)) {
        bail!("{flag}: the memory comes to {} bytes; add a unit, as in 250Mi or 8Gi", amounts.amount(MEMORY));
    }
    let is_known = |name: &str| [CPU, PODS].contains(&name) || nodefit_core::is_size(name) || name.contains('/');
    if let Some((name, _)) = amounts.iter().find(|(name, _)| flag == "--daemonset" && !is_known(name)) {
        bail!("{flag}: \"{name}\" is not a Kubernetes resource; write cpu, memory, pods or a name like nvidia.com/gpu");
    }
    Ok(amounts)
}

impl MarginFlags {
    fn apply(&self, options: &mut SizingOptions) {
        options.spare_nodes = self.spare_nodes.unwrap_or(options.spare_nodes);
        options.zones = self.zones.or(options.zones);
        options.survive_zone_loss |= self.survive_zone_loss;
        options.utilisation = self.utilisation.or(options.utilisation);
        options.planned_nodes = self.planned_nodes.or(options.planned_nodes);
    }
}
