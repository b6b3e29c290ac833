//! A result as it is shown, in no format yet. All its text is raw: each renderer makes it safe.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Good,
    Caution,
    Bad,
}

pub struct Page {
    pub verdict: String,
    pub tone: Tone,
    pub context: Vec<String>,
    pub blocks: Vec<Block>,
    /// A tone, a label and a sentence.
    pub remarks: Vec<(Tone, &'static str, String)>,
    pub checks: Vec<TestCase>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    /// Folded away until it is asked for.
    OnRequest,
    ByDefault,
    /// Under `--quiet` too.
    Always,
}

pub enum Block {
    Rows {
        title: String,
        tone: Tone,
        rows: Vec<Row>,
        shown: Shown,
    },
    /// The parts of a whole, in seconds.
    Shares(String, Vec<Share>),
    Pairs(String, Vec<Pair>),
    Listing(String, Vec<String>),
    Source(String, Vec<SourceLine>),
}

impl Block {
    pub fn rows(title: &str, tone: Tone, rows: impl IntoIterator<Item = Row>) -> Self {
        Self::Rows {
            title: title.to_owned(),
            tone,
            rows: rows.into_iter().collect(),
            shown: Shown::ByDefault,
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Rows { rows, .. } => rows.is_empty(),
            Self::Shares(_, shares) => shares.is_empty(),
            Self::Pairs(_, pairs) => pairs.is_empty(),
            Self::Listing(_, lines) => lines.is_empty(),
            Self::Source(_, lines) => lines.is_empty(),
        }
    }
}

pub struct Row {
    pub name: String,
    pub cells: Vec<String>,
    /// Each with a short label.
    pub details: Vec<(&'static str, String)>,
}

impl Row {
    pub fn new(name: &str, cells: Vec<String>) -> Self {
        Self { name: name.to_owned(), cells, details: Vec::new() }
    }
}

pub struct Share {
    /// Names its colour.
    pub kind: &'static str,
    pub label: &'static str,
    pub seconds: f64,
}

/// A CPU's time beside a GPU's, each in seconds and in words.
pub struct Pair {
    pub name: String,
    pub tone: Tone,
    pub remark: String,
    pub cpu: (f64, String),
    pub gpu: (f64, String),
}

impl Pair {
    /// Each side's label and words, and its time as a fraction of the longer one.
    pub fn bars(&self) -> [(&'static str, &str, f64); 2] {
        let longest = self.cpu.0.max(self.gpu.0);
        [("CPU", &self.cpu.1, self.cpu.0 / longest), ("GPU", &self.gpu.1, self.gpu.0 / longest)]
    }
}

pub struct SourceLine {
    pub number: u32,
    pub text: String,
    pub marks: Vec<(Tone, String)>,
}

/// A test case, for JUnit.
pub struct TestCase {
    pub group: String,
    pub name: String,
    pub seconds: Option<f64>,
    pub failure: Option<String>,
    pub output: String,
}

impl TestCase {
    pub fn new(group: &str, name: &str, failure: Option<String>) -> Self {
        Self { group: group.to_owned(), name: name.to_owned(), seconds: None, failure, output: String::new() }
    }
}
