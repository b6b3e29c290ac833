//! Jobs that fail or are stopped, and what can be learnt of them later.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::cluster::Cluster;
use crate::support::{self, Ran, eventually};

/// Takes TERM for a good end, as scripts that save a checkpoint do.
const POLITE: &str = "import os, signal, time\nsignal.signal(signal.SIGTERM, lambda *_: os._exit(0))\n\
                      print('started', os.environ['SLURM_JOB_ID'])\ntime.sleep(600)\n";
const DEAF: &str = "import signal, time\nfrom sklearn.linear_model import Ridge\n\
                    Ridge(positive=True).fit([[1.], [2.]], [1., 2.])\n\
                    signal.signal(signal.SIGTERM, signal.SIG_IGN)\nprint('started', end='')\ntime.sleep(600)\n";

/// `slurm run` of the polite script, once that runs, and its job.
fn running(cluster: &Cluster) -> (Child, String) {
    let mut run = cluster.slurm("run --device cpu --time 10 polite.py");
    let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (child, line.replace("started ", ""))
}

fn ended(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_time_limit_is_no_success_and_leaves_the_partial_report() {
    let cluster = need!(Cluster::with_rapids());
    cluster.sandbox.write("polite.py", POLITE);
    cluster.sandbox.write("deaf.py", DEAF);
    let (deaf, polite) =
        (cluster.submit("--time 10 deaf.py"), cluster.submit("--device cpu --time 10 polite.py"));
    let (run, run_id) = running(&cluster);
    cluster.await_output(deaf, "started");
    cluster.await_output(polite, "started");
    cluster
        .shell(&format!(
            "for id in {deaf} {polite} {run_id}; do scontrol update JobId=$id EndTime=now+2; done"
        ))
        .ok();
    ended(run).exits(124).says("timed out");
    for _ in 0..2 {
        cluster.run(&format!("wait {polite}")).exits(124).says("timed out");
        cluster
            .run(&format!("wait {deaf} --json r.json"))
            .exits(124)
            .prints("Ridge.fit")
            .prints("time limit");
        let report = cluster.sandbox.json("r.json");
        assert_eq!((&report["totals"]["cpu_calls"], &report["complete"]), (&1.into(), &false.into()));
        cluster.forget();
    }
}

#[test]
fn cancelled_and_failed_jobs_are_told_apart_after_slurm_has_forgotten_them() {
    let cluster = need!(Cluster::start());
    cluster.sandbox.write("polite.py", POLITE);
    let submit = |line: &str| cluster.submit(&format!("--device cpu {line}"));
    let (good, bad, killed) =
        (submit("-c pass"), submit("-c 'exit(7)'"), submit("-c 'import os; os.kill(os.getpid(), 9)'"));
    let (held, polite) = (submit("--slurm-arg=--hold -c pass"), submit("polite.py"));
    cluster.await_output(polite, "started");
    cluster.run("status").ok().prints("pending (JobHeldUser)").prints("running (on c1)");
    let follow = cluster.slurm(&format!("logs -f {polite}")).stdout(Stdio::piped()).spawn().unwrap();
    cluster.run(&format!("cancel {held}")).ok();
    cluster.run(&format!("wait {held}")).exits(125).says("cancelled").says("never started");
    cluster.run(&format!("cancel {polite}")).ok();
    ended(follow).ok().prints("started").prints("CANCELLED AT");
    let (run, run_id) = running(&cluster);
    cluster.shell(&format!("scancel {run_id}")).ok();
    assert!(matches!(ended(run).code, Some(125 | 143)));
    let (run, _) = running(&cluster);
    support::kill(run.id(), "INT");
    ended(run).says("KeyboardInterrupt").exits(130);
    for _ in 0..2 {
        cluster.run(&format!("wait {good}")).ok();
        cluster.run(&format!("wait {bad}")).exits(7).says("failed (exit status 7)");
        assert_eq!(cluster.run(&format!("wait {killed}")).signal, Some(9));
        cluster.run(&format!("wait {polite}")).exits(125).says("cancelled");
        cluster.forget();
    }
    assert_eq!(cluster.status(held)["state"], "unknown");
    cluster.run(&format!("wait {held}")).exits(125);
    cluster.run(&format!("cancel {good}")).ok().says("over already");
    cluster.run("status 999").exits(125).says("knows no job 999");
}

#[test]
fn a_script_that_ends_well_just_as_it_is_cancelled_is_no_success() {
    let cluster = need!(Cluster::start());
    let script = "import os, signal, subprocess\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\n\
                  subprocess.run(['scancel', os.environ['SLURM_JOB_ID']])\nos._exit(0)";
    cluster.sandbox.write("s.py", script);
    let id = cluster.submit("--device cpu s.py");
    eventually("the job to end", || cluster.sandbox.path(&format!("accelrun-{id}.exit")).exists());
    assert_eq!(cluster.sandbox.json(&format!("accelrun-{id}.exit"))["signal"], 15);
    cluster.run(&format!("wait {id}")).exits(125).says("cancelled");
}

#[test]
fn accounting_answers_for_a_job_that_left_nothing() {
    need!(crate::tools::installed("slurmdbd"));
    let cluster = need!(Cluster::with(&[("ACCT", "1")]));
    let id = cluster.submit("--device cpu --slurm-arg=--hold -c pass");
    assert_eq!(cluster.status(id)["state"], "pending");
    cluster.shell(&format!("scancel {id}")).ok();
    eventually("the accounts", || cluster.shell(&format!("sacct -j {id}")).stdout.contains("CANCELLED"));
    cluster.forget();
    assert_eq!(cluster.status(id)["state"], "cancelled");
}

#[test]
fn a_job_outlives_the_command_that_waits_and_the_controller() {
    let cluster = need!(Cluster::with(&[("EXTRA_CONF", "MessageTimeout=2")]));
    cluster.sandbox.write(
        "s.py",
        "import os, time\nprint('started')\nwhile not os.path.exists('go'): time.sleep(.05)\nexit(5)",
    );
    let first = cluster
        .slurm("submit --wait --device cpu -p cpu s.py")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    cluster.await_output(1, "started");
    support::kill(first.id(), "HUP");
    assert_eq!(ended(first).signal, Some(1));

    cluster.shell("scontrol shutdown slurmctld; while scontrol ping; do sleep 0.1; done").ok();
    cluster.run("status 1").exits(125).says("squeue failed");
    cluster.run("logs 1").ok().prints("started");
    let mut second = cluster.slurm("wait").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let warning = BufReader::new(second.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(warning.contains("trying again"), "{warning}");
    cluster.shell("/usr/sbin/slurmctld; touch go").ok();
    ended(second).exits(5);
}
