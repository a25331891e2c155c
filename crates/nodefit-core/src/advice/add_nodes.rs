//! The remedy of buying: the fewest nodes like one that the cluster has.

use super::last_that_holds_near;
use super::remedy::Adviser;

use crate::fit::{Ask, Ground};
use crate::rules::Screening;
use crate::words::amounts;
use crate::{
    CPU, Change, Code, Edit, GIB, Labels, MAX_ADDED_NODES, Name, RemedyKind, Resources, Verdict, counted, is_size,
};

/// Past this many pods each trial takes long, so only the likeliest plan is tried.
const LARGE_CLUSTER: usize = 20_000;
/// The most trials that go into aiming.
const MOST_AIMS: usize = 4;

/// Nodes to copy, taken in turn, and the size to give the copies.
struct Plan {
    models: Vec<usize>,
    allocatable: Resources,
}

/// Where to start the search for a plan's count.
enum Aim {
    /// Its nodes add no room.
    Hopeless,
    Near(i64),
    Rough(i64),
}

impl Adviser<'_> {
    pub(super) fn add_nodes(&mut self) {
        let Some(ask) = self.answer.subject() else { return };
        let edited = &self.answer.question().ground;
        // The only node of its kind may be the one that is drained. A lost zone gets no new nodes.
        let has_lost = |is_loss: fn(&Edit) -> bool| self.scenario.edits.iter().any(is_loss);
        if !self.add_nodes_like(edited, ask)
            && has_lost(|edit| matches!(edit, Edit::Drain { .. } | Edit::RemoveNode { .. }))
            && !has_lost(|edit| matches!(edit, Edit::LoseZone { .. }))
            && let Ok(untouched) = self.planner.ground(edited.rules.platform(), edited.scenario.clone())
        {
            self.add_nodes_like(&untouched, ask);
        }
    }

    /// Offers copies of one of the ground's nodes, if any would do.
    fn add_nodes_like(&mut self, ground: &Ground, ask: &Ask) -> bool {
        let summary = self.answer.summary();
        let stranded = summary.displaced.as_ref().map_or(0, |displaced| displaced.pending.len());
        let asked: usize = summary.workloads.iter().map(|workload| workload.asked as usize).sum();
        let most = (asked + stranded).min(MAX_ADDED_NODES as usize) as i64;
        let missing =
            summary.workloads.iter().map(|each| i64::from(each.asked.saturating_sub(each.placed))).sum::<i64>().max(1);
        let mut best: Option<(i64, Plan)> = None;
        for plan in plans(ground, ask, summary.verdict == Verdict::TooLarge) {
            let most = best.as_ref().map_or(most, |(count, _)| count - 1);
            let each = copies_when_new(ground, ask, plan.models[0]).max(1);
            let guess = ((missing + each - 1) / each).clamp(1, most.max(1));
            if let Some(count) = self.fewest(ground, &plan, guess, most).filter(|&count| count <= most) {
                best = Some((count, plan));
            }
            if best.as_ref().is_some_and(|(count, _)| *count == 1 || ground.cluster.residents.len() > LARGE_CLUSTER) {
                break;
            }
        }
        let Some((count, plan)) = best else { return false };
        let model = &ground.cluster.nodes[plan.models[0]];
        let mut label = format!("Add {} like {}", counted(count, "node"), model.name);
        label.extend(model.instance_type().filter(|_| plan.allocatable.is_empty()).map(|kind| format!(" ({kind})")));
        if !plan.allocatable.is_empty() {
            label += &format!(", but with {} allocatable", amounts(summary.platform, &plan.allocatable));
        }
        if count > 1 && plan.models.len() > 1 {
            label += ", spread over the zones";
        }
        self.offer(RemedyKind::AddNodes, label, plan.changes(ground, count))
    }

    /// The fewest of a plan's nodes, up to `most`, with which everything fits.
    fn fewest(&self, ground: &Ground, plan: &Plan, guess: i64, most: i64) -> Option<i64> {
        let mut fails = |count: i64| !self.works(&plan.changes(ground, count));
        let (guess, is_near) = match self.aim(ground, plan, guess, most.max(1)) {
            Aim::Hopeless => return None,
            Aim::Near(count) => (count, true),
            Aim::Rough(count) => (count, false),
        };
        match fails(guess) {
            true if guess >= most || (!is_near && fails(most)) => None,
            true => Some(last_that_holds_near(guess, most, &mut fails) + 1),
            false => Some(guess - last_that_holds_near(0, guess - 1, &mut |fewer| !fails(guess - fewer))),
        }
    }

    /// Room grows about evenly with the nodes added, so two trials point to the count that is needed.
    fn aim(&self, ground: &Ground, plan: &Plan, mut count: i64, most: i64) -> Aim {
        let question = self.answer.question();
        let has_choices = self.scenario.workloads.iter().any(|workload| !workload.alternatives.is_empty());
        let Some(room) = question.room().filter(|_| !has_choices) else { return Aim::Rough(count) };
        let (wanted, mut earlier) = (f64::from(question.asks[0].replicas), (0, room as f64));
        for _ in 0..MOST_AIMS {
            let Some(room) = self.tried(&plan.changes(ground, count)).room.map(|room| room as f64) else { break };
            let per_node = (room - earlier.1) / (count - earlier.0) as f64;
            if per_node <= 0.0 {
                let has_tried_each = earlier.0 == 0 && count >= plan.models.len() as i64;
                return if has_tried_each && room < wanted { Aim::Hopeless } else { Aim::Rough(count) };
            }
            let next = count.saturating_add(((wanted - room) / per_node).ceil() as i64).clamp(1, most);
            if (next - count).abs() <= 1 {
                return Aim::Near(next);
            }
            (earlier, count) = ((count, room), next);
        }
        Aim::Rough(count)
    }
}

impl Plan {
    fn changes(&self, ground: &Ground, count: i64) -> Vec<Change> {
        let turns = self.models.len() as i64;
        let add = |(&model, turn): (&usize, i64)| {
            let (count, like) =
                (((count + turns - 1 - turn) / turns) as u32, Some(ground.cluster.nodes[model].name.clone()));
            Change::Edit(Edit::AddNodes {
                count,
                like,
                allocatable: self.allocatable.clone(),
                labels: Labels::default(),
            })
        };
        self.models.iter().zip(0..count).map(add).collect()
    }
}

/// What the node's own agents take of a resource.
fn agents_hold(ground: &Ground, node: usize, resource: &str) -> i64 {
    let cluster = &ground.cluster;
    let agents = cluster.residents_of(node).iter().filter(|each| cluster.pod(each).is_node_bound());
    agents.map(|each| cluster.request(each, resource)).fold(0, i64::saturating_add)
}

/// About how many replicas a new node like this one takes.
fn copies_when_new(ground: &Ground, ask: &Ask, node: usize) -> i64 {
    let allocatable = ground.cluster.nodes[node].size.allocatable();
    let copies = |(name, needed): (&Name, i64)| match allocatable.get(name) {
        Some(amount) => Some((amount - agents_hold(ground, node, name)).max(0) / needed),
        None => name.contains('/').then_some(0),
    };
    ask.demand.iter().filter_map(copies).min().unwrap_or(1).min(crate::MAX_REPLICAS.into())
}

/// The commonest shape that would take a replica comes first. A larger node is proposed only for what is too large.
fn plans(ground: &Ground, ask: &Ask, is_too_large: bool) -> Vec<Plan> {
    let (nodes, screen) = (&ground.cluster.nodes, ground.screen(&ask.template));
    let is_usable = |&node: &usize| !matches!(screen.nodes[node], Screening::Refuse(code, _) if code != Code::Cordoned);
    let mut shapes: Vec<Vec<usize>> = Vec::new();
    for node in (0..nodes.len()).filter(is_usable) {
        let shape = |node: usize| {
            (
                nodes[node].size.allocatable().amount(CPU),
                nodes[node].instance_type(),
                nodes[node].pool(),
                nodes[node].size.allocatable().amount(crate::MEMORY) / GIB,
            )
        };
        match shapes.iter().position(|members| shape(members[0]) == shape(node)) {
            Some(at) => shapes[at].push(node),
            None if shapes.len() < 64 => shapes.push(vec![node]),
            None => {}
        }
    }
    crate::sort_by(&mut shapes, |left, right| right.len().cmp(&left.len()));
    let mut plans = Vec::new();
    for members in shapes.iter().filter(|members| copies_when_new(ground, ask, members[0]) > 0).take(3) {
        let mut zones: Vec<usize> = Vec::new();
        members.iter().for_each(|&node| {
            zones.extend(zones.iter().all(|&known| nodes[known].zone() != nodes[node].zone()).then_some(node))
        });
        let singles = if ask.template.reads_other_pods() || ask.gang.is_some() { zones.len().min(4) } else { 1 };
        let across = (singles > 1).then(|| zones.clone());
        let models = across.into_iter().chain(zones[..singles].iter().map(|&node| vec![node]));
        plans.extend(models.map(|models| Plan { models, allocatable: Resources::default() }));
    }
    if let Some(members) = shapes.first().filter(|_| plans.is_empty() && is_too_large) {
        let enough = |(name, needed): (&Name, i64)| {
            let unit = if is_size(name) {
                GIB
            } else if name == CPU {
                1000
            } else {
                1
            };
            let total = needed.saturating_add(agents_hold(ground, members[0], name));
            let is_short =
                nodes[members[0]].size.allocatable().get(name).map_or(name != crate::PODS, |amount| amount < total);
            is_short.then(|| (name.clone(), ((total - 1) / unit + 1).saturating_mul(unit)))
        };
        plans.push(Plan { models: vec![members[0]], allocatable: ask.demand.iter().filter_map(enough).collect() });
    }
    plans
}
