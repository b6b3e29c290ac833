//! Streams an event log: a JSON event on each line, of which a few kinds matter.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read};

use serde::Deserialize;

use super::plan::{self, QueryPlan};
use super::{PLUGIN_CLASS, Plugin, Source, Spark, SparkJob, operators, total};
use crate::profile::{Place, Profile, Site, Tally, add_distinct};
use crate::support::files::MIB;
use crate::support::text;

/// A setting that tells a run's event log from others in a shared folder.
pub const RUN_KEY: &str = "spark.accelrun.run";
const LONGEST_EVENT: u64 = 64 * MIB;
/// An event's kind stands within this many bytes of its start.
pub const HEAD: u64 = 160;
/// Queries whose plan may still be replaced. Older ones are counted, and forgotten.
const MOST_QUERIES: usize = 2000;
const MOST_PLACES: usize = 500;
const MOST_APPLICATIONS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum EventKind {
    LogStart,
    Environment,
    BuildInfo,
    QueryPlan,
    QueryEnd,
    JobEnd,
    ApplicationEnd,
}

const KINDS: [(&str, EventKind); 8] = [
    ("SparkListenerLogStart", EventKind::LogStart),
    ("SparkListenerEnvironmentUpdate", EventKind::Environment),
    ("SparkRapidsBuildInfoEvent", EventKind::BuildInfo),
    ("SparkListenerSQLExecutionStart", EventKind::QueryPlan),
    ("SparkListenerSQLAdaptiveExecutionUpdate", EventKind::QueryPlan),
    ("SparkListenerSQLExecutionEnd", EventKind::QueryEnd),
    ("SparkListenerJobEnd", EventKind::JobEnd),
    ("SparkListenerApplicationEnd", EventKind::ApplicationEnd),
];

/// The fields that matter, of all those kinds.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    #[serde(rename = "Spark Version")]
    spark_version: Option<String>,
    #[serde(rename = "Spark Properties")]
    properties: BTreeMap<String, String>,
    spark_rapids_build_info: BTreeMap<String, String>,
    execution_id: Option<u64>,
    description: Option<String>,
    error_message: Option<String>,
    #[serde(rename = "Job Result")]
    job_result: Option<JobResult>,
}

#[derive(Deserialize)]
struct JobResult {
    #[serde(rename = "Exception")]
    exception: Option<Exception>,
}

#[derive(Deserialize)]
struct Exception {
    #[serde(rename = "Message")]
    message: Option<String>,
}

#[derive(Debug, Default)]
struct Query {
    plan: QueryPlan,
    /// The line of Python that started it, where Spark knows.
    place: Option<(String, u32)>,
}

/// One application's.
#[derive(Debug, Default)]
pub struct EventLog {
    pub plugin: Option<Plugin>,
    /// The value of `RUN_KEY`.
    pub run: Option<String>,
    gaps: Vec<String>,
    versions: BTreeMap<String, String>,
    queries: BTreeMap<u64, Query>,
    places: BTreeSet<(String, u32)>,
    counted: Tally,
    undecided: u64,
    failure: Option<String>,
    has_start: bool,
    has_end: bool,
}

/// The kind of event that this text starts with, as its class is named.
fn event_name(head: &str) -> Option<&str> {
    let value = head.trim_start().strip_prefix('{')?.trim_start().strip_prefix("\"Event\"")?;
    value.split('"').nth(1)?.rsplit('.').next()
}

pub fn is_event_log(head: &str) -> bool {
    event_name(head).is_some()
}

/// Logs that were joined end to end give several.
pub fn read(input: impl Read) -> io::Result<Vec<EventLog>> {
    let mut input = BufReader::with_capacity(256 << 10, input);
    let (mut earlier, mut log, mut line) = (Vec::new(), EventLog::default(), Vec::new());
    loop {
        line.clear();
        if input.by_ref().take(HEAD).read_until(b'\n', &mut line)? == 0 {
            earlier.push(log);
            return Ok(earlier);
        }
        let head = String::from_utf8_lossy(&line);
        let name = event_name(&head);
        if name.is_none() && !head.trim().is_empty() {
            log.gap("the event log has a line that is no event");
        }
        let kind = KINDS.iter().find(|(known, _)| Some(*known) == name).map(|(_, kind)| *kind);
        if kind.is_some() && !line.ends_with(b"\n") {
            input.by_ref().take(LONGEST_EVENT).read_until(b'\n', &mut line)?;
        }
        let has_more = !line.ends_with(b"\n") && input.skip_until(b'\n')? > 0;
        if kind == Some(EventKind::LogStart) && log.has_start {
            if earlier.len() >= MOST_APPLICATIONS {
                return Err(io::Error::other(format!("it holds more than {MOST_APPLICATIONS} applications")));
            }
            log.count_queries(0);
            earlier.push(std::mem::take(&mut log));
        }
        match kind {
            Some(_) if has_more => {
                log.gap(&format!("an event of more than {} MiB was left out", LONGEST_EVENT / MIB));
            }
            Some(kind) => log.add(kind, &line),
            None => {}
        }
    }
}

/// From a description such as `collect at /home/me/job.py:7`.
fn place(description: &str) -> Option<(String, u32)> {
    let (file, line) = description.split_once(" at ")?.1.rsplit_once(':')?;
    Some((file.to_owned(), line.parse().ok()?)).filter(|_| file.ends_with(".py") && file.len() < 1000)
}

/// Adaptive execution cancels the jobs that it turns out not to need, and that is no failure.
fn is_needless(message: &str) -> bool {
    message.contains("cancelled") && !message.contains("aborted") && !message.contains("shut down")
}

fn plugin(properties: &BTreeMap<String, String>) -> Plugin {
    let value = |key: &str| properties.get(key).map_or("", |value| value.trim());
    if !value("spark.plugins").split(',').any(|class| class.trim() == PLUGIN_CLASS) {
        Plugin::NotLoaded
    } else if value("spark.rapids.sql.enabled").eq_ignore_ascii_case("false") {
        Plugin::Disabled
    } else if value("spark.rapids.sql.mode").eq_ignore_ascii_case("explainOnly") {
        Plugin::ExplainOnly
    } else {
        Plugin::Enabled
    }
}

impl EventLog {
    pub fn gap(&mut self, gap: &str) {
        add_distinct(&mut self.gaps, [gap.to_owned()]);
    }

    fn add(&mut self, kind: EventKind, line: &[u8]) {
        let Ok(mut event) = serde_json::from_slice::<Event>(line) else {
            return self.gap("an event is damaged or cut short");
        };
        let mut version = |of: &str, version: Option<String>| {
            self.versions.extend(version.map(|version| (of.to_owned(), text::shorten(&version, 50))));
        };
        match kind {
            EventKind::LogStart => {
                version("spark", event.spark_version);
                self.has_start = true;
            }
            EventKind::BuildInfo => {
                version("rapids-4-spark", event.spark_rapids_build_info.remove("version"))
            }
            EventKind::Environment => {
                self.plugin = Some(plugin(&event.properties));
                self.run = event.properties.remove(RUN_KEY);
            }
            EventKind::QueryPlan => self.add_plan(&event, line),
            EventKind::QueryEnd => self.add_failure(event.error_message),
            EventKind::JobEnd => {
                let message = event.job_result.and_then(|result| result.exception?.message);
                self.add_failure(message.filter(|text| !is_needless(text)));
            }
            EventKind::ApplicationEnd => self.has_end = true,
        }
    }

    fn add_failure(&mut self, message: Option<String>) {
        let first_line = message.as_deref().and_then(|message| message.trim().lines().next());
        self.failure = self.failure.take().or(first_line.map(|line| text::shorten(line, 300)));
    }

    fn add_plan(&mut self, event: &Event, line: &[u8]) {
        let Some(id) = event.execution_id else { return self.gap("an event is damaged or cut short") };
        let Some(plan) = plan::read(line) else {
            return self.gap(&format!("a plan more than {} levels deep was left out", plan::DEEPEST));
        };
        let query = self.queries.entry(id).or_default();
        query.plan = plan;
        query.place = query.place.take().or_else(|| place(event.description.as_deref()?));
        self.count_queries(MOST_QUERIES);
    }

    /// Counts all but the `kept` newest.
    fn count_queries(&mut self, kept: usize) {
        while self.queries.len() > kept
            && let Some((_, Query { plan, place })) = self.queries.pop_first()
        {
            let place = place.filter(|place| self.places.len() < MOST_PLACES || self.places.contains(place));
            self.places.extend(place.clone());
            self.undecided += plan.undecided;
            for (class, (gpu, cpu)) in plan.operators {
                let mut call = operators(&class, gpu, cpu);
                let site = |(file, line)| Site {
                    place: Place::new(file, line),
                    counts: call.counts,
                    ..Site::default()
                };
                call.sites = place.clone().map(site).into_iter().collect();
                self.counted.add(call);
            }
        }
    }

    pub fn into_job(mut self) -> SparkJob {
        self.count_queries(0);
        if !self.has_start {
            self.gap("the start of the event log is missing");
        }
        if !self.has_end {
            self.gap("the event log has no end: the application is still running, or was killed");
        }
        if let Some(failure) = self.failure.take() {
            self.gap(&format!("a query failed, so not all of its operators may have run: {failure}"));
        }
        if self.undecided > 0 {
            let left_out = text::count(self.undecided, "operator");
            self.gap(&format!("left out {left_out} of adaptive plans that never became final"));
        }
        if self.counted.overflowed {
            self.gap("the log has more kinds of operator than a report holds");
        }
        let totals = total(&self.counted.calls);
        // A job can turn the plugin on after its start, and the plans have the last word.
        let plugin = if totals.has_gpu() { Some(Plugin::Enabled) } else { self.plugin };
        let profile = Profile {
            calls: self.counted.calls,
            totals: Some(totals),
            gaps: self.gaps,
            ..Profile::default()
        };
        let spark = Spark { plugin, prediction: false, counted_from: Some(Source::EventLog) };
        SparkJob { spark, profile, versions: self.versions }
    }
}
