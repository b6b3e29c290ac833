//! `accelrun compare`. Nothing here depends on which side is faster.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

#[test]
fn both_sides_run_in_turn_and_their_calls_and_outputs_are_set_side_by_side() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("s.py", format!("{FALLBACK}import sys\nfit()\nside = 'gpu' if 'cuml' in sys.modules else 'cpu'\nprint('same\\n' + side)\nopen('runs', 'a').write(side[0])"));
    let ran = sandbox.run("compare --runs 2 --json c.json --html c.html s.py").ok();
    ran.says("will run 6 times")
        .prints("the whole process")
        .prints("█")
        .prints("-cpu\n  +gpu")
        .prints("no call ran on the GPU");
    let comparison = sandbox.json("c.json");
    assert_eq!((&sandbox.read("runs")[..], &comparison["same_output"]), ("cgcgcg", &json!(false)));
    assert_eq!(
        (&comparison["calls"][0]["name"], &comparison["calls"][0]["used_cpu"]),
        (&json!("Ridge.fit"), &json!(true))
    );
    assert!(
        comparison["whole_process"]["speedup"]["deviation"].is_f64()
            && sandbox.read("c.html").contains("Ridge.fit")
    );
}

#[test]
fn a_failing_script_or_a_missing_gpu_compares_nothing() {
    Sandbox::with_rapids()
        .run("compare -c 'import sys; sys.exit(\"broken\")'")
        .exits(1)
        .says("broken")
        .says("the CPU warm-up failed");
    Sandbox::new().run("compare -c pass").exits(125).says("`compare` needs a GPU").says("--forecast");
}
