//! Lock files: a requirements file of exact pins, under a line that gives the format.

use std::path::Path;

use anyhow::Result;
use pep440_rs::Operator;

use super::requirements::{FILE_LIMIT, logical_lines, source_stamp};
use crate::python::Python;
use crate::python::requirement::Requirement;
use crate::support::error::usage;
use crate::support::files;

const HEADER: &str = "# accelrun lock, format ";
const FORMAT: &str = "1";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lock {
    pub pins: Vec<Requirement>,
    /// Changes when the source of a pin in a local folder does.
    pub stamps: Vec<String>,
}

impl Lock {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let rewrite = format!("write it with `accelrun install --lock {name}`");
        if !path.exists() {
            return Err(usage(format!("there is no lock file {name}"), rewrite));
        }
        let text = files::read_text(path, FILE_LIMIT)?;
        if let Some(format) = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix(HEADER))
            .filter(|format| format.trim() != FORMAT)
        {
            return Err(usage(format!("{name} is a lock file in format {format}"), "upgrade accelrun"));
        }
        let pin = |(number, line): (usize, String)| {
            let pin =
                Requirement::parse(&line).ok().filter(|pin| pin.url().is_some() || version(pin).is_some());
            pin.ok_or_else(|| {
                usage(format!("{name}, line {number}: expected NAME==VERSION or NAME @ URL"), &rewrite)
            })
        };
        let pins: Vec<_> = logical_lines(&text).into_iter().map(pin).collect::<Result<_>>()?;
        Ok(Self { stamps: pins.iter().filter_map(source_stamp).collect(), pins })
    }

    /// Only a lock file is overwritten by one.
    pub fn check_replaceable(path: &Path) -> Result<()> {
        if path.is_file()
            && files::read_text(path, FILE_LIMIT)
                .is_ok_and(|text| !text.is_empty() && !text.starts_with(HEADER))
        {
            return Err(usage(
                format!("{} is not accelrun's lock file, and would be overwritten", path.display()),
                "give --lock a file of its own; requirements are read with -r",
            ));
        }
        files::check_writable(path, "--lock")
    }

    /// The file that pins these installed packages.
    pub fn text<'a>(python: &Python, names: impl IntoIterator<Item = &'a String>) -> String {
        let mut text = format!(
            "{HEADER}{FORMAT}\n# for Python {} on {}\n",
            python.minor_version(),
            python.markers.platform_machine()
        );
        for (name, package) in names.into_iter().filter_map(|name| python.packages.get_key_value(name)) {
            text += &match package.url.as_ref().and_then(|url| url::Url::parse(url).ok()) {
                Some(mut url) => {
                    if url.scheme().contains("http") {
                        let _ = (url.set_password(None), url.set_username(""));
                    }
                    format!("{name} @ {url}\n")
                }
                None => format!("{name}=={}\n", package.version),
            };
        }
        text
    }

    /// Name and version of each pin. That of a URL is empty.
    pub fn versions(&self) -> Vec<(&str, String)> {
        self.pins.iter().map(|pin| (pin.name.as_str(), version(pin).unwrap_or_default())).collect()
    }

    pub fn provides(&self, wanted: &Requirement) -> bool {
        self.pins
            .iter()
            .any(|pin| pin.name == wanted.name && version(pin).is_none_or(|version| wanted.accepts(&version)))
    }
}

fn version(pin: &Requirement) -> Option<String> {
    match &pin.specifiers()?[..] {
        [only] if *only.operator() == Operator::Equal => Some(only.version().to_string()),
        _ => None,
    }
}

#[test]
fn fuzz_lock_file() {
    let sample = "# accelrun lock, format 1\na==1.0\nb @ https://h/b.whl\n";
    crate::testing::fuzz::file("(a|==|1|[ .*@;#\\\\\n]|é){0,6}", &[sample], |path| {
        // A file's URL could lead anywhere on this machine.
        if !files::read_text(path, FILE_LIMIT).unwrap().replace("https://", "").contains([':', '/', '$'])
            && let Ok(lock) = Lock::read(path)
        {
            assert_eq!(lock.versions().len(), lock.pins.len());
        }
    });
}
