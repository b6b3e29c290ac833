//! The store's environment over the user's own, with real wheels.

use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::support::*;
use crate::tools::*;

const EDITABLE: &str = "[project]\nname = 'mine'\nversion = '1'\n[project.scripts]\nmine = 'mine:main'\n\
                        [build-system]\nrequires = ['setuptools']\nbuild-backend = 'setuptools.build_meta'\n\
                        [tool.setuptools]\npackages = ['mine']\npackage-dir = {mine = 'elsewhere'}\n";

#[test]
fn rapids_is_added_and_the_users_versions_and_editable_packages_stay() {
    let mut sandbox = Sandbox::h100();
    sandbox.write("mine/pyproject.toml", EDITABLE);
    sandbox.write(
        "mine/elsewhere/__init__.py",
        "def main():\n    import cudf\n    print('console script has cudf')\n",
    );
    let own = user_with(
        &mut sandbox,
        &["pandas==2.2.3", "numpy==1.26.4", "scikit-learn==1.5.2", "joblib==1.6.0", "-e", "mine"],
    );
    sandbox.write("s.py", format!(
        "{FALLBACK}import mine, subprocess, pandas as pd\nfit()\n\
         table = pd.DataFrame({{'a': [None, 1.0]}})\nprint(pd.__version__, table['a'].fillna(0).tolist())\n\
         from cupy_backends.cuda.libs import nvrtc\nnvrtc.getVersion()\n\
         subprocess.run(['python', '-c', 'import rmm, mine'], check=True)\nsubprocess.run(['mine'], check=True)\n"
    ));
    sandbox
        .run("--skip-cuda-check --json r.json s.py")
        .ok()
        .prints("2.2.3 [0.0, 1.0]")
        .prints("console script has cudf");
    let report = sandbox.json("r.json");
    let versions = ["numpy", "scikit-learn"].map(|name| &report["versions"][name]);
    assert_eq!(
        (&report["release"], versions, &report["shadowed"]),
        (
            &json!("26.06"),
            [&json!("1.26.4"), &json!("1.5.2")],
            &json!([{"package": "joblib", "yours": "1.6.0", "used": "1.5.3"}])
        )
    );
    assert_eq!(
        (&report["complete"], &call(&report["calls"], "Ridge.fit")["cpu_calls"]),
        (&json!(true), &json!(1))
    );
    sandbox.command(own).args(["-c", "import cudf"]).ran().exits(1);
}

fn user_with_an_editable_package() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.write("checkout/pyproject.toml", EDITABLE);
    sandbox.write("checkout/elsewhere/__init__.py", "");
    user_with(&mut sandbox, &["-e", "checkout"]);
    sandbox
}

#[test]
fn an_editable_package_is_never_replaced_by_one_of_its_name_from_an_index() {
    let mut sandbox = user_with_an_editable_package();
    wheel(&mut sandbox, "mine", "9.0", &[], "");
    wheel(&mut sandbox, "plugin0", "1.0", &["mine"], "");
    sandbox
        .run("--with plugin0 -c 'import mine; print(mine.__file__)'")
        .ok()
        .prints("elsewhere")
        .says("installed 1 package ");
}

#[test]
fn what_an_editable_package_imports_only_at_times_is_not_installed_for_it() {
    let sandbox = user_with_an_editable_package();
    let source = "import numpy\ntry:\n    import pandas\nexcept ImportError: pass\n";
    sandbox.write("checkout/part/__init__.py", source);
    sandbox.write("helper.py", "def plot():\n    import matplotlib\n");
    let plan = sandbox.run("--dry-run --json - -c 'import helper, part'").ok().json();
    assert_eq!(plan["requirements"], serde_json::json!(["matplotlib", "numpy"]));
}

/// A Python that is no virtual environment, and has no ensurepip.
fn system_python(sandbox: &Sandbox) -> PathBuf {
    let copy = "import os, shutil, sys, sysconfig\n\
                prefix, stdlib = sys.argv[1], sysconfig.get_path('stdlib')\n\
                left_out = shutil.ignore_patterns('site-packages', 'ensurepip', 'test', 'config-*', 'EXTERNALLY-MANAGED', '*.opt-?.pyc')\n\
                shutil.copytree(stdlib, f'{prefix}/lib/{os.path.basename(stdlib)}', ignore=left_out)\n\
                os.makedirs(f'{prefix}/bin')\n\
                shutil.copy(os.path.realpath(sys.executable), f'{prefix}/bin/python3')";
    Command::new(&*SYSTEM_PYTHON).args(["-c", copy]).arg(sandbox.root("usr")).ran().ok();
    sandbox.root("usr/bin/python3")
}

/// Such a machine keeps its cuDF, its CUDA libraries and its kernel.
pub fn colab_like(installer: &str) {
    let mut sandbox = Sandbox::with_gpu("Tesla T4", "7.5", "580.82.07");
    let python = system_python(&sandbox);
    let pinning_the_kernel = wheel(&mut sandbox, "colab", "1.0", &["ipykernel==6.17.1"], "");
    // These CUDA wheels are old enough to ship nvidia/__init__.py.
    let preinstalled = [
        "cudf-cu12==25.12.*",
        "scikit-learn==1.6.1",
        "joblib==1.5.3",
        "ipython==7.34.0",
        "jupyter-client==7.4.9",
        "nbclient",
        pinning_the_kernel.to_str().unwrap(),
        "cuda-toolkit[cublas,cufft,curand,cusolver,cusparse]==12.6.3",
    ];
    sandbox.command(&*UV).args(["pip", "install", "--python"]).arg(&python).args(preinstalled).ran().ok();
    sandbox.set("ACCELRUN_PYTHON", &python);
    sandbox.set("ACCELRUN_SKIP_CUDA_CHECK", "1");
    sandbox.set("ACCELRUN_INSTALLER", installer.rsplit(' ').next().unwrap());
    sandbox.use_installer(installer);
    sandbox
        .run(&format!("--no-install {}", workload("frames.py")))
        .ok()
        .says("0 GPU calls, 10 CPU calls")
        .says("RAPIDS 25.12 (cu12)");
    sandbox.write("s.py", format!(
        "{FALLBACK}fit()\nimport cudf, nvidia.cublas, nvidia.nccl\nfrom cuda.pathfinder import load_nvidia_dynamic_lib as load\n\
         print(cudf.__file__, load('nvrtc').abs_path)\nassert 'nvidia/cublas' in open('/proc/self/maps').read()\n"
    ));
    let ran = sandbox.run("--json r.json s.py").ok().says("installing cuml-cu12==25.12.*").omits("\r");
    assert!(ran.stdout.starts_with(sandbox.root("usr").to_str().unwrap()), "{ran:?}");
    assert_eq!(sandbox.json("r.json")["shadowed"], json!([]));
    sandbox.write(
        "n.ipynb",
        crate::notebook::notebook(&["import pandas\npandas.Series([1, 2]).sum()", FALLBACK, "%time fit();"]),
    );
    sandbox.run("n.ipynb").ok().prints("3").says("Ridge.fit").says("n.ipynb, cell 2");
    let imports_cuml = || sandbox.command(&python).args(["-c", "import cuml.accel"]).ran();
    imports_cuml().exits(1);
    sandbox.run("install --in-place s.py").ok();
    imports_cuml().ok();
}

#[test]
fn an_extension_built_for_numpy_1_gets_a_copy_that_works() {
    let mut sandbox = Sandbox::new();
    if sandbox.command(&*BARE_PYTHON).args(["-c", "import sys; assert sys.version_info < (3, 12)"]).ran().code
        != Some(0)
    {
        return skip("this matplotlib has wheels up to Python 3.11");
    }
    user_with(&mut sandbox, &["numpy==1.26.4", "matplotlib==3.7.1"]);
    let line = "--with 'numpy>=2' -c 'import matplotlib.transforms'";
    sandbox
        .run(line)
        .ok()
        .says("your matplotlib does not import under NumPy 2")
        .says("in place of your 3.7.1");
    sandbox.run(line).ok().says("in place of your 1.26.4, which can change results");
}

#[test]
fn a_clash_is_met_with_a_compatible_copy_or_a_refusal() {
    for installer in ["uv", "pip"] {
        let mut sandbox = Sandbox::new();
        sandbox.set("PIP_NO_INDEX", "1");
        sandbox.set("ACCELRUN_INSTALLER", installer);
        sandbox.use_quick_installer(installer);
        wheel(&mut sandbox, "core", "1.0", &[], "");
        wheel(&mut sandbox, "plot", "1.0", &["core<2"], "");
        user_with(&mut sandbox, &["plot"]);
        wheel(&mut sandbox, "core", "2.0", &[], "");
        let line = "--json r.json --with 'core>=2' -c 'import core, plot; print(core.VERSION, plot.VERSION)'";
        sandbox.run(line).exits(125).says("your plot needs core<2").says("--isolated");
        assert!(environments(&sandbox).is_empty());
        wheel(&mut sandbox, "plot", "1.1", &["core"], "");
        sandbox.run(line).ok().prints("2.0 1.1");
        assert_eq!(
            sandbox.json("r.json")["shadowed"][0],
            json!({"package": "core", "yours": "1.0", "used": "2.0"})
        );
    }
}

#[test]
fn a_change_below_is_noticed() {
    let mut sandbox = Sandbox::new();
    sandbox.set("PIP_NO_INDEX", "1");
    let [old, other] = [("core", "1.0"), ("other", "1.0")]
        .map(|(name, version)| wheel(&mut sandbox, name, version, &[], "def main(): import top"));
    wheel(&mut sandbox, "core", "2.0", &[], "");
    wheel(&mut sandbox, "top", "1.0", &["core"], "");
    let own = user_with(&mut sandbox, &["core"]);
    let install = |wheel: &PathBuf| {
        sandbox.command(&*UV).args(["pip", "install", "--python"]).arg(&own).arg(wheel).ran().ok()
    };
    let line = "--with top -c 'import core, os; print(core.VERSION, os.system(\"other\"))'";
    sandbox.run(line).ok().prints("2.0 ");
    install(&other);
    sandbox.run(line).ok().prints("2.0 0").omits("installing");
    install(&old);
    sandbox.run(line).ok().prints("1.0 0");
}
