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

  serve [--dev] [--port N]   Build the planner and serve it on loopback (port 8080)
  dist [--dev]               Write the static site, the offline file and the npm package to dist/
  site DIRECTORY [--dev]     Write the static site alone
  test [STEP]...             Run lint, rust, browser and size. Further steps: python, install, firefox, or all
  bench [GROUP]...           Measure beside baselines: open, command, largest, yaml, sizing, scheduler

--dev builds quickly, without optimisation, the offline file or the npm package.";

fn main() -> Result<()> {
    std::env::set_current_dir(process::workspace_root()?)?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let build = if words.contains(&"--dev") { Build::Dev } else { Build::Release };
    words.retain(|word| *word != "--dev");

    match words.as_slice() {
        ["serve"] => serve::run(build, 8080),
        ["serve", "--port", port] => serve::run(build, port.parse().context("--port takes a port number")?),
        ["dist"] => site::write_all(build),
        ["site", directory] => site::write_site(build, directory.as_ref()).map(drop),
        ["bench", groups @ ..] => bench::run(groups),
        ["test", steps @ ..] => check::run(steps),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("cannot understand `{}`\n\n{USAGE}", arguments.join(" ")),
    }
}
