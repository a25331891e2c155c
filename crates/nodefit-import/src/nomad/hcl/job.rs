//! A `job` block in the shape that `nomad job run -output` prints.

use hcl::edit::Span;
use hcl::edit::structure::Body;
use serde_json::{Map, Value, json};

use super::Result;
use super::scope::{Found, Scope, plain_text};
use crate::nomad::keys::problem;

type Object = Map<String, Value>;

const RESOURCES: [(&str, &str); 7] = [
    ("cpu", "CPU"),
    ("cores", "Cores"),
    ("memory", "MemoryMB"),
    ("memory_max", "MemoryMaxMB"),
    ("secrets", "SecretsMB"),
    ("disk", "DiskMB"),
    ("iops", "IOPS"),
];
/// Operators that can be written as the attribute that holds their value.
const SHORT_OPERATORS: [&str; 6] =
    ["regexp", "version", "semver", "set_contains", "set_contains_all", "set_contains_any"];

pub(super) fn convert(block: &Found) -> Result<Value> {
    check_keys(block.body, "job", &block.scope)?;
    let texts = [("id", "ID"), ("namespace", "Namespace"), ("type", "Type"), ("node_pool", "NodePool")];
    let mut job = named(block, attributes(block, &texts)?);
    job.extend(numbers(block, &[("priority", "Priority")])?);
    match (block.get("datacenters")?, block.body.get_attribute("datacenters")) {
        (hcl::Value::Array(names), _) => drop(job.insert("Datacenters".into(), names.iter().map(plain_text).collect())),
        (hcl::Value::Null, _) | (_, None) => {}
        (_, Some(attribute)) => return Err(block.scope.fault(attribute, "must be a list")),
    }
    list(&mut job, "Constraints", block, "constraint", constraint)?;
    one(&mut job, "Update", block, "update", update)?;
    list(&mut job, "TaskGroups", block, "group", group)?;
    // A task directly under the job is a group by itself.
    for lone in block.blocks("task")? {
        if let Some(Value::Array(groups)) = job.get_mut("TaskGroups") {
            groups.push(json!({"Name": lone.label, "Tasks": [task(&lone)?]}));
        }
    }
    let mut shared = Object::new();
    add_secrets(&mut shared, block)?;
    for group in job.get_mut("TaskGroups").and_then(Value::as_array_mut).into_iter().flatten() {
        hand_down(&shared, group.get_mut("Tasks"));
    }
    Ok(json!({ "Job": job }))
}

/// Each task gets the secrets of its job or group, and their `vault` block unless it has its own.
fn hand_down(shared: &Object, tasks: Option<&mut Value>) {
    for task in tasks.and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(vault) = shared.get("Vault").filter(|_| task.get("Vault").is_none()) {
            task["Vault"] = vault.clone();
        }
        if let (Some(Value::Array(own)), Some(Value::Array(secrets))) = (task.get_mut("Secrets"), shared.get("Secrets"))
        {
            own.extend_from_slice(secrets);
        }
    }
}

fn add_secrets(object: &mut Object, block: &Found) -> Result<()> {
    one(object, "Vault", block, "vault", cluster)?;
    list(object, "Secrets", block, "secret", |secret| attributes(secret, &[("provider", "Provider")]))
}

/// The blocks whose keys are looked at. The others, such as `env` and `meta`, may have keys of the user's own.
const CHECKED: [&str; 8] = ["group", "task", "resources", "network", "port", "device", "ephemeral_disk", "constraint"];

fn check_keys(body: &Body, kind: &str, scope: &Scope) -> Result<()> {
    for attribute in body.attributes() {
        if let Some(problem) = problem(attribute.key.as_str(), kind, false) {
            return Err(scope.fault(attribute, &problem));
        }
    }
    for block in body.blocks() {
        let content = block.body.get_blocks("content").next().filter(|_| block.has_ident("dynamic"));
        let label = block.labels.first().map_or("", |label| label.as_str());
        let (name, inner) = content.map_or((block.ident.as_str(), &block.body), |content| (label, &content.body));
        // A driver's `config` has keys of its own, but a stray `resources` block there is a common slip.
        let problem = problem(name, kind, false).or_else(|| {
            let has_resources = name == "config" && inner.get_blocks("resources").next().is_some();
            has_resources.then(|| "holds a resources block, which belongs in the task block".into())
        });
        if let Some(problem) = problem {
            return Err(scope.fault_at(block.span(), name, &problem));
        }
        if CHECKED.contains(&name) {
            check_keys(inner, name, scope)?;
        }
    }
    Ok(())
}

fn group(block: &Found) -> Result<Object> {
    let mut group = named(block, numbers(block, &[("count", "Count")])?);
    list(&mut group, "Constraints", block, "constraint", constraint)?;
    list(&mut group, "Tasks", block, "task", task)?;
    list(&mut group, "Networks", block, "network", network)?;
    list(&mut group, "Services", block, "service", service)?;
    list(&mut group, "Volumes", block, "volume", |volume| {
        attributes(
            volume,
            &[("type", "Type"), ("source", "Source"), ("per_alloc", "PerAlloc"), ("read_only", "ReadOnly")],
        )
    })?;
    one(&mut group, "EphemeralDisk", block, "ephemeral_disk", |disk| numbers(disk, &[("size", "SizeMB")]))?;
    one(&mut group, "Scaling", block, "scaling", |scaling| numbers(scaling, &[("min", "Min"), ("max", "Max")]))?;
    one(&mut group, "Update", block, "update", update)?;
    one(&mut group, "Consul", block, "consul", cluster)?;
    let mut shared = Object::new();
    add_secrets(&mut shared, block)?;
    hand_down(&shared, group.get_mut("Tasks"));
    Ok(group)
}

fn task(block: &Found) -> Result<Object> {
    let mut task = named(block, attributes(block, &[("driver", "Driver")])?);
    list(&mut task, "Constraints", block, "constraint", constraint)?;
    list(&mut task, "Services", block, "service", service)?;
    one(&mut task, "Resources", block, "resources", resources)?;
    one(&mut task, "Lifecycle", block, "lifecycle", |hook| {
        attributes(hook, &[("hook", "Hook"), ("sidecar", "Sidecar")])
    })?;
    one(&mut task, "Consul", block, "consul", cluster)?;
    add_secrets(&mut task, block)?;
    Ok(task)
}

fn resources(block: &Found) -> Result<Object> {
    // A misspelled size would otherwise fall back to Nomad's small default.
    if let Some(stray) = block.body.attributes().find(|found| RESOURCES.iter().all(|(key, _)| !found.has_key(key))) {
        return Err(block.scope.fault(stray, "is not one of cpu, cores, memory, memory_max, secrets"));
    }
    let mut resources = numbers(block, &RESOURCES)?;
    list(&mut resources, "Networks", block, "network", network)?;
    list(&mut resources, "Devices", block, "device", |block| {
        let mut device = named(block, numbers(block, &[("count", "Count")])?);
        list(&mut device, "Constraints", block, "constraint", |_| Ok(Object::new()))?;
        Ok(device)
    })?;
    one(&mut resources, "NUMA", block, "numa", |numa| attributes(numa, &[("affinity", "Affinity")]))?;
    Ok(resources)
}

fn network(block: &Found) -> Result<Object> {
    let mut network = attributes(block, &[("mode", "Mode")])?;
    // A dynamic port is one with no value.
    list(&mut network, "ReservedPorts", block, "port", |block| {
        let mut port = attributes(block, &[("host_network", "HostNetwork"), ("ignore_collision", "IgnoreCollision")])?;
        port.extend(numbers(block, &[("static", "Value")])?);
        Ok(port)
    })?;
    Ok(network)
}

fn service(block: &Found) -> Result<Object> {
    let mut service = attributes(block, &[("provider", "Provider"), ("cluster", "Cluster")])?;
    // A name often holds what only a running task knows, and nothing depends on it.
    service.extend(attributes(block, &[("name", "Name")]).unwrap_or_default());
    one(&mut service, "Connect", block, "connect", |block| {
        let mut connect = Object::new();
        one(&mut connect, "SidecarService", block, "sidecar_service", |_| Ok(Object::new()))?;
        one(&mut connect, "Gateway", block, "gateway", |_| Ok(Object::new()))?;
        one(&mut connect, "SidecarTask", block, "sidecar_task", task)?;
        Ok(connect)
    })?;
    Ok(service)
}

fn update(block: &Found) -> Result<Object> {
    numbers(block, &[("canary", "Canary")])
}

fn cluster(block: &Found) -> Result<Object> {
    attributes(block, &[("cluster", "Cluster")])
}

fn constraint(block: &Found) -> Result<Object> {
    let is_known = |key: &str| {
        ["attribute", "operator", "value", "distinct_hosts", "distinct_property"].contains(&key)
            || SHORT_OPERATORS.contains(&key)
    };
    if let Some(stray) = block.body.attributes().find(|found| !is_known(found.key.as_str())) {
        return Err(block.scope.fault(stray, "is not one of attribute, operator, value"));
    }
    let mut constraint = attributes(block, &[("attribute", "LTarget"), ("operator", "Operand"), ("value", "RTarget")])?;
    let short_forms = SHORT_OPERATORS.map(|operator| (operator, "RTarget"));
    for form in short_forms.into_iter().chain([("distinct_hosts", "RTarget"), ("distinct_property", "LTarget")]) {
        let target = attributes(block, &[form])?;
        if !target.is_empty() {
            constraint.extend(target);
            constraint.insert("Operand".into(), form.0.into());
        }
    }
    Ok(constraint)
}

fn named(block: &Found, mut object: Object) -> Object {
    object.insert("Name".into(), block.label.as_str().into());
    object
}

/// The attributes that are set, as text under their JSON keys.
fn attributes(block: &Found, keys: &[(&str, &str)]) -> Result<Object> {
    let mut object = Object::new();
    for (key, json_key) in keys {
        let value = block.get(key)?;
        if value.as_str().is_some_and(crate::nomad::is_pack_template) {
            return Err(super::PACK_TEMPLATE.into());
        }
        object.extend((!value.is_null()).then(|| ((*json_key).into(), plain_text(&value).into())));
    }
    Ok(object)
}

/// Like [`attributes`], for whole numbers. They are checked here, where the line is known.
fn numbers(block: &Found, keys: &[(&str, &str)]) -> Result<Object> {
    let object = attributes(block, keys)?;
    for (key, json_key) in keys {
        let text = object.get(*json_key).and_then(Value::as_str);
        let is_wrong = text.is_some_and(|text| text.parse::<u32>().is_err() && (*key, text) != ("memory_max", "-1"));
        if let Some(attribute) = block.body.get_attribute(key).filter(|_| is_wrong) {
            return Err(block.scope.fault(attribute, "must be a whole number, with no unit"));
        }
    }
    Ok(object)
}

fn list(object: &mut Object, key: &str, parent: &Found, kind: &str, read: fn(&Found) -> Result<Object>) -> Result<()> {
    object.insert(key.into(), parent.blocks(kind)?.iter().map(read).collect::<Result<_>>()?);
    Ok(())
}

fn one(object: &mut Object, key: &str, parent: &Found, kind: &str, read: fn(&Found) -> Result<Object>) -> Result<()> {
    match parent.blocks(kind)?.as_slice() {
        [] => {}
        [only] => drop(object.insert(key.into(), read(only)?.into())),
        _ => return Err(format!("\"{}\" has more than one {kind} block", parent.label)),
    }
    Ok(())
}
