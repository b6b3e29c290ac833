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
    /// What belongs with the verdict, and then the circumstances.
    pub lead: Vec<String>,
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
    /// So many rows are shown unasked.
    First(usize),
    /// Its rows may be shown in brief, or left out, to fit a screen.
    ByDefault,
    Whole,
    /// Under `--quiet` too.
    Always,
}

impl Shown {
    pub fn is_folded(&self) -> bool {
        matches!(self, Self::OnRequest | Self::First(0))
    }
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

    pub fn whole(mut self) -> Self {
        if let Self::Rows { shown, .. } = &mut self {
            *shown = Shown::Whole;
        }
        self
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
    /// Whether the name is a piece of code, and not words.
    pub is_code: bool,
    pub cells: Vec<String>,
    /// Each with a short label.
    pub details: Vec<(&'static str, String)>,
}

impl Row {
    pub fn new(name: &str, cells: Vec<String>) -> Self {
        Self { name: name.to_owned(), is_code: true, cells, details: Vec::new() }
    }

    pub fn in_words(name: &str, cells: Vec<String>) -> Self {
        Self { is_code: false, ..Self::new(name, cells) }
    }
}

pub struct Share {
    /// Names its colour.
    pub kind: &'static str,
    pub label: String,
    pub seconds: f64,
}

impl Share {
    pub fn new(kind: &'static str, label: &str, seconds: f64) -> Self {
        Self { kind, label: label.to_owned(), seconds }
    }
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
    /// Its time, and that as a fraction of the slowest line's.
    pub shares: Vec<Share>,
    pub fraction: f64,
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
