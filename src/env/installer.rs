//! Drives uv or pip.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::index;
use crate::python::Python;
use crate::python::requirement::{Requirement, allows};
use crate::resolve::family;
use crate::settings::values::{Cuda, InstallerChoice};
use crate::support::error::refusal;
use crate::support::{command, files, ui};

/// Older ones stumble over a yanked release of CUDA's compiler.
const GOOD_PIP: &str = ">=25.1";
const KEPT_LINES: usize = 25;
const UNSOLVABLE: [&str; 4] =
    ["No solution found", "ResolutionImpossible", "No matching distribution", "conflicting dependencies"];

#[derive(Clone, Debug)]
pub enum Tool {
    Uv(PathBuf),
    /// What follows `python` to run pip: `-m pip`, or a path into a wheel or a folder.
    Pip(Vec<OsString>),
}

impl Tool {
    /// `python` is the user's interpreter, with its packages.
    pub fn find(choice: InstallerChoice, python: &Python) -> Result<Self> {
        // The wheel of accelrun brings uv along, into a folder that may be off the PATH.
        let beside = || {
            let own = std::env::current_exe().ok();
            own.iter()
                .chain([&python.executable])
                .map(|program| program.with_file_name("uv"))
                .find(|uv| uv.is_file())
        };
        let uv = || {
            which::which("uv")
                .ok()
                .filter(|uv| works(duct::cmd!(uv, "--version")))
                .or_else(beside)
                .map(Self::Uv)
        };
        let pip = || {
            if works(duct::cmd!(&python.executable, "-c", "import pip").dir("/")) {
                return Some(Self::Pip(vec!["-m".into(), "pip".into()]));
            }
            bundled_pip(python).map(|wheel| Self::Pip(vec![wheel.join("pip").into()]))
        };
        let (found, wanted) = match choice {
            InstallerChoice::Auto => (uv().or_else(pip), "neither uv nor pip"),
            InstallerChoice::Uv => (uv(), "no uv"),
            InstallerChoice::Pip => (pip(), "no pip"),
        };
        let hint = "install uv (https://docs.astral.sh/uv/) or pip (on Debian, `apt install python3-pip`), and leave --installer at auto";
        found.ok_or_else(|| refusal(format!("there is {wanted} for {}", python.executable.display()), hint))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Uv(_) => "uv",
            Self::Pip(_) => "pip",
        }
    }
}

fn works(command: duct::Expression) -> bool {
    command::ask(&command, Duration::from_secs(60)).is_ok_and(|answer| answer.succeeded())
}

/// The wheel that `ensurepip` would install, or Debian's copy of it.
fn bundled_pip(python: &Python) -> Option<PathBuf> {
    let ask = duct::cmd!(&python.executable, "-I", "-c", "import ensurepip; print(ensurepip.__path__[0])");
    let own = command::ask(&ask, Duration::from_secs(60))
        .ok()
        .filter(command::Answer::succeeded)
        .map(|answer| Path::new(answer.stdout.trim()).join("_bundled"));
    let wheels = own
        .into_iter()
        .chain(["/usr/share/python-wheels".into()])
        .filter_map(|folder| std::fs::read_dir(folder).ok())
        .flatten()
        .flatten();
    wheels
        .filter(|wheel| wheel.file_name().to_string_lossy().starts_with("pip-"))
        .map(|wheel| wheel.path())
        .next()
}

/// An installer that stopped, with the end of what it said.
#[derive(Debug)]
pub struct Stopped(pub String);

impl Stopped {
    pub fn is_unsolvable(&self) -> bool {
        UNSOLVABLE.iter().any(|sign| self.0.contains(sign))
    }
}

pub struct Job<'a> {
    pub requirements: &'a [String],
    pub constraints: &'a [String],
    /// Lines that name indexes.
    pub options: &'a [String],
    /// Install the requirements as they stand, without their dependencies.
    pub exact: bool,
}

pub struct Installer<'a> {
    pub tool: Tool,
    /// The user's packages, as far as the environment sees them.
    pub base: &'a Python,
    pub offline: bool,
    pub cuda: Option<Cuda>,
    pub break_system_packages: bool,
    /// Private, since index URLs hold credentials. pip unpacks wheels here too, as TMPDIR is often small.
    pub scratch: &'a Path,
    pub progress: &'a ui::Progress,
}

type Outcome<T = ()> = Result<Result<T, Stopped>>;

impl Installer<'_> {
    /// Puts a recent pip in the scratch folder, and uses it from now on. Failing that, the old one serves.
    pub fn refresh_pip(&mut self, options: &[String]) -> Result<()> {
        let Tool::Pip(words) = &self.tool else { return Ok(()) };
        let is_good = self
            .base
            .version_of("pip")
            .zip(GOOD_PIP.parse().ok())
            .is_some_and(|(version, good)| allows(&good, version));
        if is_good || self.offline {
            return Ok(());
        }
        let target = self.scratch.join("pip");
        let wanted = self.write("pip.txt", options.iter().chain([&format!("pip{GOOD_PIP}")]))?;
        let mut args = words.clone();
        args.extend([
            "install".into(),
            "--no-compile".into(),
            "--target".into(),
            target.clone().into(),
            "-r".into(),
            wanted,
        ]);
        if self.run(&self.base.executable, args)?.is_ok() {
            self.tool = Tool::Pip(vec![target.join("pip").into()]);
        }
        Ok(())
    }

    /// `layered` says that `python` sees `base`'s packages without holding them.
    pub fn install(&self, python: &Path, job: &Job, layered: bool) -> Outcome {
        let mut options = job.options.to_vec();
        if let Tool::Uv(_) = self.tool {
            let names_index =
                options.iter().any(|line| line.starts_with("-i") || line.starts_with("--index-url"));
            options.splice(
                0..0,
                index::pip_settings_for_uv(self.base)
                    .into_iter()
                    .filter(|line| !(names_index && line.starts_with("--index-url"))),
            );
        }
        let wanted = self.write("wanted.txt", options.iter().chain(job.requirements))?;
        let constraints = self.write("constraints.txt", job.constraints)?;
        let mut args: Vec<OsString> = vec!["--python".into(), python.into()];
        let mut rest: Vec<OsString> = Vec::new();
        // RAPIDS's source packages are stubs that download a wheel from elsewhere, or placeholders.
        for member in
            self.cuda.iter().flat_map(|cuda| family::MEMBERS.map(|member| format!("{member}-{cuda}")))
        {
            rest.push(format!("--only-binary={member}").into());
        }
        rest.extend(self.break_system_packages.then(|| "--break-system-packages".into()));
        match &self.tool {
            Tool::Pip(words) => {
                rest.extend(["-r".into(), wanted, "-c".into(), constraints]);
                rest.extend(
                    ["--no-warn-script-location", "--no-warn-conflicts", "--progress-bar=off", "--compile"]
                        .map(OsString::from),
                );
                rest.extend(
                    [(job.exact, "--no-deps"), (self.offline, "--no-index")]
                        .into_iter()
                        .filter(|(on, _)| *on)
                        .map(|(_, flag)| flag.into()),
                );
                self.run(&self.base.executable, [words.clone(), args, vec!["install".into()], rest].concat())
            }
            Tool::Uv(uv) => {
                args.extend(rest.into_iter().chain(self.offline.then(|| "--offline".into())));
                // uv keeps its build of a local folder for as long as pyproject.toml is unchanged.
                let local = job.requirements.iter().any(|line| line.contains("file://"));
                args.extend((local && !self.offline).then(|| "--refresh".into()));
                let command = |verb: &str, tail: &[OsString]| {
                    self.run(uv, [&["pip".into(), verb.into()], &args[..], tail].concat())
                };
                let compile = "--compile-bytecode".into();
                if job.exact {
                    return command("install", &[compile, "--no-deps".into(), "-r".into(), wanted]);
                } else if !layered {
                    return command("install", &[compile, "-r".into(), wanted, "-c".into(), constraints]);
                }
                // uv sees no lower layer. So it resolves first, preferring the versions that it
                // finds in its output file, and then installs what the lower layer lacks.
                let own = self.base.packages.iter().filter(|(_, package)| package.url.is_none());
                let pins = self.write(
                    "pins.txt",
                    own.map(|(name, package)| format!("{name}=={}", package.public_version())),
                )?;
                let plain = ["--no-header", "--no-annotate", "--quiet"].map(OsString::from);
                if let Err(stopped) = command(
                    "compile",
                    &[&plain[..], &[wanted, "-c".into(), constraints, "-o".into(), pins.clone()]].concat(),
                )? {
                    return Ok(Err(stopped));
                }
                let pins = fs_err::read_to_string(pins)?;
                let lacking = pins.lines().filter(|line| {
                    !line.starts_with([' ', '#'])
                        && !Requirement::parse(line).is_ok_and(|pin| self.base.has(&pin))
                });
                let lacking = self.write("lacking.txt", options.iter().map(String::as_str).chain(lacking))?;
                command("install", &[compile, "--no-deps".into(), "-r".into(), lacking])
            }
        }
    }

    fn write<S: AsRef<str>>(&self, name: &str, lines: impl IntoIterator<Item = S>) -> Result<OsString> {
        let path = self.scratch.join(name);
        files::write_atomic(
            &path,
            lines.into_iter().map(|line| format!("{}\n", line.as_ref())).collect::<String>().as_bytes(),
        )?;
        Ok(path.into())
    }

    fn run(&self, program: &Path, args: Vec<OsString>) -> Outcome {
        let command = duct::cmd(program, args)
            .env("TMPDIR", self.scratch)
            .env("NO_COLOR", "1")
            .env("PIP_DISABLE_PIP_VERSION_CHECK", "1")
            .env("PIP_ROOT_USER_ACTION", "ignore")
            .env("PIP_NO_INPUT", "1")
            // These would send the packages elsewhere, or refuse the work.
            .env("PIP_USER", "0")
            .env("PIP_REQUIRE_VIRTUALENV", "0")
            .env_remove("PIP_TARGET")
            .env_remove("PIP_PREFIX");
        let reader = command::bound(&command).stdin_null().stderr_to_stdout().unchecked().reader()?;
        let mut tail = VecDeque::new();
        for line in BufReader::new(&reader).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).trim_end().to_owned();
            self.progress.update(&line);
            tail.push_back(line);
            tail.drain(..tail.len().saturating_sub(KEPT_LINES));
        }
        let succeeded = reader.try_wait()?.is_some_and(|output| output.status.success());
        Ok(if succeeded { Ok(()) } else { Err(Stopped(Vec::from(tail).join("\n"))) })
    }
}
