//! A savings plan can be carried out, adds up, and is no worse than draining nodes from the emptiest up.

use std::collections::BTreeSet;

use nodefit_core::{
    CPU, DisruptionBudget, Edit, HOSTNAME_LABEL, Kind, Labels, MEMORY, MIB, Name, Percent, Planner, PodReading,
    PodTerm, Portion, Resources, Savings, Scenario, Selector, Spread, Template, Toleration, Verdict, ZONE_LABEL,
};

use crate::support::cluster::{Cluster, PodSpec, labelled, node, pod};
use crate::support::seeded::{Case, assert_often, for_each_case};

const TYPE_LABEL: &str = "node.kubernetes.io/instance-type";

/// Gives the nodes instance types, and most pods a reading, of which some are above the request.
fn add_prices_and_readings(case: &mut Case) {
    for at in 0..case.cluster.nodes.len() {
        let instance = case.pick(&["m6i.xlarge", "m6i.2xlarge", "m6i.2xlarge", "r6i.2xlarge", "home-made"]);
        case.cluster.nodes[at].labels.insert(TYPE_LABEL, instance);
        case.cluster.nodes[at].labels.insert("eks.amazonaws.com/nodegroup", instance);
    }
    for pod in case.cluster.pods.clone() {
        let percent = case.pick(&[0, 10, 10, 30, 50, 120]);
        let [cpu, memory] = [CPU, MEMORY].map(|resource| pod.requests.amount(resource) * percent / 100);
        let reading = PodReading { pod: pod.name.into(), cpu, memory, ..PodReading::default() };
        case.cluster.facts.objects.pod_readings.extend((percent > 0).then_some(reading));
    }
}

fn any_options(case: &mut Case) -> Scenario {
    let mut scenario = Scenario::default();
    scenario.savings.headroom = Percent::whole(case.pick(&[0, 0, 20]));
    scenario.savings.spare_nodes = case.pick(&[0, 0, 0, 1]);
    scenario.savings.survive_zone_loss = case.chance(15);
    scenario.savings.right_size = case.chance(50);
    scenario.savings.use_margin = case.pick(&[None, Some(0)]);
    scenario
}

fn priced_planner(cluster: &Cluster) -> Planner {
    let planner = cluster.planner();
    planner.use_catalogue(nodefit_sizing::offers);
    planner
}

/// It asks a new planner, which has kept nothing from the search.
fn assert_can_be_carried_out(cluster: &Cluster, scenario: &Scenario, plan: &Savings) {
    if plan.edits.is_empty() {
        return assert_eq!(plan.plan, plan.today);
    }
    let (planner, scenario) = (priced_planner(cluster), Scenario { edits: plan.edits.clone(), ..scenario.clone() });
    let summary = planner.evaluate(&scenario).unwrap().summary().clone();
    assert_eq!(summary.verdict, Verdict::Fits, "{}", summary.headline);
    assert_eq!(summary.preemption, None);
    if let Some(displaced) = &summary.displaced {
        assert!(displaced.pending.is_empty() && displaced.not_replaced.is_empty(), "{displaced:?}");
    }
    let after = planner.overview(&scenario).unwrap();
    assert_eq!((after.total.nodes, after.total.unpriced_nodes), (plan.plan.nodes, plan.plan.unpriced_nodes));
    assert_eq!(after.total.monthly_cost_cents.unwrap_or(0), plan.plan.monthly_cost_cents.unwrap_or(0));
    let by_steps = plan.replace.iter().map(|pool| pool.monthly_saving_cents).chain(plan.removal_saving_cents);
    assert_eq!(by_steps.sum::<i64>(), plan.monthly_saving_cents.unwrap_or(0), "something is counted twice");
}

#[test]
fn every_plan_fits_as_what_ifs_and_costs_what_it_says() {
    let (mut removing, mut resizing, mut replacing) = (0, 0, 0);
    for_each_case(200, |case| {
        add_prices_and_readings(case);
        let scenario = any_options(case);
        let plan = priced_planner(&case.cluster).savings(&scenario).unwrap();
        assert_can_be_carried_out(&case.cluster, &scenario, &plan);

        let named: Vec<_> = plan.remove_nodes.iter().chain(plan.kept.iter().map(|kept| &kept.node)).collect();
        assert_eq!([named.len(), BTreeSet::from_iter(&named).len()], [case.cluster.nodes.len(); 2]);
        let zones = |gone: &[Name]| {
            let usable = case.cluster.nodes.iter().filter(|node| !node.cordoned && !gone.contains(&node.name));
            usable.map(|node| node.labels.get(ZONE_LABEL)).collect::<BTreeSet<_>>()
        };
        assert_eq!(zones(&plan.remove_nodes), zones(&[]), "a zone loses its last node");
        for usage in &plan.usage {
            if let (Some(suggestion), Some(used)) = (&usage.suggestion, &usage.used) {
                assert!(suggestion.to.amount(MEMORY) >= used.amount(MEMORY), "{usage:?}");
            }
        }
        removing += usize::from(!plan.remove_nodes.is_empty());
        resizing += usize::from(!plan.resize.is_empty());
        replacing += usize::from(!plan.replace.is_empty());
    });
    assert_often("plans that remove nodes", removing, 40);
    assert_often("plans that resize workloads", resizing, 30);
    assert_often("plans that replace a pool", replacing, 30);
}

/// As `tools/mixed-cluster.py` makes one, but with nodes of a quarter of the size and a quarter as many pods.
fn mixed_cluster(case: &mut Case, count: usize) -> Cluster {
    let (mut cluster, mut free) = (Cluster::new([], []), Vec::new());
    for at in 0..count {
        let (name, cores) = (format!("node-{at}"), case.pick(&[4, 4, 8]));
        let plain = node(&name, &format!("{cores}/{}Gi", cores * 4));
        cluster.nodes.push(labelled(plain, ZONE_LABEL, ["a", "b", "c"][at % 3]));
        let mut agent = pod(&format!("agent-{at}"), &name, "100m/128Mi").of(Kind::DaemonSet, "agent");
        agent.template.tolerations.push(Toleration { any_value: true, ..Toleration::default() });
        cluster.pods.push(agent);
        free.push([cores * 1000 - 100, cores * 4096 - 128]);
    }
    for number in 0..count * 2 {
        let (app, mut used) = (format!("app-{number}"), Vec::new());
        let size = [case.pick(&[50, 100, 200, 250, 300, 500, 750, 1000]), case.pick(&[128, 256, 512, 1536, 4096])];
        let template = template_with_any_rule(case, &app);
        for replica in 0..case.pick(&[1, 2, 3, 3, 6]) {
            let has_room = |at: &usize| !used.contains(at) && free[*at][0] >= size[0] && free[*at][1] >= size[1];
            let open: Vec<_> = ((number + replica) % 3..count).step_by(3).filter(has_room).collect();
            if open.is_empty() {
                break;
            }
            let at = case.pick(&open);
            used.push(at);
            free[at] = [free[at][0] - size[0], free[at][1] - size[1]];
            let requests = Resources::cpu_memory(size[0], size[1] * MIB);
            let fill_in = |it: &mut PodSpec| (it.template, it.requests) = (template.clone(), requests);
            let replica = pod(&format!("{app}-{replica}"), &format!("node-{at}"), "0/0").with(fill_in);
            cluster.pods.push(replica.of(Kind::Deployment, &app));
        }
        cluster.facts.budgets.extend((number % 2 == 1).then(|| DisruptionBudget {
            namespace: template.namespace.clone(),
            name: app.into(),
            selector: Some(Selector::of(template.labels.clone())),
            allowed: 1,
            max_unavailable: Some(Portion::Count(1)),
            ..DisruptionBudget::default()
        }));
    }
    cluster
}

fn template_with_any_rule(case: &mut Case, app: &str) -> Template {
    let mut template = Template { labels: Labels::from_iter([("app", app)]), priority: Some(0), ..Template::default() };
    let selector = Some(Selector::of(template.labels.clone()));
    match case.rng.u8(0..5) {
        0 => template.pod_anti_affinity.push(PodTerm {
            topology_key: HOSTNAME_LABEL.into(),
            selector,
            ..PodTerm::default()
        }),
        1 => {
            template.spread.push(Spread { topology_key: ZONE_LABEL.into(), max_skew: 2, selector, ..Spread::default() })
        }
        _ => {}
    }
    template
}

/// Tries a drain of each node from the emptiest up, and keeps those with which all the drains still fit.
fn millicores_freed_greedily(cluster: &Cluster) -> i64 {
    let requested = |name: &Name| {
        let pods = cluster.pods.iter().filter(|pod| pod.status.node.as_ref() == Some(name));
        pods.map(|pod| pod.requests.amount(CPU)).sum::<i64>()
    };
    let mut nodes: Vec<_> = cluster.nodes.iter().collect();
    nodes.sort_by_key(|node| requested(&node.name));
    let (planner, mut scenario, mut freed) = (cluster.planner(), Scenario::default(), 0);
    for node in nodes {
        scenario.edits.push(Edit::Drain { node: node.name.clone() });
        if planner.verdict(&scenario).unwrap() == Verdict::Fits {
            freed += node.size.allocatable().amount(CPU);
        } else {
            scenario.edits.pop();
        }
    }
    freed
}

#[test]
fn a_plan_frees_at_least_as_many_cores_as_draining_from_the_emptiest_up() {
    let mut better = 0;
    for_each_case(8, |case| {
        let cluster = mixed_cluster(case, 12);
        let plan = cluster.planner().savings(&Scenario::default()).unwrap();
        assert_can_be_carried_out(&cluster, &Scenario::default(), &plan);
        let freed = plan.today.schedulable.amount(CPU) - plan.plan.schedulable.amount(CPU);
        let greedily = millicores_freed_greedily(&cluster);
        assert!(greedily > 0 && freed >= greedily, "the plan frees {freed}m, and the drains {greedily}m");
        better += usize::from(freed > greedily);
    });
    assert_often("plans that free more", better, 2);
}
