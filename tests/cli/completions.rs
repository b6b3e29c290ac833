//! The shipped completions, in the real shells.

use crate::support::*;

/// What is typed before Tab, and what its last word becomes.
const CASES: [(&str, &str); 6] = [
    ("doc", "doctor"),
    ("tra", "train.py"),
    ("--accel bo", "both"),
    ("env pru", "prune"),
    ("compare tra", "train.py"),
    ("train.py inp", "input.csv"),
];

/// `shell` starts an interactive one. `load` is typed into it first.
fn completes(shell: &[&str], load: &str) {
    let Ok(program) = which::which(shell[0]) else { return skip(&format!("there is no {}", shell[0])) };
    let sandbox = Sandbox::new();
    for name in ["train.py", "input.csv"] {
        sandbox.write(name, "");
    }
    sandbox.write("../bin/accelrun", "#!/bin/sh\necho \"ran $*.\"");
    sandbox.command("chmod").args(["+x", "../bin/accelrun"]).ran().ok();
    let mut typist = sandbox.command(&*BARE_PYTHON);
    typist.arg(project("tests/data/typist.py")).env("SHIPPED", project("completions")).env("TERM", "xterm");
    typist.args(["", &format!("{load}; echo load''ed\n")]);
    let (mut prompt, mut expected) = ("loaded".to_owned(), Vec::new());
    for (number, (typed, word)) in CASES.into_iter().enumerate() {
        typist.args([prompt, format!("accelrun {typed}\t; echo step''{number}\n")]);
        prompt = format!("step{number}");
        expected.push(format!("ran {}{word}.", typed.trim_end_matches(|c| c != ' ')));
    }
    let shown = typist.args([&prompt, "exit\n", "--"]).arg(program).args(&shell[1..]).ran();
    expected.iter().fold(shown, |shown, line| shown.prints(line));
}

#[test]
fn in_bash() {
    completes(&["bash", "--norc"], ". \"$SHIPPED/accelrun.bash\"");
}

#[test]
fn in_zsh() {
    completes(&["zsh", "-f"], "fpath=($SHIPPED $fpath); autoload compinit; compinit -u -D");
}

#[test]
fn in_fish() {
    completes(&["fish", "--no-config"], "source $SHIPPED/accelrun.fish");
}
