//! `cargo xtask`: builds, serves, tests and measures nodefit.

mod bench;
mod check;
mod process;
mod serve;
mod site;
mod tools;
mod wasm;

use anyhow::{Context, Result, bail};

use crate::wasm::Build;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [--port N]   Build the planner and serve it on loopback (port 8080)
  dist               Write the static site, the offline file and the npm package to dist/
  site DIRECTORY     Write the static site alone
  test [STEP]...     Run lint, rust, browser and size. Further steps: python, install, firefox, or all
  bench [GROUP]...   Measure beside baselines: open, command, largest, claims, changes, savings, pauses, yaml,
                     sizing, scheduler

  --dev              The development build: quick to make, large, and without the npm package.
                     It is the default for serve, and for the browser and firefox steps
  --release          The optimised build. It is the default for dist, site and `test all`";

fn main() -> Result<()> {
    std::env::set_current_dir(process::workspace_root()?)?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let chosen = words.iter().rev().find_map(|word| build_for_flag(word));
    words.retain(|word| build_for_flag(word).is_none());

    match words.as_slice() {
        ["serve"] => serve::run(chosen.unwrap_or(Build::Dev), 8080),
        ["serve", "--port", port] => {
            serve::run(chosen.unwrap_or(Build::Dev), port.parse().context("--port takes a port number")?)
        }
        ["dist"] => site::write_all(chosen.unwrap_or(Build::Release)),
        ["site", directory] => site::write_site(chosen.unwrap_or(Build::Release), directory.as_ref()).map(drop),
        ["trunk-hook"] => site::complete_trunk_build(),
        ["bench", groups @ ..] => bench::run(groups),
        ["test", steps @ ..] => {
            let default = if steps.contains(&"all") { Build::Release } else { Build::Dev };
            check::run(steps, chosen.unwrap_or(default))
        }
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("cannot understand `{}`\n\n{USAGE}", arguments.join(" ")),
    }
}

fn build_for_flag(word: &str) -> Option<Build> {
    match word {
        "--dev" => Some(Build::Dev),
        "--release" => Some(Build::Release),
        _ => None,
    }
}
