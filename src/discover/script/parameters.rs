//! The words after a notebook, which set its parameters as they would for papermill.

use std::ffi::OsString;

use anyhow::Result;
use serde::Serialize;

use crate::support::error::usage;
use crate::support::files::{self, MIB};
use crate::support::text;

const FORMS: &str = "-p NAME VALUE, -r NAME TEXT, -y YAML or -f FILE";
/// The parameters travel as one variable, of which Linux takes 128 KiB.
const LIMIT: u64 = MIB / 16;

/// `_accelrun.runtime.parameters` reads these.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Parameter {
    /// A number, `True`, `False` or `None` where it reads as one, and otherwise text.
    Typed {
        name: String,
        text: String,
    },
    Raw {
        name: String,
        text: String,
    },
    Yaml {
        origin: String,
        text: String,
    },
}

/// The weakest comes first: files, then YAML, then `-p`, then `-r`.
pub fn parse(words: &[OsString]) -> Result<Vec<Parameter>> {
    let (mut words, mut found) = (words.iter(), Vec::new());
    while let Some(option) = words.next().map(text::lossy) {
        let mut value =
            || words.next().ok_or_else(|| usage(format!("{option} lacks a value"), format!("write {FORMS}")));
        found.push(match option.as_str() {
            "-f" | "--parameters_file" => {
                let file = value()?;
                (
                    0,
                    Parameter::Yaml {
                        origin: text::lossy(file),
                        text: files::read_text(file.as_ref(), LIMIT)?,
                    },
                )
            }
            "-y" | "--parameters_yaml" => {
                (1, Parameter::Yaml { origin: format!("the value of {option}"), text: text::lossy(value()?) })
            }
            "-p" | "--parameters" => {
                (2, Parameter::Typed { name: name(value()?)?, text: text::lossy(value()?) })
            }
            "-r" | "--parameters_raw" => {
                (3, Parameter::Raw { name: name(value()?)?, text: text::lossy(value()?) })
            }
            _ => {
                let instead = match option.ends_with(".ipynb") {
                    true => "name the executed copy with --save-notebook, before the notebook",
                    false => "put accelrun's options before the notebook",
                };
                return Err(usage(
                    format!("`{option}` follows the notebook, which takes only parameters"),
                    format!("{instead}. A parameter is {FORMS}"),
                ));
            }
        });
    }
    found.sort_by_key(|(rank, _)| *rank);
    Ok(found.into_iter().map(|(_, parameter)| parameter).collect())
}

fn name(word: &OsString) -> Result<String> {
    let name = text::lossy(word);
    let is_name =
        name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !is_name {
        let hint = "write the variable's name and its value as two words: -p alpha 0.5";
        return Err(usage(format!("`{name}` cannot be the name of a parameter"), hint));
    }
    Ok(name)
}
