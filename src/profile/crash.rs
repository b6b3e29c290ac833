//! Reads what Python's faulthandler writes as a signal ends a process.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Place;

/// The file of the script's own process, and of its forks. Any other process has `PID.crash`.
pub const OF_MAIN: &str = "main.crash";

/// How faulthandler's name for each signal begins. Python 3.13 put a hyphen into "Floating point".
const SIGNALS: [(&str, i32); 5] = [
    ("Segmentation fault", libc::SIGSEGV),
    ("Aborted", libc::SIGABRT),
    ("Bus error", libc::SIGBUS),
    ("Illegal instruction", libc::SIGILL),
    ("Floating", libc::SIGFPE),
];

#[derive(Debug)]
pub struct Crash {
    pub signal: i32,
    pub in_main_file: bool,
    /// The innermost comes first.
    pub frames: Vec<Place>,
}

/// Each crash in a file, in the order in which they happened.
pub fn parse(text: &str, in_main_file: bool) -> Vec<Crash> {
    let crash = |text: &str| {
        let (_, signal) = SIGNALS.into_iter().find(|(name, _)| text.starts_with(name))?;
        Some(Crash { signal, in_main_file, frames: text.lines().filter_map(frame).collect() })
    };
    text.split("Fatal Python error: ").skip(1).filter_map(crash).collect()
}

/// None for any other line, and for a frame whose file or line is `???`.
fn frame(line: &str) -> Option<Place> {
    let (file, rest) = line.strip_prefix("  File \"")?.rsplit_once("\", line ")?;
    Some(Place::new(unescape(file), rest.split(' ').next()?.parse().ok()?))
}

fn unescape(path: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})").expect("the unit tests use this pattern")
    });
    let plain = ESCAPE.replace_all(path, |found: &Captures| {
        match u32::from_str_radix(&found[1][1..], 16).ok().and_then(char::from_u32) {
            // Neither these nor a backslash are ever escaped, so this is the file's real name.
            Some(' '..='~') => found[0].to_owned(),
            // A lone surrogate stands for a byte that is not UTF-8.
            decoded => decoded.unwrap_or(char::REPLACEMENT_CHARACTER).to_string(),
        }
    });
    plain.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A fork's crash as Python 3.10 writes it, and then its parent's with all that 3.14 adds.
    const TWO: &str = r#"Fatal Python error: Floating point exception

Stack (most recent call first):
  File "/w/caf\xe9 \u65e5\U0001f600\udcff\x41.py", line 3 in \xe9
  File ???, line ??? in ???
  File "/w/a", line 1 in b.py", line 12 in <module>

Extension modules: numpy._core._multiarray_umath (total: 1)
Fatal Python error: Segmentation fault

Stack (most recent call first):
  Garbage-collecting
  File "/w/s.py", line ??? in f
  File "<string>", line 7 in <module>
  ...

Current thread's C stack trace (most recent call first):
  Binary file "/lib/libc.so.6", at +0x3c050 [0x7f1a]
"#;

    #[test]
    fn each_crash_has_its_signal_and_the_frames_that_can_be_read() {
        let read = |crash: &Crash| {
            (crash.signal, crash.frames.iter().map(Place::to_string).collect::<Vec<_>>().join("|"))
        };
        assert_eq!(
            parse(TWO, true).iter().map(read).collect::<Vec<_>>(),
            [
                (libc::SIGFPE, "/w/café 日😀\u{fffd}\\x41.py:3|/w/a\", line 1 in b.py:12".to_owned()),
                (libc::SIGSEGV, "<string>:7".to_owned())
            ]
        );
        assert!(parse("", true).is_empty());
    }

    #[test]
    fn fuzz_crash() {
        crate::testing::fuzz::text("(\\\\[xuU]|f{2,8}|9{10}|\", line |\n|\\PC){0,4}", &[TWO], |text| {
            let frames: usize = parse(text, false).iter().map(|crash| crash.frames.len()).sum();
            assert!(frames <= text.lines().count() + text.matches("Fatal").count());
        });
    }
}
