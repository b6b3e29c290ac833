//! Signs in a log that its run crashed or was stopped. Upstream prints a whole table even then.

use std::sync::LazyLock;

use regex::Regex;

const TRACEBACK: &str = "Traceback (most recent call last)";
/// Python says this before a traceback that changes nothing, such as one from `__del__`.
const IGNORED: &str = "Exception ignored";
const CRASHED: &str = "the log shows that a process crashed";
const OUT_OF_MEMORY: &str = "the log shows that a process was killed for lack of memory";
/// What a shell says when a signal has ended its command, for the signals that leave no other sign.
const SIGNALS: [&str; 5] = ["Aborted", "Bus error", "Illegal instruction", "Killed", "Terminated"];
const FAILURES: [(&str, &str); 9] = [
    (" CANCELLED AT ", "the log shows that Slurm stopped the job"),
    (" CANCELLED DUE TO ", "the log shows that Slurm stopped the job"),
    ("srun: error: ", "the log shows that a Slurm task failed"),
    ("Fatal Python error: ", CRASHED),
    ("Segmentation fault", CRASHED),
    ("(core dumped)", CRASHED),
    ("terminate called ", CRASHED),
    ("oom-kill event", OUT_OF_MEMORY),
    ("oom_kill event", OUT_OF_MEMORY),
];

/// Every line that matters holds one of these.
pub fn signs() -> impl Iterator<Item = &'static str> {
    FAILURES.into_iter().map(|(sign, _)| sign).chain(SIGNALS).chain([TRACEBACK, IGNORED])
}

/// The signal's name stands alone, after any time stamp, or after `job.sh: line 2: 25177`.
fn tells_of_a_signal(line: &str) -> bool {
    static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
        let names = SIGNALS.join("|");
        let pattern = format!(r"^(\S*\d:\d\d\S* |\d+: )?({names})\s*$|: line \d+: +\d+ ({names})\b");
        Regex::new(&pattern).expect("the tests use this pattern")
    });
    MESSAGE.is_match(line)
}

#[derive(Default)]
pub struct Endings {
    next_traceback_is_ignored: bool,
}

impl Endings {
    /// What this line shows. An exception that ends a script follows its table, and an earlier one was caught.
    pub fn line(&mut self, line: &str, follows_a_table: bool) -> Option<&'static str> {
        self.next_traceback_is_ignored |= line.contains(IGNORED);
        if line.contains(TRACEBACK) {
            let is_ignored = std::mem::take(&mut self.next_traceback_is_ignored);
            return (follows_a_table && !is_ignored)
                .then_some("the log shows that the script raised an exception");
        }
        let failure = FAILURES.into_iter().find(|(sign, _)| line.contains(sign)).map(|(_, gap)| gap);
        failure.or_else(|| tells_of_a_signal(line).then_some("the log shows that a signal ended a process"))
    }
}
