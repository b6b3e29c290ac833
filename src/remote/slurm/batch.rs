//! The batch script, and its submission.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Result;

use super::resources::{self, Resources};
use super::tasks::Array;
use super::tools;
use crate::remote::secrets;
use crate::support::command::Answer;
use crate::support::error::{refusal, usage};
use crate::support::{files, text, ui};

/// Defaults of the user's that would change what kind of job this is, or where its output goes.
const OVERRULED: [&str; 3] = ["SBATCH_WAIT", "SBATCH_ARRAY_INX", "SBATCH_ERROR"];

pub struct Batch {
    options: Vec<String>,
    command: Vec<OsString>,
    /// A variable that the script has to set itself.
    exported: Option<(&'static str, OsString)>,
}

impl Batch {
    /// `command` is accelrun, its flags, and then the program's words.
    pub fn new(
        resources: &Resources,
        array: Option<&Array>,
        workdir: &Path,
        logs: &Path,
        command: Vec<OsString>,
    ) -> Result<Self> {
        let logs = on_one_line(logs)?;
        // After a backslash, Slurm expands nothing in a log's name.
        if logs.contains('\\') {
            return Err(usage(
                format!("Slurm cannot write a log in {logs}: the path holds a backslash"),
                "choose another folder with --log-dir",
            ));
        }
        let mut options = resources.flags();
        options.extend(array.map(|array| format!("--array={}", array.written)));
        options.push(format!("--chdir={}", on_one_line(workdir)?));
        let id = if array.is_some() { "%A_%a" } else { "%j" };
        options.push(format!("--output={}/accelrun-{id}.out", logs.replace('%', "%%")));
        Ok(Self { options, command, exported: None })
    }

    pub fn script(&self) -> String {
        let mut script = "#!/bin/bash\n".to_owned();
        script.extend(self.options.iter().map(|option| format!("#SBATCH {}\n", directive(option))));
        script += "\n";
        if let (Some(_), Some(store)) = (files::path_variable("ACCELRUN_CACHE_DIR"), files::store()) {
            script += &format!("export ACCELRUN_CACHE_DIR={}\n", text::bash_word(store.as_os_str()));
        }
        script.extend(
            self.exported.iter().map(|(name, value)| format!("export {name}={}\n", text::bash_word(value))),
        );
        script += "exec";
        let is_flag = |at: usize| self.command.get(at).is_some_and(|word| word.as_bytes().starts_with(b"--"));
        let program = (2..).find(|at| !is_flag(*at)).unwrap_or_default();
        for (at, part) in self.command.iter().enumerate() {
            script += if (2..=program).contains(&at) { " \\\n    " } else { " " };
            script += &text::bash_word(part);
        }
        script + "\n"
    }

    /// The job's number, and its cluster where Slurm names one.
    pub fn submit(mut self) -> Result<(u64, Option<String>)> {
        let secret = secrets::hide(&mut self.command).and_then(|(name, value)| Some((name, value?)));
        let limits_variables = std::env::var_os("SBATCH_EXPORT").is_some()
            || self.options.iter().any(|option| option.starts_with("--export"));
        self.exported = secret.clone().filter(|_| limits_variables);
        // The options again, since the SBATCH_ variables overrule directives.
        let args = self.options.iter().map(String::as_str).chain(["--parsable"]);
        let sbatch = OVERRULED
            .into_iter()
            .fold(duct::cmd(tools::find("sbatch")?, args), |sbatch, name| sbatch.env_remove(name));
        let sbatch = secret.into_iter().fold(sbatch, |sbatch, (name, value)| sbatch.env(name, value));
        let output = sbatch.stdin_bytes(self.script()).stdout_capture().stderr_capture().unchecked().run()?;
        let answer = Answer::from(&output);
        if !answer.succeeded() {
            return Err(resources::rejection(&tools::objection(&answer)));
        }
        answer.stderr.lines().filter(|line| !line.trim().is_empty()).for_each(ui::status);
        submitted(&answer.stdout).ok_or_else(|| {
            refusal(
                format!("sbatch succeeded, and printed no job number: {}", answer.stdout.trim()),
                "look for the job with `squeue --me` before you submit it again",
            )
        })
    }
}

fn on_one_line(path: &Path) -> Result<&str> {
    path.to_str().filter(|path| !path.contains(char::is_control)).ok_or_else(|| {
        usage(
            format!("a batch script cannot name the folder {path:?}"),
            "use a folder whose path is UTF-8, on one line",
        )
    })
}

/// Sites wrap sbatch in scripts that print more.
fn submitted(stdout: &str) -> Option<(u64, Option<String>)> {
    stdout.lines().rev().find_map(|line| {
        let line = line.trim().trim_start_matches("Submitted batch job ");
        let (id, cluster) = line.split_once(';').map_or((line, None), |(id, cluster)| (id, Some(cluster)));
        Some((id.parse().ok()?, cluster.map(str::to_owned)))
    })
}

/// `#SBATCH` lines are no shell: nothing expands, a bare `#` ends them, and a backslash always escapes.
fn directive(option: &str) -> String {
    match option.split_once('=') {
        Some((name, value)) if value.contains(|c: char| c.is_whitespace() || "#'\"\\".contains(c)) => {
            format!("{name}=\"{}\"", value.replace('\\', r"\\").replace('"', "\\\""))
        }
        _ => option.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_job_number_is_found_among_a_sites_own_lines() {
        assert_eq!(
            submitted("Project 12 has 30 hours left\n6;north\nbye\n"),
            Some((6, Some("north".to_owned())))
        );
        assert_eq!(submitted("Submitted batch job 7\n"), Some((7, None)));
        assert_eq!(submitted("quota: 7\n"), None);
    }
}
