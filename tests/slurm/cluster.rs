//! A Slurm cluster of a test's own: `gpu` has four a100, `gpu-dev` two v100, and `cpu` none.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{self, ACCELRUN, Ran, Runnable, Sandbox, eventually};
use crate::tools;

/// Only a job's node has a GPU, and Slurm's CUDA_VISIBLE_DEVICES picks among them.
const NVIDIA_SMI: &str = r#"case $SLURMD_NODENAME in
g1) for n in 0 1 2 3; do echo "$n, GPU-a$n, 40960, 580.178.04, Disabled, 8.0, NVIDIA A100"; done ;;
g2) for n in 0 1; do echo "$n, GPU-b$n, 16384, 580.178.04, Disabled, 7.0, Tesla V100"; done ;;
*) echo 'No devices were found'; exit 6 ;;
esac"#;

pub struct Cluster {
    pub sandbox: Sandbox,
    folder: TempDir,
    settings: Vec<(&'static str, &'static str)>,
    /// Takes the cluster down when its input closes, however the test ends.
    keeper: Child,
}

impl Cluster {
    pub fn start() -> Option<Self> {
        Self::with(&[])
    }

    /// `settings` are the variables of `test-cluster up`.
    pub fn with(settings: &[(&'static str, &'static str)]) -> Option<Self> {
        tools::as_root()?;
        tools::installed("slurmctld")?;
        let permissions = PermissionsExt::from_mode(0o755);
        let folder =
            tempfile::Builder::new().prefix("slurm-").permissions(permissions).tempdir_in("/tmp").unwrap();
        let mut keeper = Command::new("sh");
        keeper.args(["-c", r#"read -r _; "$0" down "$1""#]).arg(script()).arg(folder.path()).process_group(0);
        let keeper =
            keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let sandbox = Sandbox::new();
        sandbox.nvidia_smi(NVIDIA_SMI);
        let cluster = Self { sandbox, folder, settings: settings.to_vec(), keeper };
        cluster.control("up");
        Some(cluster)
    }

    /// Jobs run under the real accelerators, and whatever can fall back does.
    pub fn with_rapids() -> Option<Self> {
        let mut cluster = Self::start()?;
        cluster.sandbox.set("ACCELRUN_PYTHON", &*support::RAPIDS);
        cluster.sandbox.set("ACCELRUN_SKIP_CUDA_CHECK", "1");
        Some(cluster)
    }

    pub fn control(&self, verb: &str) {
        let mut command = Command::new(script());
        command.arg(verb).arg(self.folder.path()).envs(self.settings.iter().copied()).ran().ok();
    }

    /// The controller starts afresh, and accelrun loses what it has noted of Slurm's answers.
    pub fn forget(&self) {
        self.control("down");
        self.control("up");
        for entry in std::fs::read_dir(self.sandbox.root("home/.local/state/accelrun/jobs-v1")).unwrap() {
            let path = entry.unwrap().path();
            let mut record: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            record["endings"] = serde_json::json!({});
            std::fs::write(path, record.to_string()).unwrap();
        }
    }

    /// Any program, on the login node.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.sandbox.command(script());
        command.arg("exec").arg(self.folder.path()).arg(program);
        command
    }

    /// `accelrun slurm`, with a line that is split as a shell would.
    pub fn slurm(&self, line: &str) -> Command {
        let mut command = self.command(ACCELRUN);
        command.arg("slurm").args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.slurm(line).ran()
    }

    pub fn shell(&self, code: &str) -> Ran {
        self.command("bash").args(["-ec", code, ACCELRUN]).ran()
    }

    #[track_caller]
    pub fn submit(&self, line: &str) -> u64 {
        self.run(&format!("submit {line}")).ok().stdout.trim().parse().unwrap()
    }

    pub fn status(&self, id: u64) -> Value {
        self.run(&format!("status {id} --json -")).ok().json()["jobs"][0].take()
    }

    pub fn log(&self, id: impl std::fmt::Display) -> String {
        std::fs::read_to_string(self.sandbox.path(&format!("accelrun-{id}.out"))).unwrap_or_default()
    }

    pub fn await_output(&self, id: impl std::fmt::Display + Copy, words: &str) {
        eventually(words, || self.log(id).contains(words));
    }
}

fn script() -> std::path::PathBuf {
    support::project("tests/slurm/test-cluster")
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = self.keeper.wait();
    }
}
