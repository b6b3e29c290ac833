//! A run through `srun`: a job of its own, or a step of the allocation that accelrun is in.

use std::io::IsTerminal;

use super::resources::Resources;
use super::state::State;
use super::tools;
use crate::discover::script::{Program, ProgramKind};

/// Whether the run is to get a terminal. A script that came on stdin has to go on that way instead.
pub fn wants_terminal(program: &Program) -> bool {
    std::io::stdin().is_terminal()
        && std::io::stdout().is_terminal()
        && !matches!(program.kind, ProgramKind::Stdin(_))
}

/// srun's options. `mark` is a comment by which the job is found afterwards.
pub fn options(resources: &Resources, mark: &str, with_terminal: bool) -> Vec<String> {
    // Without --overlap, a step waits for the shell that it was typed in to end.
    let kind =
        if tools::allocation().is_some() { "--overlap".to_owned() } else { format!("--comment={mark}") };
    // Ctrl-C then goes to the script, which can leave its report.
    let keys = if with_terminal { "--pty" } else { "--disable-status" };
    [vec![kind, keys.to_owned()], resources.flags()].concat()
}

/// The marked job and how Slurm says that it ended, which srun's status does not tell.
pub fn ending(mark: &str) -> Option<(String, State)> {
    let user = format!("--user={}", rustix::process::getuid().as_raw());
    let answer =
        tools::ask("squeue", ["--noheader", "--all", "--states=all", &user, "--format=%A|%T|%r|%k"]).ok()?;
    answer.stdout.lines().find_map(|line| match line.split('|').collect::<Vec<_>>()[..] {
        // While the job is being cleared away, only the reason tells.
        [id, _, "TimeLimit", comment] if comment == mark => Some((id.to_owned(), State::TimedOut)),
        [id, state, _, comment] if comment == mark => Some((id.to_owned(), State::of_slurm(state))),
        _ => None,
    })
}
