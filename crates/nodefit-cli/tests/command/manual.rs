//! Runs the examples in the README, the manual and `--help`.
//!
//! Each page runs from top to bottom in a directory of its own.
//! - In an `sh` or `console` fence, each `nodefit` command must not exit 1. After a pipe, it reads `cluster.json`,
//!   or `deployment.yaml` for `--workload -`.
//! - In a `console` fence, the lines after a command must be in its output, in order. `...` stands for any lines.
//! - A fence with `title="NAME"` is written to that file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Desk, repository};

fn pages(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = entries.flat_map(|path| if path.is_dir() { pages(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// Each fence's opening words and its content.
fn fences(markdown: &str) -> Vec<(&str, String)> {
    let (mut found, mut lines) = (Vec::new(), markdown.lines());
    while let Some(line) = lines.next() {
        if let Some((indent, info)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) {
            let content = lines.by_ref().take_while(|line| line.trim() != "```");
            found
                .push((info, content.map(|line| format!("{}\n", line.strip_prefix(indent).unwrap_or(line))).collect()));
        }
    }
    found
}

/// Runs a line of shell if it is a `nodefit` command, and gives what it printed.
fn run_line(desk: &Desk, line: &str) -> Option<String> {
    let line = line.split(" #").next()?;
    let arguments = line.split('|').find_map(|command| command.trim().strip_prefix("nodefit "))?;
    let (arguments, redirect) =
        arguments.split_once(" > ").map_or((arguments, None), |(left, file)| (left, Some(file)));
    let reads_workload = arguments.contains("--workload - ") || arguments.ends_with("--workload -");
    let ran = desk.pipe(&desk.read(if reads_workload { "deployment.yaml" } else { "cluster.json" }), arguments);
    assert!(matches!(ran.code, 0 | 2), "`{line}` exited {}: {}", ran.code, ran.stderr);
    if let Some(file) = redirect.filter(|file| !file.contains('/')) {
        desk.write(file.trim(), &ran.stdout);
    }
    Some(ran.stdout)
}

fn assert_shows(command: &str, output: &str, expected: &str) {
    let (mut lines, mut may_skip) = (output.lines().map(str::trim), false);
    for wanted in expected.trim_end().lines().map(str::trim) {
        if wanted == "..." {
            may_skip = true;
            continue;
        }
        let found = if std::mem::take(&mut may_skip) { lines.find(|line| *line == wanted) } else { lines.next() };
        assert_eq!(found, Some(wanted), "`{command}` printed:\n{output}");
    }
}

fn run_page(markdown: &str) -> usize {
    let (desk, mut commands) = (Desk::new(), 0);
    for (info, content) in fences(markdown) {
        let script = content.replace("\\\n", " ");
        if let Some(file) = info.split("title=\"").nth(1) {
            desk.write(file.trim_end_matches('"'), &content);
        } else if matches!(info, "sh" | "bash" | "shell") {
            commands += script.lines().filter_map(|line| run_line(&desk, line)).count();
        } else if info == "console" {
            for step in format!("\n{script}").split("\n$ ").skip(1) {
                let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
                let Some(output) = run_line(&desk, command) else { continue };
                assert_shows(command, &output, expected);
                commands += 1;
            }
        }
    }
    commands
}

#[test]
fn the_manuals_examples_run() {
    let all = pages(&repository().join("docs")).into_iter().chain(pages(&repository().join("examples")));
    let (mut commands, mut failed) = (0, Vec::new());
    for page in all.chain([repository().join("README.md")]) {
        match std::panic::catch_unwind(|| run_page(&std::fs::read_to_string(&page).unwrap())) {
            Ok(count) => commands += count,
            Err(_) => failed.push(page),
        }
    }
    assert_eq!(failed, Vec::<PathBuf>::new());
    assert!(commands >= 20, "only {commands} were found");
}

/// The help of the command and of each subcommand.
fn helps(desk: &Desk) -> Vec<String> {
    let top = desk.run("--help").stdout;
    let listed = top.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !matches!(*name, "" | "help"));
    names.map(|name| desk.run(&format!("{name} --help")).stdout).chain([top.clone()]).collect()
}

#[test]
fn the_helps_examples_run() {
    let (desk, samples) = (Desk::new(), repository().join("tests/samples/cubesandbox"));
    for (name, sample) in [("nodes.json", "cubeopscli-node-list.json"), ("cubemaster.yaml", "cubemaster-conf.yaml")] {
        desk.write(name, std::fs::read(samples.join(sample)).unwrap());
    }
    for help in helps(&desk) {
        let examples = help.lines().filter(|line| line.starts_with("  nodefit "));
        assert!(examples.filter_map(|line| run_line(&desk, line)).count() > 0, "{help}");
    }
}

fn whole_manual() -> String {
    pages(&repository().join("docs")).iter().map(|page| std::fs::read_to_string(page).unwrap()).collect()
}

#[test]
fn every_flag_is_in_the_manual() {
    let (helps, manual) = (helps(&Desk::new()).concat(), whole_manual());
    let flags = helps.split(|it: char| !it.is_ascii_lowercase() && it != '-').filter(|word| word.starts_with("--"));
    let missing: BTreeSet<_> = flags.filter(|flag| !manual.contains(&format!("`{flag}"))).collect();
    assert_eq!(missing, BTreeSet::new());
}

fn field_names(value: &Value, names: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| field_names(item, names)),
        Value::Object(fields) => {
            names.extend(fields.keys().cloned());
            fields.values().for_each(|field| field_names(field, names));
        }
        _ => {}
    }
}

#[test]
fn every_report_field_is_in_the_manual() {
    let (desk, manual, mut names) = (Desk::new(), whole_manual(), BTreeSet::new());
    for arguments in [
        "check cluster.json --memory 20Gi --replicas 2 --priority 10 --ledger worker-1 --survive any",
        "check cluster.json --memory 26Gi --drain worker-3 --alternative memory=28Gi --pool lic=1/2",
        "doctor cluster.json --cpu 1 --memory 1Gi",
        "overview cluster.json --price worker-1:1",
        "savings cluster.json --price worker-1:1",
    ] {
        field_names(&desk.json(arguments).1, &mut names);
    }
    names.retain(|name| !manual.contains(&format!("`{name}`")) && !manual.contains(&format!("`{name}[]`")));
    assert_eq!(names, BTreeSet::new());
}
