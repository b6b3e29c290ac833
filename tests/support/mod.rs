//! Runs the real binary in a scrubbed context, over real Python packages.
//!
//! nvidia-smi is the only stand-in. It shows a GPU that CUDA cannot find, so that the real cuML and
//! cuDF take their CPU paths on any machine.
#![allow(dead_code, clippy::unwrap_used, reason = "each test binary uses a part of this")]

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const ACCELRUN: &str = env!("CARGO_BIN_EXE_accelrun");
pub const GPU_UUID: &str = "GPU-11111111-2222-3333-4444-555555555555";
/// How this machine reaches the package registries.
const PASSED_ON: [&str; 8] = ["PIP_", "UV_", "SSL_", "REQUESTS_CA", "CURL_CA", "HTTP", "http", "NO_PROXY"];

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn workload(name: &str) -> String {
    project("tests/data/workloads").join(name).display().to_string()
}

/// Tools and environments that all tests share.
pub fn shared() -> PathBuf {
    let folder =
        std::env::var_os("ACCELRUN_TEST_DIR").map_or(env!("CARGO_TARGET_TMPDIR").into(), PathBuf::from);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Makes a shared folder once, whichever test or test binary asks first.
pub fn once(name: &str, make: impl FnOnce(&Path)) -> PathBuf {
    let folder = shared().join(name);
    let lock = File::create(shared().join(format!("{name}.lock"))).unwrap();
    lock.lock().unwrap();
    if !folder.join(".made").exists() {
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();
        make(&folder);
        fs::write(folder.join(".made"), "").unwrap();
    }
    folder
}

/// The interpreter behind `python3`, which may be a shim.
pub static SYSTEM_PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).ran().ok().stdout.trim().into()
});

/// A shared folder that holds the newest version of one package.
pub fn installed_apart(package: &str) -> PathBuf {
    once(package, |folder| {
        let mut pip = Command::new(&*SYSTEM_PYTHON);
        pip.args(["-m", "pip", "install", "--quiet", package, "--target"]).arg(folder).ran().ok();
    })
}

pub static UV: LazyLock<PathBuf> = LazyLock::new(|| installed_apart("uv").join("bin/uv"));

/// Makes a user's virtual environment with these packages, and returns its interpreter.
pub fn venv(folder: &Path, packages: &[&str]) -> PathBuf {
    Command::new(&*SYSTEM_PYTHON).args(["-m", "venv", "--without-pip"]).arg(folder).ran().ok();
    let python = folder.join("bin/python");
    if !packages.is_empty() {
        Command::new(&*UV)
            .args(["pip", "install", "--quiet", "--python"])
            .arg(&python)
            .args(packages)
            .ran()
            .ok();
    }
    python
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// Of the virtual environment that has this interpreter.
pub fn site_packages(python: &Path) -> PathBuf {
    let lib = python.parent().unwrap().with_file_name("lib");
    lib.join(&names_in(&lib)[0]).join("site-packages")
}

/// An interpreter with no packages: the one on every sandbox's PATH.
pub static BARE_PYTHON: LazyLock<PathBuf> =
    LazyLock::new(|| once("bare", |folder| drop(venv(folder, &[]))).join("bin/python"));

pub const TEST_TOOLS: &str = "pytest pytest-xdist ipykernel nbclient jsonschema coverage umap-learn hdbscan catboost imbalanced-learn lightgbm networkx";

/// Has each interpreter that starts a run under an accelerator's launcher note that in a file.
const NOTE_COLD_STARTS: &str = "import os, sys; 'COLD_STARTS' in os.environ \
    and ('-m' in sys.orig_argv or '\"fastest\":true' in os.environ.get('_ACCELRUN_RUN', '')) \
    and any(word.endswith('/entry.py') for word in sys.orig_argv) \
    and (file := open(os.environ['COLD_STARTS'], 'a'), print(ascii(sys.orig_argv), file=file), file.close())\n";

/// An interpreter with the newest of every accelerator, and the test tools, installed by accelrun itself.
pub static RAPIDS: LazyLock<PathBuf> = LazyLock::new(|| {
    let tools = TEST_TOOLS.split_whitespace().map(|name| format!("--with={name}"));
    let sandbox = Sandbox::new();
    let mut install = sandbox.accelrun(["install", "--cuda", "cu13", "--accel", "both,xgboost,polars"]);
    install.args(tools).env("ACCELRUN_CACHE_DIR", shared().join("store"));
    let python = PathBuf::from(install.ran().ok().stdout.trim());
    // A later change to the environment would restart the warm servers of the tests that are under way.
    let hook = site_packages(&python).join("cold_starts.pth");
    if fs::read_to_string(&hook).ok().as_deref() != Some(NOTE_COLD_STARTS) {
        // This writes their bytecode, which a test that runs with -B or in a container can't.
        let usual =
            "import cudf.pandas, cuml.accel, ipykernel.kernelapp, nbclient, pytest, six, sklearn.ensemble";
        sandbox.command(&python).args(["-c", usual]).ran().ok();
        fs::write(hook, NOTE_COLD_STARTS).unwrap();
    }
    python
});

/// A home, a working folder, a store and a temporary folder of a test's own.
pub struct Sandbox {
    root: TempDir,
    variables: Vec<(OsString, OsString)>,
}

impl Sandbox {
    /// A machine with no GPU.
    pub fn new() -> Self {
        let root = tempfile::Builder::new()
            .prefix("sandbox-")
            .permissions(PermissionsExt::from_mode(0o755))
            .tempdir()
            .unwrap();
        let mut sandbox = Self { root, variables: Vec::new() };
        for name in ["home", "work", "bin", "tmp"] {
            fs::create_dir(sandbox.root(name)).unwrap();
            fs::set_permissions(sandbox.root(name), PermissionsExt::from_mode(0o755)).unwrap();
        }
        std::os::unix::fs::symlink(&*UV, sandbox.root("bin/uv")).unwrap();
        sandbox.nvidia_smi("echo 'No devices were found'; exit 6");
        let real_home = PathBuf::from(std::env::var_os("HOME").unwrap_or_default());
        let path =
            [sandbox.root("bin"), BARE_PYTHON.parent().unwrap().to_owned(), "/usr/bin".into(), "/bin".into()];
        for (name, value) in [
            ("PATH", std::env::join_paths(path).unwrap().into()),
            ("HOME", sandbox.root("home")),
            ("TMPDIR", sandbox.root("tmp")),
            ("ACCELRUN_CACHE_DIR", sandbox.root("store")),
            ("ACCELRUN_NVIDIA_INDEX", "none".into()),
            ("LANG", "C.UTF-8".into()),
            // OpenMP's idle threads would spin, which makes a fit many times slower beside another test.
            ("OMP_WAIT_POLICY", "passive".into()),
            // Compiling all of a package takes far longer than importing it.
            ("UV_COMPILE_BYTECODE", "0".into()),
            ("UV_PYTHON_DOWNLOADS", "never".into()),
            ("UV_CACHE_DIR", real_home.join(".cache/uv")),
            ("PIP_CACHE_DIR", real_home.join(".cache/pip")),
            ("PIP_CONFIG_FILE", real_home.join(".config/pip/pip.conf")),
        ] {
            sandbox.set(name, value);
        }
        let is_passed_on =
            |name: &OsStr| PASSED_ON.iter().any(|start| name.to_string_lossy().starts_with(start));
        sandbox.variables.extend(std::env::vars_os().filter(|(name, _)| is_passed_on(name)));
        sandbox
    }

    /// A machine on which nvidia-smi shows a GPU.
    pub fn with_gpu(name: &str, capability: &str, driver: &str) -> Self {
        let mut sandbox = Self::new();
        sandbox.nvidia_smi(&format!("echo '0, {GPU_UUID}, 81559, {driver}, Disabled, {capability}, {name}'"));
        sandbox.set("CUDA_VISIBLE_DEVICES", GPU_UUID);
        sandbox
    }

    pub fn h100() -> Self {
        Self::with_gpu("NVIDIA H100 80GB HBM3", "9.0", "580.178.04")
    }

    /// A machine on which scripts run under the real accelerators, and whatever can fall back does.
    pub fn with_rapids() -> Self {
        let mut sandbox = Self::h100();
        sandbox.set("ACCELRUN_PYTHON", &*RAPIDS);
        sandbox.set("ACCELRUN_SKIP_CUDA_CHECK", "1");
        sandbox
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.variables.push((name.into(), value.as_ref().to_owned()));
    }

    /// A path beside the working folder: `home`, `bin`, `tmp` and `store` are there.
    pub fn root(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// A path in the working folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root("work").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn nvidia_smi(&self, shell_code: &str) {
        // Written by a child: a file that is open for writing while another thread forks cannot be executed.
        let write = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#;
        Command::new("sh").args(["-c", write]).arg(self.root("bin/nvidia-smi")).arg(shell_code).ran().ok();
    }

    /// Any program, in this context.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.variables.iter().cloned())
            .current_dir(self.root("work"))
            .stdin(Stdio::null());
        // A shell that starts the tests in the background has them ignore these, and children inherit that.
        let heed_signals = || {
            for signal in [libc::SIGINT, libc::SIGQUIT, libc::SIGHUP] {
                // SAFETY: restoring a default touches no memory.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
            }
            Ok(())
        };
        // SAFETY: the closure only makes system calls.
        unsafe { command.pre_exec(heed_signals) };
        command
    }

    pub fn accelrun<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Command {
        let mut command = self.command(ACCELRUN);
        command.args(args);
        command
    }

    /// Runs accelrun with a command line that is split as a shell would.
    pub fn run(&self, line: &str) -> Ran {
        self.accelrun(shlex::split(line).unwrap()).ran()
    }
}

pub trait Runnable {
    fn ran(&mut self) -> Ran;
}

impl Runnable for Command {
    fn ran(&mut self) -> Ran {
        self.output().unwrap_or_else(|error| panic!("{self:?}: {error}")).into()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub signal: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            signal: output.status.signal(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

/// A report wraps its sentences, and indents the lines that continue one.
fn has_words(output: &str, words: &str) -> bool {
    let unwrapped = output.split("\n ").map(str::trim_start).collect::<Vec<_>>().join(" ");
    output.contains(words) || unwrapped.contains(words)
}

impl Ran {
    #[track_caller]
    fn check(self, holds: bool, expectation: &str) -> Self {
        assert!(
            holds,
            "expected {expectation}\n--- code {:?}, signal {:?}\n--- stdout\n{}\n--- stderr\n{}",
            self.code, self.signal, self.stdout, self.stderr
        );
        self
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        let holds = self.code == Some(code);
        self.check(holds, &format!("exit status {code}"))
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// On stderr.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let holds = has_words(&self.stderr, words);
        self.check(holds, &format!("{words:?} on stderr"))
    }

    /// On stdout.
    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        let holds = has_words(&self.stdout, words);
        self.check(holds, &format!("{words:?} on stdout"))
    }

    /// On either stream.
    #[track_caller]
    pub fn omits(self, words: &str) -> Self {
        let holds = !has_words(&self.stdout, words) && !has_words(&self.stderr, words);
        self.check(holds, &format!("no {words:?}"))
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// Waits for something that is bound to happen. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(240);
    while !holds() {
        assert!(Instant::now() < deadline, "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A process shows as a zombie once its first thread has ended, but holds its files until the last one has.
pub fn is_running(pid: &str) -> bool {
    fs::read_to_string(format!("/proc/{}/status", pid.trim()))
        .is_ok_and(|status| !(status.contains("State:\tZ") && status.contains("Threads:\t1\n")))
}

pub fn kill(pid: impl ToString, signal: &str) {
    Command::new("sh").args(["-c", r#"kill -s "$0" -- "$1""#, signal, pid.to_string().trim()]).ran().ok();
}

/// For a test that needs something this machine lacks. In CI nothing may be skipped.
pub fn skip(why: &str) {
    use std::io::Write;
    assert!(std::env::var_os("CI").is_none(), "cannot run in CI: {why}");
    // Directly, past the test harness's capture.
    let _ =
        writeln!(std::io::stderr(), "SKIPPED {}: {why}", std::thread::current().name().unwrap_or_default());
}
