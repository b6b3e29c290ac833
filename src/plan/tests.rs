use super::*;
use crate::config::values::{Cuda, DeviceChoice};
use crate::discover::gpu::{Gpu, Gpus};
use crate::discover::python::requirement::Requirement;

struct Case {
    options: EnvOptions,
    hardware: Hardware,
    python: Python,
    needs: Needs,
    requested: Requested,
    lock: Option<Lock>,
    installing: bool,
    rejected: Vec<Rejected>,
}

fn machine(driver: &str, capabilities: &[&str]) -> Hardware {
    let gpu = |(index, level): (usize, &&str)| Gpu {
        index: index as u32,
        uuid: Some(format!("GPU-{index}")),
        name: format!("card {level}"),
        memory_mib: None,
        compute_capability: level.parse().ok(),
        mig: None,
    };
    Hardware::Present(Gpus {
        driver: Some(driver.into()),
        visible: capabilities.iter().enumerate().map(gpu).collect(),
        ..Gpus::default()
    })
}

fn requirements(texts: &[&str]) -> Vec<Requirement> {
    texts.iter().map(|text| Requirement::parse(text).unwrap()).collect()
}

fn case(imports: &[&str], packages: &[(&str, &str)]) -> Case {
    Case {
        options: EnvOptions::default(),
        hardware: machine("580.178.04", &["9.0"]),
        python: Python::example("3.12", packages),
        needs: Needs { imports: imports.iter().map(ToString::to_string).collect(), ..Needs::default() },
        requested: Requested::default(),
        lock: None,
        installing: false,
        rejected: Vec::new(),
    }
}

impl Case {
    fn on(self, driver: &str, capabilities: &[&str]) -> Self {
        Self { hardware: machine(driver, capabilities), ..self }
    }

    fn with(mut self, texts: &[&str]) -> Self {
        self.requested.named = requirements(texts);
        self
    }

    fn plan(&self) -> Result<Plan> {
        let Self { options, hardware, python, needs, requested, lock, installing, .. } = self;
        let origin = &|name: &str| format!("--{name}");
        resolve(&Facts {
            options,
            origin,
            hardware,
            python,
            needs,
            requested,
            lock: lock.as_ref(),
            installing: *installing,
            for_whole_project: false,
            forecasts: false,
            rewrites_anywhere: false,
            compares: false,
            in_slurm_job: false,
            for_elsewhere: *installing && options.cuda.is_some(),
            rejected: &self.rejected,
            extras_refused: None,
        })
    }

    fn stack(&self) -> String {
        let plan = self.plan().unwrap();
        format!("{} {}", plan.cuda.unwrap(), plan.release.unwrap())
    }

    fn missing(&self) -> Vec<String> {
        self.plan().unwrap().packages.missing
    }

    fn refusal(&self) -> String {
        let error = self.plan().unwrap_err();
        format!("{error}; {}", crate::support::error::hint(&error).unwrap())
    }
}

#[test]
fn the_driver_and_the_lowest_capability_choose_the_stack() {
    for (driver, capabilities, expected) in [
        ("580.65", &["9.0"][..], "cu13 26.10"),
        ("580.65", &["9.0", "7.0"], "cu12 26.10"),
        ("570.1", &["12.0"], "cu12 26.10"),
        ("535.54", &["7.5"], "cu12 26.10"),
        ("525.105", &["7.5"], "cu12 25.10"),
        ("470.82", &["7.5"], "cu11 25.06"),
    ] {
        assert_eq!(
            case(&["sklearn"], &[]).on(driver, capabilities).stack(),
            expected,
            "{driver} {capabilities:?}"
        );
    }
    assert!(case(&["sklearn"], &[]).on("450.80", &["7.5"]).refusal().contains("needs driver 470.42"));
}

#[test]
fn python_narrows_the_releases() {
    let under = |version| Case { python: Python::example(version, &[]), ..case(&["pandas"], &[]) };
    assert_eq!(under("3.10").stack(), "cu13 26.02");
    assert!(under("3.9").refusal().contains("--python 3.12"));
}

#[test]
fn an_unsupported_gpu_or_system_means_the_cpu() {
    let mut old_system = case(&["sklearn"], &[]);
    old_system.python.glibc = Some("2.17".into());
    for (mut case, reason) in
        [(case(&["sklearn"], &[]).on("580.1", &["6.0"]), "capability 6.0"), (old_system, "glibc")]
    {
        let plan = case.plan().unwrap();
        assert!(plan.cpu_reason.unwrap().contains(reason));
        assert_eq!((plan.cuda, plan.packages.missing), (None, vec!["scikit-learn".to_owned()]));
        case.options.device = DeviceChoice::Gpu;
        assert!(case.refusal().contains(reason));
    }
}

#[test]
fn an_old_gpu_beside_a_new_one_is_hidden() {
    let plan = case(&["pandas"], &[]).on("580.1", &["8.9", "6.1"]).plan().unwrap();
    assert_eq!((plan.cuda, plan.visible_devices.as_deref()), (Some(Cuda::Cu13), Some("GPU-0")));
}

#[test]
fn the_newest_release_that_keeps_the_users_versions_wins() {
    let keeping = |packages| case(&["sklearn"], packages).stack();
    assert_eq!(keeping(&[("pandas", "2.2.3"), ("numpy", "1.26.4"), ("scikit-learn", "1.5.2")]), "cu13 26.06");
    assert_eq!(keeping(&[("scikit-learn", "1.4.2")]), "cu13 25.12");
    // Nothing takes this scikit-learn, and pandas weighs more.
    assert_eq!(keeping(&[("pandas", "3.0.6"), ("scikit-learn", "1.4.2")]), "cu13 26.10");
    assert_eq!(
        keeping(&[("nvidia-cuda-runtime-cu12", "12.8.90"), ("nvidia-nvjitlink-cu12", "12.8.93")]),
        "cu12 26.10"
    );
}

#[test]
fn limits_that_a_resolver_would_get_around_are_known_beforehand() {
    let plan = case(&["sklearn"], &[("numpy", "2.5.5"), ("pandas", "2.3.3")]).plan().unwrap();
    assert_eq!(
        (&plan.packages.limits[..], &plan.will_shadow[..]),
        (&["numpy<2.5".to_owned()][..], &["numpy 2.5.5".to_owned()][..])
    );
    let torch =
        [("pandas", "2.2.2"), ("numba", "0.60.0"), ("scipy", "1.13.1"), ("nvidia-nvjitlink-cu12", "12.8.93")];
    let plan = case(&["pandas"], &torch).on("570.1", &["9.0"]).plan().unwrap();
    assert_eq!(plan.release.unwrap().to_string(), "26.02");
    assert_eq!(
        (&plan.packages.limits[0][..], &plan.will_shadow[0][..]),
        ("nvidia-nvjitlink-cu12>=12.9", "nvidia-nvjitlink-cu12 12.8.93")
    );
    assert_eq!(case(&["pandas"], &[]).with(&["torch==2.9.1"]).stack(), "cu12 26.10");
    let with_dask = case(&["sklearn"], &[("cloudpickle", "2.1.0")]).on("530.1", &["9.0"]).plan().unwrap();
    assert_eq!(with_dask.will_shadow, ["cloudpickle 2.1.0"]);
}

#[test]
fn a_refusal_names_the_fewest_pins_that_are_in_the_way() {
    for (pins, blamed) in [
        (&["pandas==2.3.3", "joblib==1.6.0"][..], "needs joblib<1.6, and you ask for joblib==1.6.0;"),
        (&["numpy==1.26.4", "scikit-learn~=1.3.2"], "and you ask for scikit-learn~=1.3.2;"),
        (&["numpy==2.5.5", "pandas==1.5.3"], "you ask for numpy==2.5.5 and pandas==1.5.3;"),
        (
            &["cudf-cu12==24.10.*"],
            "cannot install RAPIDS 24.10, which the requirement cudf-cu12==24.10.* asks for",
        ),
    ] {
        let refusal = case(&["sklearn"], &[]).with(pins).refusal();
        assert!(refusal.contains(blamed), "{refusal}");
    }
    assert_eq!(case(&["pandas"], &[]).with(&["pandas==2.3.3", "joblib==1.6.0"]).stack(), "cu13 26.06");
}

#[test]
fn a_projects_pins_choose_the_release_that_its_environment_would() {
    let pins = [("numpy", "2.5.5"), ("pandas", "2.3.3"), ("scikit-learn", "1.10.0"), ("xgboost", "3.4.1")];
    let mut from_files = case(&["sklearn"], &[]);
    from_files.requested.preferred =
        pins.map(|(name, version)| Requirement::parse(&format!("{name}=={version}")).unwrap()).into();
    let (installed, locked) = (case(&["sklearn"], &pins).plan().unwrap(), from_files.plan().unwrap());
    assert_eq!(
        (from_files.stack().as_str(), locked.release, &locked.will_shadow),
        ("cu13 26.06", installed.release, &installed.will_shadow)
    );
    assert_eq!(locked.packages.preferred, requirements(&["pandas==2.3.3", "xgboost==3.4.1"]));
}

#[test]
fn after_a_failure_comes_the_next_release_of_the_same_suffix_on_pypi() {
    let mut case = case(&["sklearn"], &[]);
    let mut tried = Vec::new();
    while let Ok(Plan { cuda: Some(cuda), release: Some(release), .. }) = case.plan() {
        tried.push(format!("{cuda} {release}"));
        case.rejected.push(Rejected { cuda, release, why: String::new() });
    }
    assert_eq!((&tried[1][..], &tried[tried.len() - 1][..]), ("cu13 26.08", "cu13 25.10"));
}

#[test]
fn a_plan_names_what_is_wrong_with_an_installed_set() {
    let warned = |case: Case| case.plan().unwrap().warnings.join("\n");
    let on_blackwell = |packages| case(&["pandas"], packages).on("570.1", &["12.0"]);
    assert!(
        warned(on_blackwell(&[("cudf-cu12", "24.4.1")]))
            .contains("24.04 has no code for compute capability 12.0")
    );
    let old_compiler = [("cudf-cu12", "25.10.0"), ("nvidia-cuda-nvrtc-cu12", "12.6.77")];
    assert!(warned(on_blackwell(&old_compiler)).contains("12.6.77 cannot compile"));
    let new_joblib = [("cuml-cu12", "26.6.0"), ("cudf-cu12", "26.6.0"), ("joblib", "1.6.0")];
    assert!(
        warned(case(&["sklearn"], &new_joblib))
            .contains("uv pip install 'joblib<1.6' --python /usr/bin/python3")
    );
    assert_eq!(warned(case(&["pandas"], &new_joblib)), "");
    let mut conda = case(&["pandas"], &[("cudf", "26.2.0")]);
    conda.python.conda_packages = [("cudf", "26.02.00"), ("libcudf", "25.12.00")]
        .map(|(name, version)| (name.into(), version.into()))
        .into();
    assert!(
        warned(conda).contains("mixed releases: cudf 26.2.0, libcudf 25.12.00. To mend it: `conda uninstall")
    );
}

#[test]
fn requirements_narrow_the_stack_too() {
    assert_eq!(case(&["pandas"], &[]).with(&["pandas<3"]).stack(), "cu13 26.06");
    assert_eq!(case(&["pandas"], &[]).with(&["cudf-cu12==25.12.*"]).stack(), "cu12 25.12");
    assert!(case(&["pandas"], &[]).with(&["pandas==1.5.3"]).refusal().contains("you ask for pandas==1.5.3"));
    assert!(case(&["pandas"], &[]).with(&["cudf"]).refusal().contains("placeholder"));
}

#[test]
fn installed_rapids_outranks_the_driver() {
    let colab = [
        ("cudf-cu12", "25.10.0"),
        ("cupy-cuda12x", "13.6.0"),
        ("pandas", "2.2.2"),
        ("scikit-learn", "1.6.1"),
    ];
    assert!(case(&["pandas"], &colab).missing().is_empty());
    assert_eq!(case(&["sklearn"], &colab).missing(), ["cuml-cu12==25.10.*", "scikit-learn>=1.4,<1.8"]);
    assert_eq!(case(&["pandas"], &[("cupy-cuda12x", "14.2.0")]).stack(), "cu12 26.10");
    assert_eq!(case(&["pandas"], &[("cudf", "0.6.1.post1")]).missing(), ["cudf-cu13==26.10.*"]);
}

#[test]
fn conda_packages_have_no_suffix_of_their_own() {
    let mut conda = case(&["pandas"], &[("cudf", "25.12.0"), ("pandas", "2.3.3")]);
    conda.python.conda_packages.insert("cuda-version".into(), "12.9".into());
    assert_eq!((conda.stack().as_str(), conda.missing().len()), ("cu12 25.12", 0));
}

#[test]
fn suffixes_are_never_mixed() {
    let mut other_suffix = case(&["sklearn"], &[("cudf-cu12", "25.10.0")]);
    other_suffix.options.cuda = Some(Cuda::Cu13);
    let two_cupys = case(&["pandas"], &[("cupy-cuda12x", "14.2.0"), ("cupy-cuda13x", "14.2.0")]);
    let old_driver = case(&["pandas"], &[("cudf-cu13", "26.10.0")]).on("535.1", &["8.0"]);
    for case in [other_suffix, two_cupys, old_driver] {
        assert!(case.refusal().contains("--isolated"), "{}", case.refusal());
    }
}

#[test]
fn a_release_past_the_table_comes_with_a_warning() {
    let mut future = case(&["sklearn"], &[]);
    future.options.rapids = "27.02".parse().ok();
    assert_eq!(future.missing(), ["cuml-cu13==27.02.*", "scikit-learn"]);
    assert!(future.plan().unwrap().warnings[0].contains("newer"));
    future.python = Python::example("3.11", &[]);
    assert!(future.refusal().contains("needs Python 3.12"));
    future.options.rapids = "26.03".parse().ok();
    assert!(future.refusal().contains("26.04, 26.02"));
}

#[test]
fn cuda_stands_in_for_a_gpu_only_when_nothing_runs() {
    let mut login_node = Case { hardware: Hardware::absent("none"), ..case(&["pandas"], &[]) };
    login_node.options.cuda = Some(Cuda::Cu12);
    assert_eq!(login_node.plan().unwrap().device, Device::Cpu);
    login_node.installing = true;
    assert_eq!(login_node.stack(), "cu12 26.10");
}

#[test]
fn imports_choose_the_accelerators_and_only_known_ones_choose_packages() {
    let accelerators = |imports| {
        case(imports, &[]).plan().unwrap().accelerators.into_iter().map(<&str>::from).collect::<Vec<_>>()
    };
    assert_eq!(accelerators(&["umap", "requests"]), ["cuml"]);
    assert_eq!(accelerators(&["sklearn", "pandas"]), ["cudf", "cuml"]);
    assert_eq!(accelerators(&["seaborn"]).len(), 2);
    assert_eq!(case(&["numpy"], &[]).plan().unwrap().device, Device::Cpu);
    assert_eq!(case(&["cudf", "matplotlib", "yaml"], &[]).missing(), ["cudf-cu13==26.10.*", "matplotlib"]);
    assert_eq!(case(&["sklearn", "pandas", "numpy"], &[]).missing(), case(&["sklearn"], &[]).missing());
}

#[test]
fn blackwell_gets_a_compiler_that_knows_it() {
    let constraints = case(&["pandas"], &[]).on("570.1", &["12.0"]).plan().unwrap().packages.constraints;
    assert!(constraints.contains(&"nvidia-cuda-nvrtc-cu12>=12.8".to_owned()));
}

#[test]
fn a_lock_is_installed_exactly_and_without_rapids_on_the_cpu() {
    let lock = Some(Lock {
        pins: requirements(&[
            "cudf-cu12==26.6.0",
            "nvidia-cublas-cu12==12.9.1.4",
            "numpy==2.2.6",
            "pandas==2.3.3",
        ]),
        ..Lock::default()
    });
    let mut locked = Case { lock, ..case(&["pandas"], &[("numpy", "2.2.6")]) };
    assert_eq!((locked.stack().as_str(), locked.missing().len()), ("cu12 26.06", 3));
    locked.options.device = DeviceChoice::Cpu;
    assert_eq!(locked.missing(), ["pandas==2.3.3"]);
    assert!(locked.with(&["rich"]).refusal().contains("does not pin rich"));
}

#[test]
fn a_place_with_its_own_python_gets_the_newest_build_that_the_gpu_takes() {
    let build = |cuda, hardware: Hardware| {
        newest_build(cuda, None, hardware.gpus()).map(|(cuda, row)| format!("{cuda} {}", row.version)).ok()
    };
    assert_eq!(build(None, machine("580.65", &["7.0"])).unwrap(), "cu12 26.10");
    assert_eq!(build(None, machine("470.82", &["7.5"])).unwrap(), "cu11 25.06");
    assert_eq!(build(Some(Cuda::Cu13), machine("470.82", &["6.0"])).unwrap(), "cu13 26.10");
    assert_eq!(build(None, machine("580.65", &["6.0"])), None);
    assert_eq!(build(None, Hardware::absent("")), None);
}

#[test]
fn xgboost_alone_needs_no_rapids_and_gets_a_wheel_that_the_driver_runs() {
    let mut alone = case(&["sklearn", "xgboost"], &[]);
    alone.needs.submodules = ["sklearn.metrics".to_owned()].into();
    let plan = alone.plan().unwrap();
    assert_eq!((plan.device, plan.release, plan.packages.limits.len()), (Device::Gpu, None, 0));
    assert_eq!(plan.packages.missing, ["scikit-learn", "xgboost"]);
    alone.needs.submodules.insert("sklearn.svm".to_owned());
    assert_eq!(alone.stack(), "cu13 26.10");
    let older = || case(&["xgboost"], &[]).on("570.1", &["9.0"]);
    assert_eq!(older().plan().unwrap().packages.limits, ["xgboost<3.4"]);
    assert!(older().with(&["xgboost==3.4.1"]).plan().unwrap().packages.limits.is_empty());
}

#[test]
fn the_users_polars_is_never_replaced() {
    for (imports, version, release, has_engine) in [
        (&["polars"][..], "1.44.2", Some("26.10"), true),
        (&["polars"], "1.31.0", Some("26.04"), true),
        (&["pandas", "polars"], "1.31.0", Some("26.10"), false),
        (&["pandas", "polars"], "2.2.0", Some("26.10"), false),
        (&["polars"], "2.2.0", None, false),
    ] {
        let plan = case(imports, &[("polars", version)]).plan().unwrap();
        assert_eq!(plan.release.map(String::from).as_deref(), release, "{imports:?} {version}");
        assert_eq!((plan.installs_optional(), plan.passed_over.is_empty()), (has_engine, has_engine));
        assert!(plan.will_shadow.is_empty(), "{:?}", plan.will_shadow);
    }
    let pinned = case(&["polars"], &[]).with(&["polars>=2"]).plan().unwrap();
    assert!(pinned.cpu_reason.unwrap().contains("needs polars>=1.35,<1.45, and you have polars>=2"));
    let beside = case(&["polars"], &[("polars", "1.44.2"), ("pandas", "2.1.0"), ("numpy", "2.5.5")]);
    assert_eq!(beside.missing(), ["cudf-polars-cu13==26.10.*"]);
    assert!(beside.plan().unwrap().will_shadow.is_empty());
}

#[test]
fn boosters_need_no_install_and_graphs_get_an_engine_beside_the_users_networkx() {
    let boosters = case(&["lightgbm", "catboost"], &[("lightgbm", "4.7.0"), ("catboost", "1.2.10")]);
    assert_eq!((boosters.plan().unwrap().accelerators.len(), boosters.missing()), (2, Vec::new()));
    assert_eq!(case(&["networkx"], &[("networkx", "3.4.2")]).missing(), ["nx-cugraph-cu13==26.10.*"]);
    let too_old = case(&["pandas", "networkx"], &[("networkx", "2.8.8")]).plan().unwrap();
    assert!(too_old.passed_over[0].1.contains("networkx 2.8.8") && too_old.will_shadow.is_empty());
}

#[test]
fn a_lock_without_an_optional_accelerator_still_runs() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pins.lock");
    let released = include_str!("../../tests/data/released/pins.lock").lines().next().unwrap();
    std::fs::write(&file, format!("{released}\ncudf-cu13==26.10.2\npandas==3.0.1\npolars==1.44.2\n"))
        .unwrap();
    let mut locked = case(&["pandas", "polars", "xgboost"], &[]);
    locked.lock = Some(Lock::read(&file).unwrap());
    let plan = locked.plan().unwrap();
    assert!(plan.warnings[0].contains("the lock file does not pin"), "{:?}", plan.warnings);
}
