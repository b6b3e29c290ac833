//! The store, with real uv and pip over small wheels.

use std::sync::{Arc, Barrier};

use crate::support::*;
use crate::tools::*;

const SHOW: &str = "-c 'import alpha; print(alpha.VERSION, alpha.__file__)'";

fn with_alpha() -> Sandbox {
    let mut sandbox = Sandbox::new();
    wheel(&mut sandbox, "beta", "1.0", &[], "");
    wheel(&mut sandbox, "alpha", "1.0", &["beta"], "def main(): print('alpha ran')");
    sandbox.set("PIP_NO_INDEX", "1");
    sandbox
}

fn has_compiled_beta(site: &std::path::Path) -> bool {
    names_in(&site.join("__pycache__")).iter().any(|name| name.starts_with("beta."))
}

#[test]
fn both_installers_fill_the_store_and_compile_bytecode() {
    for installer in ["uv", "pip"] {
        let sandbox = with_alpha();
        let ran = sandbox
            .accelrun(shlex::split(&format!("--installer {installer} --with alpha {SHOW}")).unwrap())
            .env_remove("UV_COMPILE_BYTECODE")
            .ran()
            .ok()
            .says(&format!("with {installer}"))
            .prints("/store/");
        let site = std::path::Path::new(ran.stdout.split_whitespace().nth(1).unwrap()).parent().unwrap();
        assert!(has_compiled_beta(site), "{installer}");
        sandbox.command(&*BARE_PYTHON).args(["-c", "import alpha"]).ran().exits(1);
    }
}

#[test]
fn uv_compiles_no_bytecode_where_the_user_has_turned_that_off() {
    for installer in ["uv", "oldest uv"] {
        let mut sandbox = with_alpha();
        sandbox.use_installer(installer);
        sandbox.set("UV_COMPILE_BYTECODE", "0");
        let python = sandbox.run("install --with alpha -c pass").ok().stdout;
        let site = site_packages(python.trim().as_ref());
        assert!(site.join("beta.py").exists() && !has_compiled_beta(&site), "{installer}");
    }
}

#[test]
fn scripts_with_the_same_needs_share_one_environment() {
    let sandbox = with_alpha();
    sandbox.write("inline.py", "# /// script\n# dependencies = ['alpha']\n# ///\nimport alpha");
    sandbox.write("needs.txt", "alpha  # the only one\n");
    sandbox.run("--no-install inline.py").exits(125).says("accelrun install");
    let python = sandbox.run("install inline.py").ok().stdout;
    sandbox.run(&format!("--no-install -r needs.txt {SHOW}")).ok();
    sandbox.run("--no-install --with alpha alpha").ok().prints("alpha ran");
    assert!(python.starts_with(sandbox.run("env path inline.py").ok().stdout.trim()));
    assert_eq!(environments(&sandbox).len(), 1);
}

#[test]
fn a_second_run_touches_no_network_and_starts_one_python() {
    let mut sandbox = Sandbox::new();
    let index = Server::index(&wheel(&mut sandbox, "alpha", "1.0", &[], ""), |wheel| wheel);
    sandbox.set("PIP_FIND_LINKS", "");
    sandbox.set("PIP_INDEX_URL", format!("http://{}/simple", index.address));
    sandbox.write("counter/sitecustomize.py", format!("open({:?}, 'a').write('.')", sandbox.path("starts")));
    sandbox.set("PYTHONPATH", sandbox.path("counter"));
    sandbox.run(&format!("--with alpha {SHOW}")).ok();
    assert!(!std::mem::take(&mut *index.requests.lock().unwrap()).is_empty());
    sandbox.write("starts", "");
    sandbox.run(&format!("--with alpha {SHOW}")).ok().omits("installing");
    assert_eq!((index.requests.lock().unwrap().len(), &sandbox.read("starts")[..]), (0, "."));
}

#[test]
fn simultaneous_first_runs_install_once() {
    let sandbox = with_alpha();
    let runs: Vec<_> = (0..32).map(|_| start(&mut sandbox.accelrun(["--with", "alpha", "alpha"]))).collect();
    let installs = runs
        .into_iter()
        .map(|run| finish(run).ok().prints("alpha ran"))
        .filter(|ran| ran.stderr.contains("installing"));
    assert_eq!((installs.count(), environments(&sandbox).len()), (1, 1));
    assert_eq!(names_in(&sandbox.root("tmp")), [""; 0]);
}

#[test]
fn a_killed_install_is_never_taken_for_finished() {
    let mut sandbox = Sandbox::new();
    let reached = Arc::new(Barrier::new(2));
    let (signal, first) = (Arc::clone(&reached), std::sync::Once::new());
    let index = Server::index(&wheel(&mut sandbox, "alpha", "1.0", &[], ""), move |wheel| {
        first.call_once(|| {
            // Once to say that the download has begun, and once to be let go on.
            signal.wait();
            signal.wait();
        });
        wheel
    });
    sandbox.set("PIP_FIND_LINKS", "");
    sandbox.set("PIP_INDEX_URL", format!("http://{}/simple", index.address));
    let mut first_run = start(&mut sandbox.accelrun(["--with", "alpha", "-c", "pass"]));
    reached.wait();
    first_run.kill().unwrap();
    finish(first_run);
    reached.wait();
    assert_eq!(environments(&sandbox)[0]["state"], "unfinished");
    sandbox.run(&format!("--with alpha {SHOW}")).ok().says("installing");
    assert_eq!(environments(&sandbox).len(), 1);
}

#[test]
fn a_lock_holds_the_versions_still() {
    let mut sandbox = with_alpha();
    sandbox.run("install --lock pins.lock --with alpha -c pass").ok();
    wheel(&mut sandbox, "alpha", "2.0", &[], "");
    sandbox.run("env remove --all").ok();
    sandbox.run(&format!("--lock pins.lock {SHOW}")).ok().prints("1.0 ");
    sandbox.run(&format!("--with alpha {SHOW}")).ok().prints("2.0 ");
    sandbox.run("--lock pins.lock --with 'alpha>1' -c pass").exits(2).says("does not pin alpha>1");
    sandbox.write("gpu.lock", "# accelrun lock, format 1\ncuml-cu13==26.10.0\n");
    sandbox
        .run("--isolated --lock gpu.lock --with alpha -c pass")
        .exits(2)
        .says("`accelrun lock --isolated --cuda cu13 --lock gpu.lock SCRIPT`");
    sandbox.write("needs.txt", "alpha\n");
    sandbox.run("lock --lock needs.txt -c pass").exits(2).says("would be overwritten");
    sandbox.write("later.lock", "# accelrun lock, format 2\n");
    sandbox.run("--lock later.lock -c pass").exits(2).says("upgrade accelrun");
}

#[test]
fn only_in_place_changes_the_users_environment_and_isolated_hides_it() {
    let mut sandbox = with_alpha();
    let own = venv(&sandbox.root("own"), &[]);
    sandbox.set("ACCELRUN_PYTHON", &own);
    sandbox.run("install --in-place --with alpha -c pass").ok();
    sandbox.command(&own).args(["-c", "import alpha, beta"]).ran().ok();
    sandbox.run(&format!("--with alpha {SHOW}")).ok().prints("/own/");
    sandbox.run(&format!("--isolated {SHOW}")).exits(1).says("No module named 'alpha'");
}

#[test]
fn an_unreachable_nvidia_index_is_passed_over_where_pypi_will_do() {
    let mut sandbox = Sandbox::new();
    let silent = Server::start(|_| {
        std::thread::park();
        Vec::new()
    });
    sandbox.set("ACCELRUN_NVIDIA_INDEX", format!("http://me:secret@{}/", silent.address));
    sandbox.set("PIP_NO_INDEX", "1");
    sandbox
        .run("install --cuda 12")
        .exits(125)
        .says("cannot be reached")
        .says("going on without it")
        .says("uv failed")
        .omits("secret");
    sandbox
        .run("install --cuda 12 --rapids 25.08")
        .exits(125)
        .says("only on NVIDIA's index")
        .omits("uv failed")
        .omits("secret");
}

#[test]
fn nvidias_index_is_asked_beside_the_users_own() {
    let mut sandbox = Sandbox::new();
    let (nvidia, own) = (Server::start(|_| response(404, b"")), Server::start(|_| response(404, b"")));
    sandbox.set("ACCELRUN_NVIDIA_INDEX", format!("http://me:secret@{}/", nvidia.address));
    sandbox.set("PIP_INDEX_URL", format!("http://{}/", own.address));
    for installer in ["uv", "pip"] {
        sandbox
            .run(&format!("install -v --installer {installer} --cuda 13 --rapids 26.10 --accel cudf"))
            .exits(125)
            .omits("secret");
        for index in [&nvidia, &own] {
            assert!(
                std::mem::take(&mut *index.requests.lock().unwrap()).contains(&"/cudf-cu13/".to_owned()),
                "{installer}"
            );
        }
    }
}

#[test]
fn environments_can_be_listed_and_removed() {
    let sandbox = with_alpha();
    sandbox.run("install --with alpha -c pass").ok();
    sandbox.run("env list").ok().prints("ready").prints("alpha");
    sandbox.run("env prune").ok().prints("nothing to remove");
    sandbox.run("env remove ..").exits(2).says("accelrun env list");
    let id = environments(&sandbox)[0]["id"].as_str().unwrap().to_owned();
    sandbox.run(&format!("env remove {}", &id[..5])).ok().prints(&id);
    sandbox.run("env list").ok().prints("no environments");
}

#[test]
fn a_locked_local_package_follows_its_source() {
    let sandbox = Sandbox::new();
    sandbox.write("pack/pyproject.toml", "[project]\nname = 'mine'\nversion = '1'");
    sandbox.write("pack/mine.py", "print('old')");
    sandbox.write("empty.lock", "# accelrun lock, format 1\n");
    sandbox.run("--with ./pack --lock empty.lock -c pass").exits(2).says("does not pin file://");
    sandbox.run("install --with ./pack --lock pins.lock -c pass").ok();
    let line = "--with ./pack --lock pins.lock -c 'import mine'";
    sandbox.run(line).ok().prints("old");
    sandbox.write("pack/mine.py", "print('newer')");
    sandbox.run(line).ok().prints("newer");
}
