//! `accelrun lock`, installing from a lock, and getting a project's packages from where its own tool would.

use crate::projects::shell;
use crate::support::*;
use crate::tools::*;

const SHOW: &str = "-c 'import alpha; print(alpha.VERSION)'";

/// The usual index has alpha 1.0, which needs beta.
fn with_index() -> (Sandbox, Server) {
    let mut sandbox = Sandbox::new();
    publish(&mut sandbox, "beta", "1.0", &[]);
    publish(&mut sandbox, "alpha", "1.0", &["beta"]);
    let index = Server::of_wheels(sandbox.root("wheels"));
    sandbox.set("PIP_INDEX_URL", format!("http://{}/simple", index.address));
    (sandbox, index)
}

fn publish(sandbox: &mut Sandbox, name: &str, version: &str, requires: &[&str]) {
    wheel(sandbox, name, version, requires, "");
    sandbox.set("PIP_FIND_LINKS", "");
}

#[test]
fn a_lock_has_every_hash_and_installs_nothing_and_moves_only_when_asked() {
    for installer in INSTALLERS {
        let (mut sandbox, _index) = with_index();
        let flag = sandbox.use_quick_installer(installer);
        let lock = |sandbox: &Sandbox, more: &str| {
            sandbox.run(&format!("lock {flag} {more} --with alpha -c pass")).ok()
        };
        lock(&sandbox, "").says("wrote 2 pins to accelrun.lock");
        let first = sandbox.read("accelrun.lock");
        assert_eq!(first.matches("==1.0 --hash=sha256:").count(), 2, "{first}");
        assert!(environments(&sandbox).is_empty());
        publish(&mut sandbox, "alpha", "2.0", &[]);
        lock(&sandbox, "");
        assert_eq!(sandbox.read("accelrun.lock"), first);
        lock(&sandbox, "--upgrade").says("removed beta").says("alpha 1.0 → 2.0");
        sandbox.run(&format!("{flag} --lock accelrun.lock {SHOW}")).ok().prints("2.0");
    }
}

#[test]
fn install_takes_a_lock_as_it_is() {
    let (mut sandbox, _index) = with_index();
    sandbox.run("lock --with alpha -c pass").ok();
    let written = sandbox.read("accelrun.lock");
    publish(&mut sandbox, "alpha", "2.0", &[]);
    let run = format!("--no-install --lock accelrun.lock {SHOW}");
    sandbox.run(&run).exits(125).says("`accelrun install`, with the same script and options");
    sandbox.run(&run.replace("--no-install", "install")).ok();
    sandbox.run(&run).ok().prints("1.0");
    sandbox.run("install --lock accelrun.lock").ok();
    sandbox.run("install --lock accelrun.lock --with 'alpha>1'").exits(2).says("accelrun lock");
    assert_eq!(sandbox.read("accelrun.lock"), written);
}

#[test]
fn a_lock_for_another_python_or_gpu_is_refused_with_the_command_for_a_new_one() {
    let (sandbox, _index) = with_index();
    sandbox.write("old.lock", "# accelrun lock, format 1\n# for Python 3.9 on x86_64\nalpha==1.0\n");
    sandbox.run(&format!("--lock old.lock {SHOW}")).exits(125).says("Python 3.9").says("`accelrun lock ");
    let old_driver = Sandbox::with_gpu("Tesla T4", "7.5", "535.104.05");
    old_driver.write("new.lock", "# accelrun lock, format 1\ncudf-cu13==26.10.0\npandas==3.0.0\n");
    let refused = old_driver.run("--device gpu --dry-run --lock new.lock -c 'import pandas'");
    assert_ne!(refused.code, Some(0));
    refused.says("accelrun lock ").says("--cuda cu12");
}

#[test]
fn a_lock_is_not_written_without_rapids_for_lack_of_a_gpu() {
    let sandbox = Sandbox::new();
    sandbox.run("lock -c 'import pandas'").exits(125).says("--cuda cu13");
    assert!(!sandbox.path("accelrun.lock").exists());
}

/// alpha 1.0 is on a private index, and a stranger has put an alpha 9.0 on the usual one.
fn with_private_index() -> (Sandbox, Server, Server) {
    let (mut sandbox, public) = with_index();
    std::fs::rename(sandbox.root("wheels"), sandbox.root("private")).unwrap();
    publish(&mut sandbox, "alpha", "9.0", &[]);
    let private = Server::of_wheels(sandbox.root("private"));
    (sandbox, private, public)
}

#[test]
fn an_index_that_no_source_names_comes_before_the_usual_one() {
    let (sandbox, private, _public) = with_private_index();
    let project = "[project]\nname = 'app'\nversion = '1'\ndependencies = ['alpha']";
    sandbox.write(
        "app/pyproject.toml",
        format!("{project}\n[[tool.uv.index]]\nurl = 'http://{}/simple'", private.address),
    );
    sandbox.write("app/s.py", "import alpha; print(alpha.VERSION)");
    for line in [format!("-r app/pyproject.toml {SHOW}"), "--with alpha app/s.py".to_owned()] {
        sandbox.run(&line).ok().prints("1.0");
        sandbox.run("env remove --all").ok();
        sandbox.run(&format!("--installer pip {line}")).exits(125).says("could take a public package");
    }
    sandbox.run("lock --device cpu -r app/pyproject.toml app/s.py").ok();
    sandbox.run("--lock accelrun.lock app/s.py").ok().prints("1.0");
}

#[test]
fn an_environment_is_shared_only_among_runs_that_name_the_same_indexes() {
    let (sandbox, index) = with_index();
    sandbox.run("install --lock first.lock --with alpha -c pass").ok();
    sandbox.run(&format!("--no-install --with alpha {SHOW}")).ok().prints("1.0");
    sandbox.run("env remove --all").ok();
    sandbox.run("install --with alpha -c pass").ok();
    // Only an environment with RAPIDS is offered to other runs.
    let manifest = format!("{}/accelrun-env.json", environments(&sandbox)[0]["path"].as_str().unwrap());
    let mut fields = sandbox.json(&manifest);
    fields["cuda"] = "cu13".into();
    sandbox.write(&manifest, fields.to_string());
    sandbox.run(&format!("--no-install --lock first.lock {SHOW}")).ok().prints("1.0");
    sandbox.write("private.txt", format!("--index-url http://{}/simple\nalpha", index.address));
    sandbox.run("--no-install --lock first.lock -r private.txt -c pass").exits(125).says("lacks alpha");
}

#[test]
fn a_pylock_is_installed_from_its_own_addresses_and_only_on_its_own_machines() {
    let (sandbox, private, _public) = with_private_index();
    let entry = |name: &str| {
        let file =
            names_in(&sandbox.root("private")).into_iter().find(|file| file.starts_with(name)).unwrap();
        let sum = shell(&sandbox, &format!("sha256sum ../private/{file}")).stdout;
        let hashes = format!("{{ sha256 = '{}', blake2b = '00' }}", &sum[..64]);
        format!(
            "[[packages]]\nname = '{name}'\nwheels = [{{ url = 'http://{}/{file}', hashes = {hashes} }}]\n",
            private.address
        )
    };
    let pylock = |platform: &str| {
        let head = format!("lock-version = '1.0'\nenvironments = [\"sys_platform == '{platform}'\"]\n");
        sandbox.write("pylock.toml", head + &entry("alpha") + &entry("beta"));
        sandbox.run(&format!("-r pylock.toml {SHOW}"))
    };
    pylock("win32").exits(2).says("this one is not among them");
    pylock("linux").ok().prints("1.0");
}

#[test]
fn a_token_in_the_path_of_an_index_is_not_shown() {
    let mut sandbox = Sandbox::new();
    let index = Server::start(|_| response(401, b""));
    sandbox.set("UV_INDEX_URL", format!("http://{}/t/HUSHHUSHHUSH/simple", index.address));
    sandbox.run("--with alpha -c pass").exits(125).omits("HUSH");
}

#[test]
fn pixis_environment_is_the_projects() {
    let sandbox = Sandbox::new();
    sandbox.write("pixi.toml", "[workspace]\nname = 'app'\n");
    sandbox.write("pixi.lock", "version: 6\n");
    sandbox.write("s.py", "import sys\nprint(sys.prefix)");
    sandbox.write("needy.py", "import polars");
    sandbox.run("needy.py").exits(125).says("`pixi install`");
    venv(&sandbox.path(".pixi/envs/default"), &[]);
    sandbox.run("s.py").ok().prints(".pixi/envs/default");
}

#[test]
fn a_project_counts_for_a_script_that_imports_rapids_alone() {
    let sandbox = Sandbox::h100();
    sandbox.write("pyproject.toml", "[project]\nname = 'app'\nversion = '1'\nrequires-python = '>=3.99'");
    sandbox.write("s.py", "import cuml");
    sandbox.run("--dry-run s.py").exits(125).says("Python >=3.99 is required");
    sandbox.write("pyproject.toml", "[project]\nname = 'app'\nversion = '1'");
    sandbox.write("uv.lock", "version = 1\n[[package]]\nname = 'numpy'\nversion = '2.0.0'\n");
    sandbox.run("--dry-run s.py").exits(125).says("`uv sync`");
}
