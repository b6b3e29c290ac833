//! Running the programs that accelrun relies on: a short question, or a long job.

use std::io::{self, BufRead, BufReader};
use std::process::Output;
use std::time::Duration;

use rustix::process::Signal;

use super::offspring::MARK;
use super::ui::Progress;
use super::watchdog::Watchdog;

/// How many lines are shown from each end of a failed program's output.
const SHOWN_LINES: usize = 15;

pub struct Answer {
    /// None when a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<&Output> for Answer {
    fn from(output: &Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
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
    Ok(output.into())
}

pub fn works(command: &duct::Expression) -> bool {
    ask(command, Duration::from_secs(60)).is_ok_and(|answer| answer.succeeded())
}

/// The head and the end of a long output.
pub fn abridged(output: &str) -> String {
    let lines: Vec<_> = output.lines().collect();
    match lines.len().saturating_sub(2 * SHOWN_LINES) {
        0 | 1 => lines.join("\n"),
        left_out => {
            let gap = format!("… {left_out} more lines, which -v shows …");
            [&lines[..SHOWN_LINES], &[&gap], &lines[SHOWN_LINES + left_out..]].concat().join("\n")
        }
    }
}

/// Runs a long job, and shows its output as progress. Where it fails, gives all of that output.
/// `hide` takes the secrets out of each line.
pub fn follow(
    command: &duct::Expression,
    progress: &Progress,
    hide: &dyn Fn(String) -> String,
) -> io::Result<Result<(), String>> {
    // What it starts in turn, such as a build, would outlive an accelrun that is killed.
    let watchdog = Watchdog::start(None);
    let reader = bound(command)
        .env(MARK, &watchdog.mark)
        .env("NO_COLOR", "1")
        // uv would break a long address in two, and so hide a secret in it from `hide`.
        .env("UV_NO_WRAP", "1")
        .stdin_null()
        .stderr_to_stdout()
        .unchecked()
        .reader()?;
    let mut lines = Vec::new();
    for line in BufReader::new(&reader).split(b'\n') {
        let line = hide(String::from_utf8_lossy(&line?).trim_end().to_owned());
        progress.update(&line);
        lines.extend(Some(line).filter(|line| !line.is_empty()));
    }
    let succeeded = reader.try_wait()?.is_some_and(|output| output.status.success());
    Ok(if succeeded { Ok(()) } else { Err(lines.join("\n")) })
}

/// A helper that dies with accelrun, and takes no part in a run that accelrun itself is inside.
fn bound(command: &duct::Expression) -> duct::Expression {
    command.env_remove("_ACCELRUN_RUN").env("CUML_ACCEL_ENABLED", "0").before_spawn(|command| {
        end_with_parent(command, Signal::KILL);
        Ok(())
    })
}

/// The thread that spawns the command has to outlive it: Linux watches the thread.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables, reason = "only Linux can"))]
pub fn end_with_parent(command: &mut std::process::Command, signal: Signal) {
    #[cfg(target_os = "linux")]
    {
        use std::os::unix::process::CommandExt;
        let ask = move || Ok(rustix::process::set_parent_process_death_signal(Some(signal))?);
        // SAFETY: the closure makes one system call, and allocates nothing.
        unsafe { command.pre_exec(ask) };
    }
}

#[test]
fn a_program_that_hangs_is_given_up_on() {
    let answer = ask(&duct::cmd!("sleep", "600"), Duration::from_millis(50));
    assert_eq!(answer.err().map(|error| error.kind()), Some(io::ErrorKind::TimedOut));
}
