//! Nomad's exports in any order and any subset, damaged, or beside its status text.

use nodefit_core::{CPU, Edit, GIB, MEMORY, MIB, Scenario, Verdict};
use nodefit_import::Importer;
use serde_json::{Value, json};

use super::nomad_recordings::{EXPORTS, job, snapshot};
use super::{envelope, import, import_error, report, sample, try_import, workloads};
use crate::support::recordings::Recording;

pub(super) fn recording(name: &str) -> Recording {
    Recording::at(&format!("nomad/{name}"))
}

pub(super) fn text(name: &str, file: &str) -> String {
    std::io::read_to_string(flate2::read::GzDecoder::new(&recording(name).bytes(file)[..])).unwrap()
}

/// An export with each of its items changed.
pub(super) fn edited(name: &str, file: &str, change: impl Fn(&mut Value)) -> String {
    let mut list: Vec<Value> = serde_json::from_str(&text(name, file)).unwrap();
    list.iter_mut().for_each(change);
    serde_json::to_string(&list).unwrap()
}

#[test]
fn pieces_merge_in_any_order_and_count_once() {
    let case = recording("random-12");
    let answer = |snapshot| report(&snapshot, &job(&case)).summary;
    let whole = answer(snapshot(&case, &EXPORTS));
    assert_eq!(whole.verdict, Verdict::FitsWithPreemption);
    let mut files = [EXPORTS, EXPORTS].concat();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10 {
        random.shuffle(&mut files);
        assert_eq!(answer(snapshot(&case, &files)), whole, "{files:?}");
    }
    let one_by_one = EXPORTS[1..].iter().rev().fold(snapshot(&case, &EXPORTS[..1]), |earlier, file| {
        let mut importer = Importer::on_top_of(&earlier);
        importer.read(file, &case.bytes(file)).unwrap();
        importer.finish().unwrap().snapshot
    });
    assert_eq!(answer(one_by_one), whole);
}

#[test]
fn total_minus_reserved_fits_and_one_mhz_more_does_not_in_every_form() {
    let case = recording("reserved-cpu-exact");
    for files in [
        &["nodes.json", "allocations.json"][..],
        &["node-details.json", "allocations.json"],
        &["node-status.txt"],
        &EXPORTS,
    ] {
        let verdict = |cpu| report(&snapshot(&case, files), &envelope(cpu, 128)).summary.verdict;
        assert_eq!((verdict(3500), verdict(3501)), (Verdict::Fits, Verdict::TooLarge), "{files:?}");
    }
}

#[test]
fn nodes_alone_are_unverified_until_an_empty_list_or_the_user_says_so() {
    let (nodes, ask) = (text("reserved-cpu-exact", "nodes.json"), envelope(500, 128));
    let alone = try_import(&[&nodes]).unwrap();
    assert_eq!(report(&alone.snapshot, &ask).summary.verdict, Verdict::Unverified);
    assert!(alone.summary.missing.iter().any(|missing| missing.command.contains("/v1/allocations?resources=true")));
    assert_eq!(report(&import(&["[]", &nodes]), &ask).summary.max_replicas, Some(7));
    assert_eq!(report(&alone.snapshot, &Scenario { empty: true, ..ask }).summary.max_replicas, Some(7));
}

#[test]
fn allocations_that_are_not_all_there_never_give_a_plain_fit() {
    let case = "lifecycle-incumbent";
    let (nodes, allocations, jobs) =
        (text(case, "nodes.json"), text(case, "allocations.json"), text(case, "jobs.json"));
    let without_figures = edited(case, "allocations.json", |allocation| allocation["AllocatedResources"] = Value::Null);
    let verdict = |pieces: &[&str]| report(&import(pieces), &envelope(100, 128)).summary.verdict;
    assert_eq!(verdict(&[&nodes, &allocations, &jobs]), Verdict::Fits);
    assert_eq!(verdict(&[&nodes, &without_figures]), Verdict::Unverified);
    assert_eq!(verdict(&[&nodes, "[]", &jobs]), Verdict::Unverified, "a running job has no allocation");
    assert_eq!(verdict(&[&nodes, &allocations[1..allocations.len() - 1]]), Verdict::Unverified, "one, not a list");
    assert_eq!(verdict(&[&nodes, &allocations[..allocations.len() - 1]]), Verdict::Unverified, "cut short");
}

#[test]
fn output_without_figures_gives_the_command_to_run() {
    let list = edited("static-port", "nodes.json", |node| node["NodeResources"] = Value::Null);
    let table = "ID        Node Pool  DC   Name    Class   Drain  Eligibility  Status\n\
                 3c7e91ab  default    dc1  node-1  <none>  false  eligible     ready\n";
    let status = text("reserved-cpu-exact", "node-status.txt");
    for output in [&list, table, status.split("/3500 MHz").next().unwrap()] {
        assert!(import_error(&[output]).contains("/v1/nodes?resources=true"), "{output}");
    }
}

#[test]
fn nodes_that_share_a_name_stay_apart() {
    let case = "random-03";
    let renamed = edited(case, "nodes.json", |node| node["Name"] = json!("client"));
    let (plain, alike) =
        (snapshot(&recording(case), &EXPORTS[..2]), import(&[renamed, text(case, "allocations.json")]));
    let free =
        |snapshot| report(snapshot, &envelope(100, 128)).nodes.into_iter().map(|node| node.free).collect::<Vec<_>>();
    assert!(plain.nodes().len() > 1);
    assert_eq!(free(&alike), free(&plain));
}

#[test]
fn two_platforms_do_not_merge() {
    let pieces = [text("static-port", "nodes.json").into_bytes(), sample("cubesandbox/cubeopscli-node-list.json")];
    assert!(import_error(&pieces).contains("one cluster at a time"));
}

#[test]
fn rounded_text_answers_only_where_its_whole_range_agrees() {
    let cluster = import(&[sample("field/nomad-host-looks-empty/node-status.txt")]);
    let ask = |mebibytes| report(&cluster, &envelope(0, mebibytes));
    let refused = ask(512);
    assert_eq!((refused.summary.verdict, refused.summary.max_replicas), (Verdict::OverCommitted, Some(0)));
    assert_eq!(refused.nodes[0].free.as_ref().and_then(|free| free.get(MEMORY)), None);
    assert_eq!(refused.nodes[0].live.get(MEMORY).map(|&live| live / MIB), Some(GIB * 24 / 10 / MIB));
    assert_eq!(ask(300).summary.verdict, Verdict::Unverified);
    assert_eq!(ask(190).summary.verdict, Verdict::Fits);
}

#[test]
fn text_that_hides_pending_allocations_or_ports_is_unverified() {
    let pending = recording("pending-and-stopping");
    assert_eq!(report(&snapshot(&pending, &["node-status.txt"]), &job(&pending)).summary.verdict, Verdict::Unverified);
    let cluster = snapshot(&recording("reserved-cpu-exact"), &["node-status.txt"]);
    for case in ["static-port", "cores-job"] {
        let mut scenario = job(&recording(case));
        scenario.workloads[0].replicas = 1;
        assert_eq!(report(&cluster, &scenario).summary.verdict, Verdict::Unverified, "{case}");
    }
}

#[test]
fn squeezed_text_reads_the_same() {
    let status = text("random-06", "node-status.txt");
    let squeezed: Vec<String> =
        status.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(import(&[squeezed.join("\r\n")]), import(&[status]));
}

#[test]
fn a_dynamic_port_is_taken_on_its_node() {
    let allocations = edited("lifecycle-incumbent", "allocations.json", |allocation| {
        allocation["AllocatedResources"]["Shared"]["Ports"] = json!([{"Label": "http", "Value": 25000}]);
    });
    let cluster = import(&[text("lifecycle-incumbent", "nodes.json"), allocations]);
    let verdict = |port: u16| {
        let job = format!(
            "job \"a\" {{\n group \"b\" {{\n network {{\n port \"p\" {{ static = {port} }}\n }}\n task \"c\" {{}}\n }}\n}}"
        );
        report(&cluster, &Scenario { workloads: workloads(job), ..Scenario::default() }).summary.verdict
    };
    assert_eq!((verdict(25000), verdict(25001)), (Verdict::Blocked, Verdict::Fits));
}

#[test]
fn a_drained_allocation_takes_its_cores_and_their_mhz_once() {
    let allocations = edited("lifecycle-incumbent", "allocations.json", |allocation| {
        let task = json!({"Cpu": {"CpuShares": 2000, "ReservedCores": [0, 1]}, "Memory": {"MemoryMB": 64}});
        allocation["AllocatedResources"]["Tasks"] = json!({ "app": task });
    });
    let spare = edited("reserved-cpu-exact", "nodes.json", |node| node["Name"] = json!("spare"));
    let cluster = import(&[text("lifecycle-incumbent", "nodes.json"), spare, allocations]);
    let drained =
        report(&cluster, &Scenario { edits: vec![Edit::Drain { node: "node-1".into() }], ..envelope(100, 128) });
    assert_eq!(
        drained.nodes.iter().find(|node| node.name == "spare").unwrap().requested.as_ref().unwrap().amount(CPU),
        2000
    );
}
