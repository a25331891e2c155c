//! A job file in HCL to the job's JSON. Only what bears on placement is evaluated and kept.

mod functions;
mod guard;
mod job;
mod nesting;
mod scope;
mod variables;

use hcl::edit::parser::parse_body;
use hcl::edit::structure::Body;

use self::scope::Scope;
use crate::parts;

const PACK_TEMPLATE: &str = "this is a nomad-pack template; give the job that `nomad-pack render` makes of it";

type Result<T> = std::result::Result<T, String>;

/// Converts a Nomad job file to JSON that the importer reads. The job may be the first of several parts, and the
/// others then set its variables.
pub fn convert(bytes: &[u8]) -> Result<Vec<u8>> {
    let parts = parts::read(bytes).unwrap_or_default();
    let (bytes, variables) = parts.split_first().map_or((bytes, &[][..]), |(job, variables)| (job.bytes, variables));
    let text = str::from_utf8(bytes).map_err(|_| "this job file is not UTF-8 text")?;
    let body = parse(text).map_err(|error| if super::is_pack_template(text) { PACK_TEMPLATE.into() } else { error })?;
    guard::start_file();
    let scope = Scope::of_file(text, &body, variables)?;
    let mut json = String::new();
    for block in scope.blocks(&body, "job")? {
        json += &job::convert(&block)?.to_string();
        json.push('\n');
    }
    if json.is_empty() { Err("this file has no job block".into()) } else { Ok(json.into_bytes()) }
}

fn parse(text: &str) -> Result<Body> {
    nesting::check(text)?;
    parse_body(text)
        .map_err(|error| format!("line {}: this is not valid HCL: {}", error.location().line(), error.message()))
}
