//! The filters that look at a node alone, whatever it holds. They run once for each way of choosing nodes.

use std::rc::Rc;

use super::cache::StaticFilterKey;
use super::count::NodeCount;
use super::{Outlook, SchedulingContext};
use crate::framework::Status;
use crate::model::{NodeRules, Template};

/// Which nodes are candidates for a template.
pub(crate) struct StaticFilter {
    /// By node.
    pub statuses: Vec<Status>,
    pub has_unknown: bool,
    cautious: Rc<Candidates>,
    hopeful: Rc<Candidates>,
}

pub(super) struct Candidates {
    /// By node.
    pub includes: Vec<bool>,
    /// With no limit on their counts yet.
    pub nodes: Rc<[NodeCount]>,
}

impl SchedulingContext {
    pub(crate) fn static_filter(&self, template: &Template) -> Rc<StaticFilter> {
        let key = StaticFilterKey { profile: self.profile.key.clone(), rules: NodeRules::of(template) };
        self.cluster.static_filters.get_or(&key, || {
            let nodes = self.cluster.nodes.iter().enumerate();
            let statuses = nodes.map(|(position, node)| self.profile.static_filter(&key.rules, position, node));
            StaticFilter::new(statuses.collect())
        })
    }
}

impl StaticFilter {
    fn new(statuses: Vec<Status>) -> Self {
        let has_unknown = statuses.contains(&Status::Unknown);
        let cautious = Candidates::of(&statuses, |status| *status == Status::Pass);
        let hopeful =
            if has_unknown { Candidates::of(&statuses, |status| status.refusal().is_none()) } else { cautious.clone() };
        Self { statuses, has_unknown, cautious, hopeful }
    }

    /// A node that is unknown is a candidate only at best.
    pub(super) fn candidates(&self, outlook: Outlook) -> &Rc<Candidates> {
        match outlook {
            Outlook::Cautious => &self.cautious,
            Outlook::Hopeful => &self.hopeful,
        }
    }
}

impl Candidates {
    fn of(statuses: &[Status], passes: fn(&Status) -> bool) -> Rc<Self> {
        Rc::new(Self::new(statuses.iter().map(passes).collect()))
    }

    pub(super) fn new(includes: Vec<bool>) -> Self {
        let nodes = (0..includes.len()).filter(|&node| includes[node]).map(NodeCount::unbounded).collect();
        Self { includes, nodes }
    }
}
