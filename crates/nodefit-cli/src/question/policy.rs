//! Flags for overcommit, reservations and what the snapshot does not say.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use nodefit_core::{Name, Platform, Preset, Ratio, RatioAt, Scenario, SharedPool};

use crate::values::{self, ResourceList};

#[derive(Args)]
#[command(next_help_heading = "Policy")]
pub(crate) struct PolicyFlags {
    /// Overcommit CPU by this ratio
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    cpu_ratio: Option<Ratio>,
    /// Overcommit memory by this ratio
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    memory_ratio: Option<Ratio>,
    /// Another platform's default ratios, for those not given
    #[arg(long, value_name = "NAME", value_parser = preset())]
    preset: Option<Preset>,
    /// Each node's reservation, in place of its own: cpu=500m,memory=1Gi
    #[arg(long, value_name = "LIST")]
    reserved: Option<ResourceList>,
    /// Where CubeSandbox applies its ratios
    #[arg(long, value_name = "WHERE")]
    ratio_at: Option<Design>,
    /// During a CubeSandbox upgrade, how many nodes run the new design
    #[arg(long, value_name = "N")]
    upgraded_nodes: Option<u32>,
    /// Nodes whose usage is not given hold nothing
    #[arg(long)]
    empty: bool,
    /// A shared pool such as licences; repeatable. Armada's config gives the total
    #[arg(long, value_name = "NAME=USED[/TOTAL]", value_parser = values::pool)]
    pool: Vec<SharedPool>,
    /// Never evict pods of this namespace; repeatable
    #[arg(long, value_name = "NS")]
    protect_namespace: Vec<Name>,
    /// Never evict pods of this priority class; repeatable
    #[arg(long, value_name = "NAME")]
    protect_class: Vec<Name>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Design {
    None,
    Scheduler,
    Node,
    Both,
}

impl From<Design> for RatioAt {
    fn from(design: Design) -> Self {
        match design {
            Design::None => Self::None,
            Design::Scheduler => Self::Scheduler,
            Design::Node => Self::Node,
            Design::Both => Self::Both,
        }
    }
}

fn preset() -> impl TypedValueParser<Value = Preset> {
    let named = |name: String| Preset::ALL.into_iter().find(|preset| preset.as_str() == name).ok_or("no such preset");
    PossibleValuesParser::new(Preset::ALL.map(Preset::as_str)).try_map(named)
}

impl PolicyFlags {
    pub(crate) fn apply(&self, scenario: &mut Scenario, platform: Platform) -> Result<()> {
        let policy = &mut scenario.policy;
        policy.cpu_ratio = self.cpu_ratio.or(policy.cpu_ratio);
        policy.memory_ratio = self.memory_ratio.or(policy.memory_ratio);
        policy.preset = self.preset.or(policy.preset);
        policy.ratio_at = self.ratio_at.map(RatioAt::from).or(policy.ratio_at);
        policy.upgraded_nodes = self.upgraded_nodes.or(policy.upgraded_nodes);
        if let Some(reserved) = &self.reserved {
            policy.reserved.overlay(&reserved.on(platform)?);
        }
        scenario.empty |= self.empty;
        scenario.protect.namespaces.extend_from_slice(&self.protect_namespace);
        scenario.protect.priority_classes.extend_from_slice(&self.protect_class);
        for pool in &self.pool {
            match scenario.pools.iter_mut().find(|known| known.name == pool.name) {
                Some(known) => (known.used, known.total) = (pool.used.or(known.used), pool.total.or(known.total)),
                None => scenario.pools.push(pool.clone()),
            }
        }
        Ok(())
    }
}
