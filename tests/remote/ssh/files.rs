//! What is sent, and what comes back.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use crate::support::{self, Runnable};

const LIST: &str = "import os\nprint(*sorted(os.path.join(d, f)[2:] for d, _, fs in os.walk('.') for f in fs if '.pyc' not in f))";

#[test]
fn only_the_script_its_modules_and_the_includes_are_sent() {
    let pair = pair!();
    pair.laptop.write("main.py", format!("import pack.used\n{LIST}"));
    for name in [
        "pack/__init__.py",
        "pack/used.py",
        "pack/unused.py",
        ".env",
        "data/a.csv",
        "data/.git/config",
        "b.csv",
    ] {
        pair.laptop.write(name, "");
    }
    symlink("../.env", pair.laptop.path("data/link")).unwrap();
    let ran = pair
        .run("--include data main.py b.csv")
        .ok()
        .says("such as data/link")
        .says("argument b.csv is a file here");
    assert_eq!(ran.stdout, "data/a.csv main.py pack/__init__.py pack/used.py\n");
}

#[test]
fn files_keep_their_places_around_the_working_folder() {
    let pair = pair!();
    let script = pair
        .laptop
        .write("../code/main.py", "import beside, far\nprint(open('../data/in').read(), far.WORD)");
    pair.laptop.write("../code/beside.py", "");
    pair.laptop.write("../library/far.py", "WORD = 'imported'");
    pair.laptop.write("../data/in", "read");
    let mut command = pair.command("--include ../data/in");
    let ran = command.arg(&script).env("PYTHONPATH", pair.laptop.root("library")).ran().ok();
    assert_eq!(ran.stdout, "read imported\n");
}

#[test]
fn a_laptop_needs_no_python() {
    let pair = pair!();
    pair.laptop.write("pack/__main__.py", "import os, helper");
    pair.laptop.write("helper.py", "print('found')");
    pair.command("-m pack").env("PATH", pair.laptop.root("bin")).ran().ok().prints("found");
}

#[test]
fn arguments_arrive_unchanged() {
    let pair = pair!();
    pair.laptop.write(
        "it's $here.py",
        "import os, sys\nsys.stdout.buffer.write(b'|'.join(map(os.fsencode, sys.argv)))",
    );
    let words: [&[u8]; 10] =
        [b"it's $here.py", b"--", b"", b"a  b", b"$HOME `x`;", b"*", b"\n~.", b"\\\"'", b"\xff", b"--json"];
    let output = pair.command("").args(words.map(OsStr::from_bytes)).output().unwrap();
    assert_eq!(output.stdout, words.join(&b'|'), "{output:?}");
}

#[test]
fn stdin_and_stdout_carry_any_bytes() {
    let pair = pair!();
    let bytes: Vec<u8> = (0..5_000_000_u32).map(|at| (at % 251) as u8).collect();
    let input = fs::File::open(pair.laptop.write("input", &bytes)).unwrap();
    let mut copy =
        pair.command("-c 'import shutil, sys; shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)'");
    assert!(copy.stdin(input).output().unwrap().stdout == bytes);
    let script = fs::File::open(pair.laptop.write("script", "import sys; print(sys.argv)")).unwrap();
    pair.command("- a").stdin(script).ran().ok().prints("['-', 'a']");
}

#[test]
fn settings_travel_merged_and_credentials_stay_out_of_command_lines() {
    let pair = pair!();
    let header = "# /// script\n# [tool.accelrun]\n# html = 'only/here.html'\n# ///\n";
    pair.laptop.write(
        "main.py",
        format!("{header}import os\nprint(open(f'/proc/{{os.getppid()}}/cmdline').read())"),
    );
    pair.laptop.write("accelrun.toml", "timeout = '1h'");
    pair.laptop.write("only/keep", "");
    let ran = pair.run("--nvidia-index https://me:secret@127.0.0.1/simple --device cpu main.py");
    ran.ok().prints("--timeout=1h").prints("--device=cpu").omits("secret");
    assert!(pair.laptop.path("only/here.html").exists());
}

#[test]
fn the_hosts_config_names_its_conda_environment_and_this_machines_does_not() {
    let pair = pair!();
    support::venv(&pair.host.root("home/env"), &[]);
    let setup = "conda = 'absent'\ncontainer = 'absent.sif'\nmodule = ['absent']\n";
    let show = "-c 'import sys; print(sys.prefix)'";
    pair.laptop.write("accelrun.toml", format!("{setup}python = '3.11'"));
    pair.run(&format!("--dry-run {show}")).ok().prints("--python=3.11");
    pair.laptop.write("accelrun.toml", setup);
    pair.host.write("../home/env/conda-meta/history", "");
    let configure = |more: &str| {
        let conda = pair.host.root("home/env");
        let config = format!("container = 'absent.sif'\ndry-run = true\nconda = {conda:?}\n{more}");
        pair.host.write("../home/.config/accelrun/accelrun.toml", config);
    };
    configure("");
    pair.run("-c 'import os, sys; print(sys.prefix, sys.prefix == os.environ[\"CONDA_PREFIX\"])'")
        .ok()
        .prints("home/env True");
    configure("module = ['absent']");
    pair.run(show).exits(125).says("module");
}

#[test]
fn pythons_own_flags_reach_the_host() {
    let pair = pair!();
    let show = "-c 'import sys; print(sys.flags.optimize, sys.flags.dev_mode, sys.warnoptions[-1])'";
    pair.run(&format!("-OO -X dev -W error {show}")).ok().prints("2 True error");
}

#[test]
fn requirements_and_the_python_are_resolved_on_the_host() {
    let pair = pair!();
    pair.laptop.write("needs/main.txt", "-c pins.txt\nsix\n-e .");
    pair.laptop.write("needs/pins.txt", "six==1.16.0");
    support::venv(&pair.host.root("home/env"), &[]);
    let ran = pair.run("--python '~/env' -r needs/main.txt -c 'import six; print(six.__version__)'");
    ran.ok().prints("1.16.0").says("is on this machine, and is not installed there");
    pair.run("--python '~/absent' -c pass").exits(2).says("no interpreter at").says("without a report");
}

#[test]
fn what_the_run_made_comes_back_even_when_it_fails() {
    let pair = pair!();
    pair.laptop.write("out/old", "old");
    let make = "import os\nos.mkdir('out/deep')\nfor name in ('out/deep/a b', 'model', 'other'): open(name, 'w').write('new')\nexit(3)";
    pair.laptop.write("main.py", make);
    pair.run("--fetch out --fetch ./model --fetch absent main.py")
        .exits(3)
        .says("fetched 2 files")
        .says("absent: the run did not");
    assert_eq!(
        ["out/old", "out/deep/a b", "model"].map(|name| pair.laptop.read(name)),
        ["old", "new", "new"]
    );
    assert!(!pair.laptop.path("other").exists());
}

#[test]
fn fetching_everything_leaves_out_what_was_sent() {
    let pair = pair!();
    pair.laptop.write("main.py", "import os\nopen('made', 'w')\nos.symlink('.', 'latest')");
    pair.run("--fetch . --fetch-to results/1 main.py").ok().says("fetched 1 file").says("such as latest");
    assert!(pair.laptop.path("results/1/made").exists() && !pair.laptop.path("results/1/main.py").exists());
}

#[test]
fn a_missing_result_fails_a_good_run_after_its_report() {
    let pair = pair!();
    pair.run("--fetch model.pkl --json r.json -c pass").exits(125).says("model.pkl: the run did not make it");
    assert_eq!(pair.laptop.json("r.json")["exit"]["code"], 0);
}
