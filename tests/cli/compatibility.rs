//! What users stored with earlier releases, and wrote against them, still works.
//!
//! Commit 7caf2c5 made the files in `tests/data/released/0.3.0`, the report and the pickles on a GPU.
//! Commit 1b3ee3d made or could read those above it. A word such as `@WORK@` stands where a file held a path.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::*;
use crate::tools::*;

fn released(name: &str) -> PathBuf {
    project("tests/data/released").join(name)
}

/// Copies a released file or folder, with the sandbox's paths in it.
fn restore(sandbox: &Sandbox, from: &Path, to: &Path) {
    if from.is_dir() {
        return names_in(from).iter().for_each(|name| restore(sandbox, &from.join(name), &to.join(name)));
    }
    let paths = [
        ("@ACCELRUN@", ACCELRUN.into()),
        ("@WORK@", sandbox.root("work")),
        ("@PREFIX@", sandbox.root("own")),
        ("@SITE@", site_packages(&sandbox.root("own/bin/python"))),
    ];
    let text = std::fs::read_to_string(from).unwrap();
    let text = paths.iter().fold(text, |text, (word, path)| text.replace(word, path.to_str().unwrap()));
    std::fs::create_dir_all(to.parent().unwrap()).unwrap();
    std::fs::write(to, text).unwrap();
}

fn with_own_python() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set("ACCELRUN_PYTHON", venv(&sandbox.root("own"), &[]));
    sandbox
}

/// Whether `new` has all that `old` has, at any depth.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn reports_open_whole() {
    let later = ["0.3.0/report.json", "0.3.0/forecast.json", "0.3.0/job/accelrun-2_0.json"];
    for name in ["report.json", "baseline.json", "job/accelrun-3_0.json"].into_iter().chain(later) {
        let stored: Value = serde_json::from_slice(&std::fs::read(released(name)).unwrap()).unwrap();
        let reread = Sandbox::new().accelrun(["report", "--json", "-"]).arg(released(name)).ran().ok().json();
        assert!(holds(&reread, &stored), "{name}: {reread:#}");
    }
}

#[test]
fn a_baseline_still_knows_its_fallbacks() {
    let sandbox = Sandbox::new();
    let judge = |log: &str| {
        sandbox.accelrun(["report", &capture(log), "--baseline"]).arg(released("baseline.json")).ran()
    };
    judge("cuml-estimators.txt").ok().prints("no new fallback");
    judge("cuml-mixed.txt").exits(123).prints("new fallbacks");
}

#[test]
fn a_lock_still_pins() {
    let mut sandbox = with_own_python();
    for version in ["1.0", "2.0"] {
        wheel(&mut sandbox, "alpha", version, &[], "");
    }
    restore(&sandbox, &released("pins.lock"), &sandbox.path("pins.lock"));
    sandbox.run("--lock pins.lock -c 'import alpha; print(alpha.VERSION)'").ok().prints("1.0");
    restore(&sandbox, &released("0.3.0/pins.lock"), &sandbox.path("hashed.lock"));
    let version = "import importlib.metadata as m; print(m.version(\"iniconfig\"))";
    sandbox.run(&format!("--lock hashed.lock -c '{version}'")).ok().prints("2.0.0");
}

#[test]
fn a_forecast_is_still_the_baseline_of_its_script() {
    let sandbox = Sandbox::with_rapids();
    let mut forecast = sandbox.accelrun(["--forecast", "--baseline"]);
    forecast
        .arg(released("0.3.0/forecast.json"))
        .arg(workload("mixed.py"))
        .ran()
        .ok()
        .says("no new fallback");
}

#[test]
fn saved_models_and_frames_load_with_and_without_accelrun() {
    let sandbox = Sandbox::with_rapids();
    let (script, folder) = (released("0.3.0/saved/load.py"), released("0.3.0/saved"));
    let expected = std::fs::read_to_string(folder.join("loaded.txt")).unwrap();
    assert_eq!(sandbox.command(&*RAPIDS).arg(&script).arg(&folder).ran().ok().stdout, expected);
    assert_eq!(sandbox.accelrun([&script, &folder]).ran().ok().stdout, expected);
}

/// Another name would have every user download RAPIDS again, and stop jobs that may not install.
#[test]
fn the_same_wishes_name_the_same_store_entry() {
    let sandbox = Sandbox::h100();
    // The name depends on the interpreter's path, so this one describes itself as it did then.
    let facts = released("facts.json");
    let python =
        sandbox.write("py", format!("#!/bin/sh\necho \"accelrun-facts $(cat '{}')\"", facts.display()));
    std::fs::set_permissions(python, PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.write("n.ipynb", r#"{"cells": [{"cell_type": "code", "source": "import pandas"}]}"#);
    for line in std::fs::read_to_string(released("entry-names.txt")).unwrap().lines() {
        let (name, words) = line.split_once(' ').unwrap();
        sandbox
            .run(&format!("--dry-run --json - --python ./py {words}"))
            .ok()
            .prints(&format!("envs-v1/{name}"));
    }
}

#[test]
fn a_store_entry_is_used_as_it_is() {
    let sandbox = with_own_python();
    let plan = sandbox.run("--dry-run --json - --with alpha -c pass").ok().json();
    let entry = PathBuf::from(plan["python"].as_str().unwrap().strip_suffix("/bin/python").unwrap());
    let site = site_packages(&venv(&entry, &[]));
    restore(&sandbox, &released("entry/site-packages"), &site);
    restore(&sandbox, &released("entry/accelrun-env.json"), &entry.join("accelrun-env.json"));
    std::fs::write(site_packages(&sandbox.root("own/bin/python")).join("mine.py"), "").unwrap();
    sandbox.run("--no-install --with alpha -c 'import alpha, mine; print(alpha.VERSION)'").ok().prints("1.0");
    let listed = &environments(&sandbox)[0];
    assert_eq!((&listed["state"], &listed["requirements"]), (&json!("ready"), &json!(["alpha"])));
}

#[test]
fn a_jobs_record_still_has_its_outputs_and_its_gates() {
    for (folder, id) in [("job", 3), ("0.3.0/job", 2)] {
        let (sandbox, folder) = (with_own_python(), released(folder));
        restore(&sandbox, &folder, &sandbox.root("work"));
        let record = sandbox.root(&format!("home/.local/state/accelrun/jobs-v1/{id}.json"));
        restore(&sandbox, &folder.join(format!("{id}.json")), &record);
        sandbox.run(&format!("slurm wait {id}")).exits(123);
        let merged = sandbox.json("merged.json");
        assert_eq!(merged["notes"], json!([format!("Slurm job {id}: tasks 0-1 completed")]));
        assert_eq!(merged["gates"][0]["gate"], "fail-on-fallback");
        sandbox.run(&format!("slurm logs {id}_1")).ok().prints("ran with []");
    }
}

#[test]
fn a_queued_batch_script_still_runs() {
    let sandbox = with_own_python();
    restore(&sandbox, &released("batch-script"), &sandbox.path("batch"));
    sandbox.write("s.py", "import sys; print('ran with', sys.argv[1:])");
    sandbox.write("accelrun.toml", "min-gpu-share = 50");
    sandbox.command("bash").arg("batch").env("SLURM_JOB_ID", "7").ran().ok().prints("ran with ['a b']");
    assert_eq!(sandbox.json("accelrun-7.exit")["code"], 0);
    assert_eq!(sandbox.json("accelrun-7.json")["program"], json!(["s.py"]));
    assert_eq!(sandbox.json("r.json")["device"], "cpu");
}

#[test]
fn every_command_still_has_every_flag() {
    let sandbox = Sandbox::new();
    for line in std::fs::read_to_string(released("flags.txt")).unwrap().lines() {
        let (command, flags) = line.split_once(": ").unwrap();
        let help = sandbox.run(&format!("{command} --help")).ok().stdout;
        let declarations = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
        let declared: Vec<_> =
            declarations.flat_map(|line| line.split([' ', ',', '[', '.']).take(3)).collect();
        let lost: Vec<_> = flags.split(' ').filter(|flag| !declared.contains(flag)).collect();
        assert!(lost.is_empty(), "`accelrun {command}` has lost {lost:?}");
    }
}
