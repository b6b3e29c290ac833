//! Asking another program a short question.

use std::io;
use std::time::Duration;

pub struct Answer {
    /// None when a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Answer {
    pub fn succeeded(&self) -> bool {
        self.code == Some(0)
    }

    /// The line that most likely says what went wrong.
    pub fn complaint(&self) -> String {
        let last = |text: &str| {
            text.lines().rev().find(|line| !line.trim().is_empty()).map(|line| line.trim().to_owned())
        };
        last(&self.stderr).or_else(|| last(&self.stdout)).unwrap_or_else(|| match self.code {
            Some(code) => format!("exit status {code}"),
            None => "it was killed by a signal".to_owned(),
        })
    }
}

/// Runs it with no input. Past `limit` it is killed, and the error's kind is `TimedOut`.
pub fn ask(command: &duct::Expression, limit: Duration) -> io::Result<Answer> {
    let handle = bound(command).stdin_null().stdout_capture().stderr_capture().unchecked().start()?;
    let Some(output) = handle.wait_timeout(limit)? else {
        handle.kill()?;
        return Err(io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {} s", limit.as_secs())));
    };
    Ok(Answer {
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    })
}

/// A helper that dies with accelrun, and takes no part in a run that accelrun itself is inside.
pub fn bound(command: &duct::Expression) -> duct::Expression {
    command.env_remove("_ACCELRUN_RUN").env("CUML_ACCEL_ENABLED", "0").before_spawn(|command| {
        die_with_parent(command);
        Ok(())
    })
}

/// The thread that spawns the command has to outlive it: Linux watches the thread.
pub fn die_with_parent(command: &mut std::process::Command) {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Signal, set_parent_process_death_signal};
        use std::os::unix::process::CommandExt;
        // SAFETY: the closure makes one system call, and allocates nothing.
        unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
    }
}

#[test]
fn a_program_that_hangs_is_given_up_on() {
    let answer = ask(&duct::cmd!("sleep", "600"), Duration::from_millis(50));
    assert_eq!(answer.err().map(|error| error.kind()), Some(io::ErrorKind::TimedOut));
}
