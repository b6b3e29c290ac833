//! The whole script on a node.

use super::{RENT, logged, was_released, with_node};
use crate::process::Running;
use crate::support::{Sandbox, eventually, is_running, kill};

#[test]
fn the_script_runs_under_accelrun_on_the_node_and_its_results_come_back() {
    let sandbox = with_skyward!(with_node(Sandbox::h100()));
    sandbox.write(
        "main.py",
        "import sys, fit\nopen('model', 'w').write(open('data').read())\nprint(sys.argv[1:], sys.prefix)",
    );
    sandbox.write(
        "fit.py",
        "from sklearn.linear_model import Ridge\nRidge(positive=True).fit([[1.0], [2.0]], [1.0, 2.0])",
    );
    sandbox.write("data", "rows");
    let line = "--yes --include data --fetch model --fail-on-fallback --json r.json main.py 'a b' --yes";
    sandbox
        .run(&format!("{RENT}:8 --region fake-1 {line}"))
        .exits(123)
        .prints("['a b', '--yes']")
        .prints("skyward-node");
    assert_eq!(sandbox.read("model"), "rows");
    assert_eq!(sandbox.json("r.json")["calls"][0]["sites"][0]["file"], "fit.py");
    assert!(was_released(&sandbox));

    let spec: serde_json::Value = serde_json::from_str(&logged(&sandbox, "spec.json")).unwrap();
    let machine = &spec["specs"][0];
    assert_eq!((&machine["accelerator"], &machine["accelerator_count"]), (&"a100".into(), &8.into()));
    assert_eq!((&machine["region"], &spec["allocation"]), (&"fake-1".into(), &"on_demand".into()));
    let plugins = serde_json::json!([
        {"kind": "cuml", "params": {"cuda": "cu13"}},
        {"kind": "sklearn", "params": {"version": "1.9.1"}},
    ]);
    assert_eq!((&spec["plugins"], &spec["delete_on_exit"]), (&plugins, &true.into()));
}

#[test]
fn a_node_without_a_gpu_does_not_run_the_script() {
    let sandbox = with_skyward!(with_node(Sandbox::new()));
    sandbox.run(&format!("{RENT} --yes -c 'print(6 * 7)'")).exits(125).says("without a report");
    assert!(was_released(&sandbox));
}

#[test]
fn the_machine_is_given_back_when_accelrun_is_stopped_or_killed() {
    for (name, signal) in [("INT", libc::SIGINT), ("KILL", libc::SIGKILL)] {
        let sandbox = with_skyward!(with_node(Sandbox::h100()));
        sandbox.write("main.py", "import os, time\nprint(os.getpid())\nwhile True: time.sleep(0.1); print()");
        let mut run = Running::start(&mut sandbox.accelrun(format!("{RENT} --yes main.py").split(' ')));
        let script = run.line();
        kill(run.child.id(), name);
        assert_eq!(run.finish().signal, Some(signal));
        eventually("the release", || was_released(&sandbox) && !is_running(&script));
    }
}
