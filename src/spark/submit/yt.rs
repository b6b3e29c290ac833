//! What is particular to YTsaurus: YSON, the cluster's CUDA, and the habits of SPYT's commands.

use std::time::Duration;

use anyhow::Result;

use super::master::Master;
use super::options::{WorkerOptions, YtOptions};
use super::{Builder, SparkPlan, local_path};
use crate::support::error::{refusal, usage};
use crate::support::{command, files, text};

const GLOBAL_CONF: &str = "//home/spark/conf/global";
/// What SPYT takes where the cluster does not say.
const DEFAULT_CUDA: &str = "11.0";
const EXECUTOR_OPERATION: &str = "spark.ytsaurus.executor.operation.parameters";
/// spark-submit-yt takes these, and any start of one, from anywhere on its command line.
const EATEN: [&str; 7] = [
    "--id",
    "--discovery-path",
    "--discovery-dir",
    "--proxy",
    "--python-version",
    "--no-local-files",
    "--help",
];
const INSTALL: &str = "pip install 'ytsaurus-spyt[all]'";

/// Always in quotes: bare, `123` is a number and `2gpu` an error.
fn yson(name: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    format!("\"{}\"", name.bytes().map(escape).collect::<String>())
}

fn pool_trees(names: &[String]) -> Option<String> {
    let names: Vec<_> = names.iter().map(|name| yson(name)).collect();
    (!names.is_empty()).then(|| format!("pool_trees=[{}]", names.join(";")))
}

pub fn program(name: &str) -> Result<String> {
    let missing = |_| refusal(format!("there is no {name} on PATH"), INSTALL);
    which::which(name).map(text::lossy).map_err(missing)
}

/// The flags that name a standalone cluster.
pub fn cluster_words(options: &YtOptions) -> Result<Vec<String>> {
    let Some(path) = &options.discovery_path else {
        return Err(usage("the cluster needs a place in Cypress", "pass --discovery-path //home/NAME/spark"));
    };
    if options.proxy.is_none() && files::path_variable("YT_PROXY").is_none() {
        return Err(usage("no YTsaurus proxy was named", "pass --proxy HOST, or set YT_PROXY"));
    }
    let proxy = options.proxy.iter().map(|proxy| format!("--proxy={proxy}"));
    Ok(proxy.chain([format!("--discovery-path={path}")]).collect())
}

pub fn cluster_cuda(proxy: Option<&str>) -> Result<String> {
    let failed = |cause: String| {
        refusal(
            format!("cannot ask YTsaurus for its CUDA version, which the jar has to match: {cause}"),
            format!("pass --cuda with the value of {GLOBAL_CONF}/cuda_toolkit_version"),
        )
    };
    let yt = program("yt").map_err(|missing| failed(missing.to_string()))?;
    let words =
        ["get", GLOBAL_CONF, "--format=json", "--config={proxy={retries={count=1}}}"].map(str::to_owned);
    let words = words.into_iter().chain(proxy.map(|proxy| format!("--proxy={proxy}")));
    let answer = command::ask(&duct::cmd(yt, words), Duration::from_secs(60))
        .map_err(|error| failed(error.to_string()))?;
    match serde_json::from_str::<serde_json::Value>(&answer.stdout) {
        Ok(conf) if answer.succeeded() && conf.is_object() => Ok(match &conf["cuda_toolkit_version"] {
            serde_json::Value::Null => DEFAULT_CUDA.to_owned(),
            serde_json::Value::String(version) => version.clone(),
            other => other.to_string(),
        }),
        // yt's errors have their summary first, and a traceback has it last.
        _ => Err(failed(match answer.stderr.lines().find(|line| !line.trim().is_empty()) {
            Some(first) if !first.starts_with("Traceback") => text::shorten(first.trim(), 200),
            _ => text::shorten(&answer.complaint(), 200),
        })),
    }
}

pub fn launch(cluster: &YtOptions, workers: &WorkerOptions) -> Result<SparkPlan> {
    let gpus = u64::from(workers.worker_gpu_limit);
    let cores = workers.worker_cores.map_or(gpus * 4, u64::from);
    if cores < gpus {
        return Err(usage(
            format!("a worker with {} cannot use {gpus} GPUs", text::count(cores, "core")),
            "each GPU needs an executor, and each executor a core: raise --worker-cores",
        ));
    }
    let memory = workers.worker_memory.clone().unwrap_or(format!("{}G", gpus * 16));
    let mut command = cluster_words(cluster)?;
    command.insert(0, program("spark-launch-yt")?);
    command.extend(cluster.pool.iter().map(|pool| format!("--pool={pool}")));
    command.extend(
        pool_trees(&cluster.pool_tree).map(|trees| format!("--params={{operation_spec={{{trees}}}}}")),
    );
    command.extend([
        format!("--worker-num={}", workers.worker_num),
        format!("--worker-cores={cores}"),
        format!("--worker-memory={memory}"),
        format!("--worker-gpu-limit={gpus}"),
    ]);
    command.extend(workers.more.iter().cloned());
    Ok(SparkPlan { command, ..SparkPlan::new() })
}

/// The option of spark-submit-yt's that would take this argument of the job's.
fn eater(argument: &str) -> Option<&'static str> {
    let name = argument.split('=').next().unwrap_or_default();
    let is_start = |option: &&str| name.starts_with("--") && option.starts_with(name);
    EATEN.into_iter().find(is_start).or(argument.starts_with("-h").then_some("-h"))
}

impl Builder<'_> {
    pub(super) fn place_on_yt(&mut self) -> Result<()> {
        let YtOptions { pool, pool_tree, .. } = &self.request.yt;
        let entries: Vec<_> =
            pool.iter().map(|pool| format!("pool={}", yson(pool))).chain(pool_trees(pool_tree)).collect();
        match self.master {
            Master::YtDirect(_) => self.place_executors(&entries),
            Master::YtStandalone if !entries.is_empty() || self.request.spark.queue.is_some() => Err(usage(
                "a standalone cluster already has its pool",
                "give --pool and --pool-tree to `accelrun spark launch-yt`",
            )),
            Master::YtStandalone => self.check_for_submit_yt(),
            _ if entries.is_empty() => Ok(()),
            _ => Err(usage("--pool and --pool-tree are for YTsaurus", "pass --master ytsaurus://PROXY")),
        }
    }

    fn place_executors(&mut self, entries: &[String]) -> Result<()> {
        if self.conf.get("spark.hadoop.fs.yt.impl").is_none() {
            self.warn(
                "Spark knows no ytsaurus:// master without SPYT's settings: run `source spyt-env`".to_owned(),
            );
        }
        if entries.is_empty() {
            return Ok(());
        }
        let theirs = self.conf.get(EXECUTOR_OPERATION).unwrap_or("{}");
        // A key that stands twice is an error in YSON.
        let sets = |entry: &String| {
            let key = entry.split('=').next();
            theirs.split(['{', ';']).any(|other| {
                Some(other.split('=').next().unwrap_or_default().trim().trim_matches('"')) == key
            })
        };
        let Some(rest) = theirs.strip_prefix('{').filter(|_| !entries.iter().any(sets)) else {
            return Err(usage(
                format!("--pool and --pool-tree cannot be added to {EXECUTOR_OPERATION}={theirs}"),
                "name the pool and its trees in one of the two places",
            ));
        };
        let separator = if rest.trim() == "}" { "" } else { ";" };
        let merged = format!("{{{}{separator}{rest}", entries.join(";"));
        self.conf.set(EXECUTOR_OPERATION, &merged);
        Ok(())
    }

    fn check_for_submit_yt(&self) -> Result<()> {
        let mut arguments = self.request.arguments.iter().take_while(|argument| *argument != "--");
        if let Some((argument, option)) = arguments.find_map(|argument| Some((argument, eater(argument)?))) {
            return Err(usage(
                format!("spark-submit-yt would take the job's argument `{argument}` for its own {option}"),
                "give the job's option another name",
            ));
        }
        match local_path(&self.request.job).filter(|_| self.is_cluster_mode()) {
            Some(path) => Err(usage(
                format!("a driver on the cluster cannot read {}", path.display()),
                "name the job by a yt:/// path, or as local:/PATH to have SPYT upload it",
            )),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded())]
    #[test]
    fn no_name_ends_its_quotes(name in "(\"|\\\\|;|\\PC|\n){0,12}") {
        let inner = yson(&name)[1..].replace("\\\\", "").replace("\\\"", "");
        proptest::prop_assert!(inner.is_ascii() && inner.find('"') == Some(inner.len() - 1));
    }
}
