//! Reads the trees that `spark.rapids.sql.explain` writes to the driver's log.
//!
//! An operator's expressions come right after it, and before its children. So the order of the lines
//! says what belongs to what, also where a log viewer has spoiled their indentation.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use regex::Regex;

use super::{PLUGIN_CLASS, Plugin, Source, Spark, SparkJob, names, operators, total};
use crate::profile::lines::LONGEST_LINE;
use crate::profile::{Profile, Tally, add_distinct};
use crate::support::text;

const HEADER: &str = "GpuOverrides";
const STARTING: &str = "Running Spark version ";
/// Spark logs this after it has loaded its plugins.
const STARTED: &str = "Initialized BlockManager";
const EXPLAIN_LEVEL: &str = ".explain is set to `";
/// Every line that matters holds one of these. The search goes by their first bytes, so none begins
/// with a word that fills Spark's logs, such as `Running`.
pub const SIGNS: [&str; 8] = [
    HEADER,
    "n GPU",
    "GPU because",
    "RAPIDS Accelerator ",
    "k version ",
    "zed BlockManager",
    EXPLAIN_LEVEL,
    "SQLPlugin",
];
const MOST_OPERATORS: usize = 200_000;
const LONGEST_REASON: usize = 500;

/// A marker, a kind that may be empty, and a class: `!Exec <ProjectExec> `.
static NODE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"([*!@#$^])([A-Za-z]*) <([A-Za-z0-9_$]*)> ").ok());

struct Operator {
    marker: char,
    class: String,
    column: usize,
    /// Of its lines, whose expressions are numbered. It tells the operator from others of its class.
    identity: DefaultHasher,
    reasons: Vec<String>,
    nested_reasons: Vec<String>,
    /// The expressions that it leaves to the CPU while it runs on the GPU, each with its reason.
    bridged: Vec<(String, String)>,
    is_housekeeping: bool,
}

#[derive(Default)]
pub struct DriverLog {
    pub plugin: Option<Plugin>,
    pub versions: BTreeMap<String, String>,
    pub operators: Tally,
    pub bridged: Tally,
    pub gaps: Vec<String>,
    current: Option<Operator>,
    /// How often each operator stands in this tree, and at most in any one tree.
    in_tree: HashMap<u64, u32>,
    in_any_tree: HashMap<u64, u32>,
    /// Whether explain is ALL, where the log says.
    lists_all: Option<bool>,
    has_gpu_lines: bool,
    has_started: bool,
    lacks_jar: bool,
}

/// The reasons that end a line, without those that only point to a nested line.
fn reasons(line: &str) -> (Vec<String>, Option<String>) {
    let stated = ["run on GPU because ", "on the GPU because ", "CPU bridge because "]
        .iter()
        .filter_map(|lead| Some((line.find(lead)?, lead.len())))
        .min()
        .map_or("", |(at, length)| &line[at + length..]);
    let stated = stated.split(". The data type of following expressions").next().unwrap_or_default();
    let is_pointer = |reason: &String| reason.starts_with("not all ") && reason.ends_with(" can be replaced");
    let all = stated.split("; ").filter(|reason| !reason.is_empty()).take(20);
    let (pointers, roots): (Vec<_>, Vec<_>) =
        all.map(|reason| text::shorten(reason.trim(), LONGEST_REASON)).partition(is_pointer);
    (roots, pointers.into_iter().next())
}

fn word_after<'a>(line: &'a str, lead: &str) -> Option<&'a str> {
    line.split_once(lead)?.1.split([' ', '`', '"']).next()
}

impl DriverLog {
    pub fn line(&mut self, line: &str) {
        // A structured log has each message, with all its lines, in a JSON string.
        let record = line.starts_with('{').then(|| serde_json::from_str::<serde_json::Value>(line).ok());
        let Some(record) = record.flatten() else { return self.plain_line(line) };
        if line.contains(HEADER) {
            self.end_tree();
        }
        let message = ["msg", "message", "log"].iter().find_map(|key| record[key].as_str());
        message.unwrap_or_default().lines().for_each(|line| self.plain_line(line));
    }

    fn plain_line(&mut self, line: &str) {
        let has_verdict = line.contains("run on GPU") || line.contains("partially on the GPU");
        if has_verdict && line.len() >= LONGEST_LINE && line.contains("\\n") {
            add_distinct(&mut self.gaps, ["a log record of more than 64 KiB was cut".to_owned()]);
        }
        let node = NODE.as_ref().filter(|_| has_verdict).and_then(|node| node.captures(line));
        if let Some(node) = node {
            let (column, [marker, kind, class]) = (node.get_match().start(), node.extract().1);
            if line[..column].contains(HEADER) {
                self.end_tree();
            }
            self.node(marker.chars().next().unwrap_or_default(), kind, class, column, &line[column..]);
        } else if has_verdict {
            // The end of an expression that is too long for a line, or has a newline in it.
            if let Some(operator) = &mut self.current {
                add_distinct(&mut operator.nested_reasons, reasons(line).0);
            }
        } else if line.contains(HEADER) {
            self.end_tree();
        } else {
            self.remark(line);
        }
    }

    fn remark(&mut self, line: &str) {
        let mut version = |of: &str, lead: &str| {
            let found = word_after(line, lead).filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
            self.versions.extend(found.map(|version| (of.to_owned(), text::shorten(version, 50))));
        };
        version("spark", STARTING);
        if line.contains(" using cudf ") {
            version("rapids-4-spark", "RAPIDS Accelerator ");
        }
        let plugin = match word_after(line, "RAPIDS Accelerator is ") {
            Some("enabled,") => Some(Plugin::Enabled),
            Some("disabled,") => Some(Plugin::Disabled),
            Some("in") if line.contains("explain only mode") => Some(Plugin::ExplainOnly),
            _ => None,
        };
        if plugin.is_some() && self.plugin.is_some() && plugin != self.plugin {
            add_distinct(&mut self.gaps, ["the log holds applications in different modes".to_owned()]);
        }
        // Once any of it is a prediction, none of it may pass for fact.
        if self.plugin != Some(Plugin::ExplainOnly) {
            self.plugin = plugin.or(self.plugin);
        }
        self.lists_all = word_after(line, EXPLAIN_LEVEL).map(|level| level == "ALL").or(self.lists_all);
        self.has_started |= line.contains(STARTED);
        self.lacks_jar |= line.contains("ClassNotFoundException") && line.contains(PLUGIN_CLASS);
    }

    fn node(&mut self, marker: char, kind: &str, class: &str, column: usize, line: &str) {
        // What the plugin has no rule for has no kind either.
        let is_outermost = self.current.as_ref().is_none_or(|operator| {
            column <= operator.column && !line.contains(".expressions.") && !class.ends_with("Command")
        });
        let (roots, pointer) = reasons(line);
        if kind == "Exec" || (kind.is_empty() && (class.ends_with("Exec") || is_outermost)) {
            self.end_operator();
            self.current = Some(Operator {
                marker,
                class: names::shorten(class),
                column,
                identity: DefaultHasher::new(),
                reasons: roots.into_iter().chain(pointer).collect(),
                nested_reasons: Vec::new(),
                bridged: Vec::new(),
                is_housekeeping: !names::is_operator(class),
            });
        } else if let Some(operator) = &mut self.current {
            let class = names::shorten(class);
            operator.is_housekeeping |= operator.class == "ExecutedCommandExec"
                && class.ends_with("Command")
                && !names::is_operator(&class);
            match marker {
                '!' => add_distinct(
                    &mut operator.nested_reasons,
                    roots.iter().map(|reason| format!("{class}: {reason}")),
                ),
                '^' if operator.bridged.len() < 100 => operator.bridged.push((class, roots.join("; "))),
                _ => {}
            }
        }
        if let Some(operator) = &mut self.current {
            line.trim_end().hash(&mut operator.identity);
        }
    }

    /// Adaptive execution logs a plan, and parts of it, many times. An operator counts once for that.
    fn is_new(&mut self, identity: u64) -> bool {
        if self.in_any_tree.len() >= MOST_OPERATORS && !self.in_any_tree.contains_key(&identity) {
            add_distinct(&mut self.gaps, ["the log has more operators than a report holds".to_owned()]);
            return false;
        }
        let (here, most) =
            (self.in_tree.entry(identity).or_default(), self.in_any_tree.entry(identity).or_default());
        *here = here.saturating_add(1);
        *here > std::mem::replace(most, (*most).max(*here))
    }

    fn end_operator(&mut self) {
        let Some(mut operator) = self.current.take() else { return };
        // An operator with a bridged expression is listed at every level of explain.
        self.has_gpu_lines |= operator.marker == '*' && operator.bridged.is_empty();
        if operator.marker == '#' || operator.is_housekeeping || !self.is_new(operator.identity.finish()) {
            return;
        }
        for (class, reason) in operator.bridged {
            let mut call = operators(&class, 0, 1);
            call.reasons.push(format!("evaluated on the CPU, inside {}: {reason}", operator.class));
            self.bridged.add(call);
        }
        if matches!(operator.marker, '*' | '^') {
            return self.operators.add(operators(&operator.class, 1, 0));
        }
        if !operator.nested_reasons.is_empty() {
            operator.reasons.retain(|reason| !reason.starts_with("not all "));
        }
        let mut call = operators(&operator.class, 0, 1);
        add_distinct(&mut call.reasons, operator.nested_reasons.into_iter().chain(operator.reasons));
        if call.reasons.is_empty() && operator.marker == '@' {
            call.reasons.push("it could run on the GPU, and its plan stays on the CPU".to_owned());
        }
        self.operators.add(call);
    }

    fn end_tree(&mut self) {
        self.end_operator();
        self.in_tree = HashMap::new();
    }

    pub fn has_operators(&self) -> bool {
        !self.operators.calls.is_empty()
    }

    /// None when the log holds nothing of Spark's.
    pub fn finish(mut self) -> Option<Self> {
        self.end_tree();
        let shows_plugin = self.has_operators() || self.versions.contains_key("rapids-4-spark");
        let shows_start = self.has_started && self.versions.contains_key("spark");
        if self.plugin.is_none() && !shows_plugin && (shows_start || self.lacks_jar) {
            self.plugin = Some(Plugin::NotLoaded);
        }
        (shows_plugin || self.plugin.is_some() || !self.versions.is_empty()).then_some(self)
    }

    pub fn into_job(self) -> SparkJob {
        let mut profile = Profile { gaps: self.gaps, ..Profile::default() };
        let overflowed = self.operators.overflowed || self.bridged.overflowed;
        profile.calls = [self.operators.calls, self.bridged.calls].concat();
        let mut totals = total(&profile.calls);
        let mut gap = |gap: &str| profile.gaps.push(gap.to_owned());
        if overflowed {
            gap("the log has more kinds of operator than a report holds");
        }
        if profile.calls.is_empty() {
            let is_off = matches!(self.plugin, Some(Plugin::NotLoaded | Plugin::Disabled));
            (totals.gpu_calls, totals.cpu_calls) = (is_off.then_some(0), None);
            gap(match is_off {
                true => "without the plugin, a driver's log lists no operators",
                false => {
                    "the driver's log has no plans: they need a SQL or DataFrame query, \
                    spark.rapids.sql.explain=ALL and the log level WARN"
                }
            });
        } else if !self.has_gpu_lines && self.lists_all != Some(true) {
            gap("the log lists only what is not on the GPU: spark.rapids.sql.explain=ALL lists the rest");
            totals.gpu_calls = None;
            profile.calls.iter_mut().for_each(|call| call.counts.gpu_calls = None);
        }
        if self.lacks_jar {
            profile.notes.push(format!("Spark did not find {PLUGIN_CLASS}: the plugin's jar is missing"));
        }
        let prediction = self.plugin == Some(Plugin::ExplainOnly);
        if !profile.calls.is_empty() && !prediction {
            profile.notes.push(
                "a driver's log shows what was planned, and alike operators count once: the event log shows what ran"
                    .to_owned(),
            );
        }
        profile.totals = Some(totals);
        let spark = Spark { plugin: self.plugin, prediction, counted_from: Some(Source::DriverLog) };
        SparkJob { spark, profile, versions: self.versions }
    }
}
