//! Projects as uv and Poetry make them: their environments, and their files as `-r`.

use std::path::{Path, PathBuf};

use crate::support::*;
use crate::tools::*;

const SHOW: &str = "import alpha, sys\nprint('alpha', alpha.VERSION, sys.prefix)\n";
const BACKEND: &str = "[build-system]\nrequires = ['setuptools']\nbuild-backend = 'setuptools.build_meta'\n";

/// Runs a shell line in the working folder, as a user who follows a hint does.
#[track_caller]
pub fn shell(sandbox: &Sandbox, line: &str) -> Ran {
    sandbox.command("sh").args(["-c", line]).ran().ok()
}

/// The first command in backquotes of a refusal's hint.
pub fn hinted(ran: &Ran) -> &str {
    ran.stderr.split("hint:").nth(1).unwrap().split('`').nth(1).unwrap()
}

/// Makes the working folder a packaged project, `churn`, of a Python 3.12 that is not the PATH's `python`.
pub fn new_uv_project(sandbox: &Sandbox, python: &Path) {
    std::os::unix::fs::symlink(python, sandbox.root("bin/python3.12")).unwrap();
    shell(sandbox, "uv init --package --name=churn --vcs=none --python 3.12");
}

pub fn provide_poetry(sandbox: &Sandbox) {
    let folder = once("poetry", |folder| drop(venv(folder, &["poetry"])));
    std::os::unix::fs::symlink(folder.join("bin/poetry"), sandbox.root("bin/poetry")).unwrap();
}

/// A uv project in `app`, locked at alpha 1.0, of which there is a 2.0 by now. Its own index has both.
fn locked_project() -> (Sandbox, Server) {
    let mut sandbox = Sandbox::new();
    wheel(&mut sandbox, "beta", "1.0", &[], "");
    wheel(&mut sandbox, "alpha", "1.0", &["beta"], "");
    let index = Server::of_wheels(sandbox.root("wheels"));
    sandbox.write(
        "app/pyproject.toml",
        format!(
            "[project]\nname = 'app'\nversion = '1'\nrequires-python = '>=3.10'\ndependencies = ['alpha', 'beta']\n\
             [project.scripts]\nmy-entry-point = 'app:main'\n{BACKEND}\
             [tool.uv.sources]\nalpha = {{ index = 'own' }}\nbeta = {{ index = 'own' }}\n\
             [[tool.uv.index]]\nname = 'own'\nurl = 'http://{}/simple'\nexplicit = true\n",
            index.address
        ),
    );
    sandbox.write(
        "app/src/app/__init__.py",
        "def main():\n    import alpha\n    print('entered with', alpha.VERSION)\n",
    );
    sandbox.write("app/show.py", format!("import app\n{SHOW}"));
    shell(&sandbox, "cd app && uv lock");
    wheel(&mut sandbox, "alpha", "2.0", &["beta"], "");
    sandbox.set("PIP_FIND_LINKS", "");
    (sandbox, index)
}

#[test]
fn a_lock_with_no_environment_gets_the_command_that_makes_one() {
    let (sandbox, _index) = locked_project();
    sandbox.write("app/plain.py", "print('ran')");
    sandbox.run("app/plain.py").ok().prints("ran").says("no environment").says("uv sync");
    sandbox.run("app/show.py").exits(125).says("has a lock file, and no environment");
    let in_app = |line: &str| sandbox.accelrun([line]).current_dir(sandbox.path("app")).ran();
    in_app("my-entry-point").exits(125).says("`uv sync`");
    shell(&sandbox, hinted(&sandbox.run("app/show.py")));
    sandbox
        .run("app/show.py")
        .ok()
        .prints("alpha 1.0")
        .prints("app/.venv")
        .says("using the project's environment");
    in_app("my-entry-point").ok().prints("entered with 1.0");
    in_app("my-other-command").exits(2).omits("--with my-other-command");
    sandbox.run("app/plain.py").ok().says("using the project's environment");
    sandbox.run(&format!("--python {} app/show.py", BARE_PYTHON.display())).exits(1);
    assert!(environments(&sandbox).is_empty());

    shell(&sandbox, "uv pip install --python app/.venv --no-index --find-links ../wheels alpha==2.0");
    sandbox
        .run("-q app/show.py")
        .ok()
        .says("other versions than uv.lock asks for: alpha 2.0 (not 1.0)")
        .says("uv sync");
    shell(&sandbox, "chmod o+w app");
    sandbox.run("app/show.py").exits(1).says("ignoring the project's environment");
}

#[test]
fn an_active_environment_that_lacks_an_import_gets_the_option_for_the_projects() {
    let (mut sandbox, _index) = locked_project();
    shell(&sandbox, "cd app && uv sync");
    venv(&sandbox.root("tools"), &[]);
    sandbox.set("VIRTUAL_ENV", sandbox.root("tools"));
    let in_app = |line: &str| sandbox.accelrun(line.split(' ')).current_dir(sandbox.path("app")).ran();
    for (program, status, lacking) in [("show.py", 1, "alpha"), ("my-entry-point", 2, "my-entry-point")] {
        let ran = in_app(program).exits(status).says(&format!("tools, lacks {lacking}"));
        let option = ran.stderr.split('`').nth(1).unwrap();
        in_app(&format!("{option} {program}")).ok().prints("1.0").omits("lacks");
    }
    in_app("-c pass").ok().omits("lacks");
}

#[test]
fn an_isolated_lock_that_leaves_out_an_import_gets_a_warning() {
    let (sandbox, _index) = locked_project();
    shell(&sandbox, "cd app && uv sync");
    let install = |more: &str| {
        sandbox.run(&format!("lock --device cpu --isolated --lock ci.lock {more} app/show.py")).ok()
    };
    install("").says("--isolated leaves out alpha, app,");
    install("-r app/uv.lock").omits("leaves out");
}

#[test]
fn a_member_of_a_workspace_has_the_environment_of_its_root() {
    let sandbox = Sandbox::new();
    let member = |name: &str, rest: &str| {
        sandbox.write(
            &format!("packs/{name}/pyproject.toml"),
            format!("[project]\nname = '{name}'\nversion = '1'\n{rest}\n{BACKEND}"),
        );
        sandbox.write(&format!("packs/{name}/src/{name}/__init__.py"), "");
    };
    member("core", "");
    member("job", "dependencies = ['core']\n[tool.uv.sources]\ncore = { workspace = true }");
    sandbox.write("pyproject.toml", "[tool.uv.workspace]\nmembers = ['packs/*']");
    sandbox.write("packs/job/run.py", "import core, job\nprint(core.__file__)");
    sandbox.run("-r packs/job/pyproject.toml packs/job/run.py").ok().prints("packs/core/src");
    shell(&sandbox, "uv sync --all-packages");
    sandbox.run("packs/job/run.py").ok().says("work/.venv");
}

#[test]
fn poetrys_environment_is_found_wherever_poetry_keeps_it() {
    let sandbox = Sandbox::new();
    provide_poetry(&sandbox);
    sandbox.write(
        "pyproject.toml",
        "[tool.poetry]\npackage-mode = false\n[tool.poetry.dependencies]\npython = '^3.10'\nsix = '1.16.0'\n",
    );
    sandbox.write("s.py", "import six\nprint(six.__version__, six.__file__)");
    shell(&sandbox, "poetry lock");
    sandbox.run("-r pyproject.toml s.py").exits(2).says("poetry install");
    shell(&sandbox, hinted(&sandbox.run("s.py").exits(125)));
    sandbox
        .run("s.py")
        .ok()
        .prints("1.16.0")
        .prints("pypoetry/virtualenvs")
        .says("using the project's environment");
    sandbox.run("install --lock ci.lock s.py").ok();
    assert!(sandbox.read("ci.lock").contains("\nsix==1.16.0 "));
    // Its answer is remembered, and so a second run does not wait for it.
    std::fs::remove_file(sandbox.root("bin/poetry")).unwrap();
    sandbox.run("s.py").ok().prints("1.16.0");
}

#[test]
fn every_kind_of_project_file_installs_and_its_hashes_are_checked() {
    let (mut sandbox, index) = locked_project();
    shell(
        &sandbox,
        "cd app && uv export --frozen -q -o pylock.toml && uv export --frozen -q --no-emit-project -o pins.txt",
    );
    let with_index = format!("-i http://{}/simple\n-r pins.txt\n", index.address);
    sandbox.write("app/all.txt", with_index);
    sandbox.write("app/alone.py", SHOW);
    let locks = ["app/uv.lock app/show.py", "app/pylock.toml app/show.py", "app/all.txt app/alone.py"];
    for installer in INSTALLERS {
        let flag = sandbox.use_quick_installer(installer);
        for line in locks {
            sandbox.run(&format!("{flag} -r {line}")).ok().prints("alpha 1.0");
        }
        sandbox.run(&format!("{flag} -r app/pyproject.toml my-entry-point")).ok().prints("entered with 2.0");
        sandbox.run("env remove --all").ok();
    }
    wheel(&mut sandbox, "beta", "1.0", &[], "print('tampered with')");
    sandbox.set("PIP_FIND_LINKS", "");
    for installer in INSTALLERS {
        let flag = sandbox.use_quick_installer(installer);
        sandbox.set("UV_CACHE_DIR", sandbox.root(&format!("cache of {installer}")));
        for line in locks {
            sandbox
                .run(&format!("{flag} -r {line}"))
                .exits(125)
                .says("is not the file that its hash describes");
        }
    }
    assert!(environments(&sandbox).is_empty());
}

#[test]
fn a_lock_gives_a_checkout_elsewhere_the_projects_own_packages() {
    let (sandbox, _index) = locked_project();
    sandbox.run("install -r app/uv.lock --lock app/ci.lock app/show.py").ok();
    assert!(sandbox.read("app/ci.lock").contains("alpha==1.0 --hash=sha256:"));
    std::fs::rename(sandbox.path("app"), sandbox.path("checkout")).unwrap();
    sandbox.run("env remove --all").ok();
    sandbox
        .run("--isolated --lock checkout/ci.lock checkout/show.py")
        .ok()
        .prints("alpha 1.0")
        .omits("warning: this run");
    sandbox.run("-r checkout/uv.lock --lock checkout/ci.lock my-entry-point").ok().prints("entered with 1.0");
}

#[test]
fn files_of_another_kind_are_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("environment.yml", "name: mine\ndependencies:\n  - numpy\n");
    sandbox.write("uv.lock", "version = 1\n");
    sandbox.write("broken/pyproject.toml", "[project]\ndependencies = [\n1]");
    sandbox.run("-r environment.yml -c pass").exits(2).says("describes a conda environment").says("--conda");
    sandbox.run("--lock uv.lock -c pass").exits(2).says("`-r uv.lock`");
    sandbox.run("-r uv.lock -c pass").exits(2).says("beside its pyproject.toml");
    sandbox.run("-r broken/pyproject.toml -c pass").exits(2).says("pyproject.toml, line 3");
}

#[test]
fn a_scripts_sources_are_honoured_and_no_other_index_is_asked_for_them() {
    let mut sandbox = Sandbox::new();
    let local: PathBuf = wheel(&mut sandbox, "beta", "1.0", &[], "");
    std::fs::rename(&local, sandbox.path(local.file_name().unwrap().to_str().unwrap())).unwrap();
    wheel(&mut sandbox, "alpha", "1.0", &[], "");
    std::fs::rename(sandbox.root("wheels"), sandbox.root("private")).unwrap();
    let private = Server::of_wheels(sandbox.root("private"));
    // A stranger has taken both names on the usual index.
    for name in ["alpha", "beta"] {
        wheel(&mut sandbox, name, "9.0", &[], "");
    }
    let public = Server::of_wheels(sandbox.root("wheels"));
    sandbox.set("PIP_FIND_LINKS", "");
    sandbox.set("PIP_INDEX_URL", format!("http://{}/simple", public.address));
    sandbox.write("s.py", format!(
        "# /// script\n# dependencies = ['alpha', 'beta']\n# [tool.uv.sources]\n# alpha = {{ index = 'own' }}\n\
         # beta = {{ path = '{}' }}\n# [[tool.uv.index]]\n# name = 'own'\n# url = 'http://{}/simple'\n# explicit = true\n# ///\n\
         import alpha, beta\nprint(alpha.VERSION, beta.VERSION)",
        Path::new(local.file_name().unwrap()).display(),
        private.address
    ));
    for installer in INSTALLERS {
        let flag = sandbox.use_quick_installer(installer);
        sandbox.run(&format!("{flag} s.py")).ok().prints("1.0 1.0");
        sandbox.run("env remove --all").ok();
    }
}

/// The first run of a project that `uv add` has filled with today's versions, up to its report.
#[test]
fn a_uv_project_goes_from_nothing_to_a_report() {
    let Some(python) = find_python("3.12") else { return skip("NumPy 2.5 needs Python 3.12") };
    let mut sandbox = Sandbox::h100();
    sandbox.set("ACCELRUN_SKIP_CUDA_CHECK", "1");
    // NVIDIA's index has nothing to add to a release that PyPI has.
    let nvidia = Server::start(|_| response(404, b""));
    sandbox.set("ACCELRUN_NVIDIA_INDEX", format!("http://{}/", nvidia.address));
    new_uv_project(&sandbox, &python);
    shell(&sandbox, "uv add --no-sync 'pandas<3' 'numpy>=2.5,<2.6' scikit-learn xgboost");
    sandbox.write("src/churn/__init__.py", format!("{FALLBACK}def main():\n    import numpy, pandas, xgboost\n    fit()\n    print(pandas.__version__, numpy.__version__)\n"));
    sandbox.write("train.py", "import churn, pandas\nchurn.main()\n");
    shell(&sandbox, hinted(&sandbox.run("train.py").exits(125)));
    sandbox
        .run("--json r.json train.py")
        .ok()
        .prints("2.3.3 2.4.")
        .says("than uv.lock asks for")
        .says("numpy 2.4.")
        .omits("is tried");
    let report = sandbox.json("r.json");
    assert_eq!(
        (&report["release"], &call(&report["calls"], "Ridge.fit")["cpu_calls"]),
        (&"26.06".into(), &1.into())
    );
    sandbox.run("--no-install churn").ok().says("Ridge.fit");
    assert_eq!(*nvidia.requests.lock().unwrap(), [""; 0]);

    // A CI job gets the project's packages and the same release, from the lock and from uv's.
    sandbox.run("lock --lock ci.lock train.py").ok();
    let lock = sandbox.read("ci.lock");
    assert!(
        ["\nxgboost==", "\n-e churn @ ./\n", "\ncuml-cu13==26.6."].iter().all(|pin| lock.contains(pin)),
        "{lock}"
    );
    assert!(
        !lock.lines().any(|pin| pin.starts_with("numba==") && pin.split(' ').next().unwrap().contains("0b")),
        "{lock}"
    );
    let unhashed = lock.lines().filter(|line| line.contains("==") && !line.contains("--hash="));
    assert_eq!(Vec::from_iter(unhashed), [""; 0]);
    // The one environment serves another script, the lock, and the project after a package is added.
    sandbox.write("frames.py", "import pandas");
    shell(&sandbox, "uv add iniconfig");
    for line in ["frames.py", "train.py", "-r uv.lock train.py", "--lock ci.lock train.py"] {
        sandbox.run(&format!("install --no-install {line}")).ok();
    }
    for source in ["--lock ci.lock", "-r uv.lock", "-r pyproject.toml"] {
        let plan = sandbox.run(&format!("--dry-run --json - --isolated {source} train.py")).ok().json();
        assert_eq!(
            (&plan["release"], &plan["accelerators"]),
            (&"26.06".into(), &serde_json::json!(["cudf", "cuml", "xgboost"])),
            "{source}"
        );
    }
}
