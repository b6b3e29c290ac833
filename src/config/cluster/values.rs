//! The values of a job's options, read as Slurm reads them and as people type them.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq)]
pub struct GpuRequest {
    pub kind: Option<String>,
    pub count: u32,
}

impl FromStr for GpuRequest {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let text = text.strip_prefix("gpu:").unwrap_or(text);
        let (kind, count) = match text.split_once(':') {
            Some((kind, count)) => (Some(kind), count),
            None if text.parse::<i64>().is_ok() => (None, text),
            None => (Some(text), "1"),
        };
        let is_name = |kind: &str| {
            !kind.is_empty() && kind.chars().all(|c| c.is_ascii_alphanumeric() || "._-+".contains(c))
        };
        match count.parse() {
            Ok(0) => Err("for a job without a GPU, pass --device cpu".to_owned()),
            Ok(count) if kind.is_none_or(is_name) => Ok(Self { kind: kind.map(str::to_owned), count }),
            _ => Err("expected a count, a type, or both: 2, a100 or a100:2".to_owned()),
        }
    }
}

impl fmt::Display for GpuRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind.as_ref().map(|kind| format!(" {kind}")).unwrap_or_default();
        write!(f, "{}{kind} GPU{}", self.count, if self.count == 1 { "" } else { "s" })
    }
}

/// A time limit. Slurm counts whole minutes, and rounds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Minutes(pub u64);

impl FromStr for Minutes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let in_words = || Some(humantime::parse_duration(&text.to_ascii_lowercase()).ok()?.as_secs());
        let minutes = slurm_seconds(text).or_else(in_words).map(|seconds| seconds.div_ceil(60));
        minutes.filter(|minutes| (1..=10_000_000).contains(minutes)).map(Self).ok_or_else(|| {
            "expected a time such as 90m, 2h, 1:30:00 or 2-12 (days and hours); a bare number is minutes"
                .to_owned()
        })
    }
}

/// `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`.
fn slurm_seconds(text: &str) -> Option<u64> {
    let number = |part: &str| part.parse::<u32>().ok().map(u64::from);
    let (days, clock) = match text.split_once('-') {
        Some((days, clock)) => (Some(number(days)?), clock),
        None => (None, text),
    };
    let parts: Vec<_> = clock.split(':').map(number).collect::<Option<_>>()?;
    let units: &[u64] = match parts.len() {
        4.. => return None,
        1 | 2 if days.is_none() => &[60, 1],
        _ => &[3600, 60, 1],
    };
    Some(days.unwrap_or(0) * 86_400 + parts.iter().zip(units).map(|(part, unit)| part * unit).sum::<u64>())
}

impl fmt::Display for Minutes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (days, hours, minutes) = (self.0 / 1440, self.0 / 60 % 24, self.0 % 60);
        if days > 0 {
            write!(f, "{days}-")?;
        }
        write!(f, "{hours:02}:{minutes:02}:00")
    }
}

pub fn mebibytes(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_uppercase();
    let text = text.trim_end_matches('B').trim_end_matches('I');
    let units = [('M', 1.0), ('G', 1024.0), ('T', 1024.0 * 1024.0)];
    let with_unit = units.into_iter().find_map(|(letter, unit)| Some((text.strip_suffix(letter)?, unit)));
    let (number, unit) = with_unit.unwrap_or((text, 1.0));
    match number.trim().parse::<f64>().map(|number| number * unit) {
        Ok(size) if with_unit.is_none() && size > 0.0 && size < 256.0 => {
            Err(format!("Slurm would take this for megabytes: write {number}G or {number}M"))
        }
        Ok(size) if (0.0..1e12).contains(&size) => Ok(size.ceil() as u64),
        _ => Err("expected a size such as 500M or 32G".to_owned()),
    }
}

/// A value that has to fit on a line of a batch script, and not look like an option.
pub fn line(text: &str) -> Result<String, String> {
    if text.trim().is_empty() || text.starts_with('-') || text.contains(char::is_control) {
        return Err("expected a name on one line, which does not begin with a dash".to_owned());
    }
    Ok(text.to_owned())
}

/// Module systems hand names to a shell.
pub fn module(text: &str) -> Result<String, String> {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_./+@-".contains(c));
    line(text)
        .ok()
        .filter(|_| is_plain)
        .ok_or_else(|| "expected one module's name, such as python/3.12".to_owned())
}

pub fn passed_on(text: &str) -> Result<String, String> {
    let name = text.split('=').next().unwrap_or_default();
    let is_option = name.strip_prefix("--").is_some_and(|name| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    });
    if !is_option || text.contains(char::is_control) {
        return Err("expected one long option on one line, with any value after `=`: --qos=high".to_owned());
    }
    let instead = match &name[2..] {
        "output" | "error" => "--log-dir places the log",
        "chdir" => "the job runs in the working folder",
        "wrap" | "parsable" | "test-only" => "--dry-run prints a script that you can submit yourself",
        "cpus-per-task" => "use --cpus",
        "partition" | "time" | "mem" | "account" | "job-name" | "array" | "wait" => {
            "accelrun has an option of that name"
        }
        _ => return Ok(text.to_owned()),
    };
    Err(format!("accelrun looks after {name} itself: {instead}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_slurm_reads_them() {
        let read = |text: &str| text.parse::<Minutes>().map(|minutes| minutes.0).ok();
        let texts = ["30", "30:01", "1:30:00", "2-12", "1-0:30", "1-00:00:00", "1h30m", "10s"];
        assert_eq!(texts.map(read), [30, 31, 90, 3600, 1470, 1440, 90, 1].map(Some));
        assert_eq!(["0", "", "1:2:3:4", "-5", "infinite"].map(read), [None; 5]);
    }

    #[test]
    fn sizes_and_gpus_are_read_as_people_type_them() {
        assert_eq!(["32G", "32gb", "1.5GiB", "4000"].map(mebibytes), [32768, 32768, 1536, 4000].map(Ok));
        assert!(mebibytes("32").unwrap_err().contains("32G"));
        let read = |text: &str| text.parse::<GpuRequest>().unwrap().to_string();
        assert_eq!(["2", "a100", "gpu:3090:2"].map(read), ["2 GPUs", "1 a100 GPU", "2 3090 GPUs"]);
        assert!(["0", "-1", "a b", ":2", "a100:x"].iter().all(|text| text.parse::<GpuRequest>().is_err()));
    }

    #[test]
    fn fuzz_slurm_values() {
        crate::testing::fuzz::text(
            "([0-9]{1,12}|--|[-:=.GBh ]|\\PC){0,7}",
            &["1-02:03:04", "gpu:a100:2", "1.5GiB", "--qos=high"],
            |text| {
                let _ =
                    (text.parse::<Minutes>(), text.parse::<GpuRequest>(), mebibytes(text), passed_on(text));
            },
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_written_time_reads_back(minutes in 1..10_000_000_u64) {
            proptest::prop_assert_eq!(Minutes(minutes).to_string().parse(), Ok(Minutes(minutes)));
        }
    }
}
