//! Asks for one GPU for each executor, shared by its tasks, and refuses requests that no one could meet.

use std::path::Path;

use anyhow::Result;

use super::conf::{CORES, FILES, MEMORY};
use super::master::Master;
use super::{Builder, Script};
use crate::support::error::usage;
use crate::support::text;

const PER_EXECUTOR: &str = "spark.executor.resource.gpu.amount";
const PER_TASK: &str = "spark.task.resource.gpu.amount";
const DISCOVERY: &str = "spark.executor.resource.gpu.discoveryScript";
const SCRIPT_NAME: &str = "accelrun-gpus.sh";
/// Where Apache's images have theirs.
const SCRIPT_IN_IMAGE: &str = "/opt/spark/examples/src/main/scripts/getGpusResources.sh";
/// The tasks that may share a GPU, where the executor takes however many cores its worker has.
const TASKS_IF_UNKNOWN: f64 = 16.0;
const PINNED_POOL_MIB: u64 = 2048;

/// As Spark reads an executor's memory, where a bare number is MiB.
fn mebibytes(size: &str) -> Option<u64> {
    let size = size.to_ascii_lowercase();
    let (number, unit) = size.split_at(size.find(|c: char| !c.is_ascii_digit()).unwrap_or(size.len()));
    let factor = match unit {
        "" | "m" | "mb" => 1,
        "g" | "gb" => 1 << 10,
        "t" | "tb" => 1 << 20,
        _ => return None,
    };
    number.parse::<u32>().ok().map(|number| u64::from(number) * factor)
}

impl Builder<'_> {
    pub(super) fn request_gpus(&mut self) -> Result<()> {
        if self.master == Master::Local {
            self.choose("gpus", "the first", "a local master has one executor, and schedules no GPUs");
            return self.check_without_gpus();
        }
        self.conf.require(PER_EXECUTOR, "1");
        match self.conf.number(PER_EXECUTOR)? {
            Some(0.0) => {
                self.warn(format!("{PER_EXECUTOR} is 0, so Spark gives the executors no GPU"));
                return self.check_without_gpus();
            }
            _ if self.conf.is(PER_EXECUTOR, "1") => {}
            _ => {
                return Err(usage(
                    format!(
                        "{PER_EXECUTOR} is {}, and the plugin needs 1",
                        self.conf.get(PER_EXECUTOR).unwrap_or_default()
                    ),
                    format!("use more GPUs with more executors, and share one between tasks with {PER_TASK}"),
                ));
            }
        }
        self.share_between_tasks()?;
        self.provide_discovery()
    }

    /// Where accelrun asks for no GPUs, the tasks must not wait for any.
    pub(super) fn check_without_gpus(&self) -> Result<()> {
        let because = match self.master {
            Master::Local => "a local master schedules no GPUs",
            _ if self.conf.number(PER_EXECUTOR)? <= Some(0.0) => "the executors ask for none",
            _ => return Ok(()),
        };
        if self.conf.number(PER_TASK)? <= Some(0.0) {
            return Ok(());
        }
        let place = if self.conf.chosen(PER_TASK).is_some() { "" } else { " in spark-defaults.conf" };
        Err(usage(
            format!("{PER_TASK} is set{place}, and {because}: the job would wait forever"),
            match place {
                "" => "leave it out".to_owned(),
                _ => format!("pass --conf {PER_TASK}=0"),
            },
        ))
    }

    fn share_between_tasks(&mut self) -> Result<()> {
        let stated = self.conf.number(CORES)?;
        let cores = match self.master {
            Master::LocalCluster(cores) if stated > Some(cores.into()) => {
                return Err(usage(
                    format!(
                        "an executor asks for more cores than a worker's {cores}: the job would wait forever"
                    ),
                    format!("lower {CORES}, or give the workers more"),
                ));
            }
            Master::LocalCluster(cores) => stated.or(Some(cores.into())),
            Master::Standalone | Master::YtStandalone => stated,
            _ => stated.or(Some(1.0)),
        };
        let per_task = self.conf.number("spark.task.cpus")?.unwrap_or(1.0).max(1.0);
        let tasks = cores.map_or(TASKS_IF_UNKNOWN, |cores| (cores / per_task).floor().clamp(1.0, 1000.0));
        // Rounded down, as Spark rounds the number of tasks that fit down again.
        let fraction = (1e6 / tasks).floor() / 1e6;
        let is_ours = self.conf.suggest(PER_TASK, &fraction.to_string());
        let amount = self.conf.number(PER_TASK)?.unwrap_or(fraction);
        if amount > 0.5 && amount != 1.0 {
            return Err(usage(
                format!("{PER_TASK} is {amount}, and an executor has one GPU"),
                "give it 1, or a fraction up to 0.5",
            ));
        }
        let why = match cores {
            _ if !is_ours => format!("{PER_TASK} is set"),
            Some(_) => format!("an executor has cores for {}", text::count(tasks as u64, "task")),
            None => "the executors' cores are unknown; --executor-cores sets them".to_owned(),
        };
        self.choose("gpus", &format!("1 for each executor, {amount} for each task"), &why);
        Ok(())
    }

    fn own_script(&mut self) -> String {
        let path = text::lossy(self.folder.join(SCRIPT_NAME));
        self.plan.script = Some(Script { path: path.clone(), content: include_str!("gpus.sh").to_owned() });
        path
    }

    fn provide_discovery(&mut self) -> Result<()> {
        match self.master {
            Master::LocalCluster(_) => {
                self.conf.require("spark.worker.resource.gpu.amount", "1");
                let key = "spark.worker.resource.gpu.discoveryScript";
                if self.conf.get(key).or(self.conf.get("spark.worker.resourcesFile")).is_none() {
                    let script =
                        self.conf.get(DISCOVERY).map(str::to_owned).unwrap_or_else(|| self.own_script());
                    self.conf.set(key, &script);
                }
            }
            Master::Yarn => self.ship_script()?,
            Master::Kubernetes => {
                self.conf.suggest("spark.executor.resource.gpu.vendor", "nvidia.com");
                if self.conf.suggest(DISCOVERY, SCRIPT_IN_IMAGE) {
                    self.choose(
                        "discovery",
                        SCRIPT_IN_IMAGE,
                        "where Apache's images have it; it must be in yours",
                    );
                }
            }
            // A standalone worker hands its executors their GPUs, and SPYT brings its own script.
            _ => {}
        }
        Ok(())
    }

    /// YARN runs the script in an executor's working folder, so it has to travel there.
    fn ship_script(&mut self) -> Result<()> {
        let script = match self.conf.get(DISCOVERY).map(str::to_owned) {
            None => {
                self.conf.set(DISCOVERY, &format!("./{SCRIPT_NAME}"));
                self.own_script()
            }
            Some(script) => {
                let name = script.trim_start_matches("./");
                let is_shipped = [FILES, "spark.yarn.dist.files"]
                    .iter()
                    .flat_map(|key| self.conf.list(key))
                    .any(|file| file.rsplit(['/', '#']).next() == Some(name));
                if is_shipped || name.contains('/') || !Path::new(name).is_file() {
                    return Ok(());
                }
                name.to_owned()
            }
        };
        if script.contains([',', '#']) {
            return Err(usage(
                format!("Spark would split the path {script}"),
                "use a folder without `,` or `#`",
            ));
        }
        self.conf.append(FILES, &script);
        Ok(())
    }

    /// Pinned memory is outside the heap, where a container's limit has to leave room for it.
    pub(super) fn pin_memory(&mut self) {
        let is_ours =
            self.conf.suggest("spark.rapids.memory.pinnedPool.size", &format!("{}G", PINNED_POOL_MIB >> 10));
        let heap = mebibytes(self.conf.get(MEMORY).unwrap_or("1g"));
        let has_factor = ["spark.executor.memoryOverheadFactor", "spark.kubernetes.memoryOverheadFactor"]
            .iter()
            .any(|key| self.conf.get(key).is_some());
        let Some(heap) = heap.filter(|_| is_ours && !has_factor && self.master.limits_memory()) else {
            return;
        };
        let percent = if self.master == Master::Yarn { 10 } else { 40 };
        let overhead = format!("{}m", (heap * percent / 100).max(384) + PINNED_POOL_MIB);
        if self.conf.suggest("spark.executor.memoryOverhead", &overhead) {
            self.choose("overhead", &overhead, "Spark's usual share, and the pinned pool");
        }
    }
}
