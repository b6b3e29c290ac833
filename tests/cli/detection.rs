//! From what nvidia-smi says to a plan, a notice or a refusal.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

#[test]
fn with_no_gpu_the_script_runs_on_the_cpu_and_says_so_twice() {
    let sandbox = Sandbox::new();
    let ran = sandbox.accelrun(["--json", "r.json"]).arg(project("examples/quickstart.py")).ran().ok();
    ran.prints("8 groups")
        .says("running on the CPU: nvidia-smi finds no GPU")
        .says("Ran on the CPU: nvidia-smi finds no GPU");
    let report = sandbox.json("r.json");
    assert_eq!(
        (&report["device"], &report["totals"]["gpu_calls"], &report["totals"]["cpu_calls"]),
        (&json!("cpu"), &json!(0), &json!(null))
    );
    assert_eq!(environments(&sandbox)[0]["requirements"], json!(["scikit-learn"]));
    sandbox.run("--device gpu -c 'print(1)'").exits(125).says("finds no GPU").omits("1\n");
}

#[test]
fn an_unsupported_or_hidden_gpu_is_explained() {
    let plan = |sandbox: &Sandbox| sandbox.run("--dry-run -c 'import pandas'").ok().omits("cudf");
    plan(&Sandbox::with_gpu("Tesla P100", "6.0", "580.1"))
        .prints("compute capability 6.0, and RAPIDS needs 7.0");
    let mut hidden = Sandbox::h100();
    hidden.set("CUDA_VISIBLE_DEVICES", "");
    plan(&hidden).prints("hides every GPU");
}

#[test]
fn a_broken_driver_is_a_refusal_with_a_way_out() {
    let sandbox = Sandbox::new();
    sandbox.nvidia_smi("echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18");
    sandbox.run("-c 'import pandas'").exits(125).says("version mismatch").says("reboot").says("--device cpu");
    assert_eq!(sandbox.run("--device cpu -c 'print(1)'").ok().stderr, "");
}

#[test]
fn a_gpu_without_cuda_is_refused_before_any_download_and_before_the_script() {
    let sandbox = Sandbox::h100();
    sandbox.write("s.py", "import pandas\nprint('it ran')");
    sandbox.run("s.py").exits(125).says("CUDA cannot start").says("--device cpu").omits("installing");
    sandbox
        .accelrun(["--python"])
        .arg(&*RAPIDS)
        .arg("s.py")
        .ran()
        .exits(125)
        .says("CUDA cannot start")
        .omits("it ran");
}

#[test]
fn a_dry_run_gives_its_reasons_and_changes_nothing() {
    let sandbox = Sandbox::with_gpu("Tesla V100", "7.0", "580.65.06");
    sandbox.write("s.py", "import helper");
    sandbox.write("helper.py", "from sklearn import svm\nimport yaml");
    let plan = sandbox.run("--dry-run --json - s.py a").ok().json();
    assert_eq!(
        (&plan["cuda"], &plan["release"], &plan["accelerators"]),
        (&json!("cu12"), &json!("26.10"), &json!(["cuml"]))
    );
    assert_eq!(plan["requirements"], json!(["cuml-cu12==26.10.*", "scikit-learn>=1.6,<=1.9.1"]));
    assert_eq!(plan["command"].as_array().unwrap()[1..4], ["-m", "cuml.accel", "--profile"]);
    sandbox.run("--dry-run s.py").prints("cu13 has no code for compute capability 7.0");
    assert!(!sandbox.root("store").exists());
}

#[test]
fn a_dry_run_prints_the_command_that_a_run_executes() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("s.py", "import pandas, sklearn");
    let plan = sandbox.run("--dry-run --json - s.py -x").ok().json();
    sandbox.run("--json r.json --record-arguments s.py -x").ok().says("No accelerated calls");
    assert_eq!((&plan["command"], &plan["requirements"]), (&sandbox.json("r.json")["command"], &json!([])));
    assert_eq!(plan["command"].as_array().unwrap()[1..5], ["-m", "cudf.pandas", "-m", "cuml.accel"]);
}

#[test]
fn a_release_without_a_profiler_is_launched_without_one() {
    let plan = Sandbox::new().run("--dry-run --json - --cuda 11 -c 'import sklearn'").ok().json();
    assert_eq!(plan["release"], "25.06");
    assert!(!plan["command"].as_array().unwrap().contains(&json!("--profile")));
}

#[test]
fn an_option_after_the_script_is_the_scripts_and_gets_a_notice_unless_the_script_knows_it() {
    let sandbox = Sandbox::new();
    sandbox.write("s.py", "import sys\ndry_run = False\nprint(sys.argv[1:])");
    sandbox.run("s.py --json=r.json").ok().prints("['--json=r.json']").says("--json follows the script");
    sandbox.run("s.py --dry-run json --rows 3").ok().omits("follows the script");
}

#[test]
fn mistakes_on_the_command_line_name_the_next_step() {
    let sandbox = Sandbox::new();
    sandbox.write("train.py", "print('precious')");
    sandbox.run("trian.py").exits(2).says("cannot read the script trian.py").says("did you mean `train.py`?");
    sandbox.run("score.py").exits(2).says("check the path");
    sandbox.run("forecast train.py").exits(2).says("did you mean `accelrun --forecast`?");
    sandbox.run("device train.py").exits(2).omits("`accelrun --device`");
    sandbox.run("--device cuda train.py").exits(125).says("this run needs a GPU");
    sandbox.run("docter").exits(2).says("did you mean `accelrun doctor`?");
    sandbox.run("--devise cpu train.py").exits(2).says("--device");
    sandbox.run("--json train.py").exits(2).says("would overwrite that script");
    sandbox.run("--json - train.py").exits(2).says("stdout is the script's");
    sandbox.run("--html missing/r.html train.py").exits(2).says("no folder missing").omits("precious");
    sandbox.run("python train.py").exits(2).says("leave it out");
    sandbox.run("--python 3.99 train.py").exits(125).says("Python 3.99 was not found");
    assert_eq!(sandbox.read("train.py"), "print('precious')");
}

#[test]
fn help_fits_the_common_case_on_its_first_screen() {
    insta::assert_snapshot!(Sandbox::new().run("-h").ok().stdout);
    let screen = Sandbox::new().run("--help").ok().stdout.lines().take(24).collect::<Vec<_>>().join("\n");
    for common in ["SCRIPT [ARGS]", "accelrun train.py", "--warm", "--dry-run", "doctor", "compare"] {
        assert!(screen.contains(common), "{common} is not in\n{screen}");
    }
}
