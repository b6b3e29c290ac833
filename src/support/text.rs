//! Makes text from elsewhere safe to show, and words numbers.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, SystemTime};

/// Spells out whatever could steer a terminal, reorder a line, or command a CI runner.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let is_command = text.trim_start().starts_with("::") || text.contains("##[") || text.contains("##vso[");
    if !text.contains(steers) && !is_command {
        return text.into();
    }
    let spell = |c: char| match c {
        '\t' => " ".to_owned(),
        c if steers(c) => c.escape_default().to_string(),
        c => c.to_string(),
    };
    let spelled =
        text.chars().map(spell).collect::<String>().replace("##[", r"##\[").replace("##vso[", r"##vso\[");
    if spelled.trim_start().starts_with("::") { spelled.replacen("::", r"\::", 1) } else { spelled }.into()
}

pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub fn lossy(text: impl AsRef<OsStr>) -> String {
    text.as_ref().to_string_lossy().into_owned()
}

/// One word for a POSIX shell. shlex would also quote `--name=a,b`, which is safe and reads better bare.
pub fn quote(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_./:,+@=".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        shlex::try_quote(word).map_or_else(|_| "''".to_owned(), Cow::into_owned)
    }
}

/// One word for bash, of any bytes, and on one line: sbatch looks for directives in every line.
pub fn bash_word(word: &OsStr) -> String {
    match word.to_str() {
        Some(plain) if !plain.contains(char::is_control) => quote(plain),
        _ => format!("$'{}'", word.as_bytes().escape_ascii()),
    }
}

pub fn shell_line<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

pub fn count(number: u64, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// The first `most` items with commas between them, and then how many more there are.
pub fn first_few(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = (items.len() > most).then(|| format!("and {} more", items.len() - most));
    items.take(most).chain(more).collect::<Vec<_>>().join(", ")
}

/// With a question mark for a number that is not known.
pub fn count_if_known(number: Option<u64>, noun: &str) -> String {
    number.map_or_else(|| format!("? {noun}s"), |number| count(number, noun))
}

/// In RFC 3339, which has no place for a time before 1970 or after 9999.
pub fn timestamp(time: SystemTime) -> Option<String> {
    const YEAR_10000: Duration = Duration::from_secs(253_402_300_800);
    let fits = time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|since| since < YEAR_10000);
    fits.then(|| humantime::format_rfc3339_seconds(time).to_string())
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

pub fn seconds(value: f64) -> String {
    match value {
        v if v <= 0.0 => "0 s".to_owned(),
        v if v < 0.000_999_5 => format!("{:.0} µs", v * 1e6),
        v if v < 0.009_95 => format!("{:.1} ms", v * 1e3),
        v if v < 0.999_5 => format!("{:.0} ms", v * 1e3),
        v if v < 59.95 => format!("{v:.1} s"),
        v if v < 3599.5 => format!("{} min {} s", v.round() as u64 / 60, v.round() as u64 % 60),
        v => format!("{} h {} min", v.round() as u64 / 3600, v.round() as u64 % 3600 / 60),
    }
}

pub fn bytes(size: u64) -> String {
    match size as f64 {
        size if size >= 1e9 => format!("{:.1} GB", size / 1e9),
        size if size >= 1e6 => format!("{:.0} MB", size / 1e6),
        size => format!("{:.0} kB", size / 1e3),
    }
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates.into_iter().map(|candidate| (strsim::jaro_winkler(typed, candidate), candidate));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, best)| best)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::urls::redact;

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(printable("a\x1b[31m\r\n\u{9b}é"), r"a\u{1b}[31m\r\n\u{9b}é");
    }

    #[test]
    fn a_time_that_cannot_be_written_is_unknown() {
        let after = |seconds| timestamp(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
        assert_eq!((after(60).as_deref(), after(1 << 40)), (Some("1970-01-01T00:01:00Z"), None));
    }

    #[test]
    fn durations_round_into_the_next_unit() {
        let worded = [0.000_012, 0.999_7, 59.97, 3700.0].map(seconds);
        assert_eq!(worded, ["12 µs", "1.0 s", "1 min 0 s", "1 h 1 min"]);
    }

    #[test]
    fn fuzz_redaction() {
        crate::testing::fuzz::text("(://|[@/?'\", é]|[a-z]{1,3})*", &[], |text| {
            assert!(!printable(&redact(text)).contains(char::is_control));
            assert!(
                !redact(&format!("{text} https://me:\u{fffc}secret@host/")).contains("\u{fffc}secret@host")
                    || text.contains('\u{fffc}')
            );
        });
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_bytes_survive_bash(bytes in proptest::collection::vec(1_u8.., 0..12)) {
            let quoted = bash_word(OsStr::from_bytes(&bytes));
            let printed = duct::cmd!("bash", "-c", format!("printf %s {quoted}")).stdout_capture().run().unwrap();
            proptest::prop_assert!(!quoted.contains(['\n', '\r']));
            proptest::prop_assert_eq!(printed.stdout, bytes);
        }

        #[test]
        fn a_quoted_word_survives_the_shell(word in "[^\0]*") {
            proptest::prop_assert_eq!(shlex::split(&quote(&word)), Some(vec![word]));
        }
    }
}
