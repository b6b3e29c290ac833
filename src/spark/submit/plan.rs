//! A command as a value: what `--dry-run` prints, and a run executes.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::config::values::Cuda;
use crate::plan::Choice;
use crate::report::SCHEMA;
use crate::support::text;

const SECRETS: [&str; 6] = ["secret", "password", "token", "access.key", "account.key", "credential"];

/// What `accelrun spark` would do.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "SparkPlan")]
pub struct SparkPlan {
    pub schema: u32,
    /// Made before the command runs.
    pub folder: Option<PathBuf>,
    /// Written before the command runs, as an executable.
    pub script: Option<Script>,
    pub command: Vec<String>,
    /// Of the plugin's jar, where accelrun chose it.
    pub cuda: Option<Cuda>,
    pub choices: Vec<Choice>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Script {
    pub path: String,
    pub content: String,
}

impl SparkPlan {
    pub fn new() -> Self {
        Self { schema: SCHEMA, ..Self::default() }
    }

    /// For a POSIX shell, with an option on each line.
    pub fn pasteable(&self) -> String {
        let mut steps = Vec::new();
        steps
            .extend(self.folder.iter().map(|folder| text::shell_line(["mkdir", "-p", &text::lossy(folder)])));
        if let Some(Script { path, content }) = &self.script {
            let (lines, path) = (text::shell_line(content.lines()), text::quote(path));
            steps.push(format!("printf '%s\\n' {lines} > {path} && chmod +x {path}"));
        }
        let mut command = String::new();
        let mut follows_flag = false;
        for word in &self.command {
            let gap = if follows_flag && !word.starts_with("--") { " " } else { " \\\n  " };
            command += if command.is_empty() { "" } else { gap };
            command += &text::quote(word);
            follows_flag = word.starts_with("--") && !word.contains('=');
        }
        steps.push(command);
        steps.join(" &&\n") + "\n"
    }

    /// The command as a report keeps it, which others may read.
    pub fn without_secrets(&self) -> Vec<String> {
        let hide = |word: &String| match word.split_once('=') {
            Some((key, _))
                if SECRETS.iter().any(|secret| key.to_lowercase().replace('_', ".").contains(secret)) =>
            {
                format!("{key}=****")
            }
            _ => word.clone(),
        };
        self.command.iter().map(hide).collect()
    }
}
