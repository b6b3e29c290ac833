//! The script here, and its joblib work on a node.

use super::{RENT, logged, was_released, with_node};
use crate::process::Running;
use crate::support::{Sandbox, project};

const SEARCH: &str = "
import sys, numpy, helper
from joblib import Parallel, delayed
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_validate
x = numpy.arange(24.0).reshape(12, 2)
found = cross_validate(Ridge(positive=True), x, x[:, 0], cv=3, n_jobs=-1, return_estimator=True)
print(type(found['estimator'][0]).__module__, found['estimator'][0].positive, 'cuml' in sys.modules)
print(Parallel(n_jobs=-1)([delayed(helper.where)(), delayed(helper.fit)(x)]))
";

#[test]
fn estimators_reach_cuml_on_the_node_and_their_calls_are_reported() {
    let sandbox = with_skyward!(with_node(Sandbox::new()));
    sandbox.write("main.py", SEARCH);
    sandbox.write(
        "helper.py",
        "import sys\ndef where(): return sys.prefix\n\
         def fit(x):\n    from sklearn.linear_model import Ridge\n    Ridge(positive=True).fit(x, x[:, 0])",
    );
    sandbox.write("unused.py", "");
    let ran = sandbox.run(&format!(
        "{RENT} --yes --fan-out --nodes 2 --concurrency 3 --with 'joblib>=1' --json r.json main.py"
    ));
    ran.ok()
        .prints("sklearn.linear_model._ridge True False")
        .prints("skyward-node")
        .says("joblib batches ran on 2 nodes");
    let report = sandbox.json("r.json");
    let fit =
        report["calls"].as_array().unwrap().iter().find(|call| call["function"] == "Ridge.fit").unwrap();
    assert_eq!(
        (&fit["cpu_calls"], &fit["gpu_calls"], &report["complete"]),
        (&4.into(), &0.into(), &false.into()),
        "{report}"
    );
    assert!(fit["reasons"][0].as_str().unwrap().contains("positive"));
    assert!(was_released(&sandbox) && !sandbox.root("log/site-packages/unused.py").exists());

    let spec: serde_json::Value = serde_json::from_str(&logged(&sandbox, "spec.json")).unwrap();
    assert_eq!((&spec["nodes"]["initial"], &spec["worker"]["concurrency"]), (&2.into(), &3.into()));
    assert!(
        logged(&sandbox, "bootstrap.sh")
            .contains(r#" "cuml-cu13==26.10.*" "numpy<2.5" "joblib>=1" cuml-cu13 scikit-learn==1.9.1 "#)
    );
}

/// The node has no GPU, so every fit that cuML takes on fails.
#[test]
fn the_example_reaches_cuml_and_a_failed_call_is_no_gpu_call() {
    let sandbox = with_skyward!(with_node(Sandbox::new()));
    sandbox.write("search.py", std::fs::read(project("examples/skyward/search.py")).unwrap());
    let ran = sandbox.run(&format!("{RENT} --yes --stock --fan-out --nodes 2 --json r.json search.py"));
    ran.exits(1).says("All the 18 fits failed").omits("_accelrun_fan_out");
    let report = sandbox.json("r.json");
    assert_eq!((&report["totals"]["failed_calls"], &report["totals"]["gpu_calls"]), (&18.into(), &0.into()));
    assert_eq!(
        (&report["device"], &report["exit"]["exception"]),
        (&serde_json::Value::Null, &"ValueError".into())
    );
}

#[test]
fn every_ending_gives_the_machines_back() {
    for (script, options, status) in
        [("raise SystemExit(3)", "", 3), ("import time; time.sleep(600)", "--timeout 0.1", 124)]
    {
        let sandbox = with_skyward!(with_node(Sandbox::new()));
        sandbox.write("main.py", script);
        sandbox
            .run(&format!("{RENT} --yes --fan-out {options} main.py"))
            .exits(status)
            .says("no joblib work reached");
        assert!(was_released(&sandbox));
    }
    let sandbox = with_skyward!(with_node(Sandbox::new()));
    sandbox.write("main.py", "import time\nprint(flush=True)\ntime.sleep(600)");
    let mut run = Running::start(&mut sandbox.accelrun(format!("{RENT} --yes --fan-out main.py").split(' ')));
    run.line();
    run.press_ctrl_c();
    assert_eq!(run.finish().signal, Some(libc::SIGINT));
    assert!(was_released(&sandbox));
}

#[test]
fn a_machine_that_was_not_given_back_is_named() {
    let sandbox = with_skyward!(with_node(Sandbox::new()));
    sandbox.write("main.py", "import os; os._exit(0)");
    sandbox
        .run(&format!("{RENT} --yes --fan-out main.py"))
        .exits(125)
        .says("may still cost money")
        .says("compute delete accelrun-");
}
