//! The programs and images that the tests use.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{self, Runnable, Sandbox};

/// Text that a shell, sbatch or a container runtime might act on.
pub const AWKWARD: [&str; 9] =
    ["a b", "it's \"so\"", "#x %j", "$(touch pwned)", "`touch pwned`", "1\r\n#PBS -l 2\n", "", "--", "é\\"];
/// Prints its arguments as JSON.
pub const ECHO: &str = "import json, sys\nprint(json.dumps(sys.argv[1:]))\n";

pub fn echoed(output: &str) -> Vec<String> {
    let line = output.lines().find(|line| line.starts_with('[')).unwrap_or_else(|| panic!("{output}"));
    serde_json::from_str(line).unwrap()
}

pub fn installed(name: &str) -> Option<PathBuf> {
    let found = which::which(name).ok();
    if found.is_none() {
        support::skip(&format!("{name} is not installed"));
    }
    found
}

pub fn as_root() -> Option<()> {
    let is_root = rustix::process::geteuid().is_root();
    if !is_root {
        support::skip("only root can start a cluster or a container here");
    }
    is_root.then_some(())
}

pub fn add_apptainer(sandbox: &mut Sandbox) -> Option<()> {
    as_root()?;
    let micromamba = installed("micromamba")?;
    let folder = support::once("apptainer", |folder| {
        let create =
            ["create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge", "apptainer", "-p"];
        Command::new(micromamba).args(create).arg(folder.join("env")).ran().ok();
    });
    for name in ["apptainer", "mksquashfs", "squashfuse_ll"] {
        std::os::unix::fs::symlink(folder.join("env/bin").join(name), sandbox.root("bin").join(name))
            .unwrap();
    }
    // As it runs for an ordinary user.
    sandbox.set("APPTAINER_USERNS", "1");
    Some(())
}

fn image(name: &str, site: Option<PathBuf>) -> String {
    let make = |folder: &Path| {
        let mut command = Command::new(support::project("tests/slurm/make-image"));
        command.arg(folder.join("root")).arg(&*support::SYSTEM_PYTHON).args(site).ran().ok();
    };
    support::once(name, make).join("root").display().to_string()
}

pub fn python_image() -> String {
    image("image-python", None)
}

pub fn rapids_image() -> String {
    let ask = ["-c", "import site; print(site.getsitepackages()[0])"];
    image("image-rapids", Some(Command::new(&*support::RAPIDS).args(ask).ran().ok().stdout.trim().into()))
}

/// As a login shell would leave it, less the `module` function.
pub fn add_lmod(sandbox: &mut Sandbox) -> Option<()> {
    if !Path::new("/usr/share/lmod/lmod/init/bash").exists() {
        support::skip("Lmod is not installed");
        return None;
    }
    sandbox.set("MODULESHOME", "/usr/share/lmod/lmod");
    sandbox.set("MODULEPATH", sandbox.path("modules"));
    Some(())
}

/// Debian's package conflicts with Lmod's, so it is only unpacked.
pub fn add_environment_modules(sandbox: &mut Sandbox) -> Option<()> {
    installed("tclsh").and(installed("apt-get"))?;
    let folder = support::once("environment-modules", |folder| {
        let unpack = r#"{ apt-get download environment-modules || { apt-get update && apt-get download environment-modules; }; } &&
            dpkg -x ./*.deb . && mkdir init && tclsh "$(find "$PWD" -path "*-linux-*/modulecmd.tcl")" bash autoinit | grep -Ev '^(MODULESHOME|MODULEPATH)=' > init/bash"#;
        Command::new("sh").args(["-c", unpack]).current_dir(folder).ran().ok();
    });
    sandbox.set("MODULESHOME", folder);
    // A login shell would have Lmod, which must not come to the rescue.
    std::fs::write(sandbox.root("home/.bash_profile"), "exit 1").unwrap();
    sandbox.set("MODULEPATH", sandbox.path("modules"));
    Some(())
}
