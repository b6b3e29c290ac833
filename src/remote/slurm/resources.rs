//! What a job asks Slurm for, as options that sbatch and srun share.

use anyhow::Result;

use super::partitions::{self, Partition};
use super::{choose, tools};
use crate::config::cluster::{GpuRequest, SlurmOptions};
use crate::config::values::Cuda;
use crate::support::error::refusal;
use crate::support::{command, ui};

#[derive(Clone, Debug)]
pub struct Resources {
    pub options: SlurmOptions,
    /// None for a job on the CPU, and where the user asks for GPUs in Slurm's own words.
    pub gpus: Option<GpuRequest>,
}

impl Resources {
    pub fn new(options: SlurmOptions, wants_gpu: bool) -> Self {
        let mut request = Self { options, gpus: None };
        if wants_gpu && !request.passes_on_gpus() {
            request.gpus = request.options.gpus.clone().or(Some(GpuRequest { kind: None, count: 1 }));
        }
        request
    }

    pub fn passes_on(&self, names: &[&str]) -> bool {
        self.options
            .passed_on
            .iter()
            .any(|option| names.contains(&option.split('=').next().unwrap_or_default()))
    }

    fn passes_on_gpus(&self) -> bool {
        let is_gres = |option: &String| option.starts_with("--gres=") && option.contains("gpu");
        self.passes_on(&["--gpus", "--gpus-per-node", "--gpus-per-task"])
            || self.options.passed_on.iter().any(is_gres)
    }

    pub fn flags(&self) -> Vec<String> {
        let SlurmOptions { partition, time, cpus, mem, account, job_name, passed_on, .. } = &self.options;
        // Slurm keeps only the last --gres.
        let (other_gres, passed_on): (Vec<_>, Vec<_>) =
            passed_on.iter().cloned().partition(|option| option.starts_with("--gres="));
        let gpus = self.gpus.iter().map(|gpus| match &gpus.kind {
            Some(kind) => format!("gpu:{kind}:{}", gpus.count),
            None => format!("gpu:{}", gpus.count),
        });
        let gres: Vec<_> =
            gpus.chain(other_gres.iter().map(|option| option["--gres=".len()..].to_owned())).collect();
        let own = [
            ("job-name", job_name.clone()),
            ("partition", partition.clone()),
            ("account", account.clone()),
            ("nodes", Some("1".to_owned())),
            ("ntasks", Some("1".to_owned())),
            ("gres", (!gres.is_empty()).then(|| gres.join(","))),
            ("cpus-per-task", cpus.map(|count| count.to_string())),
            ("mem", mem.map(|size| format!("{size}M"))),
            ("time", time.map(|time| time.to_string())),
        ];
        own.into_iter()
            .filter_map(|(name, value)| Some(format!("--{name}={}", value?)))
            .chain(passed_on)
            .collect()
    }

    /// Checks the partition, or picks one and says why. `tool` is sbatch or srun.
    pub fn settle(&mut self, tool: &str, cuda: Option<Cuda>) -> Result<Option<Partition>> {
        if self.passes_on(&["--clusters"]) {
            return Ok(None);
        }
        let all = partitions::survey(self.options.partition.is_some())?;
        if let Some(names) = &self.options.partition {
            // Some sites hide their nodes from users. Our checks are then skipped, and Slurm decides.
            let named = (!all.is_empty()).then(|| choose::check_named(&all, names, self)).transpose()?;
            if named.is_some_and(|partition| !partition.is_up) {
                ui::warn(&format!("partition {names} is not up, and starts no job until it is"));
            }
            return Ok(named.cloned());
        }
        if all.is_empty() {
            return Ok(None);
        }
        let wanted = Self {
            gpus: self.gpus.clone().or(self.passes_on_gpus().then_some(GpuRequest { kind: None, count: 1 })),
            ..self.clone()
        };
        let mut objections = Vec::new();
        for candidate in choose::candidates(&all, &wanted, cuda)? {
            let name = &candidate.partition.name;
            self.options.partition = Some(name.clone());
            self.gpus = self.gpus.take().and(candidate.gpus);
            match self.objection(tool)? {
                Some(objection) => objections.push(format!("{name}: {objection}")),
                None => {
                    ui::status(&format!("chose partition {name}: {}", candidate.reason));
                    return Ok(Some(candidate.partition.clone()));
                }
            }
        }
        Err(rejection(&objections.join("\n")))
    }

    /// Only Slurm knows who may use a partition. This asks it, and submits nothing.
    pub fn objection(&self, tool: &str) -> Result<Option<String>> {
        let job = if tool == "sbatch" { "--wrap=true" } else { "true" };
        let args = self.flags().into_iter().chain(["--test-only".to_owned(), job.to_owned()]);
        let answer = command::ask(&duct::cmd(tools::find(tool)?, args), tools::TIME_LIMIT)
            .map_err(|error| tools::unanswered(tool, &error.to_string()))?;
        Ok((!answer.succeeded()).then(|| tools::objection(&answer)))
    }
}

pub fn rejection(objection: &str) -> anyhow::Error {
    refusal(
        format!("Slurm refuses this job: {objection}"),
        "check --partition, --account and --slurm-arg against your site's guide and `accelrun slurm partitions`",
    )
}
