//! Every test names the provider `fake`, Skyward's catalogue with no cloud behind it.

/// The value, or else the test is skipped.
macro_rules! with_skyward {
    ($value:expr) => {
        match $value {
            Some(value) => value,
            None => return crate::support::skip("Skyward needs Python 3.12 or later"),
        }
    };
}

mod daemon;
mod fan_out;
mod plan;
mod worker;

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{self, ACCELRUN, Runnable, Sandbox, UV};

pub const RENT: &str = "skyward --provider fake --accelerator A100";

static NEW_PYTHON: LazyLock<Option<String>> = LazyLock::new(|| {
    let find = |version| {
        let mut run = Command::new(ACCELRUN);
        run.args(["--device", "cpu", "--python", version, "-c", "import sys; print(sys.executable)"]);
        let ran = run.env("ACCELRUN_CACHE_DIR", support::shared().join("store")).current_dir("/").ran();
        (ran.code == Some(0)).then(|| ran.stdout.trim().to_owned())
    };
    ["3.12", "3.13", "3.14"].into_iter().find_map(find)
});

fn environment(name: &str, packages: &[&str]) -> Option<PathBuf> {
    let python = NEW_PYTHON.as_ref()?;
    let folder = support::once(name, |folder| {
        Command::new(python).args(["-m", "venv", "--without-pip"]).arg(folder).ran().ok();
        Command::new(&*UV)
            .args(["pip", "install", "--quiet", "--python"])
            .arg(folder)
            .args(packages)
            .ran()
            .ok();
    });
    Some(folder.join("bin/python"))
}

/// A laptop's: no cuML.
static CLIENT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    environment("skyward-client", &["skyward[cli,client,server]==0.12.*", "scikit-learn==1.9.1"])
});

/// What Skyward's bootstrap would install for `--cuda cu13 --rapids 26.10`.
static NODE: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let plan = Sandbox::new().run(&format!("{RENT} --cuda cu13 --rapids 26.10 --dry-run --json - -c pass"));
    let software = &plan.ok().json()["software"];
    let scikit_learn = format!("scikit-learn=={}", software["scikit_learn"].as_str().unwrap());
    let mut packages = vec!["skyward==0.12.*"];
    packages.extend(software["packages"].as_array().unwrap().iter().map(|package| package.as_str().unwrap()));
    packages.extend([&scikit_learn, "joblib"]);
    environment("skyward-node", &packages)
});

/// Skyward is installed, and can reach no daemon: this URL has no host.
fn laptop(mut sandbox: Sandbox) -> Option<Sandbox> {
    sandbox.set("ACCELRUN_PYTHON", CLIENT.as_ref()?);
    sandbox.set("SKYWARD_URL", "nowhere");
    Some(sandbox)
}

/// A local process, with the real cuML, takes the place of the rented machine.
fn with_node(sandbox: Sandbox) -> Option<Sandbox> {
    let mut sandbox = laptop(sandbox)?;
    std::fs::create_dir(sandbox.root("log")).unwrap();
    sandbox.set("NODE_LOG", sandbox.root("log"));
    sandbox.set("NODE_PYTHON", NODE.as_ref()?);
    sandbox.set("PYTHONPATH", support::project("tests/remote/skyward/local_node"));
    for (name, value) in
        [("ACCELRUN_CUDA", "cu13"), ("ACCELRUN_RAPIDS", "26.10"), ("ACCELRUN_SKIP_CUDA_CHECK", "1")]
    {
        sandbox.set(name, value);
    }
    Some(sandbox)
}

fn logged(sandbox: &Sandbox, name: &str) -> String {
    std::fs::read_to_string(sandbox.root("log").join(name)).unwrap()
}

fn was_released(sandbox: &Sandbox) -> bool {
    sandbox.root("log/released").exists() && crate::process::is_empty(&sandbox.root("tmp"))
}
