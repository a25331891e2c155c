//! `kubectl describe` of a pod or a controller, as a workload. The text is written out as a manifest, and that is read.

use super::block::heading;
use crate::editable::Editable;
use crate::error::{ImportError, Result, quote};
use crate::format::Section;
use crate::kubernetes::kinds::read_workload;
use crate::kubernetes::manifest::Manifests;
use crate::output::Output;
use crate::tree::Kind;

/// Each kind with a heading that no kind after it has.
const KINDS: [(&str, &str); 7] = [
    ("CronJob", "Schedule"),
    ("Job", "Parallelism"),
    ("DaemonSet", "Desired Number of Nodes Scheduled"),
    ("StatefulSet", "Update Strategy"),
    ("Deployment", "StrategyType"),
    ("ReplicaSet", "Pod Template"),
    ("Pod", "Containers"),
];

/// A line, with the lines that are indented under it.
#[derive(Clone, Copy)]
struct Field<'a> {
    line: u32,
    text: &'a str,
    below: &'a [(u32, &'a str)],
}

impl<'a> Field<'a> {
    fn fields(self) -> Vec<Self> {
        let indentation = |line: &str| line.len() - line.trim_start().len();
        let (mut fields, mut rest) = (Vec::new(), self.below);
        while let Some((&(line, text), after)) = rest.split_first() {
            let deeper = after.iter().take_while(|(_, below)| indentation(below) > indentation(text)).count();
            fields.push(Self { line, text: text.trim(), below: &after[..deeper] });
            rest = &after[deeper..];
        }
        fields
    }

    fn key(self) -> &'a str {
        self.text.split_once(':').map_or("", |(key, _)| key)
    }

    fn value(self) -> &'a str {
        self.text.split_once(':').map_or("", |(_, value)| value.trim())
    }

    fn get(self, key: &str) -> Option<Self> {
        self.fields().into_iter().find(|field| field.key() == key)
    }

    /// The values of a list such as `Labels`, which has one on each line.
    fn values(self) -> impl Iterator<Item = &'a str> {
        let all = [self.value()].into_iter().chain(self.below.iter().map(|(_, text)| text.trim()));
        all.filter(|value| !matches!(*value, "" | "<none>" | "<unset>"))
    }

    fn copy_to(self, key: &str, target: &mut Editable, path: &[&str]) {
        if let Some(field) = self.get(key)
            && let Some(value) = field.values().next()
        {
            target.set(path, value, field.line);
        }
    }

    fn copy_pairs_to(self, key: &str, map: &mut Editable) {
        let values = self.get(key).into_iter().flat_map(Self::values);
        for (name, value) in values.filter_map(|pair| pair.split_once('=')) {
            map.set(&[name], value, self.line);
        }
    }

    fn error(self, problem: &str) -> ImportError {
        ImportError::at(self.line, format!("{} {problem}", quote(self.text)))
    }
}

pub(in crate::kubernetes) fn read(section: Section, manifests: &mut Manifests, output: &mut Output) -> Result<bool> {
    let lines: Vec<_> = section.lines().filter(|(_, line)| !line.trim().is_empty()).collect();
    let described = Field { line: section.first_line, text: "", below: &lines };
    let has_containers = lines.iter().any(|(_, line)| heading(line) == Some(("Containers", "")));
    let kind = KINDS.iter().find(|(_, heading)| described.get(heading).is_some()).map(|(kind, _)| *kind);
    let Some(kind) = kind.filter(|_| has_containers && described.get("Name").is_some()) else { return Ok(false) };
    if described.get("Events").is_none() && described.get("Pod Template").unwrap_or(described).get("Volumes").is_none()
    {
        return Err(ImportError::at(described.line, "this description is cut short, or has lost its indentation"));
    }

    let tree = manifest(kind, described)?.to_tree();
    let mut workload = read_workload(kind, tree.root())?;
    let events = described.get("Events").map_or(&[][..], |events| events.below);
    let has_selector = !workload.template.node_selector.is_empty();
    let blames_affinity = |(_, event): &(u32, &str)| {
        event.contains("affinity rules") || event.contains("node affinity/selector") && !has_selector
    };
    workload.template.opaque = events.iter().any(blames_affinity);
    workload.notes.push(format!(
        "{} is read from `kubectl describe`, which shows no affinity and does not mark sidecars. \
         `kubectl get -o yaml` has them.",
        workload.name
    ));
    manifests.add_entry(kind, tree.root(), Some(workload), output)?;
    Ok(true)
}

fn manifest(kind: &str, described: Field) -> Result<Editable> {
    let line = described.line;
    let mut manifest = Editable::new(Kind::Map, line);
    described.copy_to("Name", &mut manifest, &["metadata", "name"]);
    described.copy_to("Namespace", &mut manifest, &["metadata", "namespace"]);
    if let Some((kind, name)) = described.get("Controlled By").and_then(|owner| owner.value().split_once('/')) {
        let mut owner = Editable::new(Kind::Map, line);
        owner.set(&["kind"], kind, line);
        owner.set(&["name"], name, line);
        manifest.at(&["metadata", "ownerReferences"]).push(owner);
    }
    if kind == "Pod" {
        add_pod(described, &mut manifest)?;
        return Ok(manifest);
    }
    let spec = manifest.at(if kind == "CronJob" { &["spec", "jobTemplate", "spec"] } else { &["spec"] });
    described.copy_to("Parallelism", spec, &["parallelism"]);
    described.copy_to("Completions", spec, &["completions"]);
    if let Some(replicas) = described.get("Replicas") {
        let desired = replicas.value().split(['|', '/']).find_map(|part| part.trim().strip_suffix(" desired"));
        spec.set(&["replicas"], desired.ok_or_else(|| replicas.error("lacks the desired count"))?, replicas.line);
    }
    described.copy_to("StrategyType", spec, &["strategy", "type"]);
    for part in described.get("RollingUpdateStrategy").map_or("", Field::value).split(", ") {
        for (words, key) in [(" max unavailable", "maxUnavailable"), (" max surge", "maxSurge")] {
            if let Some(portion) = part.strip_suffix(words) {
                spec.set(&["strategy", "rollingUpdate", key], portion, line);
            }
        }
    }
    if let Some(claims) = described.get("Volume Claims") {
        add_claim_templates(claims, spec.at(&["volumeClaimTemplates"]));
    }
    add_pod(described.get("Pod Template").unwrap_or(described), spec.at(&["template"]))?;
    Ok(manifest)
}

fn add_pod(described: Field, pod: &mut Editable) -> Result<()> {
    described.copy_pairs_to("Labels", pod.at(&["metadata", "labels"]));
    let spec = pod.at(&["spec"]);
    described.copy_to("Priority Class Name", spec, &["priorityClassName"]);
    described.copy_to("Runtime Class Name", spec, &["runtimeClassName"]);
    described.copy_pairs_to("Node-Selectors", spec.at(&["nodeSelector"]));
    if let Some(resources) = described.get("Resources") {
        add_resources(resources, spec);
    }
    let is_running = described.get("Status").is_some_and(|status| status.value() == "Running");
    for (heading, key) in [("Init Containers", "initContainers"), ("Containers", "containers")] {
        for found in described.get(heading).map(Field::fields).unwrap_or_default() {
            let mut container = container(found);
            // An init container that runs beside the others is a sidecar.
            if is_running && found.get("State").is_some_and(|state| state.value() == "Running") {
                container.set(&["restartPolicy"], "Always", found.line);
            }
            spec.at(&[key]).push(container);
        }
    }
    for found in described.get("Volumes").map(Field::fields).unwrap_or_default() {
        let mut volume = Editable::new(Kind::Map, found.line);
        found.copy_to("ClaimName", &mut volume, &["persistentVolumeClaim", "claimName"]);
        spec.at(&["volumes"]).push(volume);
    }
    for text in described.get("Tolerations").into_iter().flat_map(Field::values) {
        spec.at(&["tolerations"]).push(toleration(text, described.line));
    }
    if let Some(constraints) = described.get("Topology Spread Constraints") {
        for text in constraints.values() {
            let constraint = spread(text, constraints.line).ok_or_else(|| constraints.error("could not be read"))?;
            spec.at(&["topologySpreadConstraints"]).push(constraint);
        }
    }
    Ok(())
}

fn container(described: Field) -> Editable {
    let mut container = Editable::new(Kind::Map, described.line);
    container.set(&["name"], described.key(), described.line);
    add_resources(described, &mut container);
    let ports = described.get("Host Port").or(described.get("Host Ports")).map_or("", Field::value);
    // A named port is printed as `80/TCP (http)`.
    for (number, protocol) in ports.split([',', ' ']).filter_map(|port| port.split_once('/')) {
        let mut port = Editable::new(Kind::Map, described.line);
        port.set(&["hostPort"], number, described.line);
        port.set(&["protocol"], protocol, described.line);
        container.at(&["ports"]).push(port);
    }
    container
}

fn add_resources(described: Field, owner: &mut Editable) {
    for (heading, side) in [("Requests", "requests"), ("Limits", "limits")] {
        for amount in described.get(heading).map(Field::fields).unwrap_or_default() {
            owner.set(&["resources", side, amount.key()], amount.value(), amount.line);
        }
    }
}

/// Reads `key=value:NoExecute op=Exists for 300s`, of which any part may be missing.
fn toleration(text: &str, line: u32) -> Editable {
    let mut toleration = Editable::new(Kind::Map, line);
    let (text, seconds) = text.split_once(" for ").unwrap_or((text, ""));
    let (pair, effect) = text.trim_end_matches("op=Exists").trim().split_once(':').unwrap_or((text, ""));
    let pair = pair.trim_end_matches("op=Exists").trim();
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    // Releases before 1.19 do not print the operator.
    let operator = if value.is_empty() { "Exists" } else { "Equal" };
    let seconds = seconds.trim_end_matches('s');
    for (name, text) in
        [("key", key), ("value", value), ("effect", effect), ("operator", operator), ("tolerationSeconds", seconds)]
    {
        if !text.is_empty() {
            toleration.set(&[name], text, line);
        }
    }
    toleration
}

/// Reads `zone:DoNotSchedule when max skew 1 is exceeded for selector app=web`.
fn spread(text: &str, line: u32) -> Option<Editable> {
    let (rule, rest) = text.split_once(" when max skew ")?;
    let ((key, action), (skew, selector)) = (rule.rsplit_once(':')?, rest.split_once(" is exceeded")?);
    let mut constraint = Editable::new(Kind::Map, line);
    for (name, text) in [("topologyKey", key), ("whenUnsatisfiable", action), ("maxSkew", skew)] {
        constraint.set(&[name], text, line);
    }
    let pairs = selector.strip_prefix(" for selector ").filter(|_| action == "DoNotSchedule");
    for pair in pairs.into_iter().flat_map(|pairs| pairs.split(',')) {
        let (label, value) = pair.split_once('=').filter(|(label, _)| !label.ends_with('!'))?;
        constraint.set(&["labelSelector", "matchLabels", label], value, line);
    }
    Some(constraint)
}

/// The claims follow one another at one depth, and each starts with its name.
fn add_claim_templates(described: Field, templates: &mut Editable) {
    for field in described.fields() {
        if field.key() == "Name" {
            templates.push(Editable::new(Kind::Map, field.line));
        }
        let Some(claim) = templates.children.last_mut().filter(|_| !field.value().is_empty()) else { continue };
        match field.key() {
            "Name" => claim.set(&["metadata", "name"], field.value(), field.line),
            "StorageClass" => claim.set(&["spec", "storageClassName"], field.value(), field.line),
            "Capacity" => claim.set(&["spec", "resources", "requests", "storage"], field.value(), field.line),
            "Access Modes" => {
                for mode in field.value().trim_matches(['[', ']']).split_whitespace() {
                    claim.at(&["spec", "accessModes"]).push(Editable::scalar(mode, field.line));
                }
            }
            _ => {}
        }
    }
}
