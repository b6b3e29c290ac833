//! Modules, modulefiles and conda environments.

use crate::cluster::Cluster;
use crate::support::{self, ACCELRUN, Runnable, Sandbox};
use crate::tools;

const SHOW: &str = "import os, sys\nprint('prefix', sys.prefix, 'colour', os.getenv('COLOUR'))\n";

/// A module `site/1` that brings a Python.
fn write_module(sandbox: &Sandbox) -> String {
    let prefix = sandbox.root("site python");
    support::venv(&prefix, &[]);
    let module = format!("#%Module\nprepend-path PATH {{{}/bin}}\nsetenv COLOUR green\n", prefix.display());
    sandbox.write("modules/site/1", module);
    sandbox.write("show.py", SHOW);
    format!("prefix {} colour green", prefix.display())
}

fn check_module_system(sandbox: &Sandbox, files: &[&str]) {
    let expected = write_module(sandbox);
    sandbox.run("--module site/1 show.py").ok().prints(&expected);
    sandbox.run("--module nothing show.py").exits(125).says("cannot load nothing").says("module avail");
    sandbox.run("--module 'a;b' show.py").exits(2);
    for (number, file) in files.iter().enumerate() {
        sandbox
            .run(&format!(
                "slurm modulefile --module site/1 --device cpu --with six -o modules/{file} show.py"
            ))
            .ok();
        let load = format!(
            ". $MODULESHOME/init/bash; module load mine{number}; python -c 'import six'; accelrun show.py"
        );
        let loaded = sandbox.command("bash").args(["-ec", &load]).ran().ok();
        loaded.prints(&format!("prefix {}", sandbox.root("store").display())).prints("colour green");
    }
}

#[test]
fn lmod_loads_modules_and_the_modulefiles_that_accelrun_writes() {
    let mut sandbox = Sandbox::new();
    need!(tools::add_lmod(&mut sandbox));
    check_module_system(&sandbox, &["mine0.lua", "mine1"]);
    sandbox.run("slurm modulefile --format lua -o modules/mine").exits(2).says(".lua");
    let mut for_gpu = sandbox.accelrun(["slurm", "modulefile", "--dry-run", "--cuda", "cu12"]);
    for_gpu.ran().ok().prints("RAPIDS 26.10 (cu12)");
    for_gpu.env("ACCELRUN_CACHE_DIR", sandbox.root("$(x)")).ran().exits(2).says("cannot safely name");
}

#[test]
fn environment_modules_does_too() {
    let mut sandbox = Sandbox::new();
    need!(tools::add_environment_modules(&mut sandbox));
    check_module_system(&sandbox, &["mine0"]);
}

#[test]
fn a_job_loads_its_modules_even_in_a_bare_environment() {
    let mut cluster = need!(Cluster::start());
    need!(tools::add_lmod(&mut cluster.sandbox));
    let expected = write_module(&cluster.sandbox);
    cluster.run("run --device cpu --module site/1 show.py").ok().prints(&expected);
    cluster.run("submit --device cpu --module nothing show.py").exits(125).says("cannot load nothing");
    // Only the login profile has `module` then, and only HOME says where the user's modules are.
    let profile =
        format!(". /usr/share/lmod/lmod/init/bash; module use {}", cluster.sandbox.path("modules").display());
    std::fs::write(cluster.sandbox.root("home/.bash_profile"), profile).unwrap();
    cluster.run("submit --wait --device cpu --module site/1 --slurm-arg=--export=HOME show.py").ok();
    cluster.run("logs").ok().prints(&expected);
}

#[test]
fn a_conda_environment_is_made_and_found_by_name_or_prefix() {
    let mut sandbox = Sandbox::new();
    sandbox.set("MAMBA_EXE", need!(tools::installed("micromamba")));
    sandbox.set("MAMBA_ROOT_PREFIX", sandbox.root("mamba"));
    sandbox.set("CONDA_PKGS_DIRS", support::shared().join("conda-packages"));
    std::env::vars()
        .filter(|(name, _)| name.contains("SSL") || name.ends_with("_proxy"))
        .for_each(|(name, value)| sandbox.set(&name, value));
    sandbox.write("show.py", SHOW);
    sandbox.write("accelrun.toml", "python = '/nowhere/python'");
    sandbox.run("--conda lab show.py").exits(125).says("no conda environment lab");
    let prefix = sandbox.root("mamba/envs/lab");
    let made = sandbox.run("install --conda lab --conda-channel conda-forge --device cpu show.py").ok();
    assert_eq!(made.stdout, format!("{}/bin/python3\n", prefix.display()));
    std::fs::create_dir_all(prefix.join("etc/conda/activate.d")).unwrap();
    std::fs::write(prefix.join("etc/conda/activate.d/colour.sh"), "export COLOUR=blue").unwrap();
    for named in ["lab", "../mamba/envs/lab"] {
        let mut run = sandbox.command(ACCELRUN);
        let run = run.args(["--conda", named, "show.py"]).env("VIRTUAL_ENV", support::shared().join("bare"));
        run.ran().ok().prints("mamba/envs/lab colour blue");
    }
    sandbox
        .run("install --dry-run --conda lab --in-place --cuda cu13")
        .ok()
        .prints(" install --yes --prefix=");
    let unsolvable = sandbox.run("install --conda gpu --cuda cu13 --conda-channel conda-forge --offline");
    unsolvable.exits(125).says("cudf").says("--conda-channel");
}

#[test]
fn the_conda_command_names_the_cuda_that_fits() {
    let tool = need!(tools::installed("micromamba"));
    let plan = |mut sandbox: Sandbox, options: &str| {
        sandbox.set("MAMBA_EXE", &tool);
        sandbox.write("mine/data.csv", "");
        sandbox.run(&format!("install --dry-run {options}"))
    };
    let expected = "create --yes --name=r --override-channels --channel=rapidsai --channel=conda-forge python=3.12 \
                    cudf=26.10 cuml=26.10 'scikit-learn>=1.6,<=1.9.1' 'cuda-version>=13.0,<14'\n";
    plan(Sandbox::h100(), "--conda r").ok().prints(expected);
    plan(Sandbox::with_gpu("Tesla V100", "7.0", "580.1"), "--conda r")
        .ok()
        .prints("'cuda-version>=12.2,<13'");
    let old = plan(Sandbox::new(), "--conda r --cuda cu11 --accel cudf --python 3.11").ok();
    old.prints("CONDA_OVERRIDE_CUDA=11.").prints("python=3.11 cudf=25.06 'cuda-version>=11.4,<12'");
    plan(Sandbox::new(), "--conda r").exits(125).says("--cuda");
    plan(Sandbox::h100(), "--conda ./mine").exits(2).says("is no conda environment");
}
