//! Where settings come from, and which source wins.

use std::os::unix::fs::PermissionsExt;

use crate::support::*;
use crate::tools::*;

#[test]
fn each_source_outranks_the_next() {
    let mut sandbox = Sandbox::h100();
    let release =
        |sandbox: &Sandbox, flag: &str| sandbox.run(&format!("--dry-run {flag} project/deep/s.py")).ok();
    sandbox.write("project/deep/s.py", "import pandas");
    sandbox.write("../home/.config/accelrun/accelrun.toml", "rapids = 25.10");
    release(&sandbox, "")
        .prints("25.10  (fixed by `rapids` in")
        .prints(".config/accelrun/accelrun.toml, line 1");
    sandbox.write("project/pyproject.toml", "[project]\nname = 'p'\n[tool.accelrun]\nrapids = '25.12'");
    release(&sandbox, "").prints("25.12  (").prints("pyproject.toml, line 4");
    sandbox.write("project/deep/accelrun.toml", "rapids = '26.2'");
    release(&sandbox, "").prints("26.02  (");
    sandbox.write(
        "project/deep/s.py",
        "# /// script\n# [tool.accelrun]\n# rapids = '26.04'\n# ///\nimport pandas",
    );
    release(&sandbox, "").prints("26.04  (").prints("s.py, line 3");
    sandbox.set("ACCELRUN_RAPIDS", "26.06");
    release(&sandbox, "").prints("26.06  (fixed by ACCELRUN_RAPIDS)");
    release(&sandbox, "--rapids 26.08").prints("26.08  (fixed by --rapids)");
}

#[test]
fn lists_add_up_and_a_variable_can_turn_a_switch_off() {
    let mut sandbox = Sandbox::new();
    sandbox.write("accelrun.toml", "with = ['alpha']\nno-install = true");
    sandbox.set("ACCELRUN_WITH", "'beta>=1,<2' gamma");
    sandbox.run("--dry-run -c pass").exits(125).says("--no-install");
    sandbox.set("ACCELRUN_NO_INSTALL", "0");
    sandbox.run("--dry-run --with delta -c pass").ok().prints("alpha 'beta>=1,<2' delta gamma");
}

#[test]
fn a_flag_wins_over_its_opposite_and_over_another_version_of_its_module() {
    let sandbox = Sandbox::new();
    sandbox.write("accelrun.toml", "verbose = true");
    assert_eq!(sandbox.run("-q -c pass").ok().stderr.matches("accelrun:").count(), 0);
    sandbox.write("accelrun.toml", "quiet = true");
    sandbox.run("-v --device cpu -c pass").ok().says("--device is set to cpu");
    sandbox.write("accelrun.toml", "module = ['gcc', 'python/3.11']");
    let mut run =
        sandbox.accelrun(["--module", "python/3.12", "-c", "import os; print(os.environ['LOADED'])"]);
    let module = "() { shift; export LOADED=\"$*\"; }";
    run.env("BASH_FUNC_module%%", module).ran().ok().prints("gcc python/3.12\n");
}

#[test]
fn a_password_is_shown_by_no_error_and_no_check() {
    let sandbox = Sandbox::new();
    for url in [
        "http://me:hun/ter2@127.0.0.1:9/x",
        "http://me:hun ter2@127.0.0.1:9/x",
        "http://127.0.0.1:9?token=ter2",
    ] {
        sandbox.accelrun(["doctor", "--nvidia-index", url]).ran().omits("ter2");
        sandbox.accelrun(["doctor"]).env("PIP_INDEX_URL", url).ran().prints("127.0.0.1:9").omits("ter2");
        sandbox.accelrun(["--json", "r.json", "-c", "pass", url]).ran().ok();
        assert!(!sandbox.read("r.json").contains("ter2"));
    }
}

#[test]
fn a_variable_that_counts_whatever_its_value_gets_a_warning() {
    let mut sandbox = Sandbox::h100();
    sandbox.set("RAPIDS_NO_INITIALIZE", "0");
    sandbox.set("NUMBA_DISABLE_CUDA", "0");
    sandbox.run("--dry-run -c 'import pandas'").ok().prints("RAPIDS_NO_INITIALIZE is set").omits("NUMBA");
}

#[test]
fn a_folder_with_no_init_file_does_not_hide_a_library() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("sklearn/notes.txt", "");
    assert_eq!(sandbox.run("--dry-run --json - -c 'import sklearn'").ok().json()["accelerators"][0], "cuml");
}

#[test]
fn the_strongest_list_of_accelerators_stands_alone() {
    let sandbox = Sandbox::h100();
    let chosen = |flag: &str| {
        sandbox.run(&format!("--dry-run --json - {flag} -c pass")).ok().json()["accelerators"].to_string()
    };
    for config in ["accel = ['cuml', 'cudf']", "accel = 'cuml,cudf'", "accel = 'both'"] {
        sandbox.write("accelrun.toml", config);
        assert_eq!(chosen(""), r#"["cudf","cuml"]"#, "{config}");
    }
    assert_eq!(chosen("--accel cuml"), r#"["cuml"]"#);
    sandbox.run("--accel cudf,torch -c pass").exits(2).says("one or more of cudf, cuml");
    sandbox.write("accelrun.toml", "accel = ['auto', 'cudf']");
    sandbox.run("-c pass").exits(2).says("line 1: invalid value for `accel`");
}

#[test]
fn verify_is_refused_only_where_it_is_typed_with_what_rules_it_out() {
    let sandbox = Sandbox::new();
    sandbox.run("--verify --no-profile -c pass").exits(2).says("--no-profile leaves unrecorded");
    sandbox.run("compare --verify -c pass").exits(2).says("would spoil the times");
    sandbox.write("accelrun.toml", "verify = true\nstock = true");
    sandbox.run("compare --stock -c pass").exits(125).omits("--verify");
    for flags in ["", "-q", "--device cpu", "--no-profile"] {
        let ran = sandbox.run(&format!("{flags} --json r.json -c pass")).exits(123);
        ran.says("verify: nothing was checked: the run did not use a GPU");
    }
    let found =
        || ["differences", "checked_calls", "stock"].map(|key| sandbox.json("r.json")[key].to_string());
    assert_eq!(found(), ["[]", "0", "true"]);
    sandbox.write("accelrun.toml", "");
    sandbox.run("--json r.json -c pass").ok().omits("verify");
    assert_eq!(found(), ["null", "null", "false"]);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let mut sandbox = Sandbox::new();
    for (config, problem, hint) in [
        (
            "\nfail_on_fallback = true",
            "line 2: unknown key `fail_on_fallback`",
            "did you mean `fail-on-fallback`?",
        ),
        ("device = 'gpuu'", "line 1: invalid value for `device`", "auto, gpu, cpu"),
        ("\n\ntimeout = [1]", "line 3: invalid value", "a single value"),
        ("device = ", "line 1:", "correct the TOML"),
    ] {
        sandbox.write("accelrun.toml", config);
        sandbox.run("-c pass").exits(2).says(problem).says(hint);
    }
    sandbox.set("ACCELRUN_NVIDIA_INDEX", "ftp://me:secret@host/");
    sandbox.run("-c pass").exits(2).says("ACCELRUN_NVIDIA_INDEX").omits("secret");
}

#[test]
fn a_config_that_others_can_write_chooses_neither_interpreter_nor_index() {
    let sandbox = Sandbox::new();
    sandbox
        .write("accelrun.toml", "python = './planted'\nnvidia-index = 'http://127.0.0.1:9/'\ndevice = 'cpu'");
    sandbox.run("--dry-run -c pass").exits(2).says("planted");
    std::fs::set_permissions(sandbox.path(""), PermissionsExt::from_mode(0o777)).unwrap();
    sandbox
        .run("--dry-run -c pass")
        .ok()
        .says("ignoring `python`")
        .says("ignoring `nvidia-index`")
        .prints("`device` in");
    let script = sandbox.write("mine/s.py", "");
    std::os::unix::fs::symlink("../accelrun.toml", script.with_file_name("accelrun.toml")).unwrap();
    sandbox.run("--dry-run mine/s.py").ok().says("ignoring `python` in").says("mine/accelrun.toml");
}

#[test]
fn nor_does_such_a_config_of_uvs() {
    let mut sandbox = Sandbox::new();
    let wheel = wheel(&mut sandbox, "alpha", "1.0", &[], "");
    let [own, planted] = [(); 2].map(|()| Server::index(&wheel, |wheel| wheel));
    sandbox.set("PIP_FIND_LINKS", "");
    sandbox.set("PIP_INDEX_URL", format!("http://{}/simple", own.address));
    sandbox.write("mine/pyproject.toml", "[project]\nname = 'mine'\nversion = '1'\n[tool.uv]");
    let index = format!("index-url = 'http://{}/simple'", planted.address);
    sandbox.write("broken/pyproject.toml", "[tool.uv");
    let in_workspace = format!("[tool.uv]\n{index}\nworkspace.members = ['mine']");
    for (name, content, folder) in
        [("uv.toml", &index, ""), ("uv.toml", &index, "broken"), ("pyproject.toml", &in_workspace, "mine")]
    {
        let file = sandbox.write(name, content);
        for (mode, is_trusted) in [(0o755, true), (0o1777, false)] {
            std::fs::set_permissions(sandbox.path(""), PermissionsExt::from_mode(mode)).unwrap();
            let mut install = sandbox.accelrun(["install", "--with", "alpha", "-c", "pass"]);
            let ran = install.current_dir(sandbox.path(folder)).ran().ok();
            assert_eq!(ran.stderr.contains("ignoring uv's settings"), !is_trusted, "{ran:?}");
            let asked = [&planted, &own].map(|index| index.requests.lock().unwrap().drain(..).count() > 0);
            assert_eq!(asked, [is_trusted, !is_trusted], "{name}, mode {mode:o}");
            sandbox.run("env remove --all").ok();
        }
        std::fs::remove_file(file).unwrap();
    }
}

#[test]
fn a_script_gets_the_python_that_it_requires_or_a_refusal() {
    let sandbox = Sandbox::new();
    sandbox.write("s.py", "# /// script\n# requires-python = '>=4'\n# ///\n");
    sandbox.run("s.py").exits(125).says("Python >=4 is required").says("--python");
}

#[test]
fn only_a_run_refuses_to_save_a_script_as_a_notebook() {
    let sandbox = Sandbox::new();
    sandbox.run("--save-notebook out.ipynb -c pass").exits(2).says("is for notebooks");
    sandbox.run("--save-notebook out.ipynb --dry-run -c pass").ok();
    sandbox.run("compare --save-notebook out.ipynb -c pass").exits(125).omits("is for notebooks");
}
