//! The flags of `accelrun spark`. They describe a cluster, so no config file or variable sets them.

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum, ValueHint};

use crate::config::values::{Cuda, Release};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Arch {
    #[value(name = "x86_64", alias = "amd64")]
    X86_64,
    #[value(alias = "aarch64")]
    Arm64,
}

impl Arch {
    pub fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Arm64 => "arm64",
        }
    }
}

/// A CUDA toolkit, whose minor version only YTsaurus needs.
#[derive(Clone, Debug)]
pub struct Toolkit {
    pub cuda: Cuda,
    pub version: String,
}

impl FromStr for Toolkit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let cuda: Cuda = text.parse().map_err(|_| "expected cu11, cu12, cu13, or a version such as 12.4")?;
        let minor = text.trim().split('.').nth(1).and_then(|minor| minor.parse::<u8>().ok());
        Ok(Self { cuda, version: format!("{}.{}", cuda.major(), minor.unwrap_or(0)) })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct PluginVersion {
    pub release: Release,
    pub patch: Option<u8>,
}

impl FromStr for PluginVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || "expected a version such as 26.10 or 23.12.2".to_owned();
        let (release, patch) = match text.split('.').collect::<Vec<_>>()[..] {
            [_, _] => (text.to_owned(), None),
            [year, month, patch] => (format!("{year}.{month}"), Some(patch.parse().map_err(|_| wrong())?)),
            _ => return Err(wrong()),
        };
        Ok(Self { release: release.parse()?, patch })
    }
}

fn setting(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((key, value)) if key.starts_with("spark.") && !key.contains(char::is_whitespace) => {
            Ok((key.to_owned(), value.to_owned()))
        }
        Some(_) => {
            Err("expected a key that begins with `spark.` and has no spaces: Spark ignores others".into())
        }
        None => Err("expected KEY=VALUE".to_owned()),
    }
}

/// Those of spark-submit's own flags that a PySpark job has use for.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "As for spark-submit")]
pub struct SparkOptions {
    /// local[*], spark://HOST:PORT, yarn, k8s://URL or ytsaurus://PROXY
    #[arg(long, value_name = "URL")]
    pub master: Option<String>,
    /// Where the driver runs. Only `client` leaves logs here to report on
    #[arg(long, value_name = "MODE", value_parser = ["client", "cluster"])]
    pub deploy_mode: Option<String>,
    /// A Spark setting. It wins over accelrun's, and lists are merged
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    pub conf: Vec<(String, String)>,
    /// Settings to use in place of spark-defaults.conf
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub properties_file: Option<PathBuf>,
    /// More jars, with commas between them
    #[arg(long, value_name = "LIST", hide_short_help = true)]
    pub jars: Vec<String>,
    /// More Maven coordinates
    #[arg(long, value_name = "LIST", hide_short_help = true)]
    pub packages: Vec<String>,
    /// Files for each executor's working folder
    #[arg(long, value_name = "LIST", hide_short_help = true)]
    pub files: Vec<String>,
    /// Python files and archives that the job imports
    #[arg(long, value_name = "LIST", hide_short_help = true)]
    pub py_files: Vec<String>,
    /// The application's name
    #[arg(long, hide_short_help = true)]
    pub name: Option<String>,
    /// YARN's queue. On YTsaurus, the driver's pool
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub queue: Option<String>,
    /// How many executors, each with one GPU
    #[arg(long, value_name = "N")]
    pub num_executors: Option<u32>,
    /// Cores for each executor. Their tasks share its GPU
    #[arg(long, value_name = "N")]
    pub executor_cores: Option<u32>,
    /// Memory for each executor
    #[arg(long, value_name = "SIZE", hide_short_help = true)]
    pub executor_memory: Option<String>,
    /// Memory for the driver
    #[arg(long, value_name = "SIZE", hide_short_help = true)]
    pub driver_memory: Option<String>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "The RAPIDS plugin")]
pub struct PluginOptions {
    /// Use this jar, in place of one from Maven Central
    #[arg(long, value_name = "PATH|URL", value_hint = ValueHint::FilePath, conflicts_with = "plugin_version")]
    pub rapids_jar: Option<String>,
    /// Use this version of the plugin [default: the newest that fits]
    #[arg(long = "rapids", value_name = "YY.MM[.P]")]
    pub plugin_version: Option<PluginVersion>,
    /// The executors' CUDA [default: 12, or what a local driver or YTsaurus has]
    #[arg(long = "cuda", value_name = "VERSION")]
    pub toolkit: Option<Toolkit>,
    /// The executors' architecture [default: x86_64, or this machine's for a local master]
    #[arg(long, value_enum, hide_short_help = true)]
    pub arch: Option<Arch>,
    /// Run on the CPU, and predict what a GPU would take over
    #[arg(long)]
    pub explain_only: bool,
    /// Keep the driver's log and the event log, in a new folder below this one
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub keep_logs: Option<PathBuf>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "YTsaurus")]
pub struct YtOptions {
    /// The pool with the GPUs
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub pool: Option<String>,
    /// A pool tree with GPUs. It may be repeated
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub pool_tree: Vec<String>,
    /// The Cypress path of a standalone cluster
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    pub discovery_path: Option<String>,
    /// The proxy of a standalone cluster [default: YT_PROXY]
    #[arg(long, value_name = "HOST", requires = "discovery_path", value_parser = NonEmptyStringValueParser::new())]
    pub proxy: Option<String>,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Workers")]
pub struct WorkerOptions {
    /// How many workers
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub worker_num: u32,
    /// GPUs for each. Every executor takes one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub worker_gpu_limit: u32,
    /// Cores for each [default: 4 for each GPU]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub worker_cores: Option<u32>,
    /// Memory for each [default: 16G for each GPU]
    #[arg(long, value_name = "SIZE", value_parser = NonEmptyStringValueParser::new())]
    pub worker_memory: Option<String>,
    /// More options for spark-launch-yt, after `--`
    #[arg(last = true, value_name = "MORE")]
    pub more: Vec<String>,
}
