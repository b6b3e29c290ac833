//! How a run under `--verify` ends.

use crate::support::*;

#[test]
fn a_difference_fails_the_run_unless_the_script_has() {
    let mut sandbox = Sandbox::with_rapids();
    sandbox.write("s.py", include_str!("records_a_difference.py"));
    sandbox.set("ACCELRUN_NO_PROFILE", "1");
    let ran = sandbox.run("-q --accel cudf --verify s.py").exits(123).prints("True True False True");
    ran.says("how 1 row for 2").says("at  s.py:1  \"\"\"Writes");
    sandbox
        .run("--accel cudf --verify --stock s.py 3")
        .exits(3)
        .prints("True True True")
        .says("1 difference");
}

#[test]
fn with_calls_unseen_verify_fails_and_a_forecast_gives_no_verdict() {
    let sandbox = Sandbox::with_rapids();
    sandbox
        .write("s.py", "import subprocess, sys\nsubprocess.run([sys.executable, '-I', '-c', 'print(1)'])\n");
    sandbox.run("--accel xgboost --verify s.py").exits(123).says("the report is incomplete");
    sandbox.run("--accel xgboost --forecast s.py").ok().says("Forecast: none, since not all").omits("worth");
}
