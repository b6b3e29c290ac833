//! Jobs that get to their end.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::cluster::Cluster;
use crate::support::{self, Runnable, workload};

#[test]
fn a_job_gives_the_report_the_gates_and_the_status_of_a_local_run() {
    let cluster = need!(Cluster::with_rapids());
    let sandbox = &cluster.sandbox;
    sandbox.write(
        "fit.py",
        "from sklearn.linear_model import Ridge\nRidge(positive=True).fit([[1.], [2.]], [1., 2.])\n",
    );
    let ran = cluster.run("submit --wait --cuda cu13 --fail-on-fallback --json r.json --html r.html fit.py");
    assert_eq!(
        ran.exits(123).says("Ridge.fit").says("fit.py:2").says("failed (a gate").stdout.lines().count(),
        1
    );
    let report = sandbox.json("r.json");
    assert_eq!(
        (&report["gpus"][0]["name"], &report["totals"]["cpu_calls"]),
        (&"NVIDIA A100".into(), &1.into())
    );
    assert!(sandbox.read("r.html").contains("Ridge.fit"));
    cluster.forget();
    cluster.run("wait --json again.json").exits(123).prints("positive=True");
    assert_eq!(sandbox.json("again.json")["calls"], report["calls"]);
    cluster
        .run(&format!("run {} exit --cpu-only", workload("ending.py")))
        .exits(3)
        .prints("no newline")
        .says("Ridge.fit");
}

#[test]
fn the_job_checks_its_own_gpu() {
    let cluster = need!(Cluster::with_rapids());
    // The environment is for CUDA 13, which has no code for a V100.
    let on_v100 = cluster.run("submit --wait --cuda cu13 -p gpu-dev -c 'import sklearn'");
    on_v100.exits(125).says("cu13 has no code for compute capability 7.0").says("the job left no report");
    cluster.sandbox.nvidia_smi("echo 'No devices were found'; exit 6");
    cluster.run("submit --wait -c 'print(6 * 7)'").exits(125).says("this Slurm job was given no GPU");
    cluster.run("run -c 'print(6 * 7)'").exits(125).says("needs a GPU").omits("42\n");
}

#[test]
fn a_password_is_on_no_command_line_of_a_job() {
    let cluster = need!(Cluster::with_rapids());
    let show = "import os, pandas\nprint(open(f'/proc/{os.getppid()}/cmdline').read().split('\\0'))";
    cluster.sandbox.write("s.py", show);
    let options = "--nvidia-index https://me:hunter2@127.0.0.1/simple s.py";
    cluster.run(&format!("run {options}")).ok().prints("--secret-flag").omits("hunter2");
    let id = cluster.submit(&format!("--slurm-arg=--hold {options}"));
    cluster.shell(&format!("scontrol write batch_script {id} -")).ok().prints("s.py").omits("hunter2");
    cluster.shell(&format!("scontrol release {id}")).ok();
    cluster.run(&format!("wait {id}")).ok();
    assert!(cluster.log(id).contains("--secret-flag"));
}

#[test]
fn a_dry_run_writes_its_plan_to_the_json_file() {
    let cluster = need!(Cluster::start());
    let ran = cluster.run("submit --dry-run --device cpu --json plan.json -c pass").ok();
    assert_eq!(cluster.sandbox.json("plan.json")["script"], ran.stdout);
}

#[test]
fn an_array_has_one_report_and_admits_to_missing_tasks() {
    let cluster = need!(Cluster::with_rapids());
    let example = support::project("examples/slurm/sweep.py");
    std::fs::copy(&example, cluster.sandbox.path("sweep.py")).unwrap();
    let id = cluster.submit(
        "--array 0-2 --slurm-arg=--hold --accel cuml --json all.json --min-gpu-share 50% sweep.py --positive",
    );
    cluster.run(&format!("cancel {id}_2")).ok();
    cluster.shell(&format!("scontrol release {id}")).ok();
    let waited = cluster.slurm(&format!("wait {id}")).current_dir("/").ran();
    waited.exits(125).says("task 2 cancelled; tasks 0-1 completed").prints("task 2 left no report");
    let report = cluster.sandbox.json("all.json");
    let fits =
        report["calls"].as_array().unwrap().iter().find(|call| call["function"] == "Ridge.fit").unwrap();
    assert_eq!((&fits["cpu_calls"], &report["complete"]), (&2.into(), &false.into()));
    assert_eq!((&report["gates"][0]["passed"], &report["exit"]["code"]), (&false.into(), &().into()));
    cluster
        .run(&format!("logs {id}"))
        .ok()
        .prints(&format!("==> accelrun-{id}_1.out <=="))
        .prints("alpha=0.1 ");
    cluster.run(&format!("logs {id}_0")).ok().prints("alpha=0.01 ").omits("alpha=0.1 ");
    cluster.run(&format!("wait {id}_1")).ok();
    cluster.run(&format!("status {id}_7")).exits(2).says(&format!("no task {id}_7"));
}

#[test]
fn tasks_share_an_environment_that_was_prepared_on_the_login_node() {
    let cluster = need!(Cluster::start());
    cluster.sandbox.write("s.py", "import six, sys\nprint('in', sys.prefix)\n");
    let environment =
        cluster.sandbox.run("install --device cpu --with six==1.16.0 --lock pins.txt s.py").ok().stdout;
    let pins = cluster.sandbox.read("pins.txt");
    cluster.sandbox.write("accelrun.toml", "with = ['six==1.16.0']\ndevice = 'cpu'");
    // The cluster has no network at all, so a task that tried to install would fail.
    cluster.run("submit --wait --array 1-16 s.py").ok().says("tasks 1-16 completed");
    let prefix = environment.trim().trim_end_matches("/bin/python");
    assert_eq!(cluster.run("logs").ok().stdout.matches(&format!("in {prefix}\n")).count(), 16);
    cluster
        .run("submit --dry-run --lock pins.txt --with six s.py")
        .ok()
        .prints("--no-install")
        .omits("--lock");
    assert_eq!(cluster.sandbox.read("pins.txt"), pins);
    let for_gpu = "submit --dry-run --device gpu --array 1-3";
    cluster.run(&format!("{for_gpu} s.py")).ok().says("each makes a copy");
    cluster
        .run(&format!("{for_gpu} --cuda cu12 s.py"))
        .ok()
        .says("cuml-cu12==26.10.*")
        .prints("--python=")
        .prints("--no-install");
}

#[test]
fn a_dry_run_prints_no_script_that_would_fail_in_the_queue() {
    let cluster = need!(Cluster::start());
    for (options, words) in [
        ("--html absent/o.html", "there is no folder"),
        ("--baseline absent.json", "cannot read"),
        ("--json same --html same", "would overwrite"),
    ] {
        cluster.run(&format!("submit --dry-run {options} -c pass")).exits(2).says(words);
        cluster.sandbox.run(&format!("--container r.sif --dry-run {options} -c pass")).exits(2).says(words);
    }
}

#[test]
fn pythons_own_flags_reach_the_job() {
    let cluster = need!(Cluster::start());
    let show = "-c 'import sys; print(sys.flags.optimize, sys.flags.dev_mode, sys.warnoptions[-1])'";
    cluster.run(&format!("run --device cpu -OO -X dev -W error {show}")).ok().prints("2 True error");
}

#[test]
fn a_job_uses_the_environment_that_install_has_prepared() {
    let mut cluster = need!(Cluster::start());
    let python = support::RAPIDS.display();
    cluster.sandbox.set("ACCELRUN_CACHE_DIR", support::shared().join("store"));
    cluster.sandbox.set("ACCELRUN_WITH", support::TEST_TOOLS);
    let line = "--cuda cu13 --no-install --skip-cuda-check --json r.json -c 'import pandas, sklearn, xgboost, polars'";
    cluster
        .run(&format!("submit --dry-run {line}"))
        .ok()
        .prints(&format!("--python={python} "))
        .omits("--with");
    cluster.run(&format!("run {line}")).ok();
    assert_eq!(cluster.sandbox.json("r.json")["command"][0], python.to_string());
}

#[test]
fn a_run_streams_both_ways_and_gets_a_terminal() {
    let cluster = need!(Cluster::start());
    let mut run = cluster.slurm("run --device cpu -c 'print(\"ready\"); print(input()[::-1])'");
    let mut child = run.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "ready");
    child.stdin.take().unwrap().write_all(b"abc\n").unwrap();
    assert_eq!(lines.next().unwrap().unwrap(), "cba");
    assert!(child.wait().unwrap().success());

    cluster.shell("echo 'print(6 * 7)' | \"$0\" slurm run --device cpu -").ok().prints("42");
    let in_terminal = "import os, pty, sys\npid, fd = pty.fork()\nif not pid: os.execv(sys.argv[1], sys.argv[1:])\n\
                       for line in open(fd, closefd=False):\n    if line.startswith('tty'): print(line); break\nos.wait()";
    let asks = "import os; print('tty', os.isatty(0), os.isatty(1))";
    let mut python = cluster.command("python3");
    python.args(["-c", in_terminal, support::ACCELRUN]);
    python.args(["slurm", "run", "--device", "cpu", "-c", asks]).ran().ok().prints("tty True True");
}

#[test]
fn in_an_allocation_a_run_is_a_step() {
    let cluster = need!(Cluster::start());
    cluster.sandbox.write("accelrun.toml", "[slurm]\npartition = 'gpu'\nmem = '15G'");
    cluster.sandbox.write("s.py", "import os\nprint('job', *map(os.getenv, ['SLURM_JOB_ID', 'SLURMD_NODENAME', 'CUDA_VISIBLE_DEVICES']))");
    let step = "srun -p gpu-dev --gres=gpu:2 \"$0\" slurm run -p cpu --device cpu s.py";
    cluster
        .shell(step)
        .ok()
        .prints("job 1 g2 0,1")
        .says("--partition has no effect: this is a step of job 1");
}
