//! Where a result goes: checked before the work, and written after it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::page::Page;
use super::render::terminal::Terminal;
use super::render::{github, html, junit, markdown};
use crate::config::Settings;
use crate::config::options::OutputOptions;
use crate::support::error::usage;
use crate::support::{files, ui, urls};

#[derive(Clone, Copy, PartialEq)]
pub enum Stdout {
    /// A script runs, and stdout is its alone.
    UsedByScript,
    Free,
}

pub struct Outputs {
    files: Vec<(&'static str, PathBuf)>,
    stdout: Stdout,
}

fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path.as_os_str() == *name)
}

impl Outputs {
    /// `inputs` are the files that the command reads, which no output may replace.
    pub fn check(options: &OutputOptions, stdout: Stdout, inputs: &[&Path]) -> Result<Self> {
        let named = [
            ("--json", &options.json.json),
            ("--junit", &options.junit),
            ("--markdown", &options.markdown),
            ("--html", &options.html),
        ];
        let files: Vec<_> =
            named.into_iter().filter_map(|(option, path)| Some((option, path.clone()?.0))).collect();
        let identity = |path: &Path| {
            path.canonicalize()
                .or_else(|_| std::path::absolute(path))
                .ok()
                .filter(|path| !path.starts_with("/dev"))
        };
        for (at, (option, path)) in files.iter().enumerate() {
            if is_stdout(path) && stdout == Stdout::UsedByScript {
                return Err(usage(
                    format!("{option} cannot write to stdout during a run: stdout is the script's"),
                    "give it a file name",
                ));
            }
            let taken = inputs
                .iter()
                .copied()
                .filter(|input| !is_stdout(input))
                .chain(files[..at].iter().map(|(_, path)| path.as_path()));
            if identity(path).is_some_and(|own| taken.filter_map(identity).any(|other| other == own)) {
                return Err(usage(
                    format!("{option} would overwrite {}, which this command also uses", path.display()),
                    "give it a file of its own",
                ));
            }
            if !is_stdout(path) {
                files::check_writable(path, option)?;
            }
        }
        Ok(Self { files, stdout })
    }

    /// For an answer that has no form but JSON and its own text.
    pub fn plain(settings: &Settings, inputs: &[&Path]) -> Result<Self> {
        let options = OutputOptions { json: settings.explicit_outputs().json, ..OutputOptions::default() };
        Self::check(&options, Stdout::Free, inputs)
    }

    pub fn takes_stdout(&self) -> bool {
        self.files.iter().any(|(_, path)| is_stdout(path))
    }

    /// Shows the page, and writes every file. One that fails does not keep the others from being written.
    /// Files get `saved`, which holds nothing of the user's data.
    pub fn deliver(&self, document: &impl Serialize, page: &Page, saved: &Page) -> Result<()> {
        let everything = ui::is_verbose();
        let on_stderr = Terminal { width: ui::width(std::io::stderr()), everything };
        let mut shown = Ok(());
        if ui::is_quiet() || self.takes_stdout() {
            ui::say(&on_stderr.render_quietly(page));
        } else if self.stdout == Stdout::UsedByScript {
            // The script's last line may lack its newline.
            ui::say(&format!("\n{}", on_stderr.render(page)));
        } else {
            shown = ui::answer(&Terminal { width: ui::width(std::io::stdout()), everything }.render(page));
        }
        github::append_summary(saved);
        self.save(document, saved).and(shown.map_err(Into::into))
    }

    pub fn save(&self, document: &impl Serialize, page: &Page) -> Result<()> {
        self.write(|option| match option {
            "--json" => json(document),
            "--junit" => junit::render(page),
            "--markdown" => Ok(markdown::render(page)),
            _ => html::render(page),
        })
    }

    /// For a result that has no form but JSON and its own text.
    pub fn deliver_plain(&self, document: &impl Serialize, styled: &str) -> Result<()> {
        if !self.takes_stdout() {
            ui::answer(styled)?;
        }
        self.write(|_| json(document))
    }

    fn write(&self, render: impl Fn(&str) -> Result<String>) -> Result<()> {
        let write = |(option, path): &(&str, PathBuf)| -> Result<()> {
            let content = render(option)?;
            Ok(if is_stdout(path) {
                ui::answer(&content)
            } else {
                files::write_atomic(path, content.as_bytes())
            }?)
        };
        self.files.iter().map(write).collect::<Vec<_>>().into_iter().collect()
    }
}

pub fn json(document: &impl Serialize) -> Result<String> {
    fn redact(value: &mut Value) {
        match value {
            Value::String(string) => *string = urls::redact(string),
            Value::Array(items) => items.iter_mut().for_each(redact),
            Value::Object(fields) => fields.values_mut().for_each(redact),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(document)?;
    redact(&mut value);
    // JSON may hold these control characters bare, and a terminal would obey them.
    let escape = |c: char| {
        if ('\u{7f}'..='\u{9f}').contains(&c) { format!("\\u{:04x}", c as u32) } else { c.to_string() }
    };
    Ok(serde_json::to_string_pretty(&value)?.chars().map(escape).collect::<String>() + "\n")
}
