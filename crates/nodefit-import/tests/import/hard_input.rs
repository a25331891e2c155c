//! Input that is cut short, damaged or too large.

use nodefit_core::{Coverage, Usage};
use nodefit_import::{Importer, limits, read_snapshot};
use serde_json::json;

use crate::support::*;

/// Whether the input was refused, or read with a gap that keeps any verdict from being a plain yes.
fn is_flagged(bytes: impl AsRef<[u8]>) -> bool {
    read_snapshot("paste", bytes.as_ref()).map_or(true, |read| !read.snapshot.facts().gaps.is_empty())
}

#[test]
fn a_list_cut_anywhere_is_flagged() {
    let (json, yaml) = (recorded("free-neighbour/snapshot.json"), recorded("free-neighbour/snapshot.yaml"));
    for (text, end) in [(&json, json.trim_end().len()), (&yaml, yaml.find("kind: List").unwrap())] {
        for cut in (0..end).step_by(37) {
            for after in ["", "\nme@box:~$ ", "\n```\nThanks", "\n...\n"] {
                assert!(is_flagged([&text[..cut], after].concat()), "cut at {cut} before {after:?}");
            }
        }
    }
    let packed = gzip(&json);
    assert!((0..packed.len()).step_by(29).chain([packed.len() - 1]).all(|cut| is_flagged(&packed[..cut])));
    for (field, from_end) in [("checksum", 8), ("length", 4)] {
        let mut damaged = packed.clone();
        damaged[packed.len() - from_end] ^= 1;
        assert!(is_flagged(damaged), "a wrong {field}");
    }
    assert!(is_flagged([&packed[..], &packed[..5]].concat()), "a second member that is cut short");
}

#[test]
fn a_list_that_lost_its_start_or_its_middle_is_flagged() {
    for file in ["snapshot.json", "snapshot.yaml"] {
        let text = recorded(&format!("pod-phases/{file}"));
        let lines: Vec<_> = text.lines().collect();
        for start in (4..lines.len()).step_by(7) {
            assert!(is_flagged(lines[start..].join("\n")), "{file} from line {start}");
        }
        for start in (4..lines.len() - 40).step_by(53) {
            let elided = [&lines[..start], &["..."], &lines[start + 30..]].concat();
            assert!(is_flagged(elided.join("\n")), "{file} elided at line {start}");
        }
    }
}

#[test]
fn what_came_before_the_cut_is_kept() {
    for file in ["snapshot.json", "snapshot.yaml"] {
        let text = recorded(&format!("pod-phases/{file}"));
        let text = &text[..text.len() * 3 / 4];
        let read = read_snapshot("paste", text.as_bytes()).unwrap();
        assert_eq!(read.snapshot.nodes().len(), 6);
        assert_eq!(read.snapshot.facts().pod_list, Coverage::Partial);
        assert_eq!(read.warnings[0].code, "cut-short");
        assert_eq!(read.warnings[0].place.line, Some(text.trim_end().lines().count() as u32));
    }
}

#[test]
fn a_description_cut_anywhere_never_understates_what_is_held() {
    let text = recorded("gpu/describe.txt");
    let whole = snapshot(&text);
    for cut in (0..text.len()).step_by(11).filter(|&cut| !is_flagged(&text[..cut])) {
        for (node, truth) in snapshot(&text[..cut]).nodes().iter().zip(whole.nodes()) {
            let is_right = node.reported_held.iter().all(|(name, amount)| truth.reported_held.amount(name) == amount);
            assert!(is_right && (node.usage == Usage::FromPods || node.size == truth.size), "cut at {cut}");
        }
    }
    assert!(is_flagged(&text[..text.rfind("Allocated resources").unwrap()]));
}

#[test]
fn an_unreadable_object_leaves_a_gap_and_the_rest() {
    for amount in ["-1", "lots", "1e99", "99999999999999999999999", "NaN", ""] {
        let text = list(&[node("n1"), pod("good", "1"), pod("bad", amount)]);
        let line = text[..text.rfind("\"cpu\"").unwrap()].lines().count();
        let read = merged(&[&text]);
        assert_eq!((read.snapshot.pods().len(), read.snapshot.facts().pod_list), (1, Coverage::Partial));
        assert_contains(&read.snapshot.facts().gaps[0], &format!("line {line}: Pod \"bad\" could not be read: cpu: "));
    }
    let mut bare = node("bare");
    bare["status"] = json!({"capacity": {"cpu": "4"}});
    assert!(is_flagged(list(&[node("n1"), bare, pod("good", "1")])));
    assert!(is_flagged(list(&[node("n1"), pod("a", "1"), json!(7)])));
    assert!(is_flagged(list(&[node("n1"), pod("a", "1")]) + "metadata:\n  name: what\n"));
    assert!(is_flagged(list(&[node("n1"), pod("a", "1")]) + "Error from server (Forbidden): pods is forbidden\n"));
}

#[test]
fn a_pod_is_never_lost_to_a_slip_of_the_hand() {
    let text = list(&[node("n1"), pod("a", "1")]);
    for kind in ["POD", "pods", "Pod.", " Pod", "Ｐｏｄ", "Pdo"] {
        assert!(is_flagged(text.replace("\"Pod\"", &format!("\"{kind}\""))), "{kind}");
    }
    assert!(is_flagged(text.replace("nodeName", "node")));
    let mut listed = pod("a", "1");
    listed["spec"]["containers"][0]["resources"]["requests"] = json!([]);
    assert!(is_flagged(list(&[node("n1"), listed])));
    let priority = text.replace("\"nodeName\"", "\"priority\": 7.0, \"nodeName\"");
    assert_eq!(snapshot(priority).pods()[0].template.priority, Some(7));
}

#[test]
fn many_faults_are_not_listed_one_by_one() {
    let pods: Vec<_> = (0..500).map(|index| pod(&format!("p{index}"), "x")).collect();
    let warnings = merged(&[&list(&[node("n1")]), &list(&pods)]).warnings;
    assert_eq!((warnings.len(), warnings[50].message.as_str()), (51, "450 more warnings are not listed"));
}

#[test]
fn each_refusal_names_its_limit() {
    let nested = "[".repeat(200);
    let laughs: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let wide = |key: &str, count| (0..count).map(|index| format!("{key}{index}: 1,")).collect::<String>();
    let pod = |spec: String| format!("kind: Pod\nspec: {{{spec}}}");
    for (text, limit) in [
        (nested.clone(), limits::NESTING),
        (format!("{{\"metadata\": {{\"skipped\": {nested}"), limits::NESTING),
        (format!("key: {}", "[".repeat(5000)), limits::NESTING),
        (format!("key:\n{}", "- ".repeat(5000)), limits::NESTING),
        (format!("a0: &a0 x\n{laughs}"), limits::YAML_ALIASES),
        ("x\n".repeat(200_001), limits::TEXT_LINES),
        (format!("kind: Service\n{}", "---\nx\n".repeat(2001)), limits::UNKNOWN_PASSAGES),
        ("x".repeat(5 << 20), limits::LINE_LENGTH),
        (format!("{{\"a\": [{}", "0,".repeat(1_100_000)), limits::OBJECT_VALUES),
        (format!("{{a: [{}", "0,".repeat(1_100_000)), limits::OBJECT_VALUES),
        (pod(format!("containers: [{{}}], tolerations: [{}]", "{},".repeat(10_001))), limits::LIST_ITEMS),
        (pod(format!("containers: [{}]", "{},".repeat(501))), limits::CONTAINERS),
        (pod(format!("containers: [{{}}], nodeSelector: {{{}}}", wide("l", 2001))), limits::LABELS),
        (pod(format!("containers: [{{}}], overhead: {{{}}}", wide("r", 257))), limits::RESOURCES),
        (
            "kind: Deployment\nspec: {replicas: 99999999999, template: {spec: {containers: [{}]}}}".into(),
            limits::REPLICAS,
        ),
    ] {
        assert_contains(workload_error(&text), &format!("limit on {}, which is {}", limit.name, limit.amount()));
    }
}

#[test]
fn endless_input_is_refused_as_it_arrives() {
    let refusal = |start: &[u8], filler: &[u8]| {
        let mut importer = Importer::for_snapshot();
        importer.feed(start).unwrap();
        (0..200).find_map(|_| importer.feed(filler).err()).unwrap().to_string()
    };
    let lines = [&b"# "[..], &[b'x'; 1 << 20], b"\n"].concat();
    assert_contains(refusal(b"key: 1\n", &lines), "limit on object size");
    assert_contains(refusal(b"", &gzip(&lines)), "limit on decompression");
}

#[test]
fn the_manual_states_every_limit() {
    let manual = std::fs::read_to_string(repository("docs/limits.md")).unwrap().replace(',', "");
    for limit in limits::ALL.iter().chain(limits::ON_CLAIMS).chain(limits::ON_COSTS).chain([&limits::ARCHIVE_SIZE]) {
        assert_contains(&manual, &format!("| {} | {} |", limit.name, limit.amount()));
    }
}

#[test]
fn a_snapshot_that_is_given_as_workloads_is_warned_of() {
    let is_warned_of = |text: &str| {
        let imported = nodefit_import::read_workloads("cluster.json", text.as_bytes()).unwrap();
        imported.warnings.iter().any(|warning| warning.code == "cluster-as-workloads")
    };
    let (node, pod) = (crate::support::node("n1"), crate::support::pod("web-1", "1"));
    assert!(is_warned_of(&crate::support::list(&[node, pod.clone()])));
    assert!(!is_warned_of(&crate::support::list(&[pod])));
}
