//! The numbers of jobs, and of the tasks of an array.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

/// Slurm's own ceiling on the size of an array.
const LARGEST: u32 = 4_000_000;

/// `12`, or `12_3` for one task of an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JobId {
    pub job: u64,
    pub task: Option<u32>,
}

impl JobId {
    /// How the names of its files begin.
    pub fn stem(self) -> String {
        format!("accelrun-{self}")
    }
}

impl FromStr for JobId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (job, task) =
            text.trim().split_once('_').map_or((text.trim(), None), |(job, task)| (job, Some(task)));
        match (job.parse(), task.map(str::parse).transpose()) {
            (Ok(job @ 1..), Ok(task)) => Ok(Self { job, task }),
            _ => Err("expected a job's number, such as 1234, or 1234_5 for a task of an array".to_owned()),
        }
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.job)?;
        self.task.map_or(Ok(()), |task| write!(f, "_{task}"))
    }
}

/// As in `0-9`, `1,5,7`, `0-15:4` or `0-99%10`.
#[derive(Clone, Debug)]
pub struct Array {
    pub written: String,
    pub tasks: BTreeSet<u32>,
}

impl FromStr for Array {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tasks = expand(text)
            .ok_or("expected task numbers such as 0-9, 1,5,7, 0-15:4, or 0-99%10 for ten at a time")?;
        Ok(Self { written: text.to_owned(), tasks })
    }
}

fn expand(text: &str) -> Option<BTreeSet<u32>> {
    let number =
        |text: &str| text.parse::<u32>().ok().filter(|number| *number <= LARGEST && !text.starts_with('+'));
    let (list, at_once) = text.split_once('%').unwrap_or((text, "1"));
    number(at_once)?;
    let (mut tasks, mut work) = (BTreeSet::new(), 0);
    for part in list.split(',') {
        let (range, step) = part.split_once(':').unwrap_or((part, "1"));
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last, step) = (number(first)?, number(last)?, number(step).filter(|step| *step > 0)?);
        work += last.checked_sub(first)? / step;
        if work > LARGEST {
            return None;
        }
        tasks.extend((first..=last).step_by(step as usize));
    }
    Some(tasks)
}

/// `1-3,7` for those four.
pub fn ranges(tasks: impl IntoIterator<Item = u32>) -> String {
    let mut runs: Vec<(u32, u32)> = Vec::new();
    for task in tasks {
        match runs.last_mut() {
            Some((_, last)) if last.checked_add(1) == Some(task) => *last = task,
            _ => runs.push((task, task)),
        }
    }
    let written = |(first, last): &(u32, u32)| {
        if first == last { first.to_string() } else { format!("{first}-{last}") }
    };
    runs.iter().map(written).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_are_read_as_slurm_reads_them() {
        assert_eq!(ranges(expand("0-8:4,1,2%2").unwrap()), "0-2,4,8");
        assert!(
            ["", "3-1", "1-2:0", "1%", "a", "0-4000000,0-4000000"].iter().all(|text| expand(text).is_none())
        );
    }

    #[test]
    fn fuzz_array() {
        crate::testing::fuzz::text("([0-9]{1,3}[-,:%_]|99999999999|\\PC){0,6}[0-9]?", &[], |text| {
            let _ = (expand(text), text.parse::<JobId>());
        });
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn written_ranges_read_back(tasks in proptest::collection::btree_set(0..50_u32, 1..30)) {
            proptest::prop_assert_eq!(expand(&ranges(tasks.iter().copied())), Some(tasks));
        }
    }
}
