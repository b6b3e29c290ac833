//! What is asked of Slurm, and what is refused before that.

use serde_json::json;

use crate::cluster::Cluster;
use crate::support::{Runnable, Sandbox};
use crate::tools::{AWKWARD, ECHO, echoed};

#[test]
fn without_slurm_the_module_is_suggested() {
    let mut sandbox = Sandbox::new();
    sandbox.set("PATH", sandbox.root("bin"));
    sandbox.run("slurm submit -c pass").exits(125).says("no sbatch").says("module load slurm");
    sandbox.run("slurm wait 3").exits(125).says("module load slurm");
}

#[test]
fn partitions_are_listed_and_one_that_fits_is_chosen() {
    let extra = "PartitionName=closed Nodes=g1 ReqResv=YES";
    let cluster = need!(Cluster::with(&[("EXTRA_CONF", extra)]));
    cluster.run("partitions").ok().prints("4 x a100").prints("1-00:00:00");
    let listing = cluster.slurm("partitions --json -").env("SINFO_PARTITION", "cpu").ran().ok().json();
    let group =
        json!({"gpus": [{"type": "v100", "count": 2}], "nodes": 1, "idle_nodes": 1, "unusable_nodes": 0});
    let expected =
        json!({"name": "gpu-dev", "default": false, "up": true, "time_limit_minutes": 30, "groups": [group]});
    assert_eq!(listing["partitions"][2], expected);

    let plan = |options: &str| cluster.run(&format!("submit --dry-run {options} -c pass"));
    plan("")
        .ok()
        .says("chose partition gpu: it has a100 GPUs, 1 of 1")
        .prints("#SBATCH --gres=gpu:1\n")
        .prints("--device=gpu");
    plan("--gpus v100:2").ok().prints("--partition=gpu-dev\n").prints("--gres=gpu:v100:2\n");
    plan("--device cpu").ok().prints("--partition=cpu\n").omits("--gres");
    plan("--slurm-arg=--gpus-per-node=2").ok().prints("--partition=gpu\n").omits("--gres");
    cluster.shell("scontrol update NodeName=g1 State=DRAIN Reason=test").ok();
    plan("").ok().prints("--partition=gpu-dev\n");
    plan("--cuda cu13")
        .exits(125)
        .says("gpu is down")
        .says("gpu-dev has v100, which RAPIDS with cu13 does not support");
    assert_eq!(std::fs::read_dir(cluster.sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn what_cannot_work_is_refused_before_there_is_a_job() {
    let cluster = need!(Cluster::start());
    for (line, status, words) in [
        ("submit -p gpu-dev --time 2h", 125, "time limit of 00:30:00, and the job asks for 02:00:00"),
        ("submit --time 3-0", 125, "no partition fits"),
        ("submit -p gpu --gpus 5", 125, "at most 4 GPUs"),
        ("run -p gpu --gpus h100", 125, "has no h100, only a100"),
        ("submit -p cpu", 125, "has no GPUs"),
        ("submit -p gpus", 125, "did you mean `gpu`"),
        ("submit -p gpu --cpus 9", 125, "at most 8 CPUs"),
        ("submit -p gpu --mem 1T", 125, "at most 16000M"),
        ("submit -p gpu --slurm-arg=--constraint=none", 125, "Invalid feature"),
        ("run -p gpu --slurm-arg=--constraint=none", 125, "Invalid feature"),
        ("submit --array 0-5000", 125, "Invalid job array"),
        ("submit --log-dir nowhere", 2, "no such folder"),
        ("submit --json nowhere/r.json", 2, "there is no folder"),
        ("submit --baseline nothing.json", 2, "cannot read"),
        ("submit -r nothing.txt", 2, "cannot read"),
        ("submit --conda ./nothing", 125, "no conda environment"),
        ("submit --container r.sif", 125, "apptainer pull r.sif docker://rapidsai/base:26.10-cuda12-py3.12"),
        ("submit --slurm-arg=--output=x", 2, "--log-dir"),
        ("submit -J 'a\n#SBATCH --mem=1'", 2, "on one line"),
        ("submit --device cpu --gpus 2", 2, "drop one"),
    ] {
        cluster.run(&format!("{line} -c pass")).exits(status).says(words);
    }
    cluster.run("submit -").exits(2).says("from a pipe");
    cluster
        .slurm("submit -p gpu-dev -c pass")
        .env("SBATCH_TIMELIMIT", "45")
        .ran()
        .exits(125)
        .says("00:45:00");
    assert_eq!(cluster.shell("squeue -h -t pending,running,completed").ok().stdout, "");
}

#[test]
fn settings_reach_slurm_and_beat_its_variables() {
    let cluster = need!(Cluster::start());
    let site = "[slurm]\npartition = 'gpu'\ngpus = 'a100:2'\ntime = '2h'\nmem = '2G'\nlog-dir = 'logs'\nslurm-arg = ['--hold']";
    cluster.sandbox.write("accelrun.toml", site);
    cluster.sandbox.write("logs/.keep", "");
    let mut submit = cluster.slurm("submit --cpus 3 -A lab --time 90 -c pass");
    let ran = submit.env("SBATCH_PARTITION", "cpu").env("SBATCH_WAIT", "1").ran().ok();
    let job = cluster.shell(&format!("scontrol show job {}", ran.stdout)).ok();
    for field in [
        "Partition=gpu ",
        "gpu:a100:2",
        "TimeLimit=01:30:00",
        "Node=2G",
        "CPUs/Task=3",
        "Account=lab",
        "/logs/accelrun-1.out",
    ] {
        assert!(job.stdout.contains(field), "{field} in {}", job.stdout);
    }
    // /dev/shm is in memory on any machine.
    let in_memory =
        cluster.slurm("submit --dry-run -c pass").env("ACCELRUN_CACHE_DIR", "/dev/shm/none").ran();
    in_memory.ok().says("node-local").says("the store: /dev/shm/none (tmpfs)");
}

#[test]
fn awkward_text_arrives_unchanged_and_is_never_executed() {
    let cluster = need!(Cluster::start());
    let name = "it's \"a\" #b %j $(touch pwned)";
    let script = cluster.sandbox.write(&format!("{name}/{name}.py"), ECHO);
    let folder = script.parent().unwrap();
    let typed = |line: &str| {
        let mut command = cluster.slurm(&format!("{line} --device cpu --json '$(touch pwned) %j.json'"));
        command
            .arg("--slurm-arg=--comment=\\ 'x' \"y\" #z")
            .arg(&script)
            .args(AWKWARD)
            .current_dir(folder)
            .ran()
            .ok()
    };
    assert_eq!(echoed(&typed("run").stdout), AWKWARD);
    let submitted = typed("submit --wait").stdout;
    std::fs::write(folder.join("job.sh"), typed("submit --dry-run").stdout).unwrap();
    let by_hand = cluster.command("sbatch").arg("--parsable").arg(folder.join("job.sh")).ran().ok().stdout;
    for id in [submitted.trim(), by_hand.trim()] {
        cluster.slurm(&format!("wait {id}")).current_dir(folder).ran().ok().prints("completed");
        assert_eq!(
            echoed(&cluster.slurm(&format!("logs {id}")).current_dir(folder).ran().ok().stdout),
            AWKWARD
        );
        let shown = cluster.shell(&format!("squeue -h -t all -j {id} -o '%j|%k'")).ok().stdout;
        assert_eq!(shown.trim(), format!("{name}.py|\\ 'x' \"y\" #z"));
    }
    assert!(folder.join("$(touch pwned) %j.json").exists());
    assert!(!folder.join("pwned").exists() && !cluster.sandbox.path("pwned").exists());
    for name in ["line\nbreak", "back\\slash"] {
        let script = cluster.sandbox.write(&format!("{name}/s.py"), ECHO);
        cluster.slurm("submit s.py").current_dir(script.parent().unwrap()).ran().exits(2);
    }
}
