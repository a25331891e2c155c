//! Job files beyond the recordings: several groups, variables, devices, and mistakes.

use nodefit_core::{CPU, DISK, Kind, MEMORY, MIB, Scenario, Snapshot, Verdict};
use serde_json::json;

use super::nomad_pieces::{edited, recording};
use super::nomad_recordings::{EXPORTS, snapshot};
use super::{import, report, warns, workload_error, workloads};

const SHOP: &str = r#"
# The shop.
variable "replicas" {
  type    = number
  default = 2
}
variable "image" {}
variables {
  sizes = { api = 512, worker = 1024 }
}
locals {
  cpu  = local.base * 2
  base = ceil(249.5)
}

job "shop" {
  constraint {
    distinct_hosts = true
  }
  dynamic "group" {
    for_each = var.sizes
    labels   = [group.key]
    content {
      count = var.replicas
      task "app" {
        driver = "raw_exec"
        config {
          image = var.image
          args  = ["${NOMAD_PORT_http}", file("absent")]
        }
        template {
          data = <<-EOT
            $ kubectl get nodes
            ---
            {{ key "a" }}
          EOT
        }
        resources {
          cpu    = local.cpu
          memory = "${group.value}"
        }
      }
    }
  }
}
"#;

fn one_group(job: &str, group: &str, task: &str) -> String {
    format!("job \"a\" {{\n{job}\ngroup \"b\" {{\n{group}\ntask \"c\" {{\ndriver = \"raw_exec\"\n{task}\n}}\n}}\n}}\n")
}

fn ask(cluster: &Snapshot, job: &str) -> nodefit_core::Report {
    report(cluster, &Scenario { workloads: workloads(job), ..Scenario::default() })
}

#[test]
fn variables_locals_and_dynamic_blocks_give_a_workload_for_each_group() {
    let shapes = workloads(SHOP).into_iter().map(|group| {
        let requests = group.effective_requests();
        (group.name.to_string(), group.replicas, [CPU, MEMORY, DISK].map(|resource| requests.amount(resource)))
    });
    let expected =
        [("shop.api".into(), 2, [500, 512 * MIB, 300 * MIB]), ("shop.worker".into(), 2, [500, 1024 * MIB, 300 * MIB])];
    assert_eq!(shapes.collect::<Vec<_>>(), expected);
}

#[test]
fn distinct_hosts_on_the_job_keeps_its_groups_apart_too() {
    let cluster = snapshot(&recording("distinct-property"), &EXPORTS);
    assert_eq!(cluster.nodes().len(), 4);
    assert_eq!(ask(&cluster, SHOP).summary.verdict, Verdict::Fits);
    assert_eq!(ask(&cluster, &SHOP.replace("default = 2", "default = 3")).summary.verdict, Verdict::Blocked);
}

#[test]
fn constraints_have_short_forms_and_may_mix_variables_with_attributes() {
    let cluster = snapshot(&recording("distinct-property"), &EXPORTS);
    let feasible = |constraint: &str| {
        let job = format!(
            "variables {{\nrack = \"r1\"\n}}\n{}",
            one_group("", &format!("constraint {{\n{constraint}\n}}"), "")
        );
        ask(&cluster, &job).feasible_nodes.len()
    };
    assert_eq!(feasible("attribute = \"${meta.rack}\"\nvalue = var.rack"), 2);
    assert_eq!(feasible("attribute = \"$${meta.rack}\"\nregexp = \"^r[0-9]$\""), 3);
    assert_eq!(feasible("attribute = \"${attr.nomad.version}\"\nversion = \"~> 1.9\""), 4);
    assert_eq!(feasible("attribute = \"${attr.unique.network.ip-address}\"\nvalue = \"127.0.0.1\""), 4);
    assert_eq!(feasible("attribute = \"${node.unique.name}\"\nvalue = \"node-2\""), 1);
    assert_eq!(feasible("distinct_property = \"${meta.rack}\""), 3);
}

#[test]
fn a_system_job_runs_on_each_node() {
    let job = one_group("type = \"system\"", "", "");
    assert_eq!(workloads(&job)[0].kind, Kind::DaemonSet);
    assert_eq!(ask(&snapshot(&recording("distinct-property"), &EXPORTS), &job).summary.workloads[0].placed, 4);
}

#[test]
fn a_connect_service_brings_its_proxy_and_needs_consul() {
    let job = one_group("", "network { mode = \"bridge\" }\nservice {\nconnect {\nsidecar_service {}\n}\n}", "");
    let requests = workloads(&job)[0].effective_requests();
    assert_eq!((requests.amount(CPU), requests.amount(MEMORY)), (350, 428 * MIB));
    let (case, job) = (recording("reserved-cpu-exact"), one_group("", "service {}", ""));
    assert_eq!(ask(&snapshot(&case, &EXPORTS), &job).summary.verdict, Verdict::Blocked);
    assert_eq!(ask(&snapshot(&case, &EXPORTS[..2]), &job).summary.verdict, Verdict::Unverified);
}

#[test]
fn devices_count_and_volumes_select() {
    let nodes = edited("reserved-cpu-exact", "nodes.json", |node| {
        let instances = json!([{"Healthy": true}, {"Healthy": true}, {"Healthy": false}]);
        node["NodeResources"]["Devices"] =
            json!([{"Vendor": "nvidia", "Type": "gpu", "Name": "T4", "Instances": instances}]);
        node["HostVolumes"] = json!({"data": {}});
    });
    let cluster = import(&[&nodes, "[]"]);
    let most = |group: &str, task: &str| ask(&cluster, &one_group("", group, task)).summary.max_replicas;
    let device = |name: &str| most("", &format!("resources {{\ndevice \"{name}\" {{}}\n}}"));
    assert_eq!(["gpu", "nvidia/gpu", "nvidia/gpu/T4", "amd/gpu"].map(device), [2, 2, 2, 0].map(Some));
    let volume = |source: &str| most(&format!("volume \"v\" {{ source = \"{source}\" }}"), "");
    assert_eq!(["data", "logs"].map(volume), [23, 0].map(Some));
    assert!(warns(&ask(&cluster, &one_group("", "volume \"v\" { type = \"csi\" }", "")), "not-modelled"));
}

#[test]
fn memory_above_memory_max_is_rejected() {
    let job = one_group("", "", "resources {\nmemory = 512\nmemory_max = 256\n}");
    let summary = ask(&snapshot(&recording("reserved-cpu-exact"), &EXPORTS), &job).summary;
    assert_eq!(summary.verdict, Verdict::Blocked);
    assert!(summary.reasons.main.unwrap().detail.unwrap().contains("memory_max"));
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (task, cause) in [
        ("resources {\nmemory = var.size\n}", "line 8: \"memory\" cannot be worked out: \"size\" has no default"),
        (
            "resources {\nmemroy = 512\n}",
            "line 8: \"memroy\" is not a key that nodefit knows; did you mean \"memory\"?",
        ),
        ("resources {\nmemory = \"2GB\"\n}", "line 8: \"memory\" must be a whole number"),
        ("resources {\ncpu = -5\n}", "line 8: \"cpu\" must be a whole number"),
        ("resources = { cpu = 1 }", "line 7: \"resources\" must be a block"),
        ("resources {\ncpu = 1\ncores = 1\n}", "asks for both cpu and cores"),
        ("constraint {\noperator = \"like\"\n}", "Nomad's constraint operators"),
        ("resources {", "this is not valid HCL"),
        (&format!("a = {}1", "(".repeat(10_000)), "line 7: this is nested more deeply"),
        (&format!("a = {}true", "!".repeat(10_000)), "line 7: this is nested more deeply"),
    ] {
        let error = workload_error(&one_group("", "", task));
        assert!(error.contains(cause), "{error}");
    }
}
