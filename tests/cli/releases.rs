//! Real installs, each started and seen by the probe: every release from 25.10 on, and RAPIDS over the
//! environments that users have. `tests/releases` runs these.

use serde_json::{Value, json};

use crate::projects::{hinted, new_uv_project, provide_poetry, shell};
use crate::support::*;
use crate::tools::*;

const SCRIPT: &str = "import pandas, sklearn.cluster, sklearn.decomposition, sklearn.ensemble, sklearn.manifold, sklearn.neighbors, sklearn.svm\n\
                      from sklearn.linear_model import Ridge\nfrom sklearn.model_selection import cross_val_score\n\
                      table = pandas.DataFrame({'a': [1.0, 2.0, 3.0, 4.0]})\n\
                      cross_val_score(Ridge(positive=True), table, [1.0, 2.0, 3.0, 4.0], cv=2, n_jobs=2, error_score='raise')\n";
/// Fails if an older nvJitLink than the newest that is installed has been loaded.
const WITH_TORCH: &str = "import torch\ntorch.ones(2).sum()\n\
                          assert not [line for line in open('/proc/self/maps') if 'libnvJitLink' in line and '/own/' in line and NEWER]\n";

/// Runs the script with these options, and checks its report.
#[track_caller]
fn reports(sandbox: &Sandbox, options: &str, release: &str) -> (Ran, Value) {
    let ran = sandbox.run(&format!("--skip-cuda-check --json r.json {options} s.py")).ok();
    let report = sandbox.json("r.json");
    assert_eq!((&report["release"], &report["complete"]), (&json!(release), &json!(true)), "{report:#}");
    let fits = call(&report["calls"], "Ridge.fit");
    assert_eq!((&fits["cpu_calls"], &fits["sites"][0]["line"]), (&json!(2), &json!(5)));
    assert_eq!(call(&report["calls"], "DataFrame")["sites"][0]["line"], 4);
    assert!(!report["calls"].to_string().contains("which accelrun needs"), "{:#}", report["calls"]);
    (ran, report)
}

fn starts(release: &str, cuda: &str, python: &str, installer: &str) {
    let mut sandbox = Sandbox::h100();
    sandbox.set("ACCELRUN_PYTHON", find_python(python).unwrap());
    sandbox.write("s.py", SCRIPT);
    reports(
        &sandbox,
        &format!("--isolated --rapids {release} --cuda {cuda} --installer {installer}"),
        release,
    );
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

struct User {
    driver: &'static str,
    packages: &'static str,
    /// More of the script.
    code: &'static str,
    release: &'static str,
    /// The packages whose versions have to stay.
    keeps: &'static str,
}

fn with_own(driver: &str, packages: &str) -> Sandbox {
    let mut sandbox = Sandbox::with_gpu("NVIDIA H100 80GB HBM3", "9.0", driver);
    sandbox.command(find_python("3.12").unwrap()).args(["-m", "venv", "--without-pip", "../own"]).ran().ok();
    shell(&sandbox, &format!("uv pip install --quiet --python ../own {packages}"));
    sandbox.set("ACCELRUN_PYTHON", sandbox.root("own"));
    sandbox.write("s.py", SCRIPT);
    sandbox
}

/// The first try has to work, with no pre-release, and leave the named packages as they are.
fn works_at_once(user: &User, installer: &str) {
    let mut sandbox = with_own(user.driver, user.packages);
    let has_newer =
        "NEWER = 'linker' in str(__import__('os').listdir(__import__('site').getsitepackages()[0]))\n";
    sandbox.write("s.py", format!("{SCRIPT}{has_newer}{}", user.code));
    let flag = sandbox.use_installer(installer);
    let (ran, report) = reports(&sandbox, flag, user.release);
    ran.omits("is tried").omits("own copies");
    let shadowed: Vec<_> = report["shadowed"]
        .as_array()
        .unwrap()
        .iter()
        .map(|change| change["package"].as_str().unwrap())
        .collect();
    assert!(!user.keeps.split(' ').any(|name| shadowed.contains(&name)), "{shadowed:?}");
    let store = environments(&sandbox)[0]["path"].as_str().unwrap().to_owned();
    let manifest = sandbox.json(&format!("{store}/accelrun-env.json"));
    for (name, version) in manifest["installed"].as_object().unwrap() {
        assert!(
            !["a", "b", "rc", "dev"].iter().any(|mark| version.as_str().unwrap().contains(mark)),
            "{name} {version}"
        );
    }
}

macro_rules! users {
    ($($name:ident: $user:expr;)*) => {$(
        mod $name {
            use super::*;
            #[test] #[ignore = "downloads several GB"] fn newest_uv() { works_at_once(&$user, "uv"); }
            #[test] #[ignore = "downloads several GB"] fn oldest_uv() { works_at_once(&$user, "oldest uv"); }
            #[test] #[ignore = "downloads several GB"] fn pip() { works_at_once(&$user, "pip"); }
        }
    )*};
}

const TODAY: User = User { driver: "580.178.04", packages: "", code: "", release: "26.10", keeps: "" };

users! {
    newest_of_everything: User {
        packages: "numpy pandas scikit-learn scipy matplotlib pyarrow",
        code: "import matplotlib.pyplot",
        keeps: "scipy matplotlib pyarrow",
        ..TODAY
    };
    a_year_old: User {
        packages: "numpy==2.3.5 pandas==2.3.3 scikit-learn==1.8.0 scipy==1.16.3 pyarrow==22.0.0 joblib==1.5.3",
        release: "26.06",
        keeps: "numpy pandas scikit-learn scipy pyarrow",
        ..TODAY
    };
    two_years_old: User {
        packages: "numpy==1.26.4 pandas==2.2.3 scikit-learn==1.5.2 scipy==1.14.1 numba==0.59.1 joblib==1.4.2",
        release: "26.06",
        keeps: "numpy pandas scikit-learn scipy",
        ..TODAY
    };
    umap_learn: User { packages: "umap-learn", code: "import umap\numap.UMAP()", keeps: "scipy", ..TODAY };
    torch_on_cu12: User {
        driver: "570.172.08",
        packages: "torch==2.9.1 numpy==2.3.5 pandas==2.3.3",
        code: WITH_TORCH,
        release: "26.06",
        keeps: "torch numpy pandas nvidia-cublas-cu12 nvidia-nccl-cu12",
    };
    torch_on_cu13: User {
        packages: "torch==2.11.0",
        code: WITH_TORCH,
        keeps: "torch nvidia-cublas nvidia-nccl-cu13",
        ..TODAY
    };
}

mod colab_like {
    #[test]
    #[ignore = "downloads several GB"]
    fn newest_uv() {
        crate::layers::colab_like("uv");
    }

    #[test]
    #[ignore = "downloads several GB"]
    fn oldest_uv() {
        crate::layers::colab_like("oldest uv");
    }

    #[test]
    #[ignore = "downloads several GB"]
    fn pip() {
        crate::layers::colab_like("pip");
    }
}

#[test]
#[ignore = "downloads several GB"]
fn torch_can_be_asked_for_beside_rapids() {
    let sandbox = with_own("570.172.08", "'pandas<3'");
    sandbox.write("s.py", format!("{SCRIPT}import torch\ntorch.ones(2).sum()"));
    reports(&sandbox, "--with torch==2.9.1", "26.06").0.omits("is tried");
}

#[test]
#[ignore = "downloads several GB"]
fn a_release_that_cannot_be_installed_makes_way_for_the_next_and_that_is_remembered() {
    let mut sandbox = with_own("580.178.04", "six");
    wheel(&mut sandbox, "in_house", "1.0", &["pandas<3"], "");
    reports(&sandbox, "--with in_house==1.0", "26.06")
        .0
        .says("RAPIDS 26.10 does not serve, so 26.08 is tried");
    reports(&sandbox, "--with in_house==1.0 --no-install", "26.06").0.omits("is tried");
    sandbox.run("--with in_house==1.0 --dry-run s.py").ok().prints("26.10 was tried first");
}

#[test]
#[ignore = "downloads several GB"]
fn a_damaged_package_of_the_users_gets_a_copy() {
    let sandbox = with_own("580.178.04", "cachetools");
    sandbox.write(
        "../own/lib/python3.12/site-packages/cachetools/__init__.py.new",
        "raise ImportError('damaged')",
    );
    shell(&sandbox, "cd ../own/lib/*/site-packages/cachetools && mv __init__.py.new __init__.py");
    reports(&sandbox, "", "26.10").0.says("does not import: ImportError: damaged");
}

#[test]
#[ignore = "downloads several GB"]
fn a_poetry_project_goes_from_nothing_to_a_report() {
    let sandbox = Sandbox::h100();
    provide_poetry(&sandbox);
    shell(
        &sandbox,
        "poetry init -n --name churn --python '>=3.11,<3.15' && poetry add --lock 'pandas<3' 'scikit-learn<1.10'",
    );
    sandbox.write("churn/__init__.py", "");
    sandbox.write("s.py", SCRIPT);
    shell(&sandbox, hinted(&sandbox.run("s.py").exits(125)));
    reports(&sandbox, "", "26.06").0.says("using the project's environment");
}

#[test]
#[ignore = "downloads several GB"]
fn a_ci_job_gets_the_projects_packages_from_uvs_lock() {
    let mut sandbox = Sandbox::h100();
    let python = find_python("3.12").unwrap();
    new_uv_project(&sandbox, &python);
    shell(&sandbox, "uv add --no-sync 'pandas<3' numpy scikit-learn xgboost");
    sandbox.write("s.py", format!("{SCRIPT}import churn, xgboost"));
    sandbox.set("ACCELRUN_PYTHON", python);
    sandbox.run("install --isolated --cuda cu13 -r uv.lock --lock ci.lock s.py").ok().says("numpy 2.4.");
    reports(&sandbox, "--isolated --lock ci.lock", "26.06");
    sandbox.run("--isolated --lock ci.lock --device cpu s.py").ok();
}

#[test]
#[ignore = "downloads several GB"]
fn cumls_nccl_is_whole_beside_that_of_an_xgboost_for_another_cuda() {
    let check = "import base64, hashlib, importlib.metadata as m\n\
                 file, = (each for each in m.files('nvidia-nccl-cu13') if each.name == 'libnccl.so.2')\n\
                 digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_binary()).digest()).decode()\n\
                 print(digest.startswith(file.hash.value), len(m.files('nvidia-nccl-cu12')) > 0)";
    let mut sandbox = Sandbox::h100();
    sandbox.set("ACCELRUN_SKIP_CUDA_CHECK", "1");
    let lock = "install --accel cuml,xgboost,polars --with xgboost==3.2.0 --lock pins.lock";
    let python = sandbox.run(lock).ok().stdout;
    sandbox.command(python.trim()).args(["-c", check]).ran().ok().prints("True True");
    assert!(sandbox.read("pins.lock").contains("\ncudf-polars-cu13=="));
    let plan = sandbox.run("--dry-run --json - --lock pins.lock -c 'import polars, xgboost'").ok().json();
    assert_eq!(plan["accelerators"], json!(["xgboost", "polars"]));
}
