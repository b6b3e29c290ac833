//! Every setting, declared once. The flag `--a-b` is also `ACCELRUN_A_B` and the config key `a-b`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{NonEmptyStringValueParser, PathBufValueParser, TypedValueParser};
use clap::{ArgAction, Args, ColorChoice, ValueHint};

use super::accelerators::{AccelChoice, AccelParser};
use super::forecast::ForecastChoice;
use super::values::{self, Cuda, DeviceChoice, IndexChoice, InputPath, InstallerChoice, OutputPath, Release};

pub const NVIDIA_INDEX: &str = "https://pypi.nvidia.com";

pub fn output_path() -> impl TypedValueParser<Value = OutputPath> {
    PathBufValueParser::new().try_map(values::no_script).map(OutputPath)
}

fn input_path() -> impl TypedValueParser<Value = InputPath> {
    PathBufValueParser::new().try_map(values::no_script).map(InputPath)
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "What to run on")]
pub struct EnvOptions {
    /// Where to run. auto takes a GPU if there is one; gpu refuses to run without one
    #[arg(long, value_enum, ignore_case = true, default_value_t, hide_default_value = true)]
    pub device: DeviceChoice,

    /// Which libraries to accelerate: cudf is pandas, cuml is scikit-learn, both is those two [default: those that the script imports]
    #[arg(long, value_name = "LIST", value_parser = AccelParser, default_value_t, hide_default_value = true)]
    pub accel: AccelChoice,

    /// The Python to use [default: the active one, or the project's]
    #[arg(long, value_name = "PATH|X.Y", value_hint = ValueHint::ExecutablePath)]
    pub python: Option<PathBuf>,

    /// Also install this package
    #[arg(long, value_name = "REQ")]
    pub with: Vec<String>,

    /// Also install the packages in this file
    #[arg(short, long, value_name = "FILE", value_parser = PathBufValueParser::new().map(InputPath), value_hint = ValueHint::FilePath)]
    pub requirements: Vec<InputPath>,

    /// A file of exact versions, which `accelrun lock` writes. Only what it lists is installed
    #[arg(long, value_name = "FILE", value_parser = input_path(), value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub lock: Option<InputPath>,

    /// Use the packages built for this version of CUDA. With it, `install` and --dry-run need no GPU
    #[arg(long, value_name = "cu11|cu12|cu13", hide_short_help = true)]
    pub cuda: Option<Cuda>,

    /// Use this release of RAPIDS, NVIDIA's GPU libraries [default: one that fits your packages]
    #[arg(long, value_name = "YY.MM", hide_short_help = true)]
    pub rapids: Option<Release>,

    /// Don't see the packages of your own environment
    #[arg(long, hide_short_help = true)]
    pub isolated: bool,

    /// Install into your own environment, not into accelrun's cache folder
    #[arg(long, hide_short_help = true)]
    pub in_place: bool,

    /// Refuse rather than install anything
    #[arg(long, hide_short_help = true)]
    pub no_install: bool,

    /// Install from local caches only
    #[arg(long, hide_short_help = true)]
    pub offline: bool,

    /// What installs packages. auto takes uv if there is one, and otherwise pip
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        default_value_t,
        hide_default_value = true,
        hide_short_help = true
    )]
    pub installer: InstallerChoice,

    /// NVIDIA's package index, which is asked for what your own lacks
    #[arg(long, value_name = "URL|none", value_parser = values::index, default_value = NVIDIA_INDEX, hide_short_help = true)]
    pub nvidia_index: IndexChoice,

    /// Go on even if the GPU fails its check at start-up
    #[arg(long, hide_short_help = true)]
    pub skip_cuda_check: bool,

    /// Print the plan, with a reason for each choice, and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "How to run")]
pub struct RunOptions {
    /// Stop the script after this long, with status 124
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    pub timeout: Option<Duration>,

    /// Start sooner, from a background process that keeps the GPU libraries loaded
    #[arg(long)]
    pub warm: bool,

    /// Run each call where it finishes sooner, and start the GPU only where that pays
    #[arg(long)]
    pub fastest: bool,

    /// Also work out each GPU call on the CPU, and fail with status 123 unless the answers agree
    #[arg(long)]
    pub verify: bool,

    /// Run on the CPU, and report whether a GPU would be worth it. You can name one, such as T4
    #[arg(long, value_name = "GPU", num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "false", default_missing_value = "true", hide_default_value = true)]
    pub forecast: ForecastChoice,

    /// Turn off accelrun's corrections: keep no call on the CPU, and redo none that raises
    #[arg(long, hide_short_help = true)]
    pub stock: bool,

    /// Report this installed package's calls as yours
    #[arg(long, value_name = "PACKAGE", hide_short_help = true)]
    pub own: Vec<String>,

    /// Accelerate, and record no calls
    #[arg(long, hide_short_help = true)]
    pub no_profile: bool,

    /// Don't let data spill from the GPU's memory into the machine's
    #[arg(long, hide_short_help = true)]
    pub no_managed_memory: bool,

    /// Give worker processes the visible GPUs in turn
    #[arg(long, hide_short_help = true)]
    pub spread_workers: bool,

    /// Let the processes that the script has started go on after a timeout, Ctrl-C or a kill
    #[arg(long, hide_short_help = true)]
    pub keep_children: bool,

    /// Put the script's arguments, or a notebook's parameters, in saved reports
    #[arg(long, hide_short_help = true)]
    pub record_arguments: bool,

    /// Write the executed notebook there. It may be the notebook itself
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().map(OutputPath), value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub save_notebook: Option<OutputPath>,

    #[command(flatten)]
    pub python_flags: PythonFlags,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Python's own flags")]
pub struct PythonFlags {
    /// Write stdout and stderr without a buffer
    #[arg(short, long, hide_short_help = true)]
    pub unbuffered: bool,

    /// Show Python's prompt after the script, with its variables
    #[arg(short, long, hide_short_help = true)]
    pub interactive: bool,

    /// Skip `assert` statements. -OO also drops docstrings
    #[arg(short = 'O', long, action = ArgAction::Count, hide_short_help = true)]
    pub optimize: u8,

    /// Write no .pyc files
    #[arg(short = 'B', long, hide_short_help = true)]
    pub no_bytecode: bool,

    /// Set an option of the interpreter, such as -X dev
    #[arg(short = 'X', long, value_name = "OPT", value_parser = NonEmptyStringValueParser::new(), hide_short_help = true)]
    pub xoption: Vec<String>,

    /// Filter warnings, such as -W error
    #[arg(short = 'W', long, value_name = "OPT", value_parser = NonEmptyStringValueParser::new(), hide_short_help = true)]
    pub warnings: Vec<String>,
}

impl PythonFlags {
    /// As `python` takes them, each with its value in one word.
    pub fn words(&self) -> Vec<String> {
        let switches = [(self.unbuffered, "-u"), (self.interactive, "-i"), (self.no_bytecode, "-B")];
        let switches = switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, word)| word.to_owned());
        switches
            .chain((self.optimize > 0).then(|| format!("-{}", "O".repeat(self.optimize.into()))))
            .chain(self.xoption.iter().map(|option| format!("-X{option}")))
            .chain(self.warnings.iter().map(|filter| format!("-W{filter}")))
            .collect()
    }

    /// The flags that an interpreter cannot change once it has started, and so a warm server must have.
    pub fn fixed_at_start(&self) -> Vec<String> {
        Self { unbuffered: false, interactive: false, ..self.clone() }.words()
    }
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Results")]
pub struct JsonOption {
    /// Also write the result as JSON. `-` is stdout, except during a run
    #[arg(long, value_name = "FILE", value_parser = output_path(), value_hint = ValueHint::FilePath)]
    pub json: Option<OutputPath>,
}

impl JsonOption {
    pub fn is_stdout(&self) -> bool {
        self.json.as_deref().is_some_and(|path| path.as_os_str() == "-")
    }
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Results")]
pub struct OutputOptions {
    #[command(flatten)]
    pub json: JsonOption,

    /// Also write it as one self-contained HTML page
    #[arg(long, value_name = "FILE", value_parser = output_path(), value_hint = ValueHint::FilePath)]
    pub html: Option<OutputPath>,

    /// Also write it as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = output_path(), value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub junit: Option<OutputPath>,

    /// Also write it as Markdown
    #[arg(long, value_name = "FILE", value_parser = output_path(), value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub markdown: Option<OutputPath>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Gates (status 123)")]
pub struct GateOptions {
    /// Fail when a call of yours falls back to the CPU
    #[arg(long)]
    pub fail_on_fallback: bool,

    /// Accept the fallbacks of these functions, such as 'DataFrame.to_*'
    #[arg(long, value_name = "GLOB", hide_short_help = true)]
    pub allow: Vec<String>,

    /// Fail when less than this share of the time in your calls is on the GPU
    #[arg(long, value_name = "PERCENT", value_parser = values::percent, hide_short_help = true)]
    pub min_gpu_share: Option<f64>,

    /// Fail on a fallback that this saved report does not have
    #[arg(long, value_name = "FILE", value_parser = input_path(), value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub baseline: Option<InputPath>,

    /// Ignore these checks where a variable or a config file sets them
    #[arg(long, hide_short_help = true)]
    pub no_gates: bool,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Messages")]
pub struct DisplayOptions {
    /// Print only warnings, errors, failed gates and differences
    #[arg(short, long, global = true)]
    pub quiet: bool,

    /// Also print the plan, the installer's output, and the calls that libraries make
    #[arg(short, long, global = true)]
    pub verbose: bool,

    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        ignore_case = true,
        default_value_t,
        hide_short_help = true
    )]
    pub color: ColorChoice,
}
