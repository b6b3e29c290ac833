//! `accelrun doctor`.

use crate::support::*;
use crate::tools::*;

#[test]
fn a_machine_with_no_gpu_has_no_blocker_unless_one_is_required() {
    let mut sandbox = Sandbox::new();
    let (up, down) = (Server::start(|_| response(401, b"")), Server::start(|_| response(503, b"")));
    sandbox.set("PIP_INDEX_URL", format!("http://me:secret@{}/simple", up.address));
    sandbox.set("ACCELRUN_NVIDIA_INDEX", format!("http://{}/", down.address));
    sandbox
        .run("doctor")
        .ok()
        .prints("finds no GPU")
        .prints("simple answers")
        .prints("cannot be reached (HTTP 503)")
        .omits("secret");
    assert_eq!(sandbox.run("doctor --offline --device gpu --json -").exits(125).json()["ok"], false);
}

#[test]
fn the_kernel_really_has_to_run() {
    let sandbox = Sandbox::with_rapids();
    sandbox
        .run("doctor --offline")
        .exits(125)
        .prints("cuml-cu13 26.10")
        .prints("blocker kernel")
        .prints("fix:");
}

#[test]
fn each_problem_comes_with_its_command() {
    let mut sandbox = Sandbox::h100();
    // The doctor reads only the records of what is installed.
    let python = venv(&sandbox.root("own"), &[]);
    let site = sandbox
        .command(&python)
        .args(["-c", "import site; print(site.getsitepackages()[0], end='')"])
        .ran()
        .stdout;
    let record = |name: &str, version: &str, more: &str| {
        sandbox.write(
            &format!("{site}/{name}-{version}.dist-info/METADATA"),
            format!("Name: {name}\nVersion: {version}\n{more}"),
        )
    };
    record("cuml", "0.6.1.post1", "");
    record("cuml_cu12", "25.10.0", "");
    record("cudf_cu12", "26.2.0", "");
    record("scikit_learn", "1.9.0", "");
    let pins = "Requires-Dist: nvidia-nvjitlink-cu12==12.8.93\nRequires-Dist: nvidia-cublas-cu12==12.8.4.1\n";
    record("torch", "2.9.0", pins);
    record("nvidia_cublas_cu12", "12.9.1.4", "");
    record("nvidia_nvjitlink_cu12", "12.9.86", "");
    record("cupy_cuda12x", "14.2.0", "");
    sandbox.write("lib/libnvJitLink.so.12", "");
    let doctor = |sandbox: &Sandbox| {
        sandbox.accelrun(["doctor", "--offline", "--python"]).arg(&python).ran().exits(125)
    };
    doctor(&sandbox)
        .prints("cuml: a placeholder")
        .prints("mixed releases")
        .prints("install 'scikit-learn>=1.4,<1.8'")
        .prints("torch needs nvidia-cublas-cu12==12.8.4.1")
        // A later nvJitLink serves PyTorch too.
        .omits("torch needs nvidia-nvjitlink");
    record("cupy_cuda13x", "14.2.0", "");
    sandbox.set("LD_LIBRARY_PATH", format!("/kept:{}", sandbox.path("lib").display()));
    sandbox.set("CUDF_PANDAS_FALLBACK_MODE", "0");
    doctor(&sandbox)
        .prints("uninstall cupy-cuda12x cupy-cuda13x")
        .prints("`export LD_LIBRARY_PATH=/kept`")
        .prints("`unset CUDF_PANDAS_FALLBACK_MODE`");
}
