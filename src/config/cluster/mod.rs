//! The settings of clusters: modules, conda environments, containers, and the `[slurm]` table.

mod values;

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
pub use values::{GpuRequest, Minutes};
use values::{line, mebibytes, module, passed_on};

/// Tells the accelrun in a container which runtime started it.
pub const INSIDE_CONTAINER: &str = "_ACCELRUN_CONTAINER";
/// How the files of container images end.
pub const IMAGE_ENDINGS: [&str; 3] = [".sif", ".sqsh", ".sqfs"];

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Modules, conda and containers")]
pub struct SetupOptions {
    /// Load this module first, with Lmod or Environment Modules
    #[arg(id = "place_module", long = "module", value_name = "NAME", value_parser = module, hide_short_help = true)]
    pub module: Vec<String>,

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
    pub container_runtime: Runtime,

    /// Also show this path inside the container, under the same name
    #[arg(id = "place_mount", long = "mount", value_name = "PATH", value_hint = ValueHint::DirPath, hide_short_help = true)]
    pub mount: Vec<PathBuf>,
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
