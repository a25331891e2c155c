//! The result depends neither on where chunks split nor on how a long list is batched.

use nodefit_import::read_snapshot;

use crate::support::*;

#[test]
fn every_chunk_size_gives_the_same_result() {
    let json = recorded("free-neighbour/snapshot.json").replace("worker-1", "wörker-😀");
    let yaml = recorded("free-neighbour/snapshot.yaml").replace("worker-1", "wörker-😀");
    let inputs = [
        json.clone().into_bytes(),
        json.as_bytes()[..9000].to_vec(),
        json.replace("\"phase\":", "\"phase\"").into_bytes(),
        gzip(&json),
        gzip(&json)[..1200].to_vec(),
        utf16(&format!("\u{feff}{}", yaml.replace('\n', "\r\n")), u16::to_le_bytes),
        gzip(utf16(&json, u16::to_be_bytes)),
        json.replace("    ", "\u{a0} \u{a0} ").replace(": ", ": \x1b[0;32m").into_bytes(),
        format!("Look:\n> {}", yaml.replace('\n', "\n> ")).into_bytes(),
        sample("field/idle-but-booked/terminal.txt"),
        sample("field/old-columns-in-fence/message.md"),
    ];
    for (index, input) in inputs.iter().enumerate() {
        let whole = read_snapshot("paste", input);
        assert_eq!(whole.is_err(), index == 2, "input {index}");
        for size in [1, 2, 3, 7, 64, 261, 4097] {
            assert_eq!(in_chunks(input, size), whole, "input {index} in chunks of {size}");
        }
    }
}

#[test]
fn long_inputs_do_not_depend_on_chunks_either() {
    let json = recorded("random-0003/snapshot.json");
    let broken = format!("{}oops{}", &json[..json.rfind("\"kind\"").unwrap()], "x".repeat(300));
    for input in [json.clone(), json.replace('\n', "\r\n"), broken, long_yaml("pod-phases", 12).0] {
        let whole = read_snapshot("paste", input.as_bytes());
        for size in [1009, 65_536, 131_073, 200_003] {
            assert_eq!(in_chunks(input.as_bytes(), size), whole, "chunks of {size}");
        }
    }
}

#[test]
fn a_long_yaml_list_is_pruned_to_what_short_ones_give() {
    for (case, copies) in [("pod-phases", 12), ("in-place-resize", 16), ("nominated-equal-priority", 40)] {
        let (long, short) = long_yaml(case, copies);
        let short: Vec<&str> = short.iter().map(String::as_str).collect();
        assert_eq!(snapshot(long), merged(&short).snapshot, "{case}");
    }
}

#[test]
fn pruning_leaves_other_yaml_styles_whole() {
    let odd = "\
- kind: Pod
  metadata:
    uid: 'a quoted text
      name: that goes on'
    annotations:
      note: |
        name: not a key

        # not a comment
    name: odd
  spec:
    hostAliases:
    - ip: 10.0.0.1
    \"nodeName\": n1
    containers:
      - args:
          - name: x
        resources: {requests: {
          cpu: 250m,
          memory: 1Gi}}
      -
        image: x
        resources:
          {limits: {cpu: 1},
          claims: []}
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data
kind: List";
    let long = snapshot(long_yaml("pod-phases", 8).0.replace("kind: List", odd));
    let pod = long.pods().last().unwrap();
    assert_eq!((pod.name.as_str(), pod.footprint.request("cpu")), ("odd", 1250));
    assert_eq!(pod.claims, [nodefit_core::Claim::Volume("data".into())]);
    assert_eq!(pod, &snapshot(format!("items:\n- {}\n{odd}", node("n1"))).pods()[0]);
}

#[test]
fn lines_keep_their_numbers_across_batches() {
    let long = long_yaml("pod-phases", 12).0;
    let at = long.rfind("\n          cpu: ").unwrap();
    let damaged =
        [&long[..at], "\n          cpu: x", long[at..].trim_start().trim_start_matches(|c| c != '\n')].concat();
    let warnings = read_snapshot("paste", damaged.as_bytes()).unwrap().warnings;
    assert_eq!(warnings[0].place.line, Some(long[..at].lines().count() as u32 + 1));
}

#[test]
fn anchors_reach_across_a_long_list() {
    let first = "- kind: Node\n  metadata: {name: first}\n  status: &size\n    allocatable: {cpu: 2, memory: 1Gi}\n";
    let others: String =
        (0..4000).map(|index| format!("- kind: Node\n  metadata: {{name: n{index}}}\n  status: *size\n")).collect();
    let snapshot = snapshot(format!("apiVersion: v1\nitems:\n{first}{others}kind: List\n"));
    assert_eq!(snapshot.nodes()[4000].size.allocatable().amount("cpu"), 2000);
}
