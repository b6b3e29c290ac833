//! Reads what the probe left in a run's folder. `journal.py` describes the format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::crash::{self, Crash};
use super::findings::{Difference, DifferenceKind, Extent, Unchecked};
use super::rest::{Activity, Repeated, Sampled, TinyCalls};
use super::{Call, Counts, Engine, Origin, Place, Profile, Site, Tally, add_distinct};
use crate::config::accelerators::Accelerator;
use crate::support::{files, text};

const CHUNK: usize = 1 << 16;
const HEADER: usize = 24;
/// A call on the CPU that takes less is tiny. For one on the GPU, the probe says so by the size of its work.
const TINY_CALL_SECONDS: f64 = 0.002;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Record {
    Call(CallRecord),
    /// Calls that a signal interrupted, with their seconds until then.
    Stopped(CallRecord),
    /// Its count is the calls that are under way, and its seconds are the time of day at which the last began.
    Running(CallRecord),
    /// In a forecast, the same calls' time with a GPU: its count under `--fastest`, its seconds as the run is set.
    Likely(CallRecord),
    /// Its seconds are what the accelerator would take to start.
    Forecast {
        accelerator: Accelerator,
        gpu: String,
        release: Option<String>,
    },
    Sample {
        activity: Activity,
        package: Option<String>,
        file: Option<String>,
        line: Option<u32>,
    },
    /// Its count is the uploads that followed this line's fetches, and its seconds are those of both.
    Transfer {
        file: String,
        line: u32,
    },
    /// Its count is the process's peak, in bytes.
    GpuMemory,
    Checked,
    Difference {
        function: String,
        file: Option<String>,
        line: Option<u32>,
        how: DifferenceKind,
        #[serde(flatten)]
        extent: Extent,
    },
    Unchecked {
        function: String,
        file: Option<String>,
        line: Option<u32>,
        reason: String,
    },
    Started {
        at: f64,
    },
    Ended {
        at: f64,
    },
    Exception {
        text: String,
    },
    Gpu {
        text: String,
    },
    NoCuda {
        text: String,
    },
    Incomplete {
        text: String,
    },
    Note {
        text: String,
    },
    Forked,
    /// Its count and its seconds are the two sums of an `Estimate`.
    Estimate,
    LateStart {
        at: f64,
        worker: bool,
        /// Whether the script waited for the process that forks its workers.
        #[serde(default)]
        for_workers: bool,
    },
    NotAhead,
    Wanted {
        text: Accelerator,
    },
    Input {
        path: PathBuf,
        bytes: u64,
    },
    LateVariable {
        text: String,
    },
}

#[derive(Deserialize)]
struct CallRecord {
    /// None for an estimator that no accelerator stands in for.
    accelerator: Option<Engine>,
    function: String,
    name: Option<String>,
    package: Option<String>,
    outcome: CallOutcome,
    reason: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    origin: Origin,
    worker: bool,
    #[serde(default)]
    is_small: bool,
    rewritten_as: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum CallOutcome {
    Gpu,
    Cpu,
    Kept,
    Failed,
    CpuOnly,
}

/// Time in calls, each counted once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spent {
    pub gpu_seconds: f64,
    pub cpu_fallback_seconds: f64,
    /// In calls that accelrun chose to run on the CPU.
    #[serde(default)]
    pub kept_seconds: f64,
    /// In estimators that have no GPU version.
    pub cpu_only_seconds: f64,
}

impl Spent {
    pub fn total(&self) -> f64 {
        self.gpu_seconds + self.cpu_fallback_seconds + self.kept_seconds + self.cpu_only_seconds
    }
}

/// The GPU's calls, set against the costs that `--fastest` goes by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    /// What they would probably have taken on the CPU.
    pub cpu_seconds: f64,
    /// What was lost in those that are faster there.
    pub lost_seconds: f64,
}

impl Estimate {
    pub fn plus(self, other: Self) -> Self {
        Self {
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
            lost_seconds: self.lost_seconds + other.lost_seconds,
        }
    }
}

/// What the calls that an accelerator would see would take with a GPU.
#[derive(Clone, Copy, Debug, Default)]
pub struct Likely {
    pub seconds: f64,
    pub seconds_if_fastest: f64,
}

/// What a forecast goes by.
#[derive(Debug, Default)]
pub struct Outlook {
    /// The GPU that the costs were measured on, and the release of RAPIDS that the probe knows.
    pub gpu: Option<String>,
    pub release: Option<String>,
    pub start_seconds: BTreeMap<Accelerator, f64>,
    pub main_thread: Likely,
    pub workers: Likely,
}

#[derive(Debug, Default)]
pub struct Journal {
    pub profile: Profile,
    /// Whether the launcher got as far as the user's program, and when.
    pub has_started: bool,
    pub started: Option<SystemTime>,
    /// When the user's program was over, and Python began to exit.
    pub ended: Option<SystemTime>,
    pub exception: Option<String>,
    pub crashes: Vec<Crash>,
    /// The name and the line of each call that did not get to its end.
    pub stopped_calls: Vec<(String, Option<Place>)>,
    pub gpu: Option<String>,
    pub cuda_error: Option<String>,
    pub main_thread: Spent,
    pub workers: Spent,
    pub estimate: Option<Estimate>,
    pub samples: Vec<Sampled>,
    pub tiny_calls: Vec<TinyCalls>,
    pub round_trips: Vec<Repeated>,
    /// When each worker began to load RAPIDS, and how long that took.
    pub worker_starts: Vec<(f64, f64)>,
    /// How long the script waited for the process that forks its workers. No sample covers that.
    pub nursery_seconds: f64,
    /// The sum of each process's peak.
    pub gpu_bytes: Option<u64>,
    pub outlook: Outlook,
    /// Under `--fastest`: the time in loading RAPIDS after the script had begun, the accelerators that a
    /// call was large enough for, and the size of each file that was read on the CPU.
    pub late_start_seconds: f64,
    pub wanted: Vec<Accelerator>,
    pub inputs: BTreeMap<PathBuf, u64>,
    /// Whether the script would behave otherwise if RAPIDS and CUDA started before it.
    pub needs_late_start: bool,
}

#[derive(Default)]
struct Tallies {
    calls: Tally,
    cpu_only: Tally,
}

fn place(file: Option<String>, line: Option<u32>) -> Option<Place> {
    Some(Place::new(file?, line?))
}

fn moment(unix_seconds: f64) -> Option<SystemTime> {
    SystemTime::UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(unix_seconds).ok()?)
}

/// Each record of one file, with its count and its seconds.
fn records(file: &[u8]) -> impl Iterator<Item = (Option<Record>, f64, f64)> {
    file.chunks(CHUNK).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let field = |at: usize| rest.get(at..at + 8)?.try_into().ok();
            let length = usize::try_from(u64::from_le_bytes(field(0)?))
                .ok()
                .filter(|length| (1..CHUNK).contains(length))?;
            let (count, seconds) = (f64::from_ne_bytes(field(8)?), f64::from_ne_bytes(field(16)?));
            let record = serde_json::from_slice(rest.get(HEADER..HEADER + length)?).ok();
            rest = rest.get(HEADER + length.next_multiple_of(8)..).unwrap_or_default();
            Some((record, count, seconds))
        })
    })
}

/// Those that the kernels of a Jupyter server have made within its run's folder.
pub(super) fn folders_of_kernels(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_a_kernels =
        |entry: &std::fs::DirEntry| text::lossy(entry.file_name()).starts_with("accelrun-kernel-");
    files::entries(folder).filter(is_a_kernels).map(|entry| entry.path())
}

/// `end` is when the run ended. A call that was still under way is counted until then.
pub fn read(folder: Option<&Path>, end: SystemTime) -> Journal {
    read_since(folder, None, Some(end))
}

/// For a live kernel. `earlier` has copies of its journals, whose counts are left out.
pub fn read_so_far(folder: &Path, earlier: Option<&Path>) -> Journal {
    read_since(Some(folder), earlier, None)
}

/// What a file's records have gained on an earlier copy of it. A file is only ever added to.
fn records_since<'a>(
    file: &'a [u8],
    earlier: Option<&'a [u8]>,
) -> impl Iterator<Item = (Option<Record>, f64, f64)> {
    let mut old = records(earlier.unwrap_or_default());
    records(file).filter_map(move |(record, count, seconds)| match (&record, old.next()) {
        // A peak can't be told apart by cell.
        (Some(Record::GpuMemory), _) if earlier.is_some() => None,
        (Some(Record::Gpu { .. } | Record::NoCuda { .. } | Record::Incomplete { .. }), _) | (_, None) => {
            Some((record, count, seconds))
        }
        (_, Some((_, old_count, old_seconds))) => {
            let gained = (count - old_count, seconds - old_seconds);
            (gained != (0.0, 0.0)).then_some((record, gained.0, gained.1))
        }
    })
}

impl Record {
    /// To the run of a Jupyter server, a kernel is a worker, whose time is no part of the wall time.
    fn of_a_worker(mut self) -> Option<Self> {
        match &mut self {
            Self::Sample { .. } => return None,
            Self::Call(call) | Self::Stopped(call) | Self::Running(call) => call.worker = true,
            Self::LateStart { worker, .. } => *worker = true,
            _ => {}
        }
        Some(self)
    }
}

fn read_since(folder: Option<&Path>, earlier: Option<&Path>, end: Option<SystemTime>) -> Journal {
    let mut journal = Journal {
        has_started: folder.is_none_or(|folder| !folder.join("unstarted").exists()),
        ..Journal::default()
    };
    let folders =
        Vec::from_iter(folder.into_iter().flat_map(|own| folders_of_kernels(own).chain([own.to_owned()])));
    let mut is_intact = folder.is_some() && folders.iter().all(|folder| folder.join("intact").exists());
    let mut paths: Vec<_> = folders.iter().flat_map(files::entries).map(|entry| entry.path()).collect();
    paths.sort();
    let (mut tallies, mut running) = (Tallies::default(), Vec::new());
    for path in paths {
        match (path.extension().and_then(|kind| kind.to_str()), std::fs::read(&path)) {
            (Some("journal"), Ok(bytes)) => {
                let copy = earlier.zip(path.file_name()).map(|(earlier, name)| earlier.join(name));
                let copy = copy.map(|copy| std::fs::read(copy).unwrap_or_default());
                for (record, count, seconds) in records_since(&bytes, copy.as_deref()) {
                    is_intact &= record.is_some();
                    match if path.parent() == folder { record } else { record.and_then(Record::of_a_worker) }
                    {
                        Some(Record::Call(call)) => journal.count(call, count, seconds, &mut tallies),
                        Some(Record::Stopped(call)) => {
                            journal.count_stopped(call, count, seconds, &mut tallies)
                        }
                        Some(Record::Running(call)) if count > 0.0 => running.push((call, count, seconds)),
                        Some(Record::Likely(call)) => {
                            journal.foresee(call, count, seconds, &mut tallies.calls)
                        }
                        Some(remark) => journal.take(remark, count, seconds),
                        None => {}
                    }
                }
            }
            (Some("crash"), Ok(bytes)) => journal
                .crashes
                .extend(crash::parse(&String::from_utf8_lossy(&bytes), path.ends_with(crash::OF_MAIN))),
            (Some("journal"), Err(_)) => is_intact = false,
            _ => {}
        }
    }
    if let Some(end) = end {
        journal.count_running(running, end, &mut tallies);
    }
    if !is_intact || tallies.calls.overflowed {
        journal.profile.gaps.push("the probe's records are not whole: the temporary folder was full, unwritable or removed (TMPDIR moves it)".to_owned());
    }
    (journal.profile.calls, journal.profile.cpu_only) = (tallies.calls.calls, tallies.cpu_only.calls);
    journal
}

impl CallRecord {
    fn into_call(self, counts: Counts) -> Call {
        let (mut reasons, mut kept_reasons, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        match self.outcome {
            CallOutcome::Failed => errors.extend(self.reason),
            CallOutcome::Kept => kept_reasons.extend(self.reason),
            _ => reasons.extend(self.reason),
        }
        let site = place(self.file, self.line).map(|place| Site {
            place,
            counts,
            reasons: reasons.clone(),
            kept_reasons: kept_reasons.clone(),
            rewritten_as: Vec::from_iter(self.rewritten_as.clone()),
        });
        Call {
            accelerator: self.accelerator.unwrap_or_default(),
            function: self.function,
            name: self.name.unwrap_or_default(),
            package: self.package.filter(|_| self.accelerator.is_none()),
            origin: self.origin,
            counts,
            reasons,
            kept_reasons,
            rewritten_as: Vec::from_iter(self.rewritten_as),
            errors,
            sites: site.into_iter().collect(),
            ..Call::default()
        }
    }
}

impl Journal {
    fn foresee(&mut self, record: CallRecord, seconds_if_fastest: f64, seconds: f64, tally: &mut Tally) {
        if record.outcome == CallOutcome::Failed {
            return;
        }
        let likely = if record.worker { &mut self.outlook.workers } else { &mut self.outlook.main_thread };
        likely.seconds += seconds;
        likely.seconds_if_fastest += seconds_if_fastest;
        if record.outcome == CallOutcome::Gpu {
            if record.is_small {
                self.note_tiny_calls(&record, 0, seconds);
            }
            tally.add(record.into_call(Counts { likely_gpu_seconds: Some(seconds), ..Counts::ZERO }));
        }
    }

    fn note_tiny_calls(&mut self, record: &CallRecord, times: u64, seconds: f64) {
        let place = place(record.file.clone(), record.line);
        if let (Some(place), Some(engine), Origin::User, false) =
            (place, record.accelerator, record.origin, record.worker)
        {
            let are_on_gpu = record.outcome == CallOutcome::Gpu;
            self.tiny_calls.push(TinyCalls { calls: Repeated { place, times, seconds }, engine, are_on_gpu });
        }
    }

    /// The main thread's open calls lie within each other, and each has the time until the next one began.
    /// A worker's gets no time, since the worker may have ended long before the run did.
    fn count_running(
        &mut self,
        mut running: Vec<(CallRecord, f64, f64)>,
        end: SystemTime,
        tallies: &mut Tallies,
    ) {
        let mut until = end.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        running.sort_by(|(.., first), (.., second)| second.total_cmp(first));
        for (record, count, since) in running {
            let began = if record.worker { until } else { since.clamp(0.0, until) };
            self.count_stopped(record, count, until - began, tallies);
            until = began;
        }
    }

    fn count_stopped(&mut self, record: CallRecord, count: f64, seconds: f64, tallies: &mut Tallies) {
        if count >= 1.0 && record.origin != Origin::Nested {
            let name = record.name.as_ref().unwrap_or(&record.function).clone();
            self.stopped_calls.push((name, place(record.file.clone(), record.line)));
        }
        self.count(record, count, seconds, tallies);
    }

    fn count(&mut self, record: CallRecord, count: f64, seconds: f64, tallies: &mut Tallies) {
        // The process died between writing a record and counting its first call.
        let Some(count) = Some(count as u64).filter(|count| *count > 0) else { return };
        let mut counts = Counts::ZERO;
        match record.outcome {
            CallOutcome::Gpu => (counts.gpu_calls, counts.gpu_seconds) = (Some(count), Some(seconds)),
            CallOutcome::Cpu | CallOutcome::CpuOnly => {
                (counts.cpu_calls, counts.cpu_seconds) = (Some(count), Some(seconds))
            }
            CallOutcome::Kept => (counts.kept_calls, counts.kept_seconds) = (Some(count), Some(seconds)),
            CallOutcome::Failed => counts.failed_calls = Some(count),
        }
        if record.rewritten_as.is_some() {
            (counts.rewritten_calls, counts.rewritten_seconds) = (Some(count), Some(seconds));
        }
        let spent = if record.worker { &mut self.workers } else { &mut self.main_thread };
        match record.outcome {
            _ if record.origin == Origin::Nested => {}
            CallOutcome::Gpu => spent.gpu_seconds += seconds,
            CallOutcome::Cpu => spent.cpu_fallback_seconds += seconds,
            CallOutcome::Kept => spent.kept_seconds += seconds,
            CallOutcome::CpuOnly => spent.cpu_only_seconds += seconds,
            CallOutcome::Failed => {}
        }
        let is_tiny = match record.outcome {
            CallOutcome::Gpu => record.is_small,
            CallOutcome::Cpu | CallOutcome::Kept => seconds < TINY_CALL_SECONDS * count as f64,
            CallOutcome::Failed | CallOutcome::CpuOnly => false,
        };
        if is_tiny {
            // A forecast counts their time with a GPU, which has a record of its own.
            let is_foreseen = record.is_small && !self.outlook.start_seconds.is_empty();
            self.note_tiny_calls(&record, count, if is_foreseen { 0.0 } else { seconds });
        }
        let is_accelerated = record.outcome != CallOutcome::CpuOnly;
        if is_accelerated { &mut tallies.calls } else { &mut tallies.cpu_only }.add(record.into_call(counts));
    }

    fn take(&mut self, remark: Record, count: f64, seconds: f64) {
        let (findings, calls) = (&mut self.profile.findings, count as u64);
        let note = match remark {
            Record::Call(_) | Record::Stopped(_) | Record::Running(_) | Record::Likely(_) => return,
            Record::Forecast { accelerator, gpu, release } => {
                (self.outlook.gpu, self.outlook.release) =
                    (Some(gpu), release.or(self.outlook.release.take()));
                return self.outlook.start_seconds.extend([(accelerator, seconds)]);
            }
            Record::Sample { activity, package, file, line } => {
                return self.samples.push(Sampled { activity, package, place: place(file, line), seconds });
            }
            Record::Transfer { file, line } => {
                return self.round_trips.push(Repeated {
                    place: Place::new(file, line),
                    times: calls,
                    seconds,
                });
            }
            Record::GpuMemory => {
                return self.gpu_bytes = Some(self.gpu_bytes.unwrap_or_default().saturating_add(calls));
            }
            Record::Difference { .. } | Record::Unchecked { .. } if calls == 0 => return,
            Record::Checked => return findings.checked_calls = findings.checked_calls.saturating_add(calls),
            Record::Difference { function, file, line, how: kind, extent } => {
                return findings.differences.push(Difference {
                    function,
                    place: place(file, line),
                    kind,
                    calls,
                    extent: extent.of_probe(kind),
                });
            }
            Record::Unchecked { function, file, line, reason } => {
                return findings.unchecked.push(Unchecked {
                    function,
                    place: place(file, line),
                    calls,
                    reason,
                });
            }
            Record::Started { at } => return self.started = moment(at),
            Record::Ended { at } => return self.ended = moment(at),
            Record::Estimate => {
                let more = Estimate { cpu_seconds: count, lost_seconds: seconds };
                return self.estimate = Some(self.estimate.unwrap_or_default().plus(more));
            }
            Record::LateStart { at, worker: true, .. } => return self.worker_starts.push((at, seconds)),
            Record::LateStart { for_workers: true, .. } => return self.nursery_seconds += seconds,
            Record::LateStart { .. } => return self.late_start_seconds += seconds,
            Record::NotAhead => return self.needs_late_start = true,
            Record::Wanted { text } => return self.wanted.push(text),
            Record::Input { path, bytes } => return self.inputs.extend([(path, bytes)]),
            Record::Exception { text } => return self.exception = Some(text),
            Record::Gpu { text } => return self.gpu = Some(text),
            Record::NoCuda { text } => return self.cuda_error = Some(text),
            Record::Incomplete { text } => return add_distinct(&mut self.profile.gaps, [text]),
            Record::Note { text } => text,
            Record::Forked => "a worker that is forked after CUDA has started can't use the GPU. \
                               Start workers with multiprocessing's \"spawn\" or \"forkserver\" method"
                .to_owned(),
            Record::LateVariable { text } => format!(
                "the script set {text} after RAPIDS had loaded, which reaches only its child processes. Set it before accelrun"
            ),
        };
        add_distinct(&mut self.profile.notes, [note]);
    }
}

#[test]
fn fuzz_journal() {
    let record = |key: &str| crate::testing::journal_record(key, 2.0, 0.5);
    let call = r#"{"kind":"call","accelerator":"cuml","function":"f","outcome":"cpu","reason":"r","file":"s.py","line":1,"origin":"user","worker":false}"#;
    let difference = r#"{"kind":"difference","function":"f","file":null,"line":0,"how":"values","detail":"d","differing":1,"of":2,"largest":0.5}"#;
    let others =
        [r#"{"kind":"started","at":1.5}"#, r#"{"kind":"incomplete","text":"g"}"#, r#"{"kind":"checked"}"#];
    let running = call.replace(r#""call""#, r#""running""#);
    let sample: Vec<_> =
        [call, difference, &running].into_iter().chain(others).chain([call]).flat_map(record).collect();
    let folder = tempfile::tempdir().unwrap();
    crate::testing::fuzz::bytes("(\0|1|e99|\\PC){0,8}", &[sample], |bytes| {
        std::fs::write(folder.path().join("1.journal"), bytes).unwrap();
        assert!(read(Some(folder.path()), SystemTime::now()).profile.calls.len() <= bytes.len() / HEADER);
    });
}
