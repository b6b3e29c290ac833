//! The settings of clusters: modules, conda environments, containers, and the `[slurm]` table.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, ValueEnum, ValueHint};

/// The id of the hidden flag with which one accelrun tells another that it has merged every source.
pub const FLAGS_ONLY: &str = "flags_only";
/// How the files of container images end.
pub const IMAGE_ENDINGS: [&str; 3] = [".sif", ".sqsh", ".sqfs"];

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Modules, conda and containers")]
pub struct PlaceOptions {
    /// Load this module first, with Lmod or Environment Modules
    #[arg(id = "place_module", long = "module", value_name = "NAME", value_parser = module, hide_short_help = true)]
    pub modules: Vec<String>,

    /// Use this conda environment. `install` creates it if it is missing
    #[arg(id = "place_conda", long = "conda", value_name = "NAME|PREFIX", value_hint = ValueHint::ExecutablePath, hide_short_help = true)]
    pub conda: Option<PathBuf>,

    /// Run inside this image, with its Python and its RAPIDS
    #[arg(id = "place_container", long = "container", value_name = "IMAGE", value_parser = line, hide_short_help = true)]
    pub container: Option<String>,

    /// auto goes by the image, and by what is installed
    #[arg(
        id = "place_runtime",
        long = "container-runtime",
        value_name = "RUNTIME",
        value_enum,
        ignore_case = true,
        default_value_t,
        hide_default_value = true,
        hide_short_help = true
    )]
    pub runtime: Runtime,

    /// Also show this path inside the container, under the same name
    #[arg(id = "place_mount", long = "mount", value_name = "PATH", value_hint = ValueHint::DirPath, hide_short_help = true)]
    pub mounts: Vec<PathBuf>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Modules, conda and containers")]
pub struct ChannelOptions {
    /// Take conda packages from this channel [default: rapidsai and conda-forge]
    #[arg(id = "conda_channel", long = "conda-channel", value_name = "CHANNEL", value_parser = line, hide_short_help = true)]
    pub channels: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Runtime {
    #[default]
    Auto,
    #[value(alias = "singularity")]
    Apptainer,
    #[value(alias = "enroot")]
    Pyxis,
    Podman,
    Charliecloud,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "What to ask Slurm for")]
pub struct SlurmOptions {
    /// The partition [default: one whose GPUs fit]
    #[arg(id = "slurm_partition", short = 'p', long = "partition", value_name = "NAME", value_parser = line)]
    pub partition: Option<String>,

    /// How many GPUs, and of which type: 2, a100 or a100:2 [default: 1]
    #[arg(id = "slurm_gpus", long = "gpus", value_name = "[TYPE:]COUNT")]
    pub gpus: Option<GpuRequest>,

    /// The time limit: 2h, 90m, or as Slurm writes it
    #[arg(id = "slurm_time", short = 't', long = "time", value_name = "TIME")]
    pub time: Option<Minutes>,

    /// How many CPUs
    #[arg(id = "slurm_cpus", long = "cpus", value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    pub cpus: Option<u32>,

    /// How much memory, such as 32G
    #[arg(id = "slurm_mem", long = "mem", value_name = "SIZE", value_parser = mebibytes)]
    pub mem: Option<u64>,

    /// The account to charge
    #[arg(id = "slurm_account", short = 'A', long = "account", value_name = "NAME", value_parser = line)]
    pub account: Option<String>,

    /// The job's name [default: the script's]
    #[arg(id = "slurm_job_name", short = 'J', long = "job-name", value_name = "NAME", value_parser = line)]
    pub job_name: Option<String>,

    /// Give this option to sbatch or srun, such as --slurm-arg=--qos=high
    #[arg(id = "slurm_arg", long = "slurm-arg", value_name = "OPTION", allow_hyphen_values = true, value_parser = passed_on)]
    pub passed_on: Vec<String>,
}

#[derive(Args, Clone, Debug, Default)]
pub struct LogOption {
    /// The folder of the logs and reports of batch jobs [default: the working folder]
    #[arg(id = "slurm_log_dir", long = "log-dir", value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub log_dir: Option<PathBuf>,
}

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

fn mebibytes(text: &str) -> Result<u64, String> {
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
fn line(text: &str) -> Result<String, String> {
    if text.trim().is_empty() || text.starts_with('-') || text.contains(char::is_control) {
        return Err("expected a name on one line, which does not begin with a dash".to_owned());
    }
    Ok(text.to_owned())
}

/// Module systems hand names to a shell.
fn module(text: &str) -> Result<String, String> {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_./+@-".contains(c));
    line(text)
        .ok()
        .filter(|_| is_plain)
        .ok_or_else(|| "expected one module's name, such as python/3.12".to_owned())
}

fn passed_on(text: &str) -> Result<String, String> {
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

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn no_value_panics(text in "([0-9]{1,12}|--|[-:=.GBh ]|\\PC){0,7}") {
            let _ = (text.parse::<Minutes>(), text.parse::<GpuRequest>(), mebibytes(&text), passed_on(&text));
        }

        #[test]
        fn a_written_time_reads_back(minutes in 1..10_000_000_u64) {
            proptest::prop_assert_eq!(Minutes(minutes).to_string().parse(), Ok(Minutes(minutes)));
        }
    }
}
