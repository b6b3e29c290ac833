//! Runs a PySpark job with the RAPIDS plugin.

pub mod command;
mod conf;
mod executors;
mod installation;
mod jar;
mod logs;
mod master;
pub mod options;
pub mod plan;
mod releases;
mod resources;
pub mod run;
pub mod yt;

use std::path::{Path, PathBuf};

use anyhow::Result;
use conf::{Conf, DEPLOY_MODE, MASTER};
use executors::Executors;
use installation::Installation;
use logs::Logs;
use master::Master;
use options::{PluginOptions, SparkOptions, YtOptions};
use plan::{Script, SparkPlan};

use crate::discover::gpu::Gpus;
use crate::plan::Choice;
use crate::spark::logs::PLUGIN_CLASS;
use crate::support::error::usage;
use crate::support::{files, text};

const MODE: &str = "spark.rapids.sql.mode";

pub struct SubmitOptions {
    pub job: String,
    pub arguments: Vec<String>,
    pub spark: SparkOptions,
    pub plugin: PluginOptions,
    pub yt: YtOptions,
    pub dry_run: bool,
    pub record_arguments: bool,
}

/// A plan, and what is needed to report on its run.
pub struct Submission {
    pub plan: SparkPlan,
    logs: Logs,
    /// This machine's, where the job runs on it.
    hardware: Option<Gpus>,
    spark_version: String,
    only_explains: bool,
}

/// The steps of a plan are its methods, a file for each topic.
struct Builder<'a> {
    request: &'a SubmitOptions,
    spark: &'a Installation,
    master: Master,
    conf: Conf,
    executors: Executors,
    /// The run's own, which does not exist yet.
    folder: PathBuf,
    plan: SparkPlan,
}

/// The file that Spark takes this for, unless it is elsewhere.
pub fn local_path(location: &str) -> Option<PathBuf> {
    match url::Url::parse(location) {
        Ok(url) if url.scheme() == "file" => url.to_file_path().ok(),
        Ok(_) => None,
        Err(_) => Some(location.into()),
    }
}

/// The job as spark-submit has to be given it.
fn job_word(job: &str) -> Result<String> {
    if !job.ends_with(".py") {
        let hint = "name a PySpark script whose name ends in .py: Spark takes anything else for a jar";
        return Err(usage(format!("`{job}` is no Python file"), hint));
    }
    if job.contains('#') {
        return Err(usage(format!("Spark would cut `{job}` at its `#`"), "move or rename the job"));
    }
    // A name with a colon reads as a URL.
    let is_misread = job.starts_with('-') || (local_path(job).is_none() && Path::new(job).is_file());
    let word = if is_misread { format!("./{job}") } else { job.to_owned() };
    local_path(&word).map(|path| files::open(&path)).transpose()?;
    Ok(word)
}

fn choose_master(request: &SubmitOptions, conf: &Conf) -> Result<(Master, String)> {
    if let Some(path) = &request.yt.discovery_path {
        return match conf.chosen(MASTER) {
            Some(_) => {
                Err(usage("--discovery-path names a cluster, and so does the master", "keep one of them"))
            }
            None => Ok((Master::YtStandalone, path.clone())),
        };
    }
    let inherited = files::path_variable("MASTER").map(text::lossy);
    let url = conf.get(MASTER).map(str::to_owned).or(inherited).unwrap_or("local[*]".to_owned());
    Ok((Master::parse(&url)?, url))
}

impl Submission {
    pub fn new(request: &SubmitOptions) -> Result<Self> {
        let job = job_word(&request.job)?;
        let spark = Installation::find()?;
        let mut conf = Conf::new(&request.spark, spark.defaults.as_deref())?;
        let (master, address) = choose_master(request, &conf)?;
        let start = match master {
            Master::YtStandalone => {
                [vec![yt::program("spark-submit-yt")?], yt::cluster_words(&request.yt)?].concat()
            }
            _ => {
                conf.set(MASTER, &address);
                vec![text::lossy(&spark.submit)]
            }
        };
        let folder = logs::run_folder(request.plugin.keep_logs.as_deref())?;
        let (executors, plan) = (Executors::default(), SparkPlan::new());
        let mut builder = Builder { request, spark: &spark, master, conf, executors, folder, plan };
        builder.choose(
            "spark",
            &format!("{}, Scala {}", spark.version, spark.scala),
            &text::lossy(&spark.submit),
        );
        builder.place_on_yt()?;
        let only_explains = builder.load_plugin()?;
        let logs = builder.arrange_logs()?;
        let Builder { conf, mut plan, executors, folder, .. } = builder;
        let options = &request.spark;
        let file = options
            .properties_file
            .iter()
            .flat_map(|path| ["--properties-file".to_owned(), text::lossy(path)]);
        let queue = options.queue.iter().flat_map(|queue| ["--queue".to_owned(), queue.clone()]);
        plan.command = start.into_iter().chain(file).chain(queue).chain(conf.words()).chain([job]).collect();
        plan.command.extend(request.arguments.iter().cloned());
        plan.folder = (plan.script.is_some() || logs.is_in(&folder)).then_some(folder);
        plan.warnings.extend(executors.warnings);
        Ok(Self { plan, logs, hardware: executors.hardware, spark_version: spark.version, only_explains })
    }

    /// Whether any log of the job can be read on this machine.
    pub fn leaves_evidence(&self) -> bool {
        self.logs.has_driver || self.logs.events.is_some()
    }
}

impl Builder<'_> {
    fn choose(&mut self, what: &'static str, value: &str, reason: &str) {
        self.plan.choices.push(Choice { what, value: value.to_owned(), reason: reason.to_owned() });
    }

    fn warn(&mut self, warning: String) {
        self.plan.warnings.push(warning);
    }

    fn is_cluster_mode(&self) -> bool {
        match self.conf.get(DEPLOY_MODE) {
            Some(mode) => mode == "cluster",
            None => std::env::var_os("DEPLOY_MODE").is_some_and(|mode| mode == "cluster"),
        }
    }

    /// Returns whether it only explains.
    fn load_plugin(&mut self) -> Result<bool> {
        if self.request.plugin.explain_only {
            if self.conf.chosen(MODE).is_some() && !self.conf.is(MODE, "explainOnly") {
                return Err(usage(format!("--explain-only contradicts {MODE}"), "keep one of them"));
            }
            self.conf.set(MODE, "explainOnly");
        }
        let only_explains = self.conf.is(MODE, "explainOnly");
        self.executors = Executors::survey(self.request, &self.master, &mut self.conf, !only_explains)?;
        self.provide_jar()?;
        self.conf.append("spark.plugins", PLUGIN_CLASS);
        self.conf.require("spark.rapids.sql.explain", "ALL");
        if self.conf.get("spark.serializer").is_some_and(|class| class.ends_with("KryoSerializer")) {
            self.conf.append("spark.kryo.registrator", "com.nvidia.spark.rapids.GpuKryoRegistrator");
        }
        if only_explains {
            self.choose("gpus", "none", "explain-only mode runs on the CPU");
            self.check_without_gpus()?;
        } else {
            self.request_gpus()?;
            self.pin_memory();
        }
        Ok(only_explains)
    }
}
