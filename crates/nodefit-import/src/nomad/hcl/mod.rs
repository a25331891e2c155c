//! A job file in HCL to the job's JSON. Only what bears on placement is evaluated and kept.

mod functions;
mod guard;
mod job;
mod scope;

use hcl::edit::parser::parse_body;

use self::scope::Scope;

/// The parser and the evaluator recurse, so what could nest is counted before they start.
const MAX_NESTING: usize = 40;
const MAX_OPERATORS: usize = 200;

type Result<T> = std::result::Result<T, String>;

/// Converts a Nomad job file to JSON that the importer reads.
pub fn convert(bytes: &[u8]) -> Result<Vec<u8>> {
    let text = str::from_utf8(bytes).map_err(|_| "this job file is not UTF-8 text")?;
    check_nesting(text)?;
    let body = parse_body(text)
        .map_err(|error| format!("line {}: this is not valid HCL: {}", error.location().line(), error.message()))?;
    guard::start_file();
    let scope = Scope::of_file(text, &body);
    let mut json = String::new();
    for block in scope.blocks(&body, "job")? {
        json += &job::convert(&block)?.to_string();
        json.push('\n');
    }
    if json.is_empty() { Err("this file has no job block".into()) } else { Ok(json.into_bytes()) }
}

/// A bracket in a string cannot close one that was opened outside it.
fn check_nesting(text: &str) -> Result<()> {
    let (mut open, mut operators) = (Vec::new(), 0);
    let is_comment = |line: &str| line.trim_start().starts_with('#') || line.trim_start().starts_with("//");
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !is_comment(line)) {
        let (mut is_quoted, mut depth_at_quote) = (false, 0);
        for byte in line.bytes() {
            match byte {
                b'"' => (is_quoted, depth_at_quote) = (!is_quoted, open.len()),
                b'{' | b'[' | b'(' => open.push(byte),
                b'}' | b']' | b')' if !is_quoted || open.len() > depth_at_quote => drop(open.pop()),
                b',' => operators = 0,
                _ if b"!-?+*/%&|<>=".contains(&byte) && (!is_quoted || open.len() > depth_at_quote) => operators += 1,
                _ => {}
            }
            if open.len() > MAX_NESTING || operators > MAX_OPERATORS {
                return Err(format!("line {}: this is nested more deeply than nodefit reads", index + 1));
            }
        }
        // Only within parentheses or a list does an expression run on to the next line.
        if open.last().is_none_or(|&bracket| bracket == b'{') {
            operators = 0;
        }
    }
    Ok(())
}
