//! What several of this binary's modules need.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use sha2::Digest;

use crate::support::*;

/// A call that the real cuML hands back to scikit-learn, with or without a GPU.
pub const FALLBACK: &str = "from sklearn.linear_model import Ridge\n\
                            def fit(_=None): return Ridge(positive=True).fit([[1.0], [2.0]], [1.0, 2.0])\n";

pub fn capture(name: &str) -> String {
    project("tests/data/profiles").join(name).display().to_string()
}

#[track_caller]
pub fn call<'a>(calls: &'a Value, function: &str) -> &'a Value {
    let found = calls.as_array().unwrap().iter().find(|call| call["function"] == function);
    found.unwrap_or_else(|| panic!("no {function} in {calls:#}"))
}

pub fn environments(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.run("env list --json -").ok().json()["environments"].as_array().unwrap().clone()
}

pub fn start(command: &mut Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

/// Waits for a file that a script writes in one go, and returns its text.
pub fn awaited(sandbox: &Sandbox, name: &str) -> String {
    eventually(name, || sandbox.path(name).metadata().is_ok_and(|file| file.len() > 0));
    sandbox.read(name)
}

/// Builds a wheel of one module in the folder `wheels`, which installers are then told about.
pub fn wheel(sandbox: &mut Sandbox, name: &str, version: &str, requires: &[&str], code: &str) -> PathBuf {
    sandbox.set("PIP_FIND_LINKS", sandbox.root("wheels"));
    let mut build = sandbox.command(&*BARE_PYTHON);
    build
        .arg(project("tests/data/make_wheel.py"))
        .arg(sandbox.root("wheels"))
        .args([name, version, code])
        .args(requires);
    build.ran().ok().stdout.trim().into()
}

/// Gives the sandbox a virtual environment of the user's own, with these packages.
pub fn user_with(sandbox: &mut Sandbox, packages: &[&str]) -> PathBuf {
    let python = venv(&sandbox.root("own"), &[]);
    let mut install = sandbox.command(&*UV);
    install.args(["pip", "install", "--python"]).arg(&python);
    if sandbox.root("wheels").exists() {
        install.arg("--find-links").arg(sandbox.root("wheels")).arg("--no-index");
    }
    install.args(packages).ran().ok();
    sandbox.set("ACCELRUN_PYTHON", &python);
    python
}

/// An interpreter of this version from the PATH, pyenv or uv, as a user's would be.
pub fn find_python(version: &str) -> Option<PathBuf> {
    let args = ["--dry-run", "--json=-", "--device=cpu", "--python", version, "-c", "pass"];
    let plan = Some(Command::new(ACCELRUN).args(args).ran()).filter(|ran| ran.code == Some(0))?.json();
    Some(plan["python"].as_str()?.into())
}

pub const INSTALLERS: [&str; 3] = ["uv", "oldest uv", "pip"];

impl Sandbox {
    /// Puts one of `INSTALLERS` on the PATH, and returns the flag that chooses it.
    pub fn use_installer(&mut self, installer: &str) -> &'static str {
        let uv = match installer {
            // The floor in pyproject.toml.
            "oldest uv" => once("oldest-uv", |folder| drop(venv(folder, &["uv==0.5.0"]))).join("bin/uv"),
            _ => UV.clone(),
        };
        std::fs::remove_file(self.root("bin/uv")).unwrap();
        std::os::unix::fs::symlink(uv, self.root("bin/uv")).unwrap();
        if installer == "pip" { "--installer=pip" } else { "--installer=uv" }
    }

    /// The same, for a test of many installs. Its user has a recent pip, with bytecode. Without one, each
    /// install takes seconds more, to run the pip that came with Python from its wheel and fetch a newer one.
    pub fn use_quick_installer(&mut self, installer: &str) -> &'static str {
        if installer == "pip" {
            self.set("PYTHONPATH", installed_apart("pip"));
        }
        self.use_installer(installer)
    }
}

pub struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// An HTTP server on loopback. `answer` gets each request's path, and gives the bytes to send.
pub struct Server {
    pub address: String,
    pub requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn start(answer: impl Fn(&str) -> Vec<u8> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap().to_string(), requests: Arc::default() };
        let (requests, answer) = (Arc::clone(&server.requests), Arc::new(answer));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (requests, answer) = (Arc::clone(&requests), Arc::clone(&answer));
                std::thread::spawn(move || {
                    let head: Vec<_> = BufReader::new(&stream)
                        .lines()
                        .map_while(Result::ok)
                        .take_while(|line| !line.is_empty())
                        .collect();
                    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
                    requests.lock().unwrap().push(path.to_owned());
                    let _ = stream.write_all(&answer(path));
                });
            }
        });
        server
    }

    /// An index of whatever wheels are in a folder when it is asked. It also answers as a proxy.
    pub fn of_wheels(folder: PathBuf) -> Self {
        Self::start(move |path| {
            let last = path.split('?').next().unwrap().trim_end_matches('/').rsplit('/').next().unwrap();
            let link = |name: &String| {
                let hash = sha2::Sha256::digest(std::fs::read(folder.join(name)).unwrap());
                format!(
                    "<a href='/{name}#sha256={}'>{name}</a>",
                    hash.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
                )
            };
            let links: String = names_in(&folder)
                .iter()
                .filter(|name| name.starts_with(&format!("{last}-")))
                .map(link)
                .collect();
            match std::fs::read(folder.join(last)) {
                Ok(wheel) => response(200, &wheel),
                Err(_) => response(if links.is_empty() { 404 } else { 200 }, links.as_bytes()),
            }
        })
    }

    /// An index of one wheel. `send` gets the wheel's whole response, and may delay or cut it.
    pub fn index(wheel: &Path, send: impl Fn(Vec<u8>) -> Vec<u8> + Send + Sync + 'static) -> Self {
        let (name, content) =
            (wheel.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read(wheel).unwrap());
        Self::start(move |path| match path {
            _ if path.ends_with(".whl") => send(response(200, &content)),
            _ if path.contains(name.split('-').next().unwrap()) => {
                response(200, format!("<a href='/{name}'>{name}</a>").as_bytes())
            }
            _ => response(404, b""),
        })
    }
}

pub fn response(status: u16, body: &[u8]) -> Vec<u8> {
    let head = format!(
        "HTTP/1.1 {status} X\r\nContent-Type: text/html\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

/// Stops the sandbox's warm servers when a test ends, however it ends.
pub struct WarmSandbox(pub Sandbox);

impl Drop for WarmSandbox {
    fn drop(&mut self) {
        self.0.run("warm stop");
    }
}

impl std::ops::Deref for WarmSandbox {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

/// Runs a test under the accelerators, and checks that its runs were all warm, or were not.
pub fn run_cold_or_warm(test: fn(&Sandbox), is_warm: bool) {
    let mut sandbox = Sandbox::with_rapids();
    sandbox.set("COLD_STARTS", sandbox.root("cold-starts"));
    sandbox.set("ACCELRUN_WARM", is_warm.to_string());
    let sandbox = WarmSandbox(sandbox);
    test(&sandbox);
    let cold_starts = std::fs::read_to_string(sandbox.root("cold-starts")).unwrap_or_default();
    assert_eq!(cold_starts.is_empty(), is_warm, "{cold_starts}");
}

/// Declares a test twice: for a cold run, and for a warm one.
#[macro_export]
macro_rules! cold_and_warm {
    ($($test:ident),* $(,)?) => {
        mod cold { $(#[test] fn $test() { $crate::tools::run_cold_or_warm(super::$test, false); })* }
        mod warm { $(#[test] fn $test() { $crate::tools::run_cold_or_warm(super::$test, true); })* }
    };
}

/// Runs a script, and reads its JSON report.
pub fn report(sandbox: &Sandbox, options: &str, script: &str) -> (Ran, Value) {
    sandbox.write("s.py", script);
    (sandbox.run(&format!("--json r.json {options} s.py")), sandbox.json("r.json"))
}
