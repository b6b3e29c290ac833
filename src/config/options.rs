//! Every setting, declared once. The flag `--a-b` is also `ACCELRUN_A_B` and the config key `a-b`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{NonEmptyStringValueParser, PathBufValueParser, TypedValueParser};
use clap::{ArgAction, Args, ColorChoice, ValueHint};

use super::accelerators::{AccelChoice, AccelParser};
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
    /// auto: the GPU where there is one, else the CPU. gpu: refuse rather than use the CPU
    #[arg(long, value_enum, ignore_case = true, default_value_t, hide_default_value = true)]
    pub device: DeviceChoice,

    /// The accelerators, with commas. auto goes by the script's imports
    #[arg(long, value_name = "LIST", value_parser = AccelParser, default_value_t, hide_default_value = true)]
    pub accel: AccelChoice,

    /// The interpreter [default: the active one]
    #[arg(long, value_name = "PATH|X.Y", value_hint = ValueHint::ExecutablePath)]
    pub python: Option<PathBuf>,

    /// Also install this package
    #[arg(long, value_name = "REQ")]
    pub with: Vec<String>,

    /// Also install the packages in this file
    #[arg(short, long, value_name = "FILE", value_parser = PathBufValueParser::new().map(InputPath), value_hint = ValueHint::FilePath)]
    pub requirements: Vec<InputPath>,

    /// `install` writes exact pins there; a run installs exactly those
    #[arg(long, value_name = "FILE", value_parser = input_path(), value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub lock: Option<InputPath>,

    /// Use this CUDA suffix. With `install` and --dry-run it needs no GPU
    #[arg(long, value_name = "cu11|cu12|cu13", hide_short_help = true)]
    pub cuda: Option<Cuda>,

    /// Use this RAPIDS release
    #[arg(long, value_name = "YY.MM", hide_short_help = true)]
    pub rapids: Option<Release>,

    /// Don't see the packages of your own environment
    #[arg(long, hide_short_help = true)]
    pub isolated: bool,

    /// Install into your own environment, not into accelrun's store
    #[arg(long, hide_short_help = true)]
    pub in_place: bool,

    /// Refuse rather than install anything
    #[arg(long, hide_short_help = true)]
    pub no_install: bool,

    /// Install from local caches only
    #[arg(long, hide_short_help = true)]
    pub offline: bool,

    /// auto: uv where there is one, else pip
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        default_value_t,
        hide_default_value = true,
        hide_short_help = true
    )]
    pub installer: InstallerChoice,

    /// The index of RAPIDS wheels, used beside your own
    #[arg(long, value_name = "URL|none", value_parser = values::index, default_value = NVIDIA_INDEX, hide_short_help = true)]
    pub nvidia_index: IndexChoice,

    /// Trust nvidia-smi: don't refuse when CUDA can't start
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

    /// Start in a fraction of the time, from a background process that holds the imports
    #[arg(long)]
    pub warm: bool,

    /// Run each call where it finishes sooner, and start the GPU only where that pays
    #[arg(long)]
    pub fastest: bool,

    /// Also work out each GPU call on the CPU, and fail with status 123 where the answers differ
    #[arg(long)]
    pub verify: bool,

    /// Run on the CPU, with no GPU and no RAPIDS, and report what a GPU would take and gain
    #[arg(long)]
    pub forecast: bool,

    /// Use RAPIDS as it comes: keep no call on the CPU, and redo none that raises
    #[arg(long, hide_short_help = true)]
    pub stock: bool,

    /// Count this package as your own code
    #[arg(long, value_name = "PACKAGE", hide_short_help = true)]
    pub own: Vec<String>,

    /// Accelerate, and record no calls
    #[arg(long, hide_short_help = true)]
    pub no_profile: bool,

    /// Use plain GPU memory in every accelerator, and in workers
    #[arg(long, hide_short_help = true)]
    pub no_managed_memory: bool,

    /// Give worker processes the visible GPUs in turn
    #[arg(long, hide_short_help = true)]
    pub spread_workers: bool,

    /// Leave running the processes that the script leaves running
    #[arg(long, hide_short_help = true)]
    pub keep_children: bool,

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

    /// Fail when less of the tracked time than this is spent on the GPU
    #[arg(long, value_name = "PERCENT", value_parser = values::percent, hide_short_help = true)]
    pub min_gpu_share: Option<f64>,

    /// Fail on a fallback that this saved report does not have
    #[arg(long, value_name = "FILE", value_parser = input_path(), value_hint = ValueHint::FilePath, hide_short_help = true)]
    pub baseline: Option<InputPath>,

    /// Ignore the gates that variables and config files set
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
