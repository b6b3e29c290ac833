use crate::profile::Profile;
use crate::profile::log::{decoded, read};
use crate::testing::data;

fn profile(log: &str) -> Profile {
    read(decoded(log.as_bytes())).unwrap().unwrap()
}

fn capture(name: &str) -> String {
    data(&format!("profiles/{name}.txt"))
}

fn calls(profile: &Profile) -> (Option<u64>, Option<u64>) {
    profile.totals.map(|totals| (totals.gpu_calls, totals.cpu_calls)).unwrap()
}

#[test]
fn every_capture_gives_its_counts() {
    for (name, gpu, cpu, is_complete) in [
        ("both-mixed", 54, 31, true),
        ("cudf-frames", 7, 3, true),
        ("cudf-frames-200-columns", 7, 3, true),
        ("cudf-hidden-gpu", 0, 10, true),
        ("cuml-ascii", 0, 1, true),
        ("cuml-ending-raise", 1, 1, true),
        ("cuml-estimators", 5, 1, true),
        ("cuml-hidden-gpu", 0, 0, true),
        ("cuml-line-profile", 5, 1, true),
        ("cuml-mixed", 4, 4, true),
        ("cuml-mixed-200-columns", 4, 4, true),
        ("cuml-mixed-40-columns", 4, 4, true),
        ("cuml-mixed-colour", 4, 4, true),
        ("cuml-no-calls", 0, 0, false),
        ("cuml-workers", 0, 0, false),
        ("cuml-workers-verbose", 8, 8, true),
    ] {
        let profile = profile(&capture(name));
        assert_eq!(
            (calls(&profile), profile.gaps.is_empty()),
            ((Some(gpu), Some(cpu)), is_complete),
            "{name}"
        );
    }
    let by_line = profile(&capture("cudf-line-profile"));
    assert_eq!((calls(&by_line), by_line.calls.len(), by_line.gaps.len()), ((None, None), 4, 1));
    assert_eq!(profile(&capture("cuml-hidden-gpu")).totals.unwrap().failed_calls, Some(1));
}

#[test]
fn a_cut_cell_is_unknown_and_cut_names_stay_apart() {
    let mixed = profile(&capture("cuml-mixed"));
    assert_eq!((mixed.calls[1].counts.gpu_seconds, mixed.totals.unwrap().cpu_seconds), (None, None));
    let frames = profile(&capture("cudf-frames"));
    assert_eq!(frames.calls.iter().filter(|call| call.function == "DataFra…").count(), 5);
    assert_eq!(frames.calls[9].function, "DataFrame.to_html");
}

#[test]
fn a_wrapped_reason_is_joined_and_later_output_is_not() {
    let trimmed: String =
        capture("cuml-mixed-40-columns").lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    for log in [capture("cuml-mixed-40-columns"), trimmed] {
        let calls = profile(&(log + "bye\n")).calls;
        assert_eq!(calls[0].reasons, ["`metric='chebyshev'` is not supported"]);
        assert_eq!(
            (&calls[4].function[..], &calls[4].reasons[0][..]),
            ("RandomForestClassifier.predict", "Estimator not fit on GPU")
        );
    }
}

#[test]
fn prefixes_and_encodings_change_nothing() {
    for name in ["both-mixed", "cuml-ascii", "cuml-mixed-40-columns", "cuml-mixed-colour"] {
        let log = capture(name);
        let prefixed = |prefix: &dyn Fn(usize) -> String| {
            log.lines().enumerate().map(|(at, line)| format!("{}{line}\n", prefix(at))).collect::<String>()
        };
        let utf16 = |text: &str| {
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
        };
        for variant in [
            format!("\u{feff}{}", log.replace('\n', "\r\n")).into_bytes(),
            utf16(&log),
            log.replace('\n', "\r").into_bytes(),
            format!("{}{log}{0}", "an epoch\n".repeat(1 << 16)).replace('\n', "\r").into_bytes(),
            log.replace("  ", " \u{a0}").into_bytes(),
            prefixed(&|at| format!("2026-12-25T03:35:{at:02}.1234567Z ")).into_bytes(),
            prefixed(&|at| format!("job | [{}.5s] ", at * 7)).into_bytes(),
            prefixed(&|_| " 12: ".to_owned()).into_bytes(),
            format!("{}{log}", "x".repeat(1 << 20)).into_bytes(),
        ] {
            assert_eq!(read(decoded(&variant[..])).unwrap().unwrap().calls, profile(&log).calls, "{name}");
        }
    }
}

#[test]
fn interleaved_tasks_add_up() {
    let log: String =
        capture("cuml-estimators").lines().map(|line| format!("0: {line}\n1: {line}\n")).collect();
    let profile = profile(&log);
    assert_eq!((calls(&profile), profile.calls.len(), profile.gaps.len()), ((Some(10), Some(2)), 5, 0));
}

#[test]
fn a_table_cut_anywhere_is_incomplete() {
    for name in ["cuml-estimators", "cudf-frames"] {
        let log = capture(name);
        for (end, _) in log[..log.find('└').unwrap()].char_indices() {
            assert!(
                read(&log.as_bytes()[..end]).unwrap().is_none_or(|profile| !profile.gaps.is_empty()),
                "{name} cut at {end}"
            );
        }
    }
}
