//! Other platforms' ratios, and requests that they have already reduced.

use nodefit_core::{CPU, GIB, MEMORY, Preset, Ratio, Scenario, Verdict};

use super::{envelope, import, report, warns};

const HOST: &str = "name,cores,reserved cores,memory GiB\nhost,32,2,64\n";

fn with(preset: Preset, cpu: i64) -> Scenario {
    let mut scenario = Scenario { empty: true, ..envelope(cpu, 1024) };
    scenario.policy.preset = Some(preset);
    scenario
}

#[test]
fn each_preset_multiplies_what_is_left_after_the_reservation() {
    let found = Preset::ALL.map(|preset| {
        let report = report(&import(&[HOST]), &with(preset, 1000));
        assert!(warns(&report, "preset"));
        (report.nodes[0].schedulable.amount(CPU) / 1000, report.nodes[0].schedulable.amount(MEMORY) / GIB)
    });
    assert_eq!(found, [(120, 64), (480, 96), (300, 64), (120, 128)]);
}

#[test]
fn a_preset_never_lets_one_instance_exceed_its_host() {
    assert_eq!(report(&import(&[HOST]), &with(Preset::Openstack, 33_000)).summary.verdict, Verdict::TooLarge);
}

#[test]
fn a_ratio_outranks_the_preset() {
    let mut scenario = with(Preset::Openshift, 1000);
    scenario.policy.cpu_ratio = Some(Ratio::ONE);
    let schedulable = &report(&import(&[HOST]), &scenario).nodes[0].schedulable;
    assert_eq!((schedulable.amount(CPU), schedulable.amount(MEMORY)), (30_000, 128 * GIB));
}

#[test]
fn a_ratio_over_reduced_requests_is_flagged() {
    let node = "kind: Node\nmetadata: {name: a}\nstatus: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}\n";
    let machine = "kind: Pod\nmetadata: {name: vm, labels: {kubevirt.io: virt-launcher}}\nspec: {nodeName: a, containers: [{name: c}]}\n";
    let namespace = "kind: Namespace\nmetadata:\n  name: shop\n  labels: {clusterresourceoverrides.admission.autoscaling.openshift.io/enabled: \"true\"}\n";
    let is_flagged = |pieces: &[&str], scenario| warns(&report(&import(pieces), &scenario), "requests-already-reduced");
    assert!(is_flagged(&[node, machine], with(Preset::Kubevirt, 1000)));
    assert!(is_flagged(&[node, namespace], with(Preset::Openstack, 1000)));
    assert!(!is_flagged(&[node, machine], envelope(1000, 1024)));
    assert!(!is_flagged(&[node], with(Preset::Kubevirt, 1000)));
}
