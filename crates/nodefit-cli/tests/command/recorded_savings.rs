//! Savings plans that a real control plane carried out, in `tests/recordings/kubernetes-changes/savings-*`.

use serde_json::Value;

use crate::support::Desk;

struct Recording {
    name: String,
    desk: Desk,
    expected: Value,
}

impl Recording {
    fn all() -> impl Iterator<Item = Self> {
        (1..=10).map(|seed| {
            let name = format!("savings-{seed}");
            let desk = Desk::with(format!("tests/recordings/kubernetes-changes/{name}"));
            let expected = serde_json::from_str(&desk.read("expected.json")).unwrap();
            Self { name, desk, expected }
        })
    }

    /// In the order of their drains.
    fn drained(&self) -> Vec<&str> {
        words(&self.expected["args"]).into_iter().filter(|&word| word != "--drain").collect()
    }

    fn millicores_of(&self, names: &[&str]) -> u64 {
        let overview = self.desk.json("overview snapshot.json.gz").1;
        let nodes = overview["nodes"].as_array().unwrap();
        let node = |name: &str| nodes.iter().find(|node| node["name"] == name).unwrap();
        names.iter().map(|name| node(name)["allocatable"]["cpu"].as_u64().unwrap()).sum()
    }
}

fn words(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect()
}

#[test]
fn the_real_cluster_left_nothing_pending_in_any_run() {
    for Recording { name, expected, .. } in Recording::all() {
        assert_eq!(expected["stable"], true, "{name}");
        assert_eq!(expected["completes"], true, "{name}");
        for count in ["left_pending", "not_replaced", "back_on_drained"] {
            assert_eq!(expected[count], 0, "{name}: {count}");
        }
    }
}

#[test]
fn draining_the_recorded_nodes_fits() {
    for Recording { name, desk, expected } in Recording::all() {
        let (code, report) = desk.json(&format!("check snapshot.json.gz {}", words(&expected["args"]).join(" ")));
        assert_eq!((code, report["verdict"].as_str()), (0, Some("fits")), "{name}");
    }
}

#[test]
fn the_plan_frees_at_least_the_cores_that_were_drained() {
    for recording in Recording::all() {
        let plan = recording.desk.json("savings snapshot.json.gz").1;
        let planned = recording.millicores_of(&words(&plan["remove_nodes"]));
        let drained = recording.millicores_of(&recording.drained());
        assert!(drained > 0 && planned >= drained, "{}: {planned}m planned, {drained}m drained", recording.name);
    }
}
