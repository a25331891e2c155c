//! Room at each priority.

use super::Answer;
use crate::fit::{Basis, Stock};
use crate::rules::{IMMOVABLE, Screening};
use crate::{Level, LevelLedger, Name, Resources};

/// Past this many distinct priorities, the highest are left out.
const MOST_LEVELS: usize = 24;

impl Answer {
    /// Room at the workload's priority, at each class's, and wherever more pods become evictable. Lowest first.
    /// It is empty when free room is unknown.
    pub fn levels(&self) -> Vec<Level> {
        let (ground, Some(ask)) = (&self.question.ground, &self.subject) else { return Vec::new() };
        let mut names = Resources::cpu_memory(0, 0);
        names.raise_to(&ask.demand);
        let stocks: Vec<_> = names.iter().map(|(name, _)| self.stock(name)).collect();
        let screen = ground.screen(&ask.template);
        let nodes: Vec<_> = (0..self.node_count()).filter(|&node| screen.nodes[node] == Screening::Pass).collect();
        let is_known = |stock: &&std::rc::Rc<Stock>| {
            nodes.iter().all(|&node| stock.lines[node].is_exact() && stock.lines[node].is_stated)
        };
        let stocks: Vec<&Stock> = stocks.iter().filter(is_known).map(|stock| &**stock).collect();
        if stocks.is_empty() || !ground.rules.has_priorities() {
            return Vec::new();
        }

        let (cutoffs, classes) = (ground.cutoffs(), ground.snapshot.facts().priorities(self.summary.platform));
        let priorities = priorities(ask.priority(), &classes, &cutoffs);
        let mut sums = vec![(Resources::default(), Resources::default()); priorities.len()];
        for &node in &nodes {
            let ledger = self.level_ledger(node, &stocks, &cutoffs);
            for (&priority, (total, largest)) in priorities.iter().zip(&mut sums) {
                let available = Resources::from(&ledger.available(priority));
                total.add(&available);
                largest.raise_to(&available);
            }
        }
        let level = |(priority, (total, largest)): (i32, (Resources, Resources))| Level {
            priority,
            classes: classes.iter().filter(|(_, value)| *value == priority).map(|(name, _)| name.clone()).collect(),
            available: (&total).into(),
            largest: (&largest).into(),
        };
        priorities.into_iter().zip(sums).map(level).collect()
    }

    /// The node's pods are bound as one job for each run of equal cutoffs.
    fn level_ledger(&self, node: usize, stocks: &[&Stock], cutoffs: &[i32]) -> LevelLedger {
        let cluster = &self.question.ground.cluster;
        let (ids, residents) = (cluster.resident_ids(node), cluster.residents_of(node));
        let held = |stock: &Stock, from: usize, count: usize| {
            (from..from + count).map(|id| stock.held.by(id as u32)).fold(0, i64::saturating_add)
        };
        let base = stocks.iter().map(|stock| {
            (
                &stock.resource,
                stock.rooms(Basis::CAUTIOUS)[node].saturating_add(held(stock, ids.start as usize, ids.len())),
            )
        });
        let (mut ledger, mut from) = (LevelLedger::new(base.collect()), ids.start as usize);
        for run in residents.chunk_by(|left, right| cutoffs[left.template as usize] == cutoffs[right.template as usize])
        {
            let requests = stocks.iter().map(|stock| (&stock.resource, held(stock, from, run.len()))).collect();
            // Each run has its own number, so it cannot be bound already.
            let _ = ledger.bind(&from.to_string(), requests, cutoffs[run[0].template as usize]);
            from += run.len();
        }
        ledger
    }
}

fn priorities(own: i32, classes: &[(Name, i32)], cutoffs: &[i32]) -> Vec<i32> {
    let mut levels: Vec<i32> = classes.iter().map(|(_, value)| *value).chain([own]).collect();
    let mut cutoffs: Vec<_> = cutoffs.iter().copied().filter(|&cutoff| cutoff != IMMOVABLE).collect();
    crate::sort_by(&mut cutoffs, Ord::cmp);
    cutoffs.dedup();
    // A step in room that no class lands on is shown at the first priority that reaches it.
    for (at, &cutoff) in cutoffs.iter().enumerate() {
        let next = cutoffs.get(at + 1).copied().unwrap_or(IMMOVABLE);
        if cutoff < 1_000_000_000 && !levels.iter().any(|&level| level > cutoff && level <= next) {
            levels.push(cutoff + 1);
        }
    }
    crate::sort_by(&mut levels, Ord::cmp);
    levels.dedup();
    levels
        .iter()
        .enumerate()
        .filter(|&(at, &level)| at < MOST_LEVELS || level == own)
        .map(|(_, &level)| level)
        .collect()
}
