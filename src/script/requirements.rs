//! The packages that the user asks for by name: `--with`, `-r` and inline metadata.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::python::requirement::Requirement;
use crate::support::error::usage;
use crate::support::files::{self, MIB};
use crate::support::text;

pub const FILE_LIMIT: u64 = 16 * MIB;
const DEEPEST: usize = 16;
const MOST_FILES: usize = 256;
const PASSED_ON: [&str; 10] = [
    "-i",
    "--index-url",
    "--extra-index-url",
    "--no-index",
    "--pre",
    "--prefer-binary",
    "--only-binary",
    "--no-binary",
    "--trusted-host",
    "--use-feature",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requested {
    pub named: Vec<Requirement>,
    /// Folders, archives and URLs, as lines of a requirements file. Only the installer can name them.
    pub unnamed: Vec<String>,
    pub constraints: Vec<Requirement>,
    /// Lines for the installer, such as `--index-url`.
    pub options: Vec<String>,
    /// Changes when a local folder or archive in `unnamed` does.
    pub stamps: Vec<String>,
    pub had_hashes: bool,
    files_read: usize,
}

impl Requested {
    pub fn gather(inline: &[Requirement], with: &[String], files: &[PathBuf]) -> Result<Self> {
        let mut requested = Self { named: inline.to_vec(), ..Self::default() };
        for text in with {
            requested
                .add(text.trim(), false)
                .map_err(|problem| usage(format!("invalid requirement `{text}` for --with"), problem))?;
        }
        for file in files {
            requested.read(file, false, 0)?;
        }
        Ok(requested)
    }

    fn read(&mut self, path: &Path, as_constraints: bool, depth: usize) -> Result<()> {
        self.files_read += 1;
        if depth > DEEPEST || self.files_read > MOST_FILES {
            let message = format!(
                "{} is included too deep (past {DEEPEST} levels or {MOST_FILES} files)",
                path.display()
            );
            return Err(usage(message, "look for a requirements file that includes itself"));
        }
        let folder = files::folder_of(path);
        for (number, line) in logical_lines(&files::read_text(path, FILE_LIMIT)?) {
            let line = with_variables(line);
            let invalid = |problem: String| {
                usage(
                    format!("{}, line {number}: cannot use `{}`", path.display(), text::shorten(&line, 200)),
                    problem,
                )
            };
            let (option, value) = split_option(&line);
            match (option, value.as_str()) {
                ("-r" | "--requirement", file) => self.read(&folder.join(file), as_constraints, depth + 1)?,
                ("-c" | "--constraint", file) => self.read(&folder.join(file), true, depth + 1)?,
                ("-e" | "--editable", place) => self.add_unnamed("-e ", place).map_err(invalid)?,
                ("-f" | "--find-links", place) => {
                    let url = file_url(&folder.join(place)).filter(|_| !place.contains("://"));
                    self.options.push(format!("--find-links {}", url.as_deref().unwrap_or(place)));
                }
                ("--require-hashes", _) => self.had_hashes = true,
                (option, _) if PASSED_ON.contains(&option) => self.options.push(line.clone()),
                _ => {
                    let (requirement, hashes) = line.split_once(" --hash").unwrap_or((&line, ""));
                    self.had_hashes |= !hashes.is_empty();
                    self.add(requirement.trim(), as_constraints).map_err(invalid)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, text: &str, as_constraint: bool) -> Result<(), String> {
        let head = text.split(['@', ';']).next().unwrap_or_default();
        if head.contains('/')
            || head.starts_with('.')
            || [".whl", ".tar.gz", ".zip"].iter().any(|ending| head.ends_with(ending))
        {
            return self.add_unnamed("", text);
        }
        let requirement = Requirement::parse(text)?;
        self.stamps.extend(source_stamp(&requirement));
        if as_constraint { &mut self.constraints } else { &mut self.named }.push(requirement);
        Ok(())
    }

    /// As in pip, a relative path starts from the working folder.
    fn add_unnamed(&mut self, flag: &str, text: &str) -> Result<(), String> {
        if text.contains("://") && !text.starts_with('-') && !text.contains(char::is_control) {
            self.unnamed.push(format!("{flag}{text}"));
            return Ok(());
        }
        let (path, extras) = text.split_at(
            text.rfind('[')
                .filter(|_| text.ends_with(']') && !text.contains(char::is_control))
                .unwrap_or(text.len()),
        );
        let url = file_url(Path::new(path)).ok_or_else(|| format!("there is no file or folder {path}"))?;
        self.unnamed.push(format!("{flag}{url}{extras}"));
        // An editable install follows its source by itself.
        let watched =
            if flag.is_empty() { PathBuf::from(path) } else { Path::new(path).join("pyproject.toml") };
        self.stamps.push(stamp(&watched));
        Ok(())
    }
}

fn file_url(path: &Path) -> Option<String> {
    url::Url::from_file_path(path.canonicalize().ok()?).ok().map(String::from)
}

/// For a requirement on a local folder or archive: changes when that does.
pub fn source_stamp(requirement: &Requirement) -> Option<String> {
    Some(stamp(&url::Url::parse(&requirement.url()?).ok()?.to_file_path().ok()?))
}

fn stamp(path: &Path) -> String {
    let is_source = |folder: &Path| {
        let name = text::lossy(folder.file_name().unwrap_or_default());
        !name.starts_with('.')
            && !["build", "dist", "__pycache__"].contains(&name.as_str())
            && !folder.join("pyvenv.cfg").exists()
    };
    let is_code = |file: &PathBuf| {
        ["py", "pyx", "toml", "cfg", "c", "h", "cpp", "cu", "rs"]
            .iter()
            .any(|code| file.extension().is_some_and(|found| found == *code))
    };
    let mut sources: Vec<_> =
        files::walk(path, &is_source).into_iter().map(|(file, _)| file).filter(is_code).collect();
    sources.sort();
    files::digest(
        sources.iter().map(PathBuf::as_path).chain(path.is_file().then_some(path)).map(files::stamp),
    )
}

/// Lines with continuations joined and comments dropped, each with the number that it starts at.
pub fn logical_lines(text: &str) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    let mut continued = false;
    for (index, line) in text.lines().enumerate() {
        let line = format!(" {}", line.replace('\t', " "));
        let line = line.split(" #").next().unwrap_or_default().trim();
        let content = line.trim_end_matches('\\').trim_end();
        match lines.last_mut() {
            Some((_, last)) if continued => last.extend([" ", content]),
            _ => lines.push((index + 1, content.to_owned())),
        }
        continued = line.ends_with('\\');
    }
    lines.retain(|(_, line)| !line.trim().is_empty());
    lines
}

/// `-r a`, `-ra` and `--requirement=a` alike. A line that is no option gives two empty strings.
fn split_option(line: &str) -> (&str, String) {
    let end = match line {
        _ if line.starts_with("--") => line.find([' ', '=']).unwrap_or(line.len()),
        _ if line.starts_with('-') && line.is_char_boundary(2) => 2,
        _ => return ("", String::new()),
    };
    let value = line[end..].trim_start_matches('=').trim();
    // pip splits it as a shell would. Spaces that are left bare are taken as meant.
    let word = shlex::split(value).filter(|words| words.len() == 1).and_then(|mut words| words.pop());
    (&line[..end], word.unwrap_or_else(|| value.to_owned()))
}

/// Fills in `${NAME}`, as pip does. In a URL it may be a secret, and is left to the installer.
fn with_variables(line: String) -> String {
    if !line.contains("${") || line.contains("://") {
        return line;
    }
    let fill = |part: &str| {
        let (name, rest) = part.split_once('}')?;
        Some(std::env::var(name).ok().filter(|value| !value.is_empty() && !value.contains("://"))? + rest)
    };
    let mut parts = line.split("${");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |filled, part| filled + &fill(part).unwrap_or_else(|| format!("${{{part}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gather(text: &str) -> Result<Requested> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("pins.txt"), "numpy<2\n").unwrap();
        std::fs::write(folder.path().join("main.txt"), text).unwrap();
        Requested::gather(&[], &[], &[folder.path().join("main.txt")])
    }

    #[test]
    fn a_file_may_include_continue_and_comment() {
        let found = gather("\u{feff}# top\r\n-c pins.txt\r\nrich==14.0 \\\r\n  --hash=sha256:00  # why\r\n--extra-index-url=https://x/\r\n").unwrap();
        assert_eq!(
            (found.named[0].to_string(), found.constraints[0].to_string()),
            ("rich==14.0".into(), "numpy<2".into())
        );
        assert_eq!((found.options.len(), found.had_hashes), (1, true));
    }

    #[test]
    fn bad_lines_and_cycles_are_named() {
        assert!(gather("rich\npandas=2\n").unwrap_err().to_string().contains("line 2"));
        assert!(gather("-r main.txt").unwrap_err().to_string().contains("too deep"));
    }

    #[test]
    fn fuzz_requirements_file() {
        crate::testing::fuzz::text(
            "(-e|-f|--|-|a|==1|[ \\\\\n#=\\[\\]@;]|é){0,12}",
            &["-c pins.txt\na==1 \\\n --hash=b # c\n--index-url=d\n-f e"],
            |text| {
                let lines = logical_lines(text);
                // A path could lead anywhere on this machine.
                let has_path = |line: &str| line.contains(['/', '.', '$']) && line != "-c pins.txt";
                if !lines.iter().any(|(_, line)| has_path(line)) && !text.contains('\0') {
                    let _ = gather(text);
                }
            },
        );
    }
}
