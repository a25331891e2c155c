//! Which files of a folder or a zip archive to read, and what their paths say.
//!
//! | Layout | Nodes | Pods |
//! |---|---|---|
//! | A support bundle | `cluster-resources/nodes.json` | `cluster-resources/pods/NAMESPACE.json` |
//! | must-gather | `cluster-scoped-resources/core/nodes/NAME.yaml` | `namespaces/NAMESPACE/core/pods.yaml` |
//! | `cluster-info dump` | `nodes.json` | `NAMESPACE/pods.json` |

/// As files and folders name them, without hyphens.
const RESOURCES: [&str; 27] = [
    "nodes",
    "pods",
    "namespaces",
    "priorityclasses",
    "runtimeclasses",
    "poddisruptionbudgets",
    "limitranges",
    "resourcequota",
    "resourcequotas",
    "deployments",
    "statefulsets",
    "daemonsets",
    "jobs",
    "horizontalpodautoscalers",
    "pvs",
    "pvcs",
    "persistentvolumes",
    "persistentvolumeclaims",
    "storageclasses",
    "csidrivers",
    "csinodes",
    "csistoragecapacities",
    "volumeattachments",
    "deviceclasses",
    "resourceslices",
    "resourceclaims",
    "resourceclaimtemplates",
];
const OBJECT_ENDINGS: [&str; 3] = [".json", ".yaml", ".yml"];
const OTHER_ENDINGS: [&str; 7] = [".csv", ".tsv", ".xlsx", ".hcl", ".nomad", ".txt", ".gz"];

/// Of a folder's files, those to read, in order. Paths have `/` between their names.
///
/// In a dump's layout those are the kinds that nodefit reads. Elsewhere they are all that may be in a known format.
#[doc(hidden)]
pub fn files_to_read(paths: &[String]) -> Vec<&String> {
    let is_hidden = |path: &&String| path.split('/').any(|name| name.starts_with('.') || name == "__MACOSX");
    let mut chosen: Vec<_> = paths.iter().filter(|path| !is_hidden(path)).collect();
    let has = |wanted: &str| chosen.iter().any(|path| stem(names(path)[0]) == Some(wanted));
    let is_dump = chosen.iter().any(|path| path.contains("cluster-resources/") || path.contains("scoped-resources/"))
        || has("nodes") && has("pods") && has("replication-controllers");
    chosen.retain(|path| match is_dump {
        true => holds_resources(path) || reported_failure(path).is_some(),
        false => OBJECT_ENDINGS.iter().chain(&OTHER_ENDINGS).any(|ending| path.ends_with(ending)) && !is_log(path),
    });
    chosen.sort();
    chosen
}

/// The last four names of a path, the file's first.
fn names(path: &str) -> [&str; 4] {
    let mut names = path.rsplit(['/', '\\']);
    [(); 4].map(|()| names.next().unwrap_or_default())
}

fn stem(file: &str) -> Option<&str> {
    OBJECT_ENDINGS.iter().find_map(|ending| file.strip_suffix(ending))
}

fn is_log(path: &str) -> bool {
    path.contains("/logs/") || path.ends_with("/logs.txt")
}

fn holds_resources(path: &str) -> bool {
    let [file, folder, above, _] = names(path);
    let Some(stem) = stem(file) else { return false };
    let is_resource = |name: &str| RESOURCES.contains(&name.replace('-', "").as_str());
    let is_other = is_log(path) || path.contains("/custom-resources/") || stem.ends_with("-errors");
    let is_in_place = match path.split_once("cluster-resources/") {
        Some((_, within)) => is_resource(within.split('/').next().map_or("", |name| self::stem(name).unwrap_or(name))),
        // must-gather gives a namespace or a pod a folder with its own name.
        None => is_resource(stem) || is_resource(folder) || stem == folder && is_resource(above),
    };
    is_in_place && !is_other
}

/// A support bundle writes this file when it could not list nodes or pods.
pub(crate) fn reported_failure(path: &str) -> Option<&str> {
    let [file, folder, ..] = names(path);
    let resource = file.strip_suffix("-errors.json").filter(|_| folder == "cluster-resources")?;
    matches!(resource, "nodes" | "pods" | "namespaces").then_some(resource)
}

/// The namespace, if the path is that of one namespace's pods.
pub(crate) fn namespace_of_pods(path: &str) -> Option<&str> {
    let [file, folder, above, top] = names(path);
    match (stem(file)?, folder, above) {
        (namespace, "pods", "cluster-resources") => Some(namespace),
        ("pods", "core", namespace) if top == "namespaces" => Some(namespace),
        (pod, _, "pods") if pod == folder && path.contains("namespaces/") => Some(top),
        _ => None,
    }
}
