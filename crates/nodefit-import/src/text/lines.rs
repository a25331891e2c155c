//! Tells the lines around a command's output from the output itself. Lines come without their indentation.

const TOOLS: [&str; 8] = ["kubectl", "oc", "k", "nomad", "helm", "armadactl", "cubeopscli", "cubemastercli"];
const VERBS: [&str; 8] = ["get", "describe", "top", "adm", "node", "operator", "job", "template"];

/// What follows a Markdown fence on its line, unless that only names a language.
pub(super) fn after_fence(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("```").or_else(|| line.strip_prefix("~~~"))?.trim_start_matches(['`', '~']);
    let is_language = rest.trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    Some(if is_language { "" } else { rest })
}

/// What follows a YAML document marker on its line.
pub(super) fn after_document_marker(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("---").or_else(|| line.strip_prefix("..."))?;
    (rest.is_empty() || rest.starts_with(' ') && rest.trim_start().starts_with(['#', '{'])).then_some(rest)
}

pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//") || line.starts_with("%YAML")
}

/// A shell prompt, with or without a command, or a command alone.
pub(super) fn is_prompt(line: &str) -> bool {
    let words = line.split_ascii_whitespace();
    let first = words.clone().next().unwrap_or_default();
    let has_marker = words.clone().take(4).any(|word| word.ends_with(['$', '#', '>']) || word == "%");
    let is_location = first.contains('@') && !first.contains(',')
        || first == "PS"
        || first.get(1..3) == Some(":\\")
        || ["bash-", "sh-", "~", "/", "("].iter().any(|start| first.starts_with(start));
    let runs_tool =
        words.clone().zip(words.skip(1)).take_while(|(word, _)| !word.ends_with(':')).any(|(tool, next)| {
            TOOLS.contains(&tool) && (VERBS.contains(&next) || next.starts_with("--") || next == "-n")
        });
    matches!(first, "$" | "%" | "❯" | "➜") || is_location && has_marker || runs_tool
}

/// A line that kubectl wrote to standard error.
pub(super) enum Complaint {
    Failure,
    Remark,
}

pub(super) fn complaint(line: &str) -> Option<Complaint> {
    let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let is_log = matches!(line.as_bytes(), [b'E' | b'W' | b'I', b'0' | b'1', _, _, _, b' ', _, _, b':', ..]);
    if starts(&["Error from server", "error: ", "Unable to connect to the server", "The connection to the server"]) {
        Some(Complaint::Failure)
    } else {
        (is_log || starts(&["Warning: ", "WARNING: ", "No resources found"])).then_some(Complaint::Remark)
    }
}

/// Whether text that no format took looks like a part of a JSON or YAML export.
pub(super) fn is_fragment(text: &str) -> bool {
    const KEYS: [&str; 6] = ["apiVersion:", "nodeName:", "containers:", "allocatable:", "requests:", "resources:"];
    text.lines().map(|line| line.trim_start_matches([' ', '-'])).any(|line| {
        line.starts_with('"') && line.contains("\":")
            || line.starts_with([']', '}'])
            || KEYS.iter().any(|key| line.starts_with(key))
    })
}
