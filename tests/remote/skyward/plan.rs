//! Nothing is rented without being shown and agreed to.

use super::{RENT, laptop};
use crate::support::{ACCELRUN, BARE_PYTHON, Ran, Runnable, Sandbox};

/// Can neither install Skyward nor reach a daemon.
fn idle() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set("ACCELRUN_NO_INSTALL", "1");
    sandbox.set("SKYWARD_URL", "nowhere");
    sandbox.write("main.py", "import helper");
    sandbox.write("helper.py", "");
    sandbox
}

#[test]
fn a_dry_run_shows_the_rental_and_needs_no_skyward() {
    let sandbox = idle();
    let ran =
        sandbox.run(&format!("{RENT}:2 --dry-run --nvidia-index https://me:secret@127.0.0.1/x main.py")).ok();
    ran.prints("1 node with 2 x A100 from fake, on demand").prints("--device=gpu").omits("secret");
    let line =
        "--dry-run --json - --fan-out --nodes 3 --concurrency 2 --cuda 13 --rapids 25.10 --with 'rich >= 14'";
    let plan = sandbox.run(&format!("{RENT} {line} main.py")).ok().json();
    assert_eq!((&plan["rental"]["nodes"], &plan["rental"]["concurrency"]), (&3.into(), &2.into()));
    assert_eq!(
        plan["software"]["packages"],
        serde_json::json!(["cuml-cu13==25.10.*", "joblib<1.6", "rich>=14"])
    );
    assert_eq!(plan["files"], serde_json::json!([{"path": "helper.py", "bytes": 0}]));
    assert!(!sandbox.root("store").exists());
}

#[test]
fn without_a_terminal_it_takes_yes() {
    let ran =
        idle().run(&format!("{RENT} --fan-out --nodes 4 --max-hourly-cost 1.5 --fail-on-fallback main.py"));
    ran.exits(2).says("4 nodes").says("at most $6.00 an hour").says("the gates will fail").says("pass --yes");
}

fn answer_at_a_terminal(sandbox: &Sandbox, answer: &str) -> Ran {
    let drive = "import os, pty, sys\nsys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
    let mut terminal = sandbox.command(&*BARE_PYTHON);
    terminal.args(["-c", drive, ACCELRUN]).args(RENT.split(' ')).arg("main.py");
    terminal.stdin(std::fs::File::open(sandbox.write("keys", answer)).unwrap()).ran()
}

#[test]
fn at_a_terminal_it_asks_and_the_default_is_no() {
    let sandbox = with_skyward!(laptop(idle()));
    answer_at_a_terminal(&sandbox, "\n").exits(125).prints("Rent this?").prints("nothing was rented");
    answer_at_a_terminal(&sandbox, "y\n")
        .exits(125)
        .prints("no daemon answers at nowhere")
        .omits("may still cost");
}

#[test]
fn requests_that_would_waste_money_are_refused() {
    let sandbox = idle();
    for (line, complaint) in [
        ("--nodes 2 main.py", "would buy nothing"),
        ("--device cpu main.py", "is set to cpu"),
        ("--cuda cu11 main.py", "cannot install RAPIDS"),
        ("--rapids 25.08 main.py", "cannot install RAPIDS"),
        ("--max-hourly-cost nan main.py", "expected a price"),
        ("--accelerator L4:0 main.py", "perhaps a count"),
        ("--json no/folder.json main.py", "there is no folder"),
        ("--fan-out --fetch out main.py", "cannot be used with"),
        ("--fan-out -c pass", "a Python file or a module"),
        (r#"--fan-out --with 'six; os_name == "posix"' main.py"#, "cannot install `six"),
    ] {
        sandbox.run(&format!("{RENT} --yes {line}")).exits(2).says(complaint);
    }
}

#[test]
fn names_are_checked_against_the_installed_skyward() {
    let sandbox = with_skyward!(laptop(idle()));
    sandbox
        .run(&format!("{RENT} --yes --provider \"it's\" main.py"))
        .exits(2)
        .says("no provider `it's`")
        .says("runpod");
    sandbox
        .run(&format!("{RENT} --yes --accelerator H1000 main.py"))
        .exits(2)
        .says("no NVIDIA GPU")
        .says("h100");
    sandbox.run(&format!("{RENT} --yes --accelerator gaudi main.py")).exits(2).says("no NVIDIA GPU");
}

#[test]
fn skyward_is_installed_where_it_is_missing() {
    let mut sandbox = Sandbox::new();
    sandbox.set("SKYWARD_URL", "nowhere");
    sandbox.set("ACCELRUN_PYTHON", with_skyward!(super::NEW_PYTHON.as_ref()));
    sandbox.run(&format!("{RENT} --yes --isolated -c pass")).exits(125).says("no daemon answers at nowhere");
}
