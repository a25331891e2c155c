//! The engine's layers run one way, and its scheduler names no platform. ARCHITECTURE.md has the same table.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::process::{list, read_text};

const SOURCE: &str = "crates/nodefit-core/src";

/// A module may use those of its own layer and of the layers before it.
const LAYERS: [&[&str]; 12] = [
    &["amount", "bisect", "model", "pausable", "report", "scenario", "words"],
    &["cluster"],
    &["prices"],
    &["framework"],
    // Before the plugins and the platforms, so that it can use neither.
    &["scheduler"],
    &["plugins"],
    &["platforms"],
    &["changes"],
    &["question"],
    &["answer"],
    &["advice"],
    &["planner", "hiding"],
];

/// Rules see the scheduler only through the framework.
const NEVER_USES: [(&str, &str); 2] = [("plugins", "scheduler"), ("platforms", "scheduler")];

const WITHOUT_PLATFORMS: [&str; 3] = ["cluster", "framework", "scheduler"];
const PLATFORMS: [&str; 4] = ["kubernetes", "armada", "nomad", "cube"];

/// Files that are built only for tests, which may use any layer.
const TEST_FILES: [&str; 2] = ["tests.rs", "testing.rs"];

pub(super) fn check() -> Result<()> {
    let root = read_text(Path::new(SOURCE).join("lib.rs"))?;
    let mut faults = Vec::new();
    if root.contains("::*") {
        faults.push("lib.rs has a glob import, which would hide where a name comes from".to_owned());
    }
    check_directory(Path::new(SOURCE), &root, &mut faults)?;
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

fn check_directory(directory: &Path, root: &str, faults: &mut Vec<String>) -> Result<()> {
    for path in list(directory)? {
        let in_crate = path.strip_prefix(SOURCE)?;
        if path.is_dir() {
            check_directory(&path, root, faults)?;
        } else if in_crate != Path::new("lib.rs") && !TEST_FILES.iter().any(|name| path.ends_with(name)) {
            for fault in faults_in(in_crate, &read_text(&path)?, root) {
                faults.push(format!("{}: {fault}", path.display()));
            }
        }
    }
    Ok(())
}

/// `path` is within the crate's source, and `root` is the text of its lib.rs.
fn faults_in(path: &Path, source: &str, root: &str) -> Vec<String> {
    let mut parts: Vec<_> = path.with_extension("").iter().map(|part| part.to_string_lossy().into_owned()).collect();
    parts.retain(|part| part != "mod");
    let module = parts[0].as_str();
    let Some(layer) = layer_of(module) else {
        return vec![format!("`{module}` is in no layer; add it to LAYERS and to ARCHITECTURE.md")];
    };
    let code = code_of(source);
    let mut faults = Vec::new();
    for name in names_after(&code, "crate::").chain(names_after(&code, &"super::".repeat(parts.len()))) {
        let used = exporter_of(name, root).unwrap_or(name);
        if name == "*" || layer_of(used) > Some(layer) || NEVER_USES.contains(&(module, used)) {
            faults.push(format!("`{module}` may not use `{used}`"));
        }
    }
    if WITHOUT_PLATFORMS.contains(&module) {
        // A pattern's `nomad: _` says that the field is not read.
        let lines = code.lines().filter(|line| !line.ends_with(": _,"));
        let lowercase = lines.collect::<String>().to_lowercase();
        for platform in PLATFORMS.into_iter().filter(|platform| lowercase.contains(platform)) {
            faults.push(format!("`{module}` names the platform {platform}; move that rule into its profile"));
        }
    }
    faults
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The source without its comment lines and its closing test module.
fn code_of(source: &str) -> String {
    let lines = source.lines().take_while(|line| *line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The first segment of each path that follows `prefix`: `a` and `c` for `{a::b, c::{d, e}}`.
fn names_after<'a>(code: &'a str, prefix: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        if !rest.starts_with('{') {
            names.push(first_word(rest));
            continue;
        }
        let mut depth = 0;
        for (position, character) in rest.char_indices() {
            match character {
                '{' => depth += 1,
                '}' if depth == 1 => break,
                '}' => depth -= 1,
                _ => {}
            }
            if depth == 1 && matches!(character, '{' | ',') {
                names.push(first_word(rest[position + 1..].trim_start()));
            }
        }
    }
    names.into_iter().filter(|name| !name.is_empty())
}

fn first_word(text: &str) -> &str {
    text.split(|character: char| !is_in_word(character)).next().unwrap_or_default()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '*')
}

/// The module from which lib.rs re-exports a name.
fn exporter_of<'a>(name: &str, root: &'a str) -> Option<&'a str> {
    for statement in root.split("\npub use ").skip(1) {
        let (module, items) = statement.split(';').next()?.split_once("::")?;
        if items.split(|character| !is_in_word(character)).any(|item| item == name) {
            return Some(module);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOT: &str = "mod model;\npub use model::{\n    Node, Pod,\n};\npub use planner::Planner;\n";

    fn faults(path: &str, source: &str) -> Vec<String> {
        faults_in(Path::new(path), source, ROOT)
    }

    #[test]
    fn earlier_layers_comments_and_tests_are_allowed() {
        let source = "use super::super::model::Node;\nuse crate::{Name, Pod, cluster::{Cluster, answer}};\n\
                      /// See [`crate::Planner`] on Nomad.\n#[cfg(test)]\nmod tests {\nuse crate::Planner;\n}";
        assert_eq!(faults("scheduler/count.rs", source), [""; 0]);
    }

    #[test]
    fn a_later_layer_is_found_however_it_is_reached() {
        for (path, source) in [
            ("cluster/mod.rs", "use crate::planner::Planner;"),
            ("cluster/mod.rs", "use crate::{\n    model::{Node, Pod},\n    Planner,\n};"),
            ("cluster/mod.rs", "use super::planner::Planner;"),
            ("cluster/domains.rs", "fn f() { super::super::Planner::new() }"),
        ] {
            assert_eq!(faults(path, source), ["`cluster` may not use `planner`"], "{source}");
        }
        assert_eq!(faults("cluster/mod.rs", "use crate::*;").len(), 1);
    }

    #[test]
    fn the_scheduler_and_the_rules_do_not_use_each_other() {
        assert_eq!(faults("scheduler/count.rs", "use crate::plugins::node_ports;").len(), 1);
        assert_eq!(faults("plugins/node_ports.rs", "use crate::scheduler::Simulation;").len(), 1);
    }

    #[test]
    fn a_platform_in_the_scheduler_and_a_module_in_no_layer_are_faults() {
        assert_eq!(faults("scheduler/count.rs", "if platform == Platform::Armada {}").len(), 1);
        assert_eq!(faults("scheduler/count.rs", "let job = &template.nomad;").len(), 1);
        assert_eq!(faults("costs.rs", "").len(), 1);
    }
}
