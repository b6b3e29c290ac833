//! Finds the Spark that spark-submit would start, and its versions.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::support::error::refusal;
use crate::support::{command, files, text};

const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, Default)]
pub struct Installation {
    pub submit: PathBuf,
    pub version: String,
    /// `2.12` or `2.13`.
    pub scala: String,
    /// Every file in its `jars` folder, where that was found.
    pub jars: Vec<PathBuf>,
    /// Where spark-defaults.conf would be.
    pub defaults: Option<PathBuf>,
}

fn jars_of(home: &Path) -> Vec<PathBuf> {
    files::entries(home.join("jars")).map(|entry| entry.path()).collect()
}

/// Scala's and Spark's, from `spark-core_2.12-3.5.7.jar`.
fn versions_of(jars: &[PathBuf]) -> Option<(String, String)> {
    jars.iter().find_map(|jar| {
        let name = jar.file_name()?.to_str()?.strip_prefix("spark-core_")?.strip_suffix(".jar")?;
        name.split_once('-').map(|(scala, spark)| (scala.to_owned(), spark.to_owned()))
    })
}

/// As Spark's `find-spark-home` does it.
fn home_of(submit: &Path) -> Option<PathBuf> {
    let submit = submit.canonicalize().ok()?;
    let finder = submit.with_file_name("find_spark_home.py");
    if !finder.is_file() {
        return Some(submit.parent()?.parent()?.to_owned());
    }
    let python = ["PYSPARK_DRIVER_PYTHON", "PYSPARK_PYTHON"].into_iter().find_map(files::path_variable);
    let python = python.unwrap_or("python3".into()).into_os_string();
    let answer = command::ask(&duct::cmd!(python, finder), PATIENCE).ok()?;
    answer.succeeded().then(|| answer.stdout.trim().into())
}

/// For a spark-submit that is a wrapper, with no Spark beside it.
fn ask_versions(submit: &Path) -> Result<(String, String)> {
    let failed = |cause: String| {
        refusal(
            format!("cannot tell the version of {}: {cause}", submit.display()),
            "check that `spark-submit --version` works: it needs Java, and pip's pyspark its environment on PATH",
        )
    };
    let answer = command::ask(&duct::cmd!(submit, "--version"), PATIENCE)
        .map_err(|error| failed(error.to_string()))?;
    let banner = format!("{}{}", answer.stderr, answer.stdout);
    let after = |lead: &str| banner.split_once(lead)?.1.split([' ', ',', '\n']).next();
    let scala = after("Scala version ").and_then(|version| Some(version.rsplit_once('.')?.0.to_owned()));
    scala.zip(after("   version ").map(str::to_owned)).ok_or_else(|| failed(answer.complaint()))
}

impl Installation {
    pub fn find() -> Result<Self> {
        let named = files::path_variable("SPARK_HOME");
        let submit = match &named {
            Some(home) => {
                Some(home.join("bin/spark-submit")).filter(|path| path.is_file()).ok_or_else(|| {
                    refusal(
                        format!("SPARK_HOME is {}, which has no bin/spark-submit", text::lossy(home)),
                        "point it at a Spark, or unset it to use the spark-submit on PATH",
                    )
                })?
            }
            None => which::which("spark-submit").map_err(|_| {
                refusal("there is no spark-submit on PATH", "set SPARK_HOME, or `pip install pyspark`")
            })?,
        };
        let home = named.or_else(|| home_of(&submit));
        let jars = home.as_deref().map(jars_of).unwrap_or_default();
        let (scala, version) = versions_of(&jars).map_or_else(|| ask_versions(&submit), Ok)?;
        let conf = files::path_variable("SPARK_CONF_DIR").or_else(|| Some(home?.join("conf")));
        Ok(Self { submit, version, scala, jars, defaults: conf.map(|conf| conf.join("spark-defaults.conf")) })
    }

    /// A vendor's build, such as `3.5.1-amzn-0`, for which the plugin has lists of its own.
    pub fn is_from_vendor(&self) -> bool {
        self.version.split(['.', '-', '+']).count() > 3
    }
}
