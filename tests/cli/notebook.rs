//! Notebooks, in a real kernel.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

pub fn notebook(cells: &[&str]) -> String {
    let code = |source: &&str| json!({"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": null});
    let prose = json!({"cell_type": "markdown", "metadata": {}, "source": "import umap"});
    let cells: Vec<_> = std::iter::once(prose).chain(cells.iter().map(code)).collect();
    json!({"cells": cells, "metadata": {"kernelspec": {"name": "someones-own", "display_name": "x", "language": "python"}}, "nbformat": 4, "nbformat_minor": 4}).to_string()
}

#[test]
fn calls_are_reported_by_cell_and_line_and_the_original_is_untouched() {
    let sandbox = Sandbox::with_rapids();
    let fit = "Ridge(positive=True).fit([[1.0], [2.0]], [1.0, 2.0]);";
    let cells = [
        FALLBACK,
        "\n\nimport helper\nfit();",
        &format!("%%time\nx = 1\n{fit}"),
        &format!("!echo from a shell\n%time {fit}"),
        &format!("%%capture\n{fit}"),
        "6 * 7",
    ];
    sandbox.write("in/n.ipynb", notebook(&cells));
    sandbox.write("in/helper.py", "");
    sandbox
        .run("--json r.json --save-notebook out.ipynb in/n.ipynb")
        .ok()
        .prints("from a shell")
        .prints("42")
        .says("in/n.ipynb, cell");
    let report = sandbox.json("r.json");
    let mut sites: Vec<_> = call(&report["calls"], "Ridge.fit")["sites"]
        .as_array()
        .unwrap()
        .iter()
        .map(|site| (site["cell"].as_u64().unwrap(), site["line"].as_u64().unwrap()))
        .collect();
    sites.sort_unstable();
    assert_eq!((sites, &report["accelerators"]), (vec![(1, 2), (3, 3), (4, 2), (5, 2)], &json!(["cuml"])));
    assert_eq!(sandbox.read("in/n.ipynb"), notebook(&cells));
    assert_eq!(sandbox.json("out.ipynb")["cells"][6]["outputs"][0]["data"]["text/plain"], json!(["42"]));
    assert_eq!(names_in(&sandbox.root("tmp")), [""; 0]);
}

#[test]
fn a_failing_cell_or_a_dead_kernel_fails_the_run() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("raises.ipynb", notebook(&["1/0", "print('too far')"]));
    sandbox
        .run("--device cpu raises.ipynb")
        .exits(1)
        .says("ZeroDivisionError")
        .says("stopped in code cell 1")
        .omits("too far")
        .omits("\x1b");
    sandbox.write("dies.ipynb", notebook(&["import os, pandas\npandas.Series([1])\nos._exit(6)"]));
    sandbox.run("dies.ipynb").exits(6).says("kernel died").says("1 CPU call");
    sandbox.run("raises.ipynb --fail-on-fallback").exits(2).says("takes no arguments");
    sandbox.write("broken.ipynb", "{");
    sandbox.run("broken.ipynb").exits(2).says("not a notebook");
}

#[test]
fn a_signal_stops_the_kernel_and_ends_the_run() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write(
        "n.ipynb",
        notebook(&[
            "import os, time\nprint(os.getpid(), file=open('pid', 'w'), flush=True)\ntime.sleep(500)",
        ]),
    );
    let run = start(&mut sandbox.accelrun(["--device", "cpu", "n.ipynb"]));
    let kernel = awaited(&sandbox, "pid");
    kill(run.id(), "TERM");
    assert_eq!((finish(run).signal, is_running(&kernel)), (Some(15), false));
}

#[test]
fn a_notebook_in_latin_1_runs() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("n.ipynb", notebook(&["print('café')"]).chars().map(|c| c as u8).collect::<Vec<_>>());
    sandbox.run("--device cpu n.ipynb").ok().prints("café");
}
