use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A scratch directory that holds the example `cluster.json` and `deployment.yaml`.
pub(crate) struct Desk(TempDir);

pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Desk {
    pub(crate) fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        for file in ["cluster.json", "deployment.yaml"] {
            std::fs::copy(repository().join("examples/kubernetes").join(file), desk.path(file)).unwrap();
        }
        desk
    }

    /// With the files of one of the repository's folders too.
    pub(crate) fn with(folder: impl AsRef<Path>) -> Self {
        let desk = Self::new();
        for entry in std::fs::read_dir(repository().join(folder)).unwrap() {
            let entry = entry.unwrap();
            desk.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
        }
        desk
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(file), content).unwrap();
    }

    pub(crate) fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    /// `arguments` as a shell would split them. One that names a file of the repository finds it there.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nodefit"));
        for argument in shlex::split(arguments).unwrap() {
            let in_repository = repository().join(&argument);
            command.arg(if argument.contains('/') && in_repository.exists() { in_repository } else { argument.into() });
        }
        command.current_dir(self.0.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.pipe("", arguments)
    }

    pub(crate) fn pipe(&self, input: &str, arguments: &str) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        // The command may exit without reading it all.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The exit code and the JSON report.
    pub(crate) fn json(&self, arguments: &str) -> (i32, Value) {
        let ran = self.run(&format!("{arguments} --output json"));
        assert_eq!(ran.stderr, "", "{arguments}");
        (ran.code, serde_json::from_str(&ran.stdout).unwrap())
    }

    /// `check` on the example cluster.
    pub(crate) fn check(&self, flags: &str) -> Value {
        self.json(&format!("check cluster.json {flags}")).1
    }

    /// Asserts exit code 1, no report, and an error that has `words`.
    #[track_caller]
    pub(crate) fn assert_fails(&self, arguments: &str, words: &str) {
        let ran = self.run(arguments);
        assert_eq!((ran.code, ran.stdout.as_str()), (1, ""), "{arguments}: {}", ran.stderr);
        assert!(ran.stderr.contains(words), "{arguments}: {}", ran.stderr);
    }
}

pub(crate) fn has_warning(report: &Value, code: &str) -> bool {
    report["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == code)
}
