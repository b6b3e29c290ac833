//! Live kernels. The tests that drive one are in `tests/kernel`, since jupyter_client is Python's.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde_json::json;

use crate::support::*;
use crate::tools::*;

fn pytest(sandbox: &Sandbox, file: &str) {
    let mut command = sandbox.command(&*RAPIDS);
    command
        .args(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"])
        .arg(project("tests/kernel").join(file));
    command.env("ACCELRUN", ACCELRUN).ran().ok();
}

#[test]
fn cells_are_accelerated_and_reported_in_a_kernel_and_under_the_extension() {
    pytest(&Sandbox::with_rapids(), "test_cells.py");
}

#[test]
fn rapids_is_installed_into_a_running_kernel() {
    let mut sandbox = Sandbox::h100();
    let python = venv(&sandbox.root("own"), &["ipykernel", "pandas"]);
    sandbox.set("USERS_PYTHON", python);
    sandbox.set("ACCELRUN_SKIP_CUDA_CHECK", "1");
    pytest(&sandbox, "test_installing.py");
}

#[test]
fn a_kernel_is_installed_and_removed_and_no_other_is_touched() {
    let mut sandbox = Sandbox::new();
    sandbox.set("ACCELRUN_PYTHON", &*RAPIDS);
    sandbox.write("accelrun.toml", "fastest = true\nwarm = true\njson = 'r.json'");
    sandbox
        .run("kernel install --name Sales --prefix env")
        .ok()
        .says("\"Python (accelrun: sales)\" is ready");
    let spec = sandbox.json("env/share/jupyter/kernels/sales/kernel.json");
    let python = format!("--python={}", RAPIDS.display());
    let flags = [&python, "--nvidia-index=none", "--fastest", "--", "-f", "{connection_file}"];
    assert_eq!(spec["argv"], json!([&[ACCELRUN, "kernel", "start"][..], &flags].concat()));

    sandbox.run("kernel install --nvidia-index http://me:hush@127.0.0.1:9/simple").ok().omits("hush");
    let own = sandbox.root("home/.local/share/jupyter/kernels/accelrun");
    assert_eq!(own.join("kernel.json").metadata().unwrap().mode() & 0o077, 0);
    sandbox.run("kernel remove").ok();
    assert!(!own.exists());
    sandbox.run("kernel remove").exits(2).says("there is no kernel in");

    sandbox.write("env/share/jupyter/kernels/python3/kernel.json", "{}");
    for command in ["install", "remove"] {
        sandbox
            .run(&format!("kernel {command} --prefix env --name python3"))
            .exits(2)
            .says("not one of accelrun's");
    }
    assert_eq!(sandbox.read("env/share/jupyter/kernels/python3/kernel.json"), "{}");
    sandbox.run("kernel install --name ../x").exits(2).says("has only letters");
    sandbox.run("kernel install --timeout 1m").exits(2).says("means nothing to a kernel");
}

fn notebook(cells: &[&str]) -> String {
    let cell = |source: &&str| json!({"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": null});
    let metadata =
        json!({"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}});
    json!({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": Vec::from_iter(cells.iter().map(cell))})
        .to_string()
}

#[test]
fn a_notebook_that_uses_the_magics_also_runs_as_a_whole() {
    let sandbox = Sandbox::with_rapids();
    let cells =
        ["%load_ext accelrun", FALLBACK, "%%accelrun --device cpu\nfit()", "%accelrun report\nprint('end')"];
    sandbox.write("n.ipynb", notebook(&cells));
    sandbox.run("n.ipynb").ok().prints("end").says("its cell asks for the CPU");
    sandbox.run("--device cpu n.ipynb").ok().prints("end");
}

#[test]
fn jupyterlab_shows_a_cells_report_in_both_themes() {
    if !Path::new("/usr/bin/chromium").exists() {
        return skip("there is no Chromium");
    }
    let tools = once("jupyterlab", |folder| drop(venv(folder, &["jupyterlab", "playwright"])));
    let mut sandbox = Sandbox::with_rapids();
    // The server runs under the Python that has RAPIDS, and finds JupyterLab beneath that one's packages.
    sandbox.set("PYTHONPATH", site_packages(&tools.join("bin/python")));
    sandbox.set("JUPYTERLAB_DIR", tools.join("share/jupyter/lab"));
    sandbox.set("JUPYTER_RUNTIME_DIR", sandbox.root("servers"));
    let slow =
        "time.sleep(1.1)  # <b>from $5 to $9</b>\nRidge(positive=True).fit([[1.0], [2.0]], [1.0, 2.0]);";
    sandbox.write("n.ipynb", notebook(&["import time\nfrom sklearn.linear_model import Ridge", slow]));
    let options = "--json r.json -m jupyterlab --no-browser --allow-root --ip 127.0.0.1 --port 0 --expose-app-in-browser \
                   --LabApp.news_url= --LabApp.extension_manager=readonly \
                   --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate";
    let mut server = KillOnDrop(sandbox.accelrun(options.split_whitespace()).spawn().unwrap());
    let mut details = serde_json::Value::Null;
    eventually("the server", || {
        let files = names_in(&sandbox.root("servers")).into_iter().filter(|name| name.ends_with(".json"));
        let mut texts = files.filter_map(|name| std::fs::read(sandbox.root("servers").join(name)).ok());
        details = texts.find_map(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
        details.is_object()
    });
    let [url, token] = ["url", "token"].map(|name| details[name].as_str().unwrap());
    let mut browser = sandbox.command(tools.join("bin/python"));
    browser.arg(project("tests/kernel/browser.py")).arg(format!("{url}lab/tree/n.ipynb?token={token}"));
    browser.arg(shared()).ran().ok();
    kill(server.0.id(), "TERM");
    server.0.wait().unwrap();
    let report = sandbox.json("r.json");
    let site = &call(&report["calls"], "Ridge.fit")["sites"][0];
    assert_eq!((&site["file"], &site["cell"], &site["line"]), (&json!("n.ipynb"), &json!(2), &json!(2)));
}
