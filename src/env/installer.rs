//! Drives uv or pip.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::{Tool, index};
use crate::python::Python;
use crate::python::requirement::{Requirement, allows};
use crate::resolve::family;
use crate::settings::values::Cuda;
use crate::support::{command, files, ui};

/// Older ones stumble over a yanked release of CUDA's compiler.
const GOOD_PIP: &str = ">=25.1";

const UNSOLVABLE: [&str; 4] =
    ["No solution found", "ResolutionImpossible", "No matching distribution", "conflicting dependencies"];

/// An installer that stopped, with the end of what it said.
#[derive(Debug)]
pub struct Stopped(pub String);

impl Stopped {
    pub fn is_unsolvable(&self) -> bool {
        UNSOLVABLE.iter().any(|sign| self.0.contains(sign))
    }

    pub fn blames_network(&self) -> bool {
        let said = self.0.to_lowercase();
        ["fetch", "download", "connect", "http", "certificate"].iter().any(|sign| said.contains(sign))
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
    /// Where it runs, and so where uv begins to look for settings.
    pub folder: &'a Path,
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
        // RAPIDS's source packages are stubs that download a wheel from elsewhere, or placeholders.
        let members =
            self.cuda.iter().flat_map(|cuda| family::MEMBERS.map(|member| format!("{member}-{cuda}")));
        let mut flags: Vec<OsString> =
            members.map(|member| format!("--only-binary={member}").into()).collect();
        flags.extend(self.break_system_packages.then(|| "--break-system-packages".into()));
        flags.extend(job.exact.then(|| "--no-deps".into()));
        match &self.tool {
            Tool::Pip(words) => self.with_pip(words, python, job, flags),
            Tool::Uv(uv) => self.with_uv(uv, python, job, flags, layered),
        }
    }

    fn with_pip(&self, pip: &[OsString], python: &Path, job: &Job, mut flags: Vec<OsString>) -> Outcome {
        flags.extend(
            ["--no-warn-script-location", "--no-warn-conflicts", "--progress-bar=off", "--compile"]
                .map(OsString::from),
        );
        flags.extend(self.offline.then(|| "--no-index".into()));
        flags.extend(["-r".into(), self.write("wanted.txt", job.options.iter().chain(job.requirements))?]);
        flags.extend(["-c".into(), self.write("constraints.txt", job.constraints)?]);
        self.run(
            &self.base.executable,
            [pip, &["--python".into(), python.into(), "install".into()], &flags].concat(),
        )
    }

    fn with_uv(
        &self,
        uv: &Path,
        python: &Path,
        job: &Job,
        mut flags: Vec<OsString>,
        layered: bool,
    ) -> Outcome {
        flags.extend(["--python".into(), python.into()]);
        let usual_cache = files::xdg("XDG_CACHE_HOME", ".cache").map(|folder| folder.join("uv"));
        if files::path_variable("UV_CACHE_DIR").is_none()
            && !usual_cache.is_some_and(|cache| files::is_writable(&cache))
        {
            // uv does not start without a cache, and there may be no home for one.
            flags.push("--no-cache".into());
        }
        if self.offline {
            flags.push("--offline".into());
        } else if job.requirements.iter().any(|line| line.contains("file://")) {
            // uv keeps its build of a local folder for as long as pyproject.toml is unchanged.
            flags.push("--refresh".into());
        }
        let command = |verb: &str, tail: &[OsString]| {
            self.run(uv, [&["pip".into(), verb.into()], &flags[..], tail].concat())
        };
        let names_index =
            job.options.iter().any(|line| line.starts_with("-i") || line.starts_with("--index-url"));
        let mut options = index::pip_settings_for_uv(self.base);
        options.retain(|line| !(names_index && line.starts_with("--index-url")));
        options.extend_from_slice(job.options);
        let wanted = self.write("wanted.txt", options.iter().chain(job.requirements))?;
        let local = if layered { self.kept_folders(job) } else { Vec::new() };
        let constraints = self.write("constraints.txt", job.constraints.iter().chain(&local))?;
        if job.exact || !layered {
            return command(
                "install",
                &["--compile-bytecode".into(), "-r".into(), wanted, "-c".into(), constraints],
            );
        }
        // uv sees no lower layer. So it resolves first, preferring the versions that it finds in
        // its output file, and then installs what the lower layer lacks.
        let own =
            self.base.packages.iter().map(|(name, package)| format!("{name}=={}", package.public_version()));
        let pins = self.write("pins.txt", own)?;
        let mut resolve = ["--no-header", "--no-annotate", "--quiet"].map(OsString::from).to_vec();
        resolve.extend([wanted, "-c".into(), constraints, "-o".into(), pins.clone()]);
        if let Err(stopped) = command("compile", &resolve)? {
            return Ok(Err(stopped));
        }
        let is_below = |line: &str| {
            local.iter().any(|kept| kept == line)
                || Requirement::parse(line).is_ok_and(|pin| self.base.has(&pin))
        };
        let pins = fs_err::read_to_string(pins)?;
        let lacking = pins.lines().filter(|line| !line.starts_with([' ', '#']) && !is_below(line));
        let lacking = self.write("lacking.txt", options.iter().map(String::as_str).chain(lacking))?;
        command("install", &["--compile-bytecode".into(), "--no-deps".into(), "-r".into(), lacking])
    }

    /// Constraints that have uv take the user's local packages from their folders, and not from an index.
    fn kept_folders(&self, job: &Job) -> Vec<String> {
        let is_kept = |name: &str| job.constraints.iter().any(|line| line.starts_with(&format!("{name}==")));
        let is_asked_for = |url: &str| job.requirements.iter().any(|line| line.contains(url));
        let local =
            self.base.packages.iter().filter(|(name, package)| package.folder().is_some() && is_kept(name));
        local
            .filter_map(|(name, package)| {
                package.url.as_ref().filter(|url| !is_asked_for(url)).map(|url| format!("{name} @ {url}"))
            })
            .collect()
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
            .dir(self.folder)
            .env("TMPDIR", self.scratch)
            .env("PIP_DISABLE_PIP_VERSION_CHECK", "1")
            .env("PIP_ROOT_USER_ACTION", "ignore")
            .env("PIP_NO_INPUT", "1")
            // These would send the packages elsewhere, or refuse the work.
            .env("PIP_USER", "0")
            .env("PIP_REQUIRE_VIRTUALENV", "0")
            .env_remove("PIP_TARGET")
            .env_remove("PIP_PREFIX");
        Ok(command::follow(&command, self.progress)?.map_err(Stopped))
    }
}
