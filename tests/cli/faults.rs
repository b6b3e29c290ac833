//! Each fault ends in a correct run or a clear error, and leaves nothing behind.

use std::process::Stdio;

use serde_json::json;

use crate::support::*;
use crate::tools::*;

const USE_ALPHA: &str = "--with alpha -c 'import alpha; print(\"works\")'";

fn with_alpha() -> Sandbox {
    let mut sandbox = Sandbox::new();
    wheel(&mut sandbox, "alpha", "1.0", &[], "");
    sandbox.set("PIP_NO_INDEX", "1");
    sandbox
}

/// Runs accelrun with a small file system of its own at `place`. None where that is not allowed.
fn on_disk(sandbox: &Sandbox, place: &str, options: &str, line: &str) -> Option<Ran> {
    std::fs::create_dir_all(sandbox.root(place)).unwrap();
    let mounted = |rest: &str| {
        let script = format!(r#"mount -t tmpfs -o {options} small "$1" && {rest}"#);
        sandbox
            .command("unshare")
            .args(["--map-root-user", "--mount", "sh", "-c", &script, ACCELRUN])
            .arg(sandbox.root(place))
            .ran()
    };
    if mounted("true").code != Some(0) {
        skip("cannot mount a file system");
        return None;
    }
    Some(mounted(line))
}

#[test]
fn a_full_disk_is_found_before_an_install() {
    let Some(ran) = on_disk(&Sandbox::new(), "store", "size=1g", r#""$0" install --cuda 13"#) else { return };
    ran.exits(125).says("needs about 7.0 GB").says("ACCELRUN_CACHE_DIR").omits("installing");
}

#[test]
fn a_full_temporary_folder_costs_the_report_and_not_the_run() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("s.py", format!("{FALLBACK}print(fit().coef_.round(1))"));
    let Some(ran) = on_disk(&sandbox, "tmp", "size=16k", r#""$0" --json r.json s.py"#) else { return };
    ran.ok().prints("[0.3]").says("incomplete: the probe's records are not whole");
    assert_eq!(sandbox.json("r.json")["complete"], json!(false));
}

#[test]
fn a_report_that_does_not_fit_leaves_the_old_one() {
    let line = r#"echo old > "$1/r.json"; "$0" --json "$1/r.json" --markdown r.md -c pass; echo "status $?"; cat "$1/r.json"; ls -A "$1""#;
    let sandbox = Sandbox::new();
    let Some(ran) = on_disk(&sandbox, "out", "size=4k", line) else { return };
    assert_eq!(ran.says("No space left").stdout, "status 125\nold\nr.json\n");
    assert!(sandbox.path("r.md").exists());
}

#[test]
fn a_missing_or_read_only_home_matters_only_to_an_install() {
    let sandbox = Sandbox::with_rapids();
    let homeless = |line: &str| {
        sandbox
            .accelrun(shlex::split(line).unwrap())
            .env_remove("HOME")
            .env_remove("ACCELRUN_CACHE_DIR")
            .ran()
    };
    homeless("-c 'import pandas; pandas.Series([1])'").ok().says("1 CPU call");
    homeless(USE_ALPHA).exits(125).says("set ACCELRUN_CACHE_DIR");
    assert_eq!(names_in(&sandbox.root("tmp")), [""; 0]);
    let line = format!(
        r#"unset ACCELRUN_CACHE_DIR; "$0" -c 'import pandas; pandas.Series([1])' && "$0" {USE_ALPHA}"#
    );
    let Some(ran) = on_disk(&sandbox, "home", "ro", &line) else { return };
    ran.exits(125).says("1 CPU call").says("cannot write to the store").says("ACCELRUN_CACHE_DIR");
}

#[test]
fn a_damaged_entry_is_replaced_and_pruned() {
    let sandbox = with_alpha();
    for damage in [
        "rm lib/*/site-packages/alpha.py",
        "rm -r lib/*/site-packages/alpha-*",
        "echo '{' > accelrun-env.json",
        "rm bin/python*",
    ] {
        let python = sandbox.run(&format!("install {USE_ALPHA}")).ok().stdout;
        sandbox
            .command("sh")
            .args(["-c", damage])
            .current_dir(python.trim().trim_end_matches("bin/python"))
            .ran()
            .ok();
        sandbox.run(USE_ALPHA).ok().says("installing").prints("works");
        sandbox.run("env prune").ok();
        assert_eq!(environments(&sandbox).len(), 1, "{damage}");
    }
}

#[test]
fn so_is_one_that_has_lost_sight_of_the_users_packages() {
    let mut sandbox = with_alpha();
    sandbox.set("ACCELRUN_PYTHON", venv(&sandbox.root("own"), &["iniconfig"]));
    let line = "--with alpha -c 'import alpha, iniconfig'";
    for damage in ["rm", "truncate -s 0"] {
        sandbox.run(line).ok();
        let damage = format!("{damage} ../store/envs-v1/*/lib/*/site-packages/0_accelrun_layer.pth");
        sandbox.command("sh").args(["-c", &damage]).ran().ok();
        sandbox.run(line).ok().says("installing");
        sandbox.run("env prune").ok().prints("removed");
    }
}

#[test]
fn a_damaged_file_of_the_probe_is_written_again() {
    let sandbox = Sandbox::with_rapids();
    let line = "--accel cudf -c 'print(\"works\")'";
    sandbox.run(line).ok();
    let damage = "printf '(' | dd conv=notrunc of=\"$(echo ../store/runtime-v1/*/entry.py)\"";
    sandbox.command("sh").args(["-c", damage]).ran().ok();
    sandbox.run(line).ok().prints("works");
}

#[test]
fn an_install_needs_neither_a_home_nor_a_working_folder() {
    for installer in ["uv", "pip"] {
        let sandbox = with_alpha();
        let line = format!(r#"mkdir gone; cd gone; rmdir ../gone; "$0" --installer {installer} {USE_ALPHA}"#);
        let mut shell = sandbox.command("sh");
        shell
            .args(["-c", &line, ACCELRUN])
            .env("HOME", "/proc/self")
            .env_remove("UV_CACHE_DIR")
            .ran()
            .ok()
            .prints("works");
    }
}

#[test]
fn a_build_does_not_outlive_a_killed_install() {
    for installer in ["uv", "pip"] {
        let sandbox = with_alpha();
        let project = "[build-system]\nrequires = []\nbuild-backend = 'slow'\nbackend-path = ['.']";
        sandbox.write("pack/pyproject.toml", project);
        let backend = format!(
            "import os, time\nopen({:?}, 'w').write(str(os.getpid()))\ntime.sleep(500)",
            sandbox.path("pid")
        );
        sandbox.write("pack/slow.py", backend);
        let mut install =
            start(&mut sandbox.accelrun(["--installer", installer, "--with", "./pack", "-c", "pass"]));
        let build = awaited(&sandbox, "pid");
        install.kill().and_then(|()| install.wait()).unwrap();
        eventually("the build to end", || !is_running(&build));
    }
}

#[test]
fn a_deleted_base_interpreter_is_named_and_its_entries_pruned() {
    let mut sandbox = with_alpha();
    sandbox.set("ACCELRUN_PYTHON", venv(&sandbox.root("own"), &[]));
    sandbox.run(USE_ALPHA).ok();
    let python = sandbox.root("own/bin/python");
    std::fs::remove_file(&python)
        .and_then(|()| std::os::unix::fs::symlink("/uninstalled/python", &python))
        .unwrap();
    sandbox.run(USE_ALPHA).exits(125).says("leads to /uninstalled/python, which is gone");
    std::fs::remove_dir_all(sandbox.root("own")).unwrap();
    sandbox.run(USE_ALPHA).exits(2).says("no interpreter at");
    sandbox.run("env list").prints("broken");
    sandbox.run("env prune").ok().prints("removed");
}

#[test]
fn an_environment_in_use_is_not_removed() {
    let sandbox = with_alpha();
    sandbox.write("s.py", "import os, time\nopen('ready', 'w').write('.')\nwhile not os.path.exists('go'): time.sleep(0.01)\nimport alpha");
    let run = start(&mut sandbox.accelrun(["--with", "alpha", "s.py"]));
    awaited(&sandbox, "ready");
    sandbox.run("env prune --unused-for 1ns").ok().prints("in use");
    sandbox.run("env remove --all").exits(125).says("in use");
    sandbox.write("go", "");
    finish(run).ok();
    sandbox.run("env prune --unused-for 1ns").ok().prints("removed");
}

#[test]
fn an_index_that_fails_half_way_leaves_nothing() {
    let mut sandbox = Sandbox::new();
    let index = Server::index(&wheel(&mut sandbox, "alpha", "1.0", &[], ""), |wheel| {
        wheel[..wheel.len() - 300].to_vec()
    });
    sandbox.set("PIP_FIND_LINKS", "");
    sandbox.set("UV_HTTP_RETRIES", "0");
    sandbox.set("PIP_INDEX_URL", format!("http://me:secret@{}/simple", index.address));
    sandbox.run(USE_ALPHA).exits(125).says("uv failed").says("hint:").omits("secret").omits("works");
    assert_eq!((environments(&sandbox).len(), names_in(&sandbox.root("tmp")).len()), (0, 0));
}

#[test]
fn a_closed_stream_is_no_error_and_a_full_one_is() {
    let sandbox = Sandbox::new();
    let log = capture("both-mixed.txt");
    for args in
        [&["report", &log][..], &["completions", "bash"], &["--help"], &["--json", "r.json", "-c", "pass"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        sandbox.accelrun(args).stdout(writer.try_clone().unwrap()).stderr(writer).ran().ok();
    }
    assert!(sandbox.path("r.json").exists());
    let full = Stdio::from(std::fs::File::create("/dev/full").unwrap());
    sandbox.accelrun(["report", &log]).stdout(full).ran().exits(125).says("cannot write to stdout");
}

#[test]
fn the_binary_needs_no_shared_library() {
    let sandbox = Sandbox::new();
    std::fs::copy(ACCELRUN, sandbox.path("accelrun")).unwrap();
    let in_empty_root = || {
        sandbox.command("unshare").args(["--map-root-user", "--root", ".", "/accelrun", "--version"]).ran()
    };
    if sandbox.command("unshare").args(["--map-root-user", "true"]).ran().code != Some(0) {
        return skip("cannot make a user namespace");
    }
    // Another thread's fork can hold the fresh copy open for writing, for a moment.
    eventually("the copy to be free", || !in_empty_root().stderr.contains("busy"));
    in_empty_root().ok().prints("accelrun ");
}
