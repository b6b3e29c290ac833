//! Finds config files, and reads settings out of TOML.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::Key;
use super::{SettingSource, Statement};
use crate::support::error::usage;
use crate::support::files::{self, MIB};
use crate::support::{text, ui};

/// TOML whose lines are numbered as in the file that it came from.
#[derive(Clone, Debug)]
pub struct TomlFile {
    pub path: PathBuf,
    pub toml: String,
    /// Whether the settings are under `[tool.accelrun]`.
    pub under_tool: bool,
}

impl TomlFile {
    pub fn read(path: PathBuf, under_tool: bool) -> Result<Self> {
        Ok(Self { toml: files::read_text(&path, MIB)?, path, under_tool })
    }

    fn line(&self, offset: usize) -> usize {
        1 + self.toml.bytes().take(offset).filter(|byte| *byte == b'\n').count()
    }

    pub fn error(&self, offset: usize, message: &str, hint: &str) -> anyhow::Error {
        usage(format!("{}, line {}: {message}", self.path.display(), self.line(offset)), hint)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.toml).map_err(|error| self.syntax_error(&error))
    }

    fn syntax_error(&self, error: &toml::de::Error) -> anyhow::Error {
        self.error(
            error.span().map_or(0, |span| span.start),
            error.message().trim(),
            "correct the TOML on that line",
        )
    }

    /// None when the document has no table for accelrun.
    pub(super) fn statements(&self, keys: &[Key]) -> Result<Option<Vec<Statement>>> {
        let root = DeTable::parse(&self.toml).map_err(|error| self.syntax_error(&error))?;
        let nested = root.get_ref().get("tool").and_then(|tool| tool.get_ref().get("accelrun"));
        let table = match nested {
            _ if !self.under_tool => root.get_ref(),
            Some(value) => value.get_ref().as_table().ok_or_else(|| {
                self.error(
                    value.span().start,
                    "tool.accelrun is not a table",
                    "begin it with [tool.accelrun]",
                )
            })?,
            None => return Ok(None),
        };
        let mut statements = Vec::new();
        self.collect(table, "", keys, &mut statements)?;
        Ok(Some(statements))
    }

    fn collect(
        &self,
        table: &DeTable,
        prefix: &str,
        keys: &[Key],
        statements: &mut Vec<Statement>,
    ) -> Result<()> {
        for (name, value) in table {
            let (start, name) = (name.span().start, format!("{prefix}{}", name.get_ref()));
            let section = format!("{name}.");
            if let Some(inner) = value.get_ref().as_table()
                && keys.iter().any(|key| key.name.starts_with(&section))
            {
                self.collect(inner, &section, keys, statements)?;
                continue;
            }
            let Some(key) = keys.iter().find(|key| key.name == name) else {
                let known = keys
                    .iter()
                    .flat_map(|key| [key.name.as_str(), key.name.split('.').next().unwrap_or_default()]);
                let hint = match text::closest(&name, known) {
                    _ if name == "tool" => {
                        "in accelrun.toml the keys stand at the top, with no [tool.accelrun]".to_owned()
                    }
                    Some(suggestion) => format!("did you mean `{suggestion}`?"),
                    None => "keys are named like the long options in `accelrun --help`".to_owned(),
                };
                return Err(self.error(start, &format!("unknown key `{name}`"), &hint));
            };
            let values = match value.get_ref() {
                DeValue::Array(items) if key.is_list() => {
                    items.iter().map(|item| self.value(key, item)).collect()
                }
                DeValue::Array(items) if key.is_comma_list() => {
                    let items: Vec<_> =
                        items.iter().map(|item| self.value(key, item)).collect::<Result<_>>()?;
                    let joined = key.check(&items.join(",".as_ref()));
                    joined.map(|joined| vec![joined]).map_err(|problem| self.invalid(key, value, &problem))
                }
                _ => self.value(key, value).map(|value| vec![value]),
            }?;
            statements.push(Statement {
                name,
                values,
                source: SettingSource::File(self.path.clone(), self.line(start)),
            });
        }
        Ok(())
    }

    fn invalid(&self, key: &Key, value: &Spanned<DeValue>, hint: &str) -> anyhow::Error {
        self.error(value.span().start, &format!("invalid value for `{}`", key.name), hint)
    }

    fn value(&self, key: &Key, value: &Spanned<DeValue>) -> Result<OsString> {
        let invalid = |hint: &str| self.invalid(key, value, hint);
        let written = match value.get_ref() {
            DeValue::String(text) => text.as_ref(),
            DeValue::Array(_) | DeValue::Table(_) => return Err(invalid("expected a single value")),
            // As written, so that `rapids = 26.10` keeps its zero.
            _ => self.toml.get(value.span()).unwrap_or_default(),
        };
        let path = match (written.strip_prefix("~/"), files::path_variable("HOME")) {
            _ if written.is_empty() || !key.names_path(written) => PathBuf::from(written),
            (Some(rest), Some(home)) => home.join(rest),
            _ => std::path::absolute(files::folder_of(&self.path).join(written))?,
        };
        key.check(path.as_os_str()).map_err(|problem| invalid(&problem))
    }
}

/// The settings of the nearest `accelrun.toml`, or `pyproject.toml` with a table for accelrun.
pub(super) fn nearest(start: &Path, keys: &[Key]) -> Result<Option<Vec<Statement>>> {
    let start = start.canonicalize().unwrap_or_else(|_| start.to_owned());
    for folder in start.ancestors() {
        for (name, under_tool) in [("accelrun.toml", false), ("pyproject.toml", true)] {
            let path = folder.join(name);
            if !is_present(&path) {
                continue;
            }
            let file = match TomlFile::read(path, under_tool) {
                // A pyproject.toml that is none of accelrun's business may be broken in peace.
                Ok(file) if under_tool && !file.toml.contains("accelrun") => continue,
                Err(_) if under_tool => continue,
                file => file?,
            };
            if let Some(mut statements) = file.statements(keys)? {
                if files::others_can_replace(&file.path) {
                    statements.retain(|statement| keep_from_shared_file(statement, keys));
                }
                return Ok(Some(statements));
            }
        }
    }
    Ok(None)
}

fn is_present(path: &Path) -> bool {
    if path.is_symlink() && !path.exists() {
        ui::warn(&format!("ignoring {}: it is a symbolic link that leads to no file", path.display()));
    }
    path.is_file()
}

fn keep_from_shared_file(statement: &Statement, keys: &[Key]) -> bool {
    let harmless = keys.iter().any(|key| key.name == statement.name && key.is_harmless());
    if !harmless {
        let ignored = format!("`{}` in {}", statement.name, statement.source);
        ui::warn_of_shared_file(&ignored, "that file", "Pass it as a flag");
    }
    harmless
}

pub(super) fn of_user(keys: &[Key]) -> Result<Option<Vec<Statement>>> {
    match files::xdg("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("accelrun/accelrun.toml")) {
        Some(path) if is_present(&path) => TomlFile::read(path, false)?.statements(keys),
        _ => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use super::super::keys;
    use super::*;

    fn read(toml: &str) -> Result<Option<Vec<Statement>>> {
        TomlFile { path: "/p/accelrun.toml".into(), toml: toml.to_owned(), under_tool: false }
            .statements(keys::all())
    }

    #[test]
    fn numbers_keep_their_zeros_and_paths_follow_the_file() {
        let statements = read("python = 3.10\nrapids = 26.10\nrequirements = ['a.txt']").unwrap().unwrap();
        let values: Vec<_> = statements.iter().map(|statement| text::lossy(&statement.values[0])).collect();
        assert_eq!(values, ["3.10", "26.10", "/p/a.txt"]);
    }

    #[test]
    fn fuzz_config() {
        crate::testing::fuzz::text(
            "((accel|device|with|cuda|slurm|tool|lock) ?= ?|[\\[\\]{}\"',.\n]|true|1|é){0,12}",
            &[
                "device = 'gpu'\nwith = ['a', './b']\ntimeout = 1.5\nwarm = true\n[slurm]\ntime = '2h'\nmem = '3G'",
            ],
            |toml| {
                let _ = read(toml);
            },
        );
    }
}
