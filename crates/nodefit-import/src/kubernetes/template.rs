//! Who a pod is and where it may go.

use nodefit_core::{
    HostPort, Name, NodeTerm, Operator, PodTerm, Protocol, Requirement, Role, Selector, Spread, TaintEffect, Template,
    Toleration,
};

use super::fields::{choice, flag, labels, names, only_keys, optional_name, required_name};
use super::footprint::containers;
use super::shape::REQUIRED;
use crate::error::Result;
use crate::limits;
use crate::shape::Shape::Scalars;
use crate::tree::Value;

/// `metadata` is anything with `namespace` and `labels`.
pub(crate) fn template(metadata: Value, spec: Value) -> Result<Template> {
    let affinity = spec.get("affinity");
    Scalars.check(spec.get("nodeSelector"))?;
    let mut spread = Vec::new();
    for constraint in spec.get("topologySpreadConstraints").children() {
        if choice(constraint.get("whenUnsatisfiable"), &["DoNotSchedule", "ScheduleAnyway"])? != Some(1) {
            spread.push(spread_constraint(constraint)?);
        }
    }
    Ok(Template {
        namespace: namespace(metadata),
        labels: labels(metadata.get("labels"))?,
        priority: spec.get("priority").integer()?,
        priority_class: optional_name(spec.get("priorityClassName")),
        never_preempts: never_preempts(spec)?,
        runtime_class: optional_name(spec.get("runtimeClassName")),
        node_selector: labels(spec.get("nodeSelector"))?,
        node_affinity: node_selector_terms(affinity.get("nodeAffinity").get(REQUIRED))?,
        tolerations: each(spec.get("tolerations"), toleration)?,
        host_ports: host_ports(spec)?,
        host_network: flag(spec.get("hostNetwork"))?,
        os: optional_name(spec.get("os").get("name")),
        node_features: node_features(spec)?,
        has_deadline: spec.get("activeDeadlineSeconds").exists(),
        pod_group: optional_name(spec.get("schedulingGroup").get("podGroupName")),
        pod_affinity: each(affinity.get("podAffinity").get(REQUIRED), pod_term)?,
        pod_anti_affinity: each(affinity.get("podAntiAffinity").get(REQUIRED), pod_term)?,
        spread,
        unmodelled: unmodelled(spec),
        ..Template::default()
    })
}

pub(super) fn namespace(metadata: Value) -> Name {
    optional_name(metadata.get("namespace")).unwrap_or(Name::new_static("default"))
}

pub(super) fn never_preempts(owner: Value) -> Result<bool> {
    Ok(choice(owner.get("preemptionPolicy"), &["PreemptLowerPriority", "Never"])? == Some(1))
}

pub(super) fn each<T>(list: Value, read: fn(Value) -> Result<T>) -> Result<Vec<T>> {
    let count = list.children().count();
    limits::LIST_ITEMS.check(count, list.line())?;
    let mut all = Vec::with_capacity(count);
    for item in list.children() {
        all.push(read(item)?);
    }
    Ok(all)
}

pub(super) fn effect(owner: Value) -> Result<Option<TaintEffect>> {
    Ok(choice(owner.get("effect"), &TaintEffect::NAMES)?.map(|at| TaintEffect::ALL[at]))
}

pub(crate) fn toleration(value: Value) -> Result<Toleration> {
    let operator = choice(value.get("operator"), &["Equal", "Exists", "Gt", "Lt"])?.unwrap_or(0);
    let effect = effect(value)?;
    Ok(Toleration {
        key: value.get("key").text().into(),
        any_value: operator == 1,
        comparison: [None, None, Some(Operator::Gt), Some(Operator::Lt)][operator],
        value: value.get("value").text().into(),
        effect,
        endless: effect == Some(TaintEffect::NoExecute) && !value.get("tolerationSeconds").exists(),
    })
}

pub(super) fn selector(value: Value) -> Result<Option<Selector>> {
    if !value.exists() {
        return Ok(None);
    }
    only_keys(value, &["matchLabels", "matchExpressions"])?;
    let expressions = each(value.get("matchExpressions"), requirement)?;
    Ok(Some(Selector { labels: labels(value.get("matchLabels"))?, expressions }))
}

pub(super) fn requirement(value: Value) -> Result<Requirement> {
    use Operator::{DoesNotExist, Exists, Gt, In, Lt, NotIn};
    let index = choice(value.get("operator"), &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])?;
    let index = index.ok_or_else(|| value.error("\"operator\" is missing"))?;
    let operator = [In, NotIn, Exists, DoesNotExist, Gt, Lt][index];
    Ok(Requirement { key: required_name(value, "key")?, operator, values: names(value.get("values")) })
}

/// `value` is what has `nodeSelectorTerms`, if it is there.
pub(super) fn node_selector_terms(value: Value) -> Result<Option<Vec<NodeTerm>>> {
    value.exists().then(|| each(value.get("nodeSelectorTerms"), node_term)).transpose()
}

fn node_term(value: Value) -> Result<NodeTerm> {
    only_keys(value, &["matchExpressions", "matchFields"])?;
    let expressions = each(value.get("matchExpressions"), requirement)?;
    Ok(NodeTerm { expressions, fields: each(value.get("matchFields"), requirement)? })
}

fn pod_term(value: Value) -> Result<PodTerm> {
    Ok(PodTerm {
        topology_key: required_name(value, "topologyKey")?,
        selector: selector(value.get("labelSelector"))?,
        namespaces: names(value.get("namespaces")),
        namespace_selector: selector(value.get("namespaceSelector"))?,
        match_label_keys: names(value.get("matchLabelKeys")),
        mismatch_label_keys: names(value.get("mismatchLabelKeys")),
    })
}

fn spread_constraint(value: Value) -> Result<Spread> {
    let policy = |key| choice(value.get(key), &["Honor", "Ignore"]);
    let max_skew = value.get("maxSkew").integer()?.filter(|&skew| skew > 0);
    Ok(Spread {
        topology_key: required_name(value, "topologyKey")?,
        max_skew: max_skew.ok_or_else(|| value.error("\"maxSkew\" must be 1 or more"))?,
        selector: selector(value.get("labelSelector"))?,
        min_domains: value.get("minDomains").integer()?,
        ignore_node_affinity: policy("nodeAffinityPolicy")? == Some(1),
        honor_taints: policy("nodeTaintsPolicy")? == Some(0),
        match_label_keys: names(value.get("matchLabelKeys")),
    })
}

/// With `hostNetwork`, every container port is a host port. An ordinary init container's ports are not held.
fn host_ports(spec: Value) -> Result<Vec<HostPort>> {
    let is_on_host = flag(spec.get("hostNetwork"))?;
    let mut ports = Vec::new();
    let lasting = containers(spec).filter(|(_, role)| *role != Role::Init);
    for value in lasting.flat_map(|(container, _)| container.get("ports").children()) {
        let mut port = value.get("hostPort").integer()?.unwrap_or(0);
        if port == 0 && is_on_host {
            port = value.get("containerPort").integer()?.unwrap_or(0);
        }
        if port != 0 {
            let protocol = choice(value.get("protocol"), &["TCP", "UDP", "SCTP"])?.unwrap_or(0);
            let protocol = [Protocol::Tcp, Protocol::Udp, Protocol::Sctp][protocol];
            ports.push(HostPort {
                port,
                protocol,
                ip: optional_name(value.get("hostIP")).filter(|ip| ip != "0.0.0.0"),
            });
        }
    }
    Ok(ports)
}

/// The kubelet's features that the scheduler infers from a pod, as kubernetes/component-helpers names them.
fn node_features(spec: Value) -> Result<Vec<Name>> {
    let (mut restarts_all, mut has_bind_options) = (false, false);
    for (container, _) in containers(spec) {
        restarts_all |= container
            .get("restartPolicyRules")
            .children()
            .any(|rule| rule.get("action").text() == "RestartAllContainers");
        has_bind_options |=
            container.get("volumeMounts").children().any(|mount| mount.get("bindMountOptions").has_children());
    }
    let has_own_users_on_host = spec.get("hostUsers").boolean()? == Some(false) && flag(spec.get("hostNetwork"))?;
    let features = [
        (restarts_all, "RestartAllContainersOnContainerExits"),
        (has_own_users_on_host, "UserNamespacesHostNetworkSupport"),
        (has_bind_options, "VolumeBindMountOptions"),
    ];
    Ok(features.iter().filter(|(is_used, _)| *is_used).map(|(_, name)| Name::new_static(name)).collect())
}

fn unmodelled(spec: Value) -> Vec<Name> {
    let uses = [
        (spec.get("schedulingGates").has_children(), "a scheduling gate"),
        (!matches!(spec.get("schedulerName").text(), "" | "default-scheduler"), "a custom scheduler"),
    ];
    uses.iter().filter(|(is_used, _)| *is_used).map(|(_, what)| Name::new_static(what)).collect()
}
