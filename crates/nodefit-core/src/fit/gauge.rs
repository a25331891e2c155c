use std::rc::Rc;

use crate::cluster::Domains;
use crate::{Code, Name};

/// Counts, in each domain, the pods that one rule is about.
#[derive(Clone)]
pub(super) struct Gauge {
    pub code: Code,
    /// The port or topology key, for people.
    pub label: Name,
    pub domains: Rc<Domains>,
    pub counts: Vec<i32>,
    pub test: Test,
}

#[derive(Clone)]
pub(super) enum Test {
    /// A node passes while its domain's count is below its limit.
    Below {
        limit: Limit,
        needs_label: bool,
    },
    /// A node passes when its domain has such a pod.
    Present,
    Skew(Skew),
}

#[derive(Clone)]
pub(super) enum Limit {
    Same(i32),
    ByNode(Rc<[i32]>),
}

#[derive(Clone)]
pub(super) struct Skew {
    pub max_skew: i32,
    /// 1 when the pod's own labels match the constraint.
    pub own: i32,
    /// The nodes whose pods count.
    counted: Rc<[bool]>,
    /// The domains that have such a node.
    pub live: Rc<[bool]>,
    /// With fewer domains than `minDomains`, the least count is taken as zero.
    pub pinned_at_zero: bool,
    /// How many live domains have each count, so that the least is known without a scan.
    domains_at: Vec<u32>,
    least: i32,
}

impl Skew {
    pub(super) fn new(
        domains: &Domains,
        counted: Rc<[bool]>,
        max_skew: u32,
        min_domains: u32,
        matches_itself: bool,
    ) -> Self {
        let mut live = vec![false; domains.names.len()];
        (0..counted.len())
            .filter(|&node| counted[node])
            .filter_map(|node| domains.of(node))
            .for_each(|domain| live[domain] = true);
        let live_domains = live.iter().filter(|&&is_live| is_live).count() as u32;
        Self {
            max_skew: max_skew.min(1 << 30) as i32,
            own: matches_itself.into(),
            counted,
            live: live.into(),
            pinned_at_zero: live_domains < min_domains.max(1),
            domains_at: vec![live_domains],
            least: 0,
        }
    }

    pub(super) fn least(&self) -> i32 {
        if self.pinned_at_zero { 0 } else { self.least }
    }

    fn shift(&mut self, from: i32, to: i32) {
        if self.domains_at.len() <= to as usize {
            self.domains_at.push(0);
        }
        self.domains_at[from as usize] -= 1;
        self.domains_at[to as usize] += 1;
        if to < self.least || (from == self.least && self.domains_at[from as usize] == 0) {
            self.least = to;
        }
    }
}

impl Limit {
    pub(super) fn on(&self, node: usize) -> i32 {
        match self {
            Self::Same(limit) => *limit,
            Self::ByNode(limits) => limits[node],
        }
    }
}

impl Gauge {
    pub(super) fn new(code: Code, label: Name, domains: Rc<Domains>, test: Test) -> Self {
        Self { code, label, counts: vec![0; domains.names.len()], domains, test }
    }

    /// One pod arrives on a node, or leaves it. Returns whether it counts.
    pub(super) fn step(&mut self, node: usize, delta: i32, terminating: bool) -> bool {
        let Some(domain) = self.domains.of(node) else { return false };
        let (before, after) = (self.counts[domain], self.counts[domain] + delta);
        if let Test::Skew(skew) = &mut self.test {
            if terminating || !skew.counted[node] || after < 0 {
                return false;
            }
            skew.shift(before, after);
        }
        self.counts[domain] = after;
        true
    }

    /// `is_first_of_kind`: no pod meets the affinity yet and this one meets its own, so it may start anywhere.
    pub(super) fn refusal(&self, node: usize, is_first_of_kind: bool) -> Option<Code> {
        let passes = match (&self.test, self.domains.of(node)) {
            (Test::Below { needs_label, .. }, None) => !needs_label,
            (Test::Below { limit, .. }, Some(domain)) => self.counts[domain] < limit.on(node),
            (Test::Present, domain) => domain.is_some_and(|domain| is_first_of_kind || self.counts[domain] > 0),
            (Test::Skew(_), None) => return Some(Code::MissingLabel),
            (Test::Skew(_), Some(domain)) => self.is_open(domain),
        };
        (!passes).then_some(self.code)
    }

    /// Whether a spread constraint lets one more pod into a domain.
    #[inline(always)]
    pub(super) fn is_open(&self, domain: usize) -> bool {
        match &self.test {
            Test::Skew(skew) => self.counts[domain] + skew.own - skew.least() <= skew.max_skew,
            _ => true,
        }
    }
}
