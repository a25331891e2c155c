//! Seeded placement rules in every form that the model can hold, written in the labels of the cluster at hand.

use std::collections::BTreeSet;

use nodefit_core::{
    DomainLimit, HOSTNAME_LABEL, HostPort, Labels, Name, Node, NodeTerm, NomadConstraint, Operator, PodTerm, Protocol,
    Selector, Spread, TaintEffect, Template, Toleration, ZONE_LABEL,
};

use crate::support::seeded::{Case, RACK_LABEL, requirement};

/// The names that rules can refer to. Each list also has one that the cluster lacks, so none is empty.
pub(crate) struct Vocabulary {
    pub(crate) nodes: Vec<Name>,
    pub(crate) zones: Vec<Name>,
    pub(crate) node_labels: Vec<(Name, Name)>,
    pub(crate) namespaces: Vec<Name>,
    pod_labels: Vec<(Name, Name)>,
    taint_keys: Vec<Name>,
}

impl Vocabulary {
    pub(crate) fn of<'a>(nodes: impl Iterator<Item = &'a Node>, pods: impl Iterator<Item = &'a Template>) -> Self {
        let unknown = Name::from("unknown");
        let (mut names, mut zones, mut taint_keys) = (Vec::new(), Vec::new(), vec![unknown.clone()]);
        let mut node_labels = vec![(unknown.clone(), unknown.clone())];
        for node in nodes {
            // Repeats make the unknown name rare, since a question about it is only an error.
            names.extend(std::iter::repeat_n(node.name.clone(), 20));
            zones.extend(node.zone().into_iter().flat_map(|zone| std::iter::repeat_n(zone.clone(), 20)));
            taint_keys.extend(node.taints.iter().map(|taint| taint.key.clone()));
            node_labels.extend(node.labels.iter().map(|(key, value)| (key.clone(), value.clone())));
        }
        names.push(unknown.clone());
        zones.push(unknown.clone());
        let mut namespaces = BTreeSet::from([Name::from("default"), unknown.clone()]);
        let mut pod_labels = vec![("app".into(), unknown)];
        for template in pods {
            namespaces.insert(template.namespace.clone());
            pod_labels.extend(template.labels.iter().map(|(key, value)| (key.clone(), value.clone())));
        }
        Self { nodes: names, zones, node_labels, namespaces: namespaces.into_iter().collect(), pod_labels, taint_keys }
    }
}

pub(crate) fn topology_key(case: &mut Case) -> Name {
    case.pick(&[HOSTNAME_LABEL, HOSTNAME_LABEL, ZONE_LABEL, ZONE_LABEL, ZONE_LABEL, RACK_LABEL, RACK_LABEL, "unknown"])
        .into()
}

pub(crate) fn add_kubernetes_rule(case: &mut Case, template: &mut Template, vocabulary: &Vocabulary) {
    match case.rng.u8(0..22) {
        0 | 1 => {
            let (key, value) = case.pick(&vocabulary.node_labels);
            template.node_selector.insert(key, value);
        }
        2..5 => template.node_affinity.get_or_insert_default().push(node_term(case, vocabulary)),
        5 | 6 => template.tolerations.push(toleration(case, vocabulary)),
        7 | 8 => template.host_ports.push(host_port(case)),
        9..12 => template.pod_affinity.push(pod_term(case, template, vocabulary)),
        12..15 => template.pod_anti_affinity.push(pod_term(case, template, vocabulary)),
        15..19 => template.spread.push(Spread {
            topology_key: topology_key(case),
            max_skew: case.pick(&[1, 1, 2, 3]),
            selector: pod_selector(case, template, vocabulary),
            min_domains: case.chance(20).then(|| case.pick(&[2, 4])),
            ignore_node_affinity: case.chance(25),
            honor_taints: case.chance(30),
            match_label_keys: version_key(case),
        }),
        19 => template.domain_limits.push(domain_limit(case, template)),
        20 if case.chance(50) => template.node_name = Some(case.pick(&vocabulary.nodes)),
        20 => template.unmodelled.push("a volume claim".into()),
        _ => template.runtime_class = Some(case.pick(&["sandbox", "sandbox", "sandbox", "unknown"]).into()),
    }
}

pub(crate) fn add_nomad_rule(case: &mut Case, template: &mut Template, vocabulary: &Vocabulary) {
    let constraints = [
        ("${attr.kernel.version}", "version", ">= 6.0"),
        ("${attr.kernel.version}", "semver", ">= 6.1.0"),
        ("${attr.kernel.version}", "regexp", r"^6\.[0-9]+"),
        ("${attr.kernel.version}", "<", "6"),
        ("${meta.tags}", "set_contains", "ssd,fast"),
        ("${meta.tags}", "set_contains_any", "fast,hdd"),
        ("${meta.tags}", "is_set", ""),
        ("${meta.tags}", "is_not_set", ""),
        ("${meta.tags}", "=", "ssd"),
        ("${node.datacenter}", "!=", "east"),
        ("${node.unique.name}", "regexp", "[0-3]$"),
        ("${generation}", ">=", "9"),
    ];
    let job = template.nomad.get_or_insert_default();
    match case.rng.u8(0..12) {
        0 => job.datacenters = vec![case.pick(&vocabulary.zones), case.pick(&["*st", "n*", "dc*"]).into()],
        1 => job.pool = Some(case.pick(&["all", "batch", "default"]).into()),
        2 => job.drivers.push(case.pick(&["docker", "docker", "exec", "qemu"]).into()),
        3..7 => {
            let (attribute, operator, value) = case.pick(&constraints);
            let (attribute, operator, value) = (attribute.into(), operator.into(), value.into());
            job.constraints.push(NomadConstraint { attribute, operator, value, implied: case.chance(15) });
        }
        7 | 8 => template.host_ports.push(HostPort { port: case.pick(&[8080, 9000]), ..HostPort::default() }),
        _ => template.domain_limits.push(domain_limit(case, template)),
    }
}

/// CubeSandbox selects nodes by instance type, and by labels that follow their quotas.
pub(crate) fn add_cube_rule(case: &mut Case, template: &mut Template, vocabulary: &Vocabulary) {
    if case.chance(50) {
        let (key, value) = case.pick(&vocabulary.node_labels);
        template.node_selector.insert(key, value);
    } else {
        let (key, bound) = case.pick(&[("kubernetes.io/cpu-cores", "16"), ("kubernetes.io/memory-size", "32Gi")]);
        let expressions = vec![requirement(key, case.pick(&[Operator::Gt, Operator::Lt]), &[bound])];
        template.node_affinity = Some(vec![NodeTerm { expressions, fields: Vec::new() }]);
    }
}

fn node_term(case: &mut Case, vocabulary: &Vocabulary) -> NodeTerm {
    let mut term = NodeTerm::default();
    if case.chance(75) {
        let (key, value) = case.pick(&vocabulary.node_labels);
        term.expressions.push(match case.rng.u8(0..7) {
            0 => requirement(&key, Operator::Exists, &[]),
            1 => requirement(&key, Operator::DoesNotExist, &[]),
            2 => requirement("generation", case.pick(&[Operator::Gt, Operator::Lt]), &["9"]),
            _ => requirement(&key, case.pick(&[Operator::In, Operator::NotIn]), &[&value]),
        });
    }
    if case.chance(35) {
        let operator = case.pick(&[Operator::In, Operator::NotIn]);
        term.fields.push(requirement("metadata.name", operator, &[&case.pick(&vocabulary.nodes)]));
    }
    term
}

fn toleration(case: &mut Case, vocabulary: &Vocabulary) -> Toleration {
    let key = match case.rng.u8(0..5) {
        0 => Name::default(),
        1 => "node.kubernetes.io/unschedulable".into(),
        _ => case.pick(&vocabulary.taint_keys),
    };
    let any_value = key.is_empty() || case.chance(50);
    let value = if any_value { "" } else { case.pick(&["ml", "yes", ""]) };
    Toleration {
        key,
        any_value,
        value: value.into(),
        comparison: None,
        effect: case.chance(40).then(|| case.pick(&TaintEffect::ALL)),
        ..Toleration::default()
    }
}

fn host_port(case: &mut Case) -> HostPort {
    HostPort {
        port: case.pick(&[8080, 8080, 9000]),
        protocol: case.pick(&[Protocol::Tcp, Protocol::Tcp, Protocol::Udp, Protocol::Sctp]),
        ip: case.pick(&[None, None, Some("0.0.0.0"), Some("10.0.0.1"), Some("10.0.0.2")]).map(Name::from),
    }
}

fn pod_selector(case: &mut Case, template: &Template, vocabulary: &Vocabulary) -> Option<Selector> {
    let (key, value) = case.pick(&vocabulary.pod_labels);
    let expression = |requirement| Some(Selector { expressions: vec![requirement], ..Selector::default() });
    match case.rng.u8(0..16) {
        0 => None,
        1 => Some(Selector::default()),
        2 => expression(requirement(&key, Operator::Exists, &[])),
        3 => expression(requirement(&key, Operator::NotIn, &[&value])),
        // The other workloads of the scenario.
        4 | 5 => expression(requirement("app", Operator::In, &["new0", "new1"])),
        6..10 => Some(Selector::of(Labels::from_iter([(key, value)]))),
        _ => Some(Selector::of(template.labels.clone())),
    }
}

fn pod_term(case: &mut Case, template: &Template, vocabulary: &Vocabulary) -> PodTerm {
    let by_team = Selector::of(Labels::from_iter([("team", "web")]));
    PodTerm {
        topology_key: topology_key(case),
        selector: pod_selector(case, template, vocabulary),
        namespaces: (0..case.pick(&[0, 0, 0, 1, 2])).map(|_| case.pick(&vocabulary.namespaces)).collect(),
        namespace_selector: case.chance(25).then(|| case.pick(&[by_team, Selector::default()])),
        match_label_keys: version_key(case),
        mismatch_label_keys: version_key(case),
    }
}

fn version_key(case: &mut Case) -> Vec<Name> {
    if case.chance(15) { vec![case.pick(&["version", "version", "pod-template-hash"]).into()] } else { Vec::new() }
}

fn domain_limit(case: &mut Case, template: &Template) -> DomainLimit {
    DomainLimit {
        topology_key: case.pick(&[None, None, Some(ZONE_LABEL), Some(RACK_LABEL), Some("meta.tags")]).map(Name::from),
        limit: case.pick(&[1, 1, 2, 3]),
        selector: Selector::of(template.labels.clone()),
    }
}
