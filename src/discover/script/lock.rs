//! accelrun's lock files: a requirements file of exact pins, under a line that gives the format.
//!
//! Format 1.1 lets a pin have hashes, an index of its own, `-e`, and a path from the lock's folder.
//! A lock that needs none of these is written in format 1.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;

use super::requirements::text::{Checks, logical_lines};
use super::requirements::{FILE_LIMIT, Requested, source_stamp};
use crate::discover::python::requirement::Requirement;
use crate::discover::python::{Package, Python};
use crate::support::error::usage;
use crate::support::{files, paths, text, urls};

const HEADER: &str = "# accelrun lock, format ";
const FORMATS: [&str; 2] = ["1", "1.1"];
/// Follows a CUDA package that one of the user's needs, as PyTorch does, with or without a GPU.
const ALSO_ON_CPU: &str = "  # also on the CPU";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lock {
    pub pins: Vec<Requirement>,
    /// The names of the CUDA packages that a run on the CPU needs too.
    pub also_on_cpu: BTreeSet<String>,
    /// Changes when the source of a pin in a local folder does.
    pub stamps: Vec<String>,
    /// The Python that it was written for, as in `Python 3.12 on x86_64`.
    pub made_for: Option<String>,
}

/// As a lock's second line names it.
pub fn target_of(python: &Python) -> String {
    format!("Python {} on {}", python.minor_version(), python.markers.platform_machine())
}

impl Lock {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let rewrite = format!("write it with `accelrun lock --lock {name} SCRIPT`");
        if !path.exists() {
            return Err(usage(format!("there is no lock file {name}"), rewrite));
        }
        check_not_a_projects(path)?;
        let text = files::read_text(path, FILE_LIMIT)?;
        let lines: Vec<_> = text.lines().collect();
        let format = lines.first().and_then(|line| line.strip_prefix(HEADER));
        if let Some(format) = format.filter(|format| !FORMATS.contains(&format.trim())) {
            return Err(usage(format!("{name} is a lock file in format {format}"), "upgrade accelrun"));
        }
        let made_for = lines.get(1).and_then(|line| line.strip_prefix("# for ")).filter(|_| format.is_some());
        let mut lock = Self { made_for: made_for.map(|target| target.trim().to_owned()), ..Self::default() };
        for (number, line) in logical_lines(&text) {
            let pin = read_pin(&line, files::folder_of(path))
                .map_err(|problem| usage(format!("{name}, line {number}: {problem}"), &rewrite))?;
            lock.also_on_cpu.extend(lines[number - 1].ends_with(ALSO_ON_CPU).then(|| pin.name.clone()));
            lock.stamps.extend(source_stamp(&pin));
            lock.pins.push(pin);
        }
        Ok(lock)
    }

    /// Only a lock file is overwritten by one.
    pub fn check_replaceable(path: &Path) -> Result<()> {
        check_not_a_projects(path)?;
        let is_ours = |text: String| text.is_empty() || text.contains(HEADER);
        if path.is_file() && !files::read_text(path, FILE_LIMIT).is_ok_and(is_ours) {
            return Err(usage(
                format!("{} is not accelrun's lock file, and would be overwritten", path.display()),
                "give --lock a file of its own; requirements are read with -r",
            ));
        }
        files::check_writable(path, "--lock")
    }

    /// The lock of these packages and hashes, with what the user's files say of their sources.
    pub fn of_resolved(
        python: &Python,
        found: &BTreeMap<String, (Package, Vec<String>)>,
        requested: &Requested,
    ) -> Self {
        let pins = found.iter().filter_map(|(name, (package, hashes))| {
            let pin = pin_of(name, package, requested)?;
            // The user's own hashes are to be trusted before the index's.
            Some(if pin.hashes.is_empty() { pin.with_hashes(hashes.clone()) } else { pin })
        });
        Self { pins: pins.collect(), made_for: Some(target_of(python)), ..Self::default() }
    }

    /// The text of the file, which is to be in `folder`.
    pub fn text(&self, folder: &Path) -> String {
        let lines: Vec<_> = self.pins.iter().map(|pin| write_pin(pin, folder)).collect();
        let is_plain = self.pins.iter().zip(&lines).all(|(pin, line)| pin.to_string() == *line);
        let mut text = format!("{HEADER}{}\n", FORMATS[usize::from(!is_plain)]);
        text.extend(self.made_for.as_ref().map(|target| format!("# for {target}\n")));
        for (pin, line) in self.pins.iter().zip(lines) {
            text +=
                &format!("{line}{}\n", if self.also_on_cpu.contains(&pin.name) { ALSO_ON_CPU } else { "" });
        }
        text
    }

    /// Name and version of each pin. That of a URL is empty.
    pub fn versions(&self) -> Vec<(&str, String)> {
        self.pins.iter().map(|pin| (pin.name.as_str(), pin.version().unwrap_or_default())).collect()
    }

    pub fn provides(&self, wanted: &Requirement) -> bool {
        self.pins.iter().any(|pin| {
            pin.name == wanted.name && pin.version().is_none_or(|version| wanted.accepts(&version))
        })
    }
}

fn check_not_a_projects(path: &Path) -> Result<()> {
    let name = text::lossy(path.file_name().unwrap_or_default());
    let is_ours = files::head(path, HEADER.len() as u64) == HEADER.as_bytes();
    let instead = match name.as_str() {
        _ if is_ours => return Ok(()),
        "uv.lock" | "pylock.toml" => format!("pass it as `-r {}`", text::quote(&text::lossy(path))),
        "poetry.lock" => "leave it out: after `poetry install`, accelrun uses that environment".to_owned(),
        _ => return Ok(()),
    };
    Err(usage(
        format!("--lock takes accelrun's own lock file, and {} is your project's", path.display()),
        instead,
    ))
}

fn pin_of(name: &str, package: &Package, requested: &Requested) -> Option<Requirement> {
    let Some(url) = &package.url else {
        let asked = requested.all_named().find(|asked| asked.name == name && asked.accepts(&package.version));
        let mut pin = Requirement::parse(&format!("{name}=={}", package.version)).ok()?;
        pin.hashes = asked.map(|asked| asked.hashes.clone()).unwrap_or_default();
        return Some(pin.on_index(asked.and_then(|asked| asked.index.clone())));
    };
    let lines = requested.all_named().map(ToString::to_string).chain(requested.unnamed.iter().cloned());
    let written =
        lines.filter_map(|line| Some(line.split([' ', '[']).find(|word| word.contains("://"))?.to_owned()));
    let written = written.into_iter().find(|written| urls::same_place(written, url));
    let url = written.map_or_else(|| url.clone(), |written| urls::with_variables_of(url, &written));
    let mut pin = Requirement::parse(name).ok()?.at(&url, package.editable).ok()?;
    pin.hashes = requested
        .all_named()
        .find(|asked| asked.name == name)
        .map(|asked| asked.hashes.clone())
        .unwrap_or_default();
    Some(pin)
}

fn write_pin(pin: &Requirement, folder: &Path) -> String {
    // A project is checked out in other places than this one, and its lock with it.
    let within_project = || {
        let (from, to) = (folder.canonicalize().ok()?, urls::local_path(&pin.url()?)?);
        let is_project =
            |folder: &Path| ["pyproject.toml", ".git"].iter().any(|name| folder.join(name).exists());
        paths::shared_start(&from, &to).ancestors().any(is_project).then(|| {
            let base = url::Url::from_directory_path(&from).ok()?;
            base.make_relative(&url::Url::from_directory_path(&to).ok()?)
        })?
    };
    let mut line = match within_project() {
        Some(route) => format!("{} @ ./{}", pin.name, route.trim_end_matches('/')),
        None => pin.to_string(),
    };
    line.insert_str(0, if pin.editable { "-e " } else { "" });
    line.extend(pin.hashes.iter().map(|hash| format!(" --hash={hash}")));
    line.extend(
        pin.index
            .iter()
            .map(|index| format!(" --index={}={}", index.name, urls::without_secrets(&index.url))),
    );
    line
}

fn read_pin(line: &str, folder: &Path) -> Result<Requirement, String> {
    const EXPECTED: &str = "expected NAME==VERSION or NAME @ URL";
    let (line, Checks { hashes, index }) = Checks::split(line);
    let (text, editable) = line.strip_prefix("-e ").map_or((line, false), |rest| (rest, true));
    let mut pin = match text.split_once(" @ ./") {
        Some((name, route)) => {
            let base = url::Url::from_directory_path(std::path::absolute(folder).unwrap_or_default()).ok();
            let place = base.and_then(|base| base.join(&format!("./{route}")).ok()?.to_file_path().ok());
            Requirement::of_folder(name, &place.ok_or(EXPECTED)?, editable)?
        }
        None => Requirement::parse(text).map_err(|_| EXPECTED)?,
    };
    if pin.url().is_none() && (editable || pin.version().is_none()) {
        return Err(EXPECTED.to_owned());
    }
    (pin.hashes, pin.editable) = (hashes, editable);
    pin.check_hashes()?;
    Ok(pin.on_index(index))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_moves_with_its_project() {
        let root = tempfile::tempdir().unwrap();
        let (old, new) = (root.path().join("old"), root.path().join("new"));
        std::fs::create_dir_all(old.join("libs/my lib")).unwrap();
        std::fs::create_dir(old.join("ci")).unwrap();
        std::fs::write(old.join("pyproject.toml"), "").unwrap();
        let member = |name, folder: &Path| Requirement::of_folder(name, folder, true).unwrap();
        let pins = |root: &Path| {
            let hashed = read_pin("a==1.0 --hash=sha256:00 --index=own=https://h/simple", root).unwrap();
            vec![hashed, member("mine", root), member("lib", &root.join("libs/my lib"))]
        };
        let text = Lock { pins: pins(&old), ..Lock::default() }.text(&old.join("ci"));
        assert!(
            text.starts_with("# accelrun lock, format 1.1\n")
                && text.ends_with("-e lib @ ./../libs/my%20lib\n"),
            "{text}"
        );
        std::fs::write(old.join("ci/pins.lock"), text).unwrap();
        std::fs::rename(&old, &new).unwrap();
        assert_eq!(Lock::read(&new.join("ci/pins.lock")).unwrap().pins, pins(&new));
    }

    #[test]
    fn fuzz_lock_file() {
        let sample =
            "# accelrun lock, format 1.1\na==1.0 --hash=sha256:00\nb @ https://h/b.whl  # also on the CPU\n";
        crate::testing::fuzz::file("(a|==|1|[ .*@;#\\\\\n]|é){0,6}", &[sample], |path| {
            // A file's URL could lead anywhere on this machine.
            let text =
                files::read_text_lossy(path, FILE_LIMIT).unwrap().replace("https://", "").replace("h/b", "");
            if !text.contains(['/', '$'])
                && !text.contains("file:")
                && let Ok(lock) = Lock::read(path)
            {
                // Whatever is read can be written, and then reads the same.
                std::fs::write(path, lock.text(Path::new("/"))).unwrap();
                assert_eq!(Lock::read(path).unwrap().pins, lock.pins);
            }
        });
    }
}
