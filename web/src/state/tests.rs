use std::rc::Rc;

use nodefit_core::{
    CPU, Coverage, Edit, GIB, MEMORY, Node, NodeSize, Resources, Scenario, SharedPool, Slider, Snapshot,
    SnapshotBuilder, Verdict,
};
use nodefit_import::pieces::{Piece, Pieces};

use super::sliders::{CPU_REQUEST, MEMORY_REQUEST};
use super::{Action, Advice, Cluster, Origin, State, Wanted, edits, workloads};

fn edit(state: &mut State, control: Option<&'static str>, change: impl FnOnce(&mut Scenario) + 'static) {
    state.apply(Action::Edit { control, change: Box::new(change) });
}

fn slide(state: &mut State, control: &'static str, slider: Slider, value: i64) {
    edit(state, Some(control), move |scenario| slider.set(scenario, value));
}

fn request(state: &State, resource: &str) -> i64 {
    state.work.scenario.workloads[0].requests.amount(resource)
}

fn snapshot(nodes: &[&str], pod_list: Coverage) -> Snapshot {
    let mut builder = SnapshotBuilder::default();
    builder.facts.pod_list = pod_list;
    let size = NodeSize::from_allocatable(Resources::cpu_memory(4000, 16 * GIB), Resources::default());
    nodes.iter().for_each(|&name| builder.add_node(Node::new(name, size.clone())));
    builder.finish()
}

fn load(state: &mut State, snapshot: Snapshot) {
    let piece = Piece::whole(String::new(), "test", snapshot.into());
    let cluster = Rc::new(Cluster::of(Pieces::of(piece), Origin::Given).unwrap());
    state.apply(Action::Load { cluster, control: None });
}

fn steps(advice: &mut Advice, state: &State, most: usize) -> usize {
    let answer = Rc::new(state.work.cluster.planner.evaluate(&state.work.scenario).unwrap());
    let wanted = Wanted { fixes: true, slow_fixes: false, limits: true };
    std::iter::from_fn(|| advice.step(&state.work, &answer, wanted).then_some(())).take(most).count()
}

fn steps_to_settle(advice: &mut Advice, state: &State) -> usize {
    steps(advice, state, usize::MAX)
}

#[test]
fn the_sample_fits_and_warns_of_nothing() {
    let work = State::new(false).work;
    let answer = work.cluster.planner.evaluate(&work.scenario).unwrap();
    assert_eq!((answer.summary().verdict, &answer.summary().warnings), (Verdict::Fits, &Vec::new()));
}

#[test]
fn a_drag_is_one_step_to_undo() {
    let mut state = State::new(false);
    [1250, 1500, 2000].into_iter().for_each(|cpu| slide(&mut state, "CPU", CPU_REQUEST, cpu));
    slide(&mut state, "Memory", MEMORY_REQUEST, GIB);
    state.apply(Action::Undo);
    assert_eq!((request(&state, CPU), request(&state, MEMORY)), (2000, 4 * GIB));
    state.apply(Action::Undo);
    assert_eq!((request(&state, CPU), state.history.can_undo()), (1000, false));
    state.apply(Action::Redo);
    assert_eq!(request(&state, CPU), 2000);
    slide(&mut state, "CPU", CPU_REQUEST, 500);
    assert!(!state.history.can_redo());
}

#[test]
fn a_new_cluster_keeps_the_settings_and_drops_what_ifs_about_nodes_it_lacks() {
    let mut state = State::new(false);
    slide(&mut state, "CPU", CPU_REQUEST, 2000);
    let drain = |node: &str| Edit::Drain { node: node.into() };
    edit(&mut state, None, move |scenario| scenario.edits = vec![drain("general-1"), drain("general-2")]);
    edit(&mut state, None, |scenario| edits::assume_unused(scenario, &"licences".into()));
    load(&mut state, snapshot(&["general-2"], Coverage::Complete));
    assert!(state.work.cluster.planner.evaluate(&state.work.scenario).is_ok());
    assert_eq!((request(&state, CPU), &state.work.scenario.edits), (2000, &vec![drain("general-2")]));
    state.apply(Action::Undo);
    assert_eq!((state.work.cluster.origin, state.work.scenario.edits.len()), (Origin::Sample, 2));
}

#[test]
fn undo_reaches_back_through_small_clusters() {
    let mut state = State::new(false);
    for node in ["a", "b", "c"] {
        load(&mut state, snapshot(&[node], Coverage::Complete));
    }
    for _ in 0..3 {
        state.apply(Action::Undo);
    }
    assert_eq!((state.work.cluster.origin, state.history.can_undo()), (Origin::Sample, false));
}

#[test]
fn of_large_clusters_undo_keeps_the_last_and_the_last_that_was_whole() {
    let names: Vec<String> = (0..30_000).map(|number| format!("node-{number}")).collect();
    let large = snapshot(&names.iter().map(String::as_str).collect::<Vec<_>>(), Coverage::Complete);
    let mut cut_short = SnapshotBuilder::from(&large);
    cut_short.facts.gaps.push("It is cut short.".into());
    let cut_short = cut_short.finish();

    let (mut state, mut loaded) = (State::new(false), Vec::new());
    for snapshot in [&large, &large, &cut_short, &cut_short, &cut_short] {
        load(&mut state, snapshot.clone());
        loaded.push(Rc::downgrade(&state.work.cluster));
    }
    let are_kept: Vec<bool> = loaded.iter().map(|cluster| cluster.upgrade().is_some()).collect();
    assert_eq!(are_kept, [false, true, false, true, true]);
}

#[test]
fn what_the_page_does_as_it_opens_cannot_be_undone_but_does_not_clear_the_users_steps() {
    let restore = || Action::Restore(Box::default(), None).by_the_page();
    let mut state = State::new(false);
    state.apply(restore());
    assert!(!state.history.can_undo());
    edit(&mut state, None, |scenario| scenario.autoscale = true);
    state.apply(restore());
    state.apply(Action::Undo);
    assert!(state.work.scenario.autoscale);
}

#[test]
fn what_was_assumed_of_one_cluster_is_not_assumed_of_the_next() {
    let mut state = State::new(false);
    load(&mut state, snapshot(&["a"], Coverage::Missing));
    let pool = SharedPool { name: "licences".into(), total: Some(10), used: Some(0) };
    edit(&mut state, None, |scenario| (scenario.empty, scenario.pools) = (true, vec![pool]));
    load(&mut state, snapshot(&["a"], Coverage::Missing));
    assert_eq!((state.work.scenario.empty, state.work.scenario.pools[0].used), (false, Some(0)));
    load(&mut state, snapshot(&["b"], Coverage::Missing));
    assert_eq!(state.work.scenario.pools[0].used, None);
}

#[test]
fn advice_is_worked_out_again_only_when_its_inputs_change() {
    let (mut state, mut advice) = (State::new(false), Advice::default());
    let all = steps_to_settle(&mut advice, &state);
    assert_eq!(steps_to_settle(&mut advice, &state), 0);
    slide(&mut state, "CPU", CPU_REQUEST, 100);
    assert!(!advice.fixes.is_for(&state.work));
    // The frontier and the CPU slider's own track still hold.
    assert!((1..all - 1).contains(&steps_to_settle(&mut advice, &state)));
    assert!(advice.fixes.is_for(&state.work));
}

#[test]
fn a_search_for_remedies_starts_afresh_when_the_slider_moves_under_it() {
    let (mut state, mut advice) = (State::new(false), Advice::default());
    slide(&mut state, "CPU", CPU_REQUEST, 7000);
    assert!(steps(&mut advice, &state, 4) == 4 && !advice.fixes.is_for(&state.work));
    slide(&mut state, "CPU", CPU_REQUEST, 70_000);
    steps_to_settle(&mut advice, &state);
    let expected = state.work.cluster.planner.remedies(&state.work.scenario);
    assert!(!expected.is_empty());
    assert_eq!(advice.fixes.value.remedies, expected);
}

#[test]
fn the_sliders_stay_with_their_workload_when_another_is_removed() {
    let mut scenario = Scenario::default();
    (0..3).for_each(|_| workloads::add(&mut scenario));
    workloads::remove(&mut scenario, 0);
    assert_eq!(scenario.focused().unwrap().name, "workload-3");
    workloads::add(&mut scenario);
    assert_eq!(scenario.focused().unwrap().name, "workload-4");
}

#[test]
fn a_track_is_exact_at_small_values_however_long_the_slider() {
    let work = State::new(false).work;
    let most = work.cluster.planner.evaluate(&work.scenario).unwrap().summary().max_replicas;
    let track = work.cluster.planner.track(&work.scenario, &Slider::Replicas, 1, 50_000);
    assert_eq!((track[0].verdict, Some(track[0].up_to as u64)), (Verdict::Fits, most));
}

#[test]
fn every_new_what_if_starts_from_a_choice_that_works_beside_the_others() {
    let cluster = Cluster::sample();
    let mut scenario = Scenario::default();
    for blank in edits::offers(&cluster) {
        let alone = Scenario { edits: vec![edits::filled(&blank, &cluster, &[])], ..Scenario::default() };
        assert!(cluster.planner.verdict(&alone).is_ok(), "{:?}", alone.edits);
        if edits::node_of(&blank).is_some() {
            scenario.edits.push(edits::filled(&blank, &cluster, &scenario.edits));
        }
    }
    let nodes: std::collections::HashSet<_> = scenario.edits.iter().filter_map(edits::node_of).collect();
    assert_eq!(nodes.len(), scenario.edits.len(), "{:?}", scenario.edits);
    assert!(cluster.planner.verdict(&scenario).is_ok());
}
