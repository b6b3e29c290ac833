//! Signs in a log that its run crashed or was stopped. Upstream prints a whole table even then.

const TRACEBACK: &str = "Traceback (most recent call last)";
/// Python says this before a traceback that changes nothing, such as one from `__del__`.
const IGNORED: &str = "Exception ignored";
const CRASHED: &str = "the log shows that a process crashed";
const OUT_OF_MEMORY: &str = "the log shows that a process was killed for lack of memory";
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
    FAILURES.into_iter().map(|(sign, _)| sign).chain([TRACEBACK, IGNORED])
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
        FAILURES.into_iter().find(|(sign, _)| line.contains(sign)).map(|(_, gap)| gap)
    }
}
