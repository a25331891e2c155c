//! Two ways of asking the same thing give the same answer.

use nodefit_core::{
    CPU, Edit, Kind, Labels, MEMORY, Name, Node, Phase, Portion, Proof, Resources, Scenario, Template, Verdict,
    Workload,
};

use crate::support::cluster::{Cluster, PodSpec, node, pod, size};
use crate::support::oracle::World;
use crate::support::seeded::{Case, assert_often, for_each_case};

/// A running Deployment with no rule about other pods, as a workload that replaces it.
fn running_deployment(case: &mut Case) -> Option<Workload> {
    let planner = case.cluster.planner();
    let mut running = planner.running_workloads();
    running.retain(|workload| workload.kind == Kind::Deployment);
    let workload = planner.workload_of(&(!running.is_empty()).then(|| case.pick(&running))?.name).unwrap();
    let Template { spread, pod_affinity, pod_anti_affinity, .. } = &workload.template;
    (spread.is_empty() && pod_affinity.is_empty() && pod_anti_affinity.is_empty()).then_some(workload)
}

fn is_replica(pod: &PodSpec, name: &Name) -> bool {
    pod.template.owner.as_ref().is_some_and(|owner| owner.name == *name) && pod.status.phase == Phase::Running
}

/// Whether every order of stopping the old replicas gets all the new ones up, and whether some order does. It has a
/// surge of 1 and none unavailable, and `left` new replicas are still to start.
fn rolls_out(world: &World, new: &Workload, requests: &Resources, left: u32) -> (bool, bool) {
    let old: Vec<_> = (0..world.pods.len()).filter(|&at| is_replica(&world.pods[at], &new.name)).collect();
    if left == 0 {
        return (true, true);
    }
    if old.len() as u32 > left {
        let without = |&at: &usize| {
            let mut next = world.clone();
            next.pods.remove(at);
            rolls_out(&next, new, requests, left)
        };
        return old.iter().map(without).fold((true, false), |(every, some), one| (every && one.0, some || one.1));
    }
    let template = Template { owner: None, ..new.template.clone() };
    world.feasible_nodes(&template, requests).first().map_or((false, false), |node| {
        let mut next = world.clone();
        next.bind(node, &template, requests);
        rolls_out(&next, new, requests, left - 1)
    })
}

/// The controller takes only some of the orders, so the verdict lies between the search's two answers.
fn assert_agrees_with_the_search(cluster: &Cluster, mut workload: Workload) -> bool {
    workload.set_surge(Some(Portion::Count(1)));
    workload.strategy.max_unavailable = Some(Portion::Count(0));
    workload.template.never_preempts = true;
    let fits = cluster.verdict(&Scenario::of(workload.clone())) == Verdict::Fits;
    let world = World::of(cluster, &Scenario::default());
    let (in_every_order, in_some_order) =
        rolls_out(&world, &workload, &workload.effective_requests(), workload.replicas);
    assert!(fits || !in_every_order, "refused, though no order stalls");
    assert!(!fits || in_some_order, "it fits, though every order stalls");
    fits
}

#[test]
fn a_rolling_update_fits_if_no_order_stalls_it_and_not_if_all_do() {
    let (mut fitted, mut refused) = (0, 0);
    for_each_case(1000, |case| {
        let Some(mut workload) = running_deployment(case) else { return };
        workload.requests = case.plain_workload("larger").requests;
        let fits = assert_agrees_with_the_search(&case.cluster, workload);
        fitted += usize::from(fits);
        refused += usize::from(!fits);
    });
    assert_often("rolling updates that fit", fitted, 50);
    assert_often("rolling updates that do not", refused, 50);
}

/// Few nodes, each with several old replicas and little to spare.
#[test]
fn the_same_holds_on_crowded_nodes() {
    let (mut fitted, mut refused) = (0, 0);
    for_each_case(400, |case| {
        let mut held = [0; 3];
        let mut pods = Vec::new();
        for replica in 0..case.rng.usize(3..=5) {
            let (at, cpu) = (case.rng.usize(0..held.len()), case.pick(&[500, 500, 750]));
            held[at] += cpu;
            let old = pod(&format!("web-{replica}"), &format!("n{at}"), &format!("{cpu}m/1Gi"));
            pods.push(old.of(Kind::Deployment, "web"));
        }
        let mut nodes = Vec::new();
        for (at, held) in held.iter().enumerate() {
            let (cpu, memory) = (held + 250 * case.rng.u32(1..=7), case.rng.u32(4..=8));
            nodes.push(node(&format!("n{at}"), &format!("{cpu}m/{memory}Gi")));
        }
        let cluster = Cluster::new(nodes, pods);
        let mut workload = cluster.planner().workload_of("default/web").unwrap();
        workload.requests = size(case.pick(&["750m/1Gi", "1/1Gi", "1/1536Mi", "1250m/1Gi"]));
        let fits = assert_agrees_with_the_search(&cluster, workload);
        fitted += usize::from(fits);
        refused += usize::from(!fits);
    });
    assert_often("crowded updates that fit", fitted, 50);
    assert_often("crowded updates that do not", refused, 50);
}

#[test]
fn resizing_or_scaling_by_an_edit_agrees_with_asking_for_the_workload() {
    let (mut fitted, mut refused) = (0, 0);
    for_each_case(400, |case| {
        let Some(mut workload) = running_deployment(case) else { return };
        // An edit leaves running pods where they are, so only the workload would have to yield to nominated pods.
        case.cluster.pods.retain(|pod| pod.status.nominated_node.is_none());
        // The two choose their victims in different orders.
        case.cluster.pods.iter_mut().for_each(|pod| pod.template.never_preempts = true);
        workload.template.never_preempts = true;
        let name = workload.resize.clone().unwrap();
        let edit = if case.chance(50) {
            workload.requests = case.plain_workload("other").requests;
            Edit::ResizeWorkload { workload: name, requests: workload.requests.clone() }
        } else {
            workload.replicas = case.rng.u32(0..12);
            Edit::ScaleWorkload { workload: name, replicas: workload.replicas }
        };
        let fits = |scenario: Scenario| !case.cluster.verdict(&scenario).is_refusal();
        let fits_by_edit = fits(Scenario { edits: vec![edit], ..Scenario::default() });
        assert_eq!(fits_by_edit, fits(Scenario::of(workload)));
        fitted += usize::from(fits_by_edit);
        refused += usize::from(!fits_by_edit);
    });
    assert_often("edits that fit", fitted, 30);
    assert_often("edits that do not", refused, 30);
}

#[test]
fn an_added_node_holds_what_its_model_would_with_only_its_daemon_sets() {
    for_each_case(200, |case| {
        let (workload, model) = (case.plain_workload("unrelated"), case.cluster.nodes[0].clone());
        let like = Some(model.name.clone());
        let edits =
            vec![Edit::AddNodes { count: 2, like, allocatable: Resources::default(), labels: Labels::default() }];
        let most =
            |edits| case.cluster.summary(&Scenario { edits, ..Scenario::of(workload.clone()) }).max_replicas.unwrap();
        let mut alone = World::of(&case.cluster, &Scenario::default());
        alone.nodes = vec![Node { cordoned: false, ..model }];
        alone.nominated.clear();
        alone.pods.retain(|pod| pod.template.is_node_bound());
        assert_eq!(most(edits) - most(Vec::new()), 2 * alone.fill(&workload.template, &workload.requests));
    });
}

#[test]
fn a_daemon_set_fits_when_every_node_it_selects_has_room() {
    for_each_case(300, |case| {
        let mut workload = Workload { kind: Kind::DaemonSet, ..case.plain_workload("unrelated") };
        workload.requests = [CPU, MEMORY].map(|name| (name, workload.requests.amount(name) / 4)).into_iter().collect();
        let fits = case.cluster.verdict(&Scenario::of(workload.clone())) == Verdict::Fits;
        let mut world = World::of(&case.cluster, &Scenario::default());
        world.nodes.iter_mut().for_each(|node| node.cordoned = false);
        let with_room = world.feasible_nodes(&workload.template, &workload.requests);
        world.pods.clear();
        world.nominated.clear();
        let selected = world.feasible_nodes(&workload.template, &Resources::default());
        assert_eq!(fits, with_room == selected && !selected.is_empty());
    });
}

#[test]
fn a_refusal_that_is_called_impossible_has_no_placement() {
    /// Tries every node for every replica.
    fn has_placement(world: &World, replicas: &[&Workload]) -> bool {
        let Some((first, rest)) = replicas.split_first() else { return true };
        world.feasible_nodes(&first.template, &first.requests).iter().any(|node| {
            let mut next = world.clone();
            next.bind(node, &first.template, &first.requests);
            has_placement(&next, rest)
        })
    }
    let mut proved = 0;
    for_each_case(400, |case| {
        case.raise_nominated_pods();
        let small = |at| Workload { replicas: case.rng.u32(1..=2), ..case.plain_workload(&format!("new{at}")) };
        let scenario = Scenario { workloads: (0..3).map(small).collect(), ..Scenario::default() };
        let Some(proof) = case.cluster.summary(&scenario).proof else { return };
        let replicas: Vec<_> =
            scenario.workloads.iter().flat_map(|it| std::iter::repeat_n(it, it.replicas as usize)).collect();
        let exists = has_placement(&World::of(&case.cluster, &scenario), &replicas);
        assert_ne!(proof, if exists { Proof::Impossible } else { Proof::OrderDependent });
        proved += usize::from(proof == Proof::Impossible);
    });
    assert_often("refusals called impossible", proved, 50);
}
