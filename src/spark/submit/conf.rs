//! Spark's settings in three layers: the user's win over accelrun's, and those over the site's defaults.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::options::SparkOptions;
use crate::support::error::usage;
use crate::support::files::{self, MIB};

pub const MASTER: &str = "spark.master";
pub const DEPLOY_MODE: &str = "spark.submit.deployMode";
pub const JARS: &str = "spark.jars";
pub const PACKAGES: &str = "spark.jars.packages";
pub const FILES: &str = "spark.files";
const PY_FILES: &str = "spark.submit.pyFiles";
pub const CORES: &str = "spark.executor.cores";
pub const MEMORY: &str = "spark.executor.memory";

/// Settings that spark-submit is given as flags, which it resolves and ships as no `--conf` is.
const FLAGS: [(&str, &str); 6] = [
    (MASTER, "--master"),
    (DEPLOY_MODE, "--deploy-mode"),
    (JARS, "--jars"),
    (PACKAGES, "--packages"),
    (FILES, "--files"),
    (PY_FILES, "--py-files"),
];

pub type Properties = BTreeMap<String, String>;

#[derive(Debug, Default)]
pub struct Conf {
    /// What goes on the command line: the user's flags, and what accelrun adds.
    stated: Properties,
    /// From `--properties-file`.
    own_file: Properties,
    /// From spark-defaults.conf, which Spark does not read beside a `--properties-file`.
    site: Properties,
}

impl Conf {
    pub fn new(options: &SparkOptions, defaults: Option<&Path>) -> Result<Self> {
        let mut conf = Self::default();
        match (&options.properties_file, defaults.filter(|path| path.is_file())) {
            (Some(path), _) => conf.own_file = read_properties(path)?,
            (None, Some(path)) => conf.site = read_properties(path)?,
            (None, None) => {}
        }
        for (key, value) in &options.conf {
            conf.set(key, value);
        }
        for (key, value) in [
            (MASTER, options.master.clone()),
            (DEPLOY_MODE, options.deploy_mode.clone()),
            ("spark.app.name", options.name.clone()),
            ("spark.executor.instances", options.num_executors.map(|number| number.to_string())),
            (CORES, options.executor_cores.map(|number| number.to_string())),
            (MEMORY, options.executor_memory.clone()),
            ("spark.driver.memory", options.driver_memory.clone()),
        ] {
            value.inspect(|value| conf.set(key, value));
        }
        for (key, lists) in [
            (JARS, &options.jars),
            (PACKAGES, &options.packages),
            (FILES, &options.files),
            (PY_FILES, &options.py_files),
        ] {
            lists.iter().flat_map(|list| items(list)).for_each(|item| conf.append(key, item));
        }
        Ok(conf)
    }

    /// The value that Spark will see.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.chosen(key).or_else(|| Some(self.site.get(key)?.trim()))
    }

    /// The same, where it is not only the site's default.
    pub fn chosen(&self, key: &str) -> Option<&str> {
        self.stated.get(key).or_else(|| self.own_file.get(key)).map(|value| value.trim())
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.get(key).is_some_and(|own| own.eq_ignore_ascii_case(value))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |value: &str| {
            let number = value.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
            number
                .ok_or_else(|| usage(format!("{key} is `{value}`"), "give it a number that is not negative"))
        };
        self.get(key).map(parse).transpose()
    }

    pub fn list(&self, key: &str) -> Vec<&str> {
        items(self.get(key).unwrap_or_default()).collect()
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.stated.insert(key.to_owned(), value.to_owned());
    }

    /// For what the run depends on. Only the user can overrule it.
    pub fn require(&mut self, key: &str, value: &str) {
        if self.chosen(key).is_none() {
            self.set(key, value);
        }
    }

    /// For what the site knows better. Returns whether it was taken.
    pub fn suggest(&mut self, key: &str, value: &str) -> bool {
        let is_open = self.get(key).is_none();
        if is_open {
            self.set(key, value);
        }
        is_open
    }

    /// A list on the command line replaces the one in a file, so that one is carried over.
    pub fn append(&mut self, key: &str, item: &str) {
        let mut list = self.list(key);
        if !list.contains(&item) {
            list.push(item);
        }
        self.set(key, &list.join(","));
    }

    pub fn words(&self) -> Vec<String> {
        let flag_of = |key: &str| FLAGS.iter().find(|(own, _)| *own == key);
        let flags =
            FLAGS.iter().filter_map(|(key, flag)| Some([(*flag).to_owned(), self.stated.get(*key)?.clone()]));
        let others = self.stated.iter().filter(|(key, _)| flag_of(key).is_none());
        flags
            .chain(others.map(|(key, value)| ["--conf".to_owned(), format!("{key}={value}")]))
            .flatten()
            .collect()
    }
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn read_properties(path: &Path) -> Result<Properties> {
    properties(&files::read_text_lossy(path, MIB)?).map_err(|error| {
        usage(format!("{}: {error}", path.display()), "Spark could not read that line either: correct it")
    })
}

/// Spark trims each value, where Java would keep the spaces at its end.
fn properties(text: &str) -> Result<Properties, java_properties::PropertiesError> {
    let mut found = Properties::new();
    let mut lines = java_properties::PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8);
    lines.read_into(|key, value| drop(found.insert(key, value.trim().to_owned())))?;
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn properties_are_read_as_java_reads_them() {
        let read =
            properties("# no\n! no\na 1\n b = x=y \nc:p,\\\n   q\nd\ne C\\:\\\\\\u00e9\\\\\nf 2").unwrap();
        let pairs: Vec<_> = read.iter().map(|(key, value)| format!("{key}>{value}")).collect();
        assert_eq!(pairs, ["a>1", "b>x=y", "c>p,q", "d>", r"e>C:\é\", "f>2"]);
    }

    #[test]
    fn fuzz_spark_properties() {
        crate::testing::fuzz::text("(\\\\|\n|u|=|:| |é|#|[a-f0-9]){0,60}", &[], |text| {
            assert!(properties(text).unwrap_or_default().len() <= text.lines().count());
        });
    }
}
