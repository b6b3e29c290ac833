//! A host with the real RAPIDS, and a laptop with no GPU.

use crate::support::{Sandbox, project};

#[test]
fn the_report_is_judged_and_written_here() {
    let pair = pair!(Sandbox::with_rapids());
    pair.laptop.write("main.py", "import fit\nprint('done')");
    let fit = "from sklearn.linear_model import Ridge\n# a line of context\nRidge(positive=True).fit([[1.0], [2.0]], [1.0, 2.0])";
    pair.laptop.write("fit.py", fit);
    let ran = pair.run("--fail-on-fallback --json r.json --html r.html --junit r.xml main.py").exits(123);
    assert_eq!((ran.stdout.as_str(), ran.stderr.matches("gate failed").count()), ("done\n", 1), "{ran:?}");
    let report = pair.laptop.json("r.json");
    assert_eq!((&report["device"], &report["calls"][0]["function"]), (&"gpu".into(), &"Ridge.fit".into()));
    assert_eq!(report["calls"][0]["sites"][0]["file"], "fit.py");
    let page = pair.laptop.read("r.html");
    assert!(page.contains("Ridge(positive=True)") && !page.contains("a line of context"));
    assert!(pair.laptop.read("r.xml").contains("<failure"));
}

#[test]
fn a_difference_on_the_host_fails_the_run_here() {
    let pair = pair!(Sandbox::with_rapids());
    pair.laptop.write("main.py", std::fs::read(project("tests/cli/records_a_difference.py")).unwrap());
    pair.run("-q --accel cudf --verify main.py").exits(123).says("at  main.py:1");
}

#[test]
fn an_executed_notebook_comes_back() {
    let pair = pair!(Sandbox::with_rapids());
    let cell = r#"{"cell_type": "code", "id": "a", "metadata": {}, "execution_count": null, "outputs": [], "source": "print(1000 + 234)"}"#;
    pair.laptop.write(
        "n.ipynb",
        format!(r#"{{"nbformat": 4, "nbformat_minor": 5, "metadata": {{}}, "cells": [{cell}]}}"#),
    );
    pair.run("--device cpu --save-notebook done.ipynb n.ipynb").ok();
    assert!(pair.laptop.read("done.ipynb").contains("1234"));
}

#[test]
fn the_example_runs_on_the_hosts_cpu() {
    let pair = pair!(Sandbox::with_rapids());
    for name in ["train.py", "features.py", "readings.csv"] {
        pair.laptop.write(name, std::fs::read(project("examples/ssh").join(name)).unwrap());
    }
    pair.run("--device cpu --include readings.csv --fetch model.pkl train.py readings.csv")
        .ok()
        .prints("accuracy");
    assert!(pair.laptop.path("model.pkl").exists());
}
