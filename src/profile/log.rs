//! One pass over any log, for upstream's profile tables and for Spark's lines.

use std::io::{self, Read};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::endings::{self, Endings};
pub use super::lines::decoded;
use super::tables::{self, Tables};
use super::{Profile, add_distinct, lines};
use crate::spark::logs::driver::{self, DriverLog};
use crate::spark::logs::unpack::DAMAGE;

static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
    let signs = tables::SIGNS.into_iter().chain(endings::signs()).chain(driver::SIGNS).chain([DAMAGE.trim()]);
    Regex::new(&signs.map(regex::escape).collect::<Vec<_>>().join("|")).expect("escaped text is a pattern")
});

/// Each is None when the log holds nothing of its kind.
pub struct LogFindings {
    pub tables: Option<Profile>,
    pub spark: Option<DriverLog>,
}

#[derive(Default)]
struct Readers {
    tables: Tables,
    endings: Endings,
    spark: DriverLog,
}

impl lines::Reader for Readers {
    fn is_attentive(&self) -> bool {
        self.tables.is_attentive()
    }

    fn line(&mut self, line: &str) {
        if line == DAMAGE.trim() {
            let gap = "the compressed log is cut short or damaged";
            self.tables.gap(gap);
            add_distinct(&mut self.spark.gaps, [gap.to_owned()]);
        }
        if let Some(gap) = self.endings.line(line, self.tables.has_begun()) {
            self.tables.gap(gap);
        }
        self.tables.line(line);
        self.spark.line(line);
    }
}

pub fn scan(input: impl Read) -> io::Result<LogFindings> {
    let mut readers = Readers::default();
    lines::scan(input, &SIGNS, &mut readers)?;
    Ok(LogFindings { tables: readers.tables.finish(), spark: readers.spark.finish() })
}

/// None when the log holds nothing of upstream's.
pub fn read(input: impl Read) -> io::Result<Option<Profile>> {
    Ok(scan(input)?.tables)
}
