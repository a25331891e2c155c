//! Every plan that is said to work is replayed on the slow model.

use nodefit_core::{CPU, Edit, MEMORY, Name, PODS, Resources, Scenario, Summary, Template, Verdict, Workload};

use crate::support::cluster::{Cluster, PodSpec};
use crate::support::oracle::{Placement, World};
use crate::support::seeded::{GPU, assert_often, for_each_case};

fn full_name(pod: &PodSpec) -> String {
    format!("{}/{}", pod.template.namespace, pod.name)
}

fn is_replaced(pod: &PodSpec, workloads: &[Workload]) -> bool {
    let owner = pod.template.owner.as_ref().map(|owner| Name::from(format!("default/{}", owner.name)));
    workloads.iter().any(|workload| workload.resize.is_some() && workload.resize == owner)
}

fn bind_in_any_order(world: &mut World, node: &Name, template: &Template, requests: &Resources) {
    let target = world.node(node).expect("a node that is still there");
    assert!(world.admits_in_any_order(target, template, requests), "{node} does not admit {requests:?}");
    world.bind(node, template, requests);
}

fn replay(cluster: &Cluster, scenario: &Scenario, summary: &Summary) {
    let mut world = World::of(cluster, scenario);
    let victims = summary.preemption.as_ref().map_or(&[][..], |preemption| &preemption.victims);
    let displaced = summary.displaced.clone().unwrap_or_default();
    // Only the victims of a new workload may be left without a node.
    assert!(displaced.pending.iter().all(|pod| victims.contains(pod)), "{:?} is left Pending", displaced.pending);
    assert_eq!(victims.is_empty(), summary.verdict == Verdict::Fits);
    let is_gone = |name: &String| {
        let has_moved = displaced.moved.iter().any(|step| step.pod == *name) && !displaced.pending.contains(name);
        displaced.not_replaced.contains(name) || (victims.contains(name) && !has_moved)
    };
    world.pods.retain(|pod| !is_replaced(pod, &scenario.workloads) && !is_gone(&full_name(pod)));

    let destination =
        |pod: &PodSpec| displaced.moved.iter().rfind(|step| step.pod == full_name(pod)).map(|step| &step.to);
    let moving: Vec<_> = world.pods.extract_if(.., |pod| destination(pod).is_some()).collect();
    for pod in &world.pods {
        let has_node = world.node(pod.status.node.as_ref().unwrap()).is_some();
        let is_drained = scenario.edits.contains(&Edit::Drain { node: pod.status.node.clone().unwrap() });
        assert!((has_node && !is_drained) || pod.template.is_node_bound(), "{} was forgotten", pod.name);
    }
    for pod in &moving {
        assert!(
            !pod.template.is_node_bound() || destination(pod) == pod.status.node.as_ref(),
            "{} left its node",
            pod.name
        );
        bind_in_any_order(&mut world, destination(pod).unwrap(), &pod.template, &pod.requests);
    }
    for (Workload { template, requests, replicas, .. }, outcome) in scenario.workloads.iter().zip(&summary.workloads) {
        let placement: Placement = outcome.nodes.iter().map(|it| (it.node.clone(), it.replicas.into())).collect();
        assert_eq!(placement.values().sum::<u64>(), u64::from(*replicas));
        if victims.is_empty() && scenario.workloads.iter().all(|it| it.resize.is_none()) {
            assert!(world.bind_all(&placement, template, requests), "no order places {placement:?}");
            continue;
        }
        // The report does not say when each victim or old replica goes, which spread and pod affinity depend on.
        for (node, &replicas) in &placement {
            for _ in 0..replicas {
                bind_in_any_order(&mut world, node, template, requests);
            }
        }
    }
    for node in &world.nodes {
        assert!(
            [CPU, MEMORY, PODS, GPU].iter().all(|resource| world.free(node, resource) >= 0),
            "{} is over",
            node.name
        );
    }
    assert_gang_is_uniform(&world, scenario, summary);
}

fn assert_gang_is_uniform(world: &World, scenario: &Scenario, summary: &Summary) {
    let Some(label) = scenario.workloads.first().and_then(|first| first.gang.as_ref()?.uniform_by.as_ref()) else {
        return;
    };
    let landings = summary.workloads.iter().flat_map(|outcome| &outcome.nodes);
    let mut values: Vec<_> = landings.map(|landing| world.node(&landing.node).unwrap().labels.get(label)).collect();
    values.dedup();
    assert_eq!(values.len(), 1, "{values:?}");
}

#[test]
fn no_plan_breaks_a_rule_or_leaves_a_node_over_its_schedulable_amount() {
    let (mut with_moves, mut with_victims) = (0, 0);
    for_each_case(1000, |case| {
        let mut scenario = case.any_scenario();
        if case.chance(20) {
            scenario = Scenario { edits: case.edits(), ..Scenario::default() };
        }
        if !scenario.edits.is_empty() || scenario.workloads.len() > 1 {
            case.raise_nominated_pods();
        }
        let summary = case.cluster.summary(&scenario);
        if matches!(summary.verdict, Verdict::Fits | Verdict::FitsWithPreemption) {
            replay(&case.cluster, &scenario, &summary);
            with_moves += usize::from(summary.displaced.is_some());
            with_victims += usize::from(summary.preemption.is_some());
        }
    });
    assert_often("plans that move pods", with_moves, 20);
    assert_often("plans that evict pods", with_victims, 10);
}

#[test]
fn victims_are_outranked_and_unprotected() {
    let mut victims = 0;
    for_each_case(400, |case| {
        let mut scenario = Scenario::of(case.workload("new"));
        for pod in case.cluster.pods.iter_mut().step_by(3) {
            pod.template.priority_class = Some("kept".into());
        }
        scenario.protect.priority_classes.push("kept".into());
        for victim in case.cluster.summary(&scenario).preemption.iter().flat_map(|it| &it.victims) {
            let template = &case.cluster.pods.iter().find(|pod| full_name(pod) == *victim).unwrap().template;
            assert!(template.priority < scenario.workloads[0].template.priority && template.priority_class.is_none());
            victims += 1;
        }
    });
    assert_often("victims", victims, 10);
}

#[test]
fn a_gang_is_placed_whole_or_not_at_all() {
    let (mut placed, mut refused) = (0, 0);
    for_each_case(600, |case| {
        let mut scenario = case.any_scenario();
        scenario.edits.clear();
        if scenario.workloads[0].gang.is_some() {
            let outcomes = case.cluster.summary(&scenario).workloads;
            let is_whole = outcomes.iter().all(|it| it.placed == it.asked);
            assert!(is_whole || outcomes.iter().all(|it| it.placed == 0));
            placed += usize::from(is_whole);
            refused += usize::from(!is_whole);
        }
    });
    assert_often("gangs placed", placed, 10);
    assert_often("gangs refused", refused, 10);
}

#[test]
fn the_losses_that_resilience_lists_are_those_that_fail_when_tried() {
    let mut listed = 0;
    for_each_case(200, |case| {
        let planner = case.cluster.planner();
        let resilience = planner.resilience(&Scenario::default()).unwrap().finish();
        let nodes = case.cluster.nodes.iter();
        let mut zones: Vec<_> = nodes.clone().filter_map(|node| node.zone().cloned()).collect();
        zones.sort();
        zones.dedup();
        let of_nodes = nodes.map(|node| (node.name.clone(), Edit::FailNode { node: node.name.clone() }));
        let of_zones = zones.into_iter().map(|zone| (zone.clone(), Edit::LoseZone { zone }));
        for (survival, losses) in
            [(Some(resilience.nodes), of_nodes.collect::<Vec<_>>()), (resilience.zones, of_zones.collect())]
        {
            let Some(survival) = survival else { continue };
            let mut failed = 0;
            for (name, edit) in losses {
                let summary = case.cluster.summary(&Scenario { edits: vec![edit], ..Scenario::default() });
                let mut causes: Vec<_> = summary.blockers.iter().map(|blocker| blocker.cause).collect();
                causes.dedup();
                let groups = survival.failures.iter().filter(|group| group.losses.contains(&name));
                assert_eq!(groups.map(|group| group.cause).collect::<Vec<_>>(), causes, "{name}");
                assert_eq!(summary.verdict.is_refusal(), !causes.is_empty(), "{name}");
                failed += usize::from(!causes.is_empty());
            }
            assert_eq!((survival.survives, survival.losses_failed), (Some(failed == 0), failed));
            listed += failed;
        }
    });
    assert_often("losses that fail", listed, 50);
}
