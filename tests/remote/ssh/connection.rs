//! Reaching the host, and finding accelrun there.

use std::fs;

use super::pair::write_program;
use crate::process::is_empty;
use crate::support::{ACCELRUN, Runnable};

#[test]
fn the_hosts_own_accelrun_is_used_over_one_connection() {
    let pair = pair!();
    let ran = pair.run("-c 'import os; print(os.environ[\"HOME\"])'").ok().omits("copying");
    assert_eq!(ran.stdout.trim(), pair.host.root("home").to_str().unwrap());
    assert_eq!(pair.connections(), 1);
    assert!(is_empty(&pair.host.root("tmp")) && is_empty(&pair.laptop.root("tmp")));
}

#[test]
fn a_host_with_another_version_gets_a_copy_once() {
    let pair = pair!();
    write_program(&pair.host.root("bin/accelrun"), "echo accelrun 0.0.1");
    pair.run("-c 'print(6 * 7)'").ok().says("copying accelrun to box").prints("42");
    pair.run("-c 'print(6 * 7)'").ok().omits("copying").prints("42");
}

#[test]
fn the_hosts_sh_may_be_bash() {
    let pair = pair!();
    fs::remove_file(pair.host.root("bin/accelrun")).unwrap();
    std::os::unix::fs::symlink("/bin/bash", pair.host.root("bin/sh")).unwrap();
    pair.run("-c 'print(6 * 7)'").ok().says("copying accelrun to box").prints("42");
}

#[test]
fn a_binary_for_another_machine_is_not_sent() {
    let pair = pair!();
    fs::remove_file(pair.host.root("bin/accelrun")).unwrap();
    let mut foreign = fs::read(ACCELRUN).unwrap()[..64].to_vec();
    foreign[18] ^= 0x3e ^ 0xb7;
    pair.laptop.write("foreign", foreign);
    pair.run("--send-binary foreign -c pass").exits(125).says("cannot run on box, which is Linux");
    pair.laptop.write("notes", "text");
    pair.run("--send-binary notes -c pass").exits(2).says("not a program for Linux");
}

#[test]
fn a_copy_that_is_not_this_accelrun_is_not_kept() {
    let pair = pair!();
    fs::remove_file(pair.host.root("bin/accelrun")).unwrap();
    pair.run("--send-binary /bin/true -c pass").exits(125).says("does not run as accelrun");
    let kept = pair.host.root("store/bin-v1").read_dir().unwrap().flatten();
    assert_eq!(kept.map(|folder| is_empty(&folder.path())).collect::<Vec<_>>(), [true]);
}

#[test]
fn a_refused_login_is_not_a_failed_script() {
    let pair = pair!();
    pair.run("-c 'raise SystemExit(255)'").exits(255).omits("connect");
    fs::write(pair.laptop.root("key.pub"), "").unwrap();
    pair.run("--json r.json -c pass").exits(125).says("Permission denied").says("cannot connect to box");
    assert!(!pair.laptop.path("r.json").exists());
}

#[test]
fn an_unknown_host_key_is_left_to_ssh() {
    let pair = pair!();
    fs::write(pair.laptop.root("known_hosts"), "").unwrap();
    pair.run("-c pass").exits(125).says("Host key verification failed");
    assert_eq!(fs::read_to_string(pair.laptop.root("known_hosts")).unwrap(), "");
}

#[test]
fn a_talkative_login_and_a_config_for_interactive_use_do_no_harm() {
    let pair = pair!();
    let config = fs::read_to_string(pair.laptop.root("ssh_config")).unwrap();
    fs::write(pair.laptop.root("ssh_config"), config + "RequestTTY force\nRemoteCommand false\n").unwrap();
    let config = fs::read_to_string(pair.host.root("sshd_config")).unwrap();
    fs::write(
        pair.host.root("sshd_config"),
        config + "ForceCommand printf welcome; exec $SSH_ORIGINAL_COMMAND\n",
    )
    .unwrap();
    assert_eq!(pair.run("-v -c 'print(1)'").ok().says("welcome").stdout, "1\n");
}

#[test]
fn mistakes_are_caught_before_connecting() {
    let pair = pair!();
    pair.laptop.write("train.py", "");
    pair.laptop.run("ssh train.py").exits(2).says("no host was given");
    pair.laptop.run("ssh -- -V train.py").exits(2).says("is not a host");
    pair.run("").exits(2).says("no script was given");
    pair.run("--include nowhere train.py").exits(2).says("cannot read nowhere");
    pair.run("--fetch ../up train.py").exits(2).says("below the working folder");
    pair.run("--fetch /absolute train.py").exits(2).says("below the working folder");
    pair.run("--fetch out --fetch-to train.py train.py").exits(2).says("cannot fetch out into");
    pair.run("--json no/folder.json train.py").exits(2).says("there is no folder");
    pair.run("--lock absent.lock train.py").exits(2).says("no lock file");
    pair.command("train.py").env("PATH", pair.laptop.root("home")).ran().exits(125).says("cannot start ssh");
    assert_eq!(pair.connections(), 0);
}

#[test]
fn a_dry_run_shows_what_would_go_and_hides_credentials() {
    let pair = pair!();
    pair.laptop.write("train.py", "import helper");
    pair.laptop.write("helper.py", "");
    pair.laptop.write("accelrun.toml", "timeout = '1h'\npython = './venv/bin/python'");
    let line = "--dry-run --nvidia-index https://me:secret@127.0.0.1/simple --with 'pack @ https://secret@127.0.0.1/p.whl'";
    pair.run(&format!("{line} --fetch out train.py 'a b'"))
        .ok()
        .prints("helper.py")
        .prints("train.py 'a b'")
        .omits("secret");
    let plan = pair.run(&format!("{line} --json - train.py")).ok().omits("secret").json();
    assert_eq!(
        plan["files"],
        serde_json::json!([{"path": "helper.py", "bytes": 0}, {"path": "train.py", "bytes": 13}])
    );
    assert_eq!(plan["options"][0], "--timeout=1h");
    assert!(plan["warnings"][0].as_str().unwrap().contains("box uses its own Python"));
    assert_eq!((pair.connections(), pair.laptop.root("store").exists()), (0, false));
}
