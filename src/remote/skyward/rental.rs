//! What is rented, and what Skyward installs on it.

use std::time::Duration;

use anyhow::Result;
use pep440_rs::Operator;
use schemars::JsonSchema;
use serde::Serialize;

use crate::config::values::{Cuda, Release};
use crate::discover::python::requirement::{Requirement, bounded};
use crate::plan::table::{ReleaseRow, TABLE};
use crate::support::error::usage;
use crate::support::text;

/// The plugins are chosen before there is a driver to ask, and this runs on the most drivers and GPUs.
const USUAL_CUDA: Cuda = Cuda::Cu12;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Rental {
    pub provider: String,
    pub accelerator: String,
    pub gpus_per_node: u16,
    pub nodes: u16,
    /// Batches at a time on each node.
    pub concurrency: u16,
    pub region: Option<String>,
    pub spot: bool,
    /// In US dollars, for each node.
    pub max_hourly_cost: Option<f64>,
    /// After this long a node shuts itself down, where the provider has Skyward arrange that.
    pub lifetime_seconds: u64,
}

/// Skyward's own limit is ten minutes, whatever is running by then.
pub fn lifetime(timeout: Option<Duration>) -> u64 {
    const HOUR: u64 = 3600;
    timeout.map_or(24 * HOUR, |limit| limit.as_secs() + HOUR)
}

impl Rental {
    pub fn summary(&self) -> String {
        format!(
            "{} with {} x {} from {}{}, {}",
            text::count(self.nodes.into(), "node"),
            self.gpus_per_node,
            self.accelerator,
            self.provider,
            self.region.as_ref().map_or_else(String::new, |region| format!(" in {region}")),
            if self.spot { "spot" } else { "on demand" }
        )
    }

    pub fn price(&self) -> String {
        match self.max_hourly_cost {
            Some(each) => {
                format!("the cheapest offer, at most ${:.2} an hour in all", each * f64::from(self.nodes))
            }
            None => "the cheapest offer, whatever it costs: --max-hourly-cost sets a limit".to_owned(),
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Software {
    /// For the cuML plugin.
    pub cuda: Cuda,
    pub release: String,
    /// For the scikit-learn plugin. Null where it is the version that the script has here.
    pub scikit_learn: Option<String>,
    /// Installed beside the plugins' packages.
    pub packages: Vec<String>,
    #[serde(skip)]
    row: ReleaseRow,
}

impl Software {
    /// The plugins pin nothing, and the newest scikit-learn can be too new for cuML.
    pub fn choose(cuda: Option<Cuda>, release: Option<Release>) -> Result<Self> {
        let cuda = cuda.unwrap_or(USUAL_CUDA);
        let row = release.map_or_else(|| TABLE.newest().clone(), |release| TABLE.row(release));
        if !row.pypi || !row.drivers.contains_key(&cuda) {
            return Err(usage(
                format!("Skyward cannot install RAPIDS {} for {cuda}", row.version),
                "its plugin needs wheels on PyPI: use cu12 or cu13, and 25.10 or later",
            ));
        }
        // Without this limit, uv takes a beta of numba to get the newest NumPy, and cuML cannot be imported.
        let numpy =
            row.limits(cuda).filter(|(name, _)| name == "numpy").map(|(name, limit)| bounded(&name, limit));
        // scikit-learn's version goes to its plugin.
        let caps =
            row.caps_for(cuda, &[super::ON_NODES]).into_iter().filter(|cap| !cap.starts_with("scikit-learn"));
        let packages =
            [format!("cuml-{cuda}=={}.*", row.version)].into_iter().chain(numpy).chain(caps).collect();
        let mut software = Self { cuda, release: row.version.into(), scikit_learn: None, packages, row };
        software.scikit_learn = software.newest_scikit_learn();
        Ok(software)
    }

    /// The plugin takes a version, not a range.
    fn newest_scikit_learn(&self) -> Option<String> {
        self.row.scikit_learn()?.iter().find_map(|bound| {
            match (bound.operator(), bound.version().release()) {
                (Operator::LessThanEqual, _) => Some(bound.version().to_string()),
                (Operator::LessThan, [major, minor]) => Some(format!("{major}.{}.*", minor.checked_sub(1)?)),
                _ => None,
            }
        })
    }

    /// What the machine that pickles estimators for the nodes needs, to match them.
    pub fn local_requirements(&self) -> Vec<String> {
        let caps = self.row.caps_for(self.cuda, &[super::ON_NODES]);
        if caps.is_empty() { vec!["scikit-learn".to_owned()] } else { caps }
    }

    /// Whether a project's pin suits the nodes' RAPIDS. One with a marker may be for another system.
    pub fn can_take(&self, pin: &Requirement) -> bool {
        let mut bounds = self.row.all_bounds(self.cuda).filter(|(name, _)| *name == pin.name);
        !pin.to_string().contains(';') && bounds.all(|(_, bound)| pin.overlaps(bound))
    }

    /// Skyward writes package names into a shell script as they are, so only plain ones may pass.
    pub fn add(&mut self, requirement: &Requirement) -> Result<()> {
        let mut written = requirement.to_string().replace(' ', "");
        if !written.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,[]<>=!~*+".contains(c)) {
            return Err(Self::cannot_install(&requirement.to_string()));
        }
        // Skyward installs with `uv add`, which keeps only the last requirement on a package.
        // So this one has to repeat the bounds without which RAPIDS breaks.
        if let Some((name, bound)) =
            self.row.own_bounds(self.cuda).find(|(name, _)| *name == requirement.name)
        {
            if !requirement.overlaps(bound) {
                let needed = bounded(&name, bound);
                return Err(usage(
                    format!("the nodes cannot have `{written}`: RAPIDS {} needs `{needed}`", self.release),
                    format!("ask for '{needed}' in its place"),
                ));
            }
            if requirement.specifiers().is_some() && requirement.version().is_none() {
                written = format!("{written},{}", bounded("", bound));
            }
        }
        self.packages.push(written);
        Ok(())
    }

    pub fn cannot_install(line: &str) -> anyhow::Error {
        usage(
            format!("with --fan-out, Skyward cannot install `{line}` on the nodes"),
            "give a name and versions alone, such as 'rich>=14', or run without --fan-out",
        )
    }

    /// Functions reach a node as bytecode, so it gets the Python of this side.
    pub fn check_python(&self, minor_version: &str) -> Result<()> {
        let (oldest, newest) = self.row.python;
        if minor_version.parse().is_ok_and(|version| (oldest..=newest).contains(&version)) {
            return Ok(());
        }
        Err(usage(
            format!(
                "the nodes would get Python {minor_version}, and RAPIDS {} needs {oldest} to {newest}",
                self.release
            ),
            format!("choose another with --python {newest}"),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_release_that_can_be_installed_gets_a_scikit_learn_within_its_caps() {
        for row in TABLE.rows.iter().filter(|row| row.pypi) {
            let software = Software::choose(None, Some(row.version)).unwrap();
            let pin = software.scikit_learn.as_ref().unwrap().replace('*', "99");
            assert!(
                Requirement::parse(software.local_requirements().last().unwrap()).unwrap().accepts(&pin),
                "{pin}"
            );
            let caps_joblib = software.packages.iter().any(|package| package == "joblib<1.6");
            assert_eq!(caps_joblib, row.version.to_string() != "26.10", "{}", row.version);
        }
    }

    #[test]
    fn a_range_that_is_asked_for_keeps_the_bounds_that_rapids_needs() {
        let added = |line| {
            let mut software = Software::choose(None, Some("26.08".parse().unwrap())).unwrap();
            software.add(&Requirement::parse(line).unwrap()).map(|()| software.packages.pop().unwrap())
        };
        assert_eq!(added("numpy >= 2").unwrap(), "numpy>=2,<2.5");
        assert_eq!(added("joblib>=1").unwrap(), "joblib>=1,<1.6");
        for unchanged in ["numpy", "numpy==2.3.1", "rich>=14"] {
            assert_eq!(added(unchanged).unwrap(), unchanged);
        }
        let refusal = added("numpy>=2.5").unwrap_err().to_string();
        assert_eq!(refusal, "the nodes cannot have `numpy>=2.5`: RAPIDS 26.08 needs `numpy<2.5`");
    }
}
