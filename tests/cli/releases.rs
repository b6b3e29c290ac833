//! Every release from 25.10 on installs, starts and is seen by the probe. `tests/releases` runs these.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

const SCRIPT: &str = "import pandas, sklearn.cluster, sklearn.decomposition, sklearn.ensemble, sklearn.manifold, sklearn.neighbors, sklearn.svm\n\
                      from sklearn.linear_model import Ridge\nfrom sklearn.model_selection import cross_val_score\n\
                      table = pandas.DataFrame({'a': [1.0, 2.0, 3.0, 4.0]})\n\
                      cross_val_score(Ridge(positive=True), table, [1.0, 2.0, 3.0, 4.0], cv=2, n_jobs=2, error_score='raise')\n";

/// The interpreter comes from PATH, pyenv or uv, as a user's would.
fn starts(release: &str, cuda: &str, python: &str, installer: &str) {
    let mut find = std::process::Command::new(ACCELRUN);
    let plan = find
        .args(["--dry-run", "--json=-", "--device=cpu", "--python", python, "-c", "pass"])
        .ran()
        .ok()
        .json();
    let mut sandbox = Sandbox::h100();
    sandbox.set("ACCELRUN_PYTHON", plan["python"].as_str().unwrap());
    sandbox.write("s.py", SCRIPT);
    sandbox.run(&format!("--isolated --skip-cuda-check --rapids {release} --cuda {cuda} --installer {installer} --json r.json s.py")).ok();
    let report = sandbox.json("r.json");
    assert_eq!((&report["release"], &report["complete"]), (&json!(release), &json!(true)), "{report:#}");
    let fits = call(&report["calls"], "Ridge.fit");
    assert_eq!((&fits["cpu_calls"], &fits["sites"][0]["line"]), (&json!(2), &json!(5)));
    assert_eq!(call(&report["calls"], "DataFrame")["sites"][0]["line"], 4);
}

macro_rules! releases {
    ($($name:ident: $($argument:literal)*;)*) => {
        $(#[test] #[ignore = "downloads several GB"] fn $name() { starts($($argument),*); })*
    };
}

releases! {
    r25_10: "25.10" "cu13" "3.10" "uv";
    r25_12: "25.12" "cu12" "3.13" "uv";
    r26_02: "26.02" "cu13" "3.12" "uv";
    r26_04: "26.04" "cu13" "3.11" "uv";
    r26_06: "26.06" "cu13" "3.13" "uv";
    r26_08: "26.08" "cu13" "3.14" "uv";
    r26_10_with_pip: "26.10" "cu13" "3.11" "pip";
}
