//! Runs in images, with and without Slurm.

use crate::cluster::Cluster;
use crate::support::{GPU_UUID, Runnable, Sandbox, workload};
use crate::tools::{self, AWKWARD, ECHO, echoed};

const LOOK: &str = "import os\n\
    print('inside', os.path.exists('/etc/only-in-the-image'), *map(os.getenv, ['CUDA_VISIBLE_DEVICES', 'PYTHONPATH']))\n";

/// What every runtime has to do.
fn check_runtime(sandbox: &Sandbox, container: &str) {
    let script = sandbox.write("it's #a %j/s.py", format!("{LOOK}{ECHO}open('made', 'w')\nexit(6)"));
    sandbox.write("accelrun.toml", "python = '/nowhere/python'");
    let report = sandbox.root("home/r.json");
    let mut run = sandbox.accelrun(shlex::split(container).unwrap());
    run.arg("--json").arg(&report).arg("s.py").args(AWKWARD).current_dir(script.parent().unwrap());
    let ran = run.env("CUDA_VISIBLE_DEVICES", "2,3").env("PYTHONPATH", "/usr/lib/other:lib").ran();
    assert_eq!(echoed(&ran.exits(6).prints("inside True 2,3 lib\n").stdout), AWKWARD);
    assert!(std::fs::read_to_string(report).unwrap().contains("/opt/python/bin/python3"));
    assert!(script.with_file_name("made").exists() && !script.with_file_name("pwned").exists());

    let data = sandbox.root("tmp/data");
    std::fs::write(&data, "mounted").unwrap();
    let read = format!("-c 'print(open(\"{}\").read())'", data.display());
    sandbox.run(&format!("{container} --mount ../tmp {read}")).ok().prints("mounted");
    sandbox.run(&format!("{container} -c 'import pandas'")).exits(125).says("the image lacks pandas");
    let odd = sandbox.write("a,b:c/s.py", "");
    sandbox
        .accelrun(shlex::split(container).unwrap())
        .arg("s.py")
        .current_dir(odd.parent().unwrap())
        .ran()
        .exits(2)
        .says("cannot mount");
}

#[test]
fn apptainer_runs_a_script_in_the_image() {
    let mut sandbox = Sandbox::new();
    need!(tools::add_apptainer(&mut sandbox));
    // As at sites that mount nothing of their own accord.
    sandbox.set("APPTAINER_NO_MOUNT", "tmp,home,cwd");
    check_runtime(&sandbox, &format!("--container {} --container-runtime apptainer", tools::python_image()));
}

#[test]
fn an_images_environments_are_pruned_by_their_age() {
    let mut sandbox = Sandbox::new();
    need!(tools::add_apptainer(&mut sandbox));
    let line =
        format!("--container {} --container-runtime apptainer --isolated -c pass", tools::python_image());
    for removal in ["prune --unused-for 1ns", "remove --all"] {
        sandbox.run(&line).ok().says("containers-v1");
        sandbox.run("env prune").ok().prints("nothing to remove");
        sandbox.run(&format!("env {removal}")).ok().prints("removed");
    }
}

#[test]
fn a_packed_image_works_too() {
    let mut sandbox = Sandbox::new();
    need!(tools::add_apptainer(&mut sandbox));
    sandbox.command("apptainer").args(["--quiet", "build", "python.sif", &tools::python_image()]).ran().ok();
    // The limit only keeps a failure from hanging.
    let run = r#"timeout -s KILL 120 "$0" --container python.sif -c "$1" >log 2>&1; cat log"#;
    sandbox.command("sh").args(["-c", run, crate::support::ACCELRUN, LOOK]).ran().prints("inside True");
}

#[test]
fn charliecloud_does_too() {
    need!(tools::as_root().and(tools::installed("ch-run")));
    check_runtime(&Sandbox::new(), &format!("--container {}", tools::python_image()));
}

#[test]
fn podman_does_too() {
    need!(tools::as_root().and(tools::installed("podman")));
    let mut sandbox = Sandbox::new();
    let home = sandbox.root("home").display().to_string();
    let storage = format!("[storage]\ndriver = 'vfs'\ngraphroot = '{home}/graph'\nrunroot = '{home}/run'");
    let engine = format!(
        "[containers]\nnetns = 'none'\ndefault_ulimits = ['nofile=1024:1024', 'nproc=1024:1024']\n\
         [engine]\nruntime = 'runc'\ncgroup_manager = 'cgroupfs'\nevents_logger = 'none'\ntmp_dir = '{home}/podman'"
    );
    sandbox.set("CONTAINERS_STORAGE_CONF", sandbox.write("storage.conf", storage));
    sandbox.set("CONTAINERS_CONF", sandbox.write("containers.conf", engine));
    let container = "--container localhost/python --container-runtime podman";
    sandbox.run(&format!("{container} -c pass")).exits(125).says("podman pull docker.io/rapidsai/base:");
    let import = "tar -C \"$0\" -c . | podman import -c 'ENV PATH=/opt/python/bin' -c 'ENV CUDA_VISIBLE_DEVICES=7' - localhost/python";
    sandbox.command("sh").args(["-c", import, &tools::python_image()]).ran().ok();
    check_runtime(&sandbox, container);
    assert_eq!(sandbox.command("podman").args(["ps", "--all", "--quiet"]).ran().ok().stdout, "");
}

#[test]
fn an_image_without_rapids_is_answered_with_the_one_that_fits_the_gpu() {
    let mut sandbox = Sandbox::with_gpu("Tesla V100", "7.0", "580.178.04");
    need!(tools::add_apptainer(&mut sandbox));
    let line = format!("--container {} --container-runtime apptainer", tools::python_image());
    let ran = sandbox.run(&format!("{line} -c 'import sklearn'")).exits(125);
    ran.says("the image lacks cuml-cu12")
        .says("apptainer pull rapids.sif docker://rapidsai/base:26.10-cuda12-py3.12");
    sandbox.run(&format!("{line} -c \"{LOOK}\"")).ok().prints(GPU_UUID);
    sandbox.set("CUDA_VISIBLE_DEVICES", "");
    sandbox.run(&format!("{line} -c \"{LOOK}\"")).ok().says("hides every GPU");
}

#[test]
fn a_job_in_a_container_gives_the_full_report() {
    let mut cluster = need!(Cluster::start());
    need!(tools::add_apptainer(&mut cluster.sandbox));
    let line =
        format!("--container {} --container-runtime apptainer --skip-cuda-check", tools::rapids_image());
    let ran =
        cluster.run(&format!("submit --wait {line} --json r.json {} exit --cpu-only", workload("ending.py")));
    ran.exits(3).says("NVIDIA A100").says("positive=True").says("ending.py:13");
    let report = cluster.sandbox.json("r.json");
    assert_eq!(
        (&report["command"][0], &report["complete"]),
        (&"/opt/python/bin/python3".into(), &true.into())
    );

    let id =
        cluster.submit(&format!("{line} --device cpu -c 'import time; print(\"started\"); time.sleep(600)'"));
    cluster.await_output(id, "started");
    cluster.run(&format!("cancel {id}")).ok();
    cluster.run("wait").exits(125).prints("ended by SIGTERM").omits("left no report");
}

#[test]
fn pyxis_gets_the_mounts_and_the_variables_that_it_would_not_take_by_itself() {
    let cluster = need!(Cluster::start());
    let line = "--container nvcr.io/nvidia/rapidsai/base:26.10 --container-runtime pyxis -c pass";
    cluster.run(&format!("submit {line}")).exits(125).says("has no Pyxis");
    let work = cluster.sandbox.root("work").display().to_string();
    let own_job = cluster.run(&format!("run --dry-run --json - {line}")).ok().json();
    let mut in_job = cluster.sandbox.accelrun(shlex::split(&format!("--dry-run --json - {line}")).unwrap());
    in_job.ran().exits(125).says("only in a Slurm job");
    for plan in [own_job, in_job.env("SLURM_JOB_ID", "5").ran().ok().json()] {
        let words: Vec<String> = serde_json::from_value(plan["command"].clone()).unwrap();
        let at = words.iter().position(|word| word == "/.accelrun/accelrun").unwrap();
        assert!(words[0].ends_with("srun") && words[at..].contains(&"--no-install".to_owned()));
        assert_eq!(words[at - 4], "--container-image=nvcr.io#nvidia/rapidsai/base:26.10");
        assert!(words[at - 3].starts_with(&format!("--container-mounts={work}:{work},")));
        assert_eq!(words[at - 2], format!("--container-workdir={work}"));
        assert!(words[at - 1].starts_with("--container-env=CUDA_VISIBLE_DEVICES,"));
    }
    let import = "enroot import --output r.sqsh docker://rapidsai/base:26.10-cuda13-py3.12\n";
    cluster.sandbox.run("install --dry-run --cuda cu13 --container r.sqsh").ok().prints(import);
}
