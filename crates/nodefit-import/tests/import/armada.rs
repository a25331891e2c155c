//! Armada's config, pods and submit files.

use nodefit_core::{ArmadaConfig, Kind, Resources};
use serde_json::json;

use crate::support::*;

fn text(file: &str) -> String {
    String::from_utf8(sample(&format!("armada/{file}"))).unwrap()
}

fn config(text: &str) -> ArmadaConfig {
    merged(&[&list(&[node("n1")]), text]).snapshot.facts().armada.clone().unwrap()
}

#[test]
fn the_config_is_found_alone_or_in_helm_values() {
    let plain = config(&text("scheduler-config.yaml"));
    let classes: Vec<_> = plain.priority_classes.iter().map(|class| (class.priority, class.preemptible)).collect();
    assert_eq!(classes, [(100, true), (1000, true), (1000, false), (5000, false)]);
    assert!(plain.respect_pod_limits);
    assert_eq!((plain.floating[0].name.as_str(), plain.floating[0].quantity), ("solver-licences", 40));
    let nested = text("scheduler-config.yaml").replace('\n', "\n    ");
    assert_eq!(config(&format!("scheduler:\n  applicationConfig:\n    {nested}")), plain);
}

#[test]
fn bursts_the_executors_minimum_and_unmodelled_keys_are_read() {
    let read = config(
        "scheduling:\n  priorityClassNameOverride: ''\n  maximumSchedulingBurst: 50\n  \
         priorityClasses: {low: {priority: 1, awayNodeTypes: [{priority: 0}]}}\n\
         kubernetes:\n  minimumResourcesMarkedAllocatedToNonArmadaPodsPerNode: {cpu: 2, memory: 0}\n",
    );
    assert_eq!((read.class_override, read.largest_gang), (None, 50));
    assert_eq!(read.non_armada_minimum, Resources::cpu_memory(2000, 0));
    assert_eq!(read.unmodelled, ["awayNodeTypes"]);
}

#[test]
fn a_pod_is_charged_to_the_node_that_armada_chose() {
    let mut job = pod("armada-1-0", "1");
    job["metadata"]["labels"] = json!({"armada_job_id": "1", "armada_queue_id": "q", "armada_preemptible": "true"});
    job["metadata"]["annotations"] = json!({"armadaproject.io/gangId": "g"});
    (job["spec"]["nodeName"], job["spec"]["nodeSelector"]) = (json!(null), json!({"kubernetes.io/hostname": "n1"}));
    let pod = snapshot(list(&[node("n1"), job])).pods()[0].clone();
    let armada = pod.template.armada.as_ref().unwrap();
    assert_eq!((armada.preemptible, armada.gang.as_deref()), (Some(true), Some("q/g")));
    assert_eq!((pod.status.node.as_deref(), pod.template.batch), (Some("n1"), true));
}

#[test]
fn equal_members_become_replicas() {
    let submit = text("gang-job.yaml");
    let jobs = workloads(&submit);
    assert_eq!(
        jobs.iter().map(|job| (job.kind, job.replicas)).collect::<Vec<_>>(),
        [(Kind::ArmadaJob, 1), (Kind::ArmadaJob, 2)]
    );
    assert_eq!(jobs[1].gang.as_ref().unwrap().uniform_by.as_deref(), Some("example.com/rack"));
    assert_eq!(jobs[1].template.priority_class.as_deref(), Some("urgent"));
    assert_eq!(workloads(&format!("{submit}---\n{submit}")), jobs);
}

#[test]
fn a_gang_must_add_up() {
    let submit = text("gang-job.yaml");
    assert_eq!(workloads(&submit.replace("\"3\"", "\"5\""))[1].replicas, 4);
    assert!(workloads(&submit.replace("\"3\"", "\"1\"")).iter().all(|job| job.gang.is_none()));
    assert_contains(workload_error(&submit.replace("\"3\"", "\"2\"")), "more members than its cardinality");
    assert_contains(workload_error(&submit.replacen("urgent", "scavenger", 1)), "must agree on");
    assert_contains(workload_error(&submit.replace("\"3\"", "\"0\"")), "gangCardinality of 1 or more");
    assert_contains(snapshot_error(submit), "give it as the workload");
}
