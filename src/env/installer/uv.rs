//! An install with uv. It sees no lower layer, so it resolves first, and then installs what that layer lacks.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, anyhow};
use toml::{Table, Value};

use super::{InstallOutcome, Installer, Outcome, Resolved, Step};
use crate::discover::python::requirement::Requirement;
use crate::discover::script::requirements::UV_INDEX;
use crate::discover::script::requirements::text::{Checks, logical_lines};
use crate::env::pip_config::PipConfig;
use crate::env::uv_config;
use crate::plan::family;
use crate::support::{files, ui};

/// These are about what uv writes, and where. The two lists are given to the step that resolves.
const SET_ASIDE: [&str; 7] = [
    "UV_CONSTRAINT",
    "UV_OVERRIDE",
    "UV_REQUIRE_HASHES",
    "UV_NO_VERIFY_HASHES",
    "UV_SYSTEM_PYTHON",
    "UV_CUSTOM_COMPILE_COMMAND",
    "UV_NO_SOURCES",
];

/// Options that uv does not take in a requirements file. Those that it has a flag for become that flag.
const PIPS_OWN: [&str; 3] = ["--pre", "--trusted-host", "--use-feature"];

/// uv would take its index from any file above the working folder, even one in /tmp.
pub fn may_read_settings_here() -> bool {
    let Some(file) = uv_config::untrusted_file() else { return true };
    let ignored = format!("uv's settings in {}", file.display());
    ui::warn_of_shared_file(&ignored, "that file", "Name your index in UV_DEFAULT_INDEX");
    false
}

/// What every uv command of one step is given.
struct Shared<'a> {
    uv: &'a Path,
    flags: Vec<OsString>,
    variables: Vec<(&'static str, OsString)>,
    /// Lines that name indexes.
    options: Vec<String>,
}

impl Installer<'_> {
    pub(super) fn with_uv(&self, uv: &Path, step: &Step) -> InstallOutcome {
        let (base, packages) = (self.provision.base, self.provision.packages());
        let shared = self.shared(uv, step.python)?;
        let mut lacking: Vec<_> = packages.members.iter().map(Requirement::line).collect();
        if packages.exact {
            lacking.extend(step.named.iter().map(Requirement::line));
        } else if !step.named.is_empty() || !packages.unnamed.is_empty() {
            let local = self.kept_folders(step);
            let named = step
                .named
                .iter()
                .map(|wanted| if wanted.editable { wanted.line() } else { wanted.to_string() });
            let wanted = Vec::from_iter(named.chain(packages.unnamed.iter().cloned()));
            let pins = match self.resolve(&shared, step, &wanted, None)? {
                Ok(pins) => pins,
                Err(failure) => return Ok(Err(failure)),
            };
            for line in pins
                .lines()
                .filter(|line| !line.starts_with([' ', '#']) && !local.iter().any(|kept| kept == line))
            {
                match Requirement::parse(line) {
                    Ok(pin) if base.has(&pin) && !self.is_self_contained => {}
                    Ok(pin) if packages.members.iter().any(|member| member.name == pin.name) => {}
                    Ok(mut pin) => {
                        let asked = step.named.iter().filter(|asked| asked.name == pin.name);
                        pin.hashes = asked.flat_map(|asked| asked.hashes.clone()).collect();
                        lacking.push(pin.line());
                    }
                    Err(_) => lacking.push(line.to_owned()),
                }
            }
        }
        let is_lacking = |wanted: &&Requirement| {
            lacking.iter().any(|line| line.starts_with(&format!("{}==", wanted.name)))
        };
        let mut args = ["--no-deps", "--verify-hashes"].map(OsString::from).to_vec();
        // The flag would overrule the user's own choice.
        args.extend(std::env::var_os("UV_COMPILE_BYTECODE").is_none().then(|| "--compile-bytecode".into()));
        args.extend(self.breaks_system_packages());
        args.extend(
            self.index_file(step.named.iter().filter(is_lacking))?
                .into_iter()
                .flat_map(|file| ["-r".into(), file]),
        );
        args.extend(["-r".into(), self.write("lacking.txt", shared.options.iter().chain(&lacking))?]);
        self.uv(&shared, "install", args)
    }

    pub(super) fn reinstall_with_uv(&self, uv: &Path, python: &Path, pin: &str) -> InstallOutcome {
        let shared = self.shared(uv, python)?;
        let wanted = self.write("wanted.txt", shared.options.iter().map(String::as_str).chain([pin]))?;
        let flags = ["--no-deps".into(), "--reinstall".into(), "-r".into(), wanted];
        self.uv(&shared, "install", flags.into_iter().chain(self.breaks_system_packages()).collect())
    }

    pub(super) fn resolve_with_uv(
        &self,
        uv: &Path,
        step: &Step,
        wanted: &[String],
        preferred: &[String],
    ) -> Outcome<Vec<Resolved>> {
        let read = |(_, line): (usize, String)| {
            let (line, Checks { hashes, .. }) = Checks::split(&line);
            let pin =
                Requirement::parse(line).map_err(|problem| anyhow!("cannot read uv's answer: {problem}"))?;
            Ok(Resolved {
                version: pin.version().unwrap_or_default(),
                url: pin.url(),
                name: pin.name,
                hashes,
            })
        };
        Ok(match self.resolve(&self.shared(uv, step.python)?, step, wanted, Some(preferred))? {
            Ok(pins) => Ok(logical_lines(&pins).into_iter().map(read).collect::<Result<_>>()?),
            Err(failure) => Err(failure),
        })
    }

    /// The pins of all that is needed. uv prefers the versions that it finds in its output file.
    /// For a lock, which gets hashes too, those are first of all the `earlier` lock's.
    fn resolve(
        &self,
        shared: &Shared,
        step: &Step,
        wanted: &[String],
        earlier: Option<&[String]>,
    ) -> Outcome<String> {
        let (base, packages, local) =
            (self.provision.base, self.provision.packages(), self.kept_folders(step));
        let installed = base.packages.iter().filter(|(name, _)| {
            !self.is_self_contained && !packages.preferred.iter().any(|pin| pin.name == **name)
        });
        let own = installed.map(|(name, package)| format!("{name}=={}", package.public_version()));
        let locked =
            packages.preferred.iter().filter_map(|pin| Some(format!("{}=={}", pin.name, pin.version()?)));
        let pins =
            self.write("pins.txt", earlier.unwrap_or_default().iter().cloned().chain(own).chain(locked))?;
        let wanted = self.write("wanted.txt", shared.options.iter().chain(wanted))?;
        let mut args = ["--no-header", "--no-annotate", "--quiet"].map(OsString::from).to_vec();
        args.extend([wanted, "-o".into(), pins.clone()]);
        args.extend(earlier.map(|_| "--generate-hashes".into()));
        // A new lock is to have what is newest now, and uv remembers an index's pages for some minutes.
        let is_new_lock = earlier.is_some_and(<[String]>::is_empty) && !self.provision.options.offline;
        let refresh = OsString::from("--refresh");
        args.extend((is_new_lock && !shared.flags.contains(&refresh)).then_some(refresh));
        args.extend(self.index_file(step.named.iter())?);
        args.extend(["-c".into(), self.write("constraints.txt", step.constraints.iter().chain(&local))?]);
        // PyTorch pins one version of nvJitLink, and any later one of the same CUDA serves it.
        let linker: Vec<_> = packages
            .bounds()
            .filter(|bound| family::is_linker(&bound.name) && bound.version().is_none())
            .collect();
        if let Some(cuda) = self.provision.plan.cuda.filter(|_| !linker.is_empty()) {
            let lines = linker.iter().map(|bound| format!("{bound},<{}", cuda.major() + 1));
            args.extend(["--override".into(), self.write("overrides.txt", lines)?]);
        }
        for (variable, flag) in [("UV_CONSTRAINT", "-c"), ("UV_OVERRIDE", "--override")] {
            let list = std::env::var(variable).unwrap_or_default();
            // Colab sets the first to a file that is not there.
            let present =
                list.split_whitespace().filter(|file| file.contains("://") || Path::new(file).exists());
            args.extend(present.flat_map(|file| [flag.into(), file.into()]));
        }
        Ok(match self.uv(shared, "compile", args)? {
            Ok(()) => Ok(fs_err::read_to_string(pins)?),
            Err(failure) => Err(failure),
        })
    }

    fn shared<'a>(&self, uv: &'a Path, python: &Path) -> Result<Shared<'a>> {
        let (options, packages) = (self.provision.options, self.provision.packages());
        let mut flags = self.common_flags();
        flags.extend(["--python".into(), python.into()]);
        let usual_cache = files::xdg("XDG_CACHE_HOME", ".cache").map(|folder| folder.join("uv"));
        if files::path_variable("UV_CACHE_DIR").is_none()
            && !usual_cache.is_some_and(|cache| files::is_writable(&cache))
        {
            // uv does not start without a cache, and there may be no home for one.
            flags.push("--no-cache".into());
        }
        if options.offline {
            flags.push("--offline".into());
        } else if packages.missing.iter().any(|line| line.contains("file://")) {
            // uv keeps its build of a local folder for as long as pyproject.toml is unchanged.
            flags.push("--refresh".into());
        }
        let settings = uv_config::UvSettings::read();
        if let Some(toml) = settings.without_output_settings() {
            flags.extend(["--config-file".into(), self.write("uv.toml", [toml])?]);
        }
        let pip = PipConfig::read(self.provision.base).with_lines(&self.index_options());
        if pip.is_on("pre") {
            flags.push("--prerelease=allow".into());
        } else if !self.may_take_prereleases && !settings.decides_prereleases() {
            flags.push("--prerelease=explicit".into());
        }
        flags.extend(pip.list("trusted-host").map(|host| format!("--allow-insecure-host={host}").into()));
        // Otherwise uv takes a package from the first index that has any version of it.
        // With a project's own index that stays so, since the name may be a stranger's on any other.
        let mut variables = self.projects_indexes();
        let may_look_further = self.nvidia_index.is_some() && variables.is_empty();
        flags.extend(may_look_further.then(|| "--index-strategy=unsafe-first-match".into()));
        let has_own_default = variables.iter().any(|(name, _)| *name == "UV_DEFAULT_INDEX");
        if let Some(proxy) = pip.value("proxy") {
            variables.extend(
                ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"].map(|name| (name, proxy.into())),
            );
        }
        variables.extend(pip.value("client-cert").map(|file| ("SSL_CLIENT_CERT", file.into())));
        if let Some(bundle) = pip.value("cert") {
            // uv takes one file, and may have been given one of its own.
            let bundles = [Some(bundle.into()), files::path_variable("SSL_CERT_FILE")].into_iter().flatten();
            let texts = bundles.filter_map(|file| files::read_text_lossy(&file, 16 * files::MIB).ok());
            variables.push(("SSL_CERT_FILE", self.write("certificates.pem", texts)?));
        }
        let is_for_pip = |line: &String| PIPS_OWN.iter().any(|option| line.starts_with(option));
        let own: Vec<_> = self.index_options().into_iter().filter(|line| !is_for_pip(line)).collect();
        let names_index = own.iter().any(|line| line.starts_with("-i") || line.starts_with("--index-url"));
        let mut lines =
            if settings.indexes().is_empty() && !has_own_default { pip.index_lines() } else { Vec::new() };
        lines.retain(|line| !(names_index && line.starts_with("--index-url")));
        Ok(Shared { uv, flags, variables, options: [lines, own].concat() })
    }

    /// As variables, which keep a password off the command line. The user's own come first, as in uv.
    fn projects_indexes(&self) -> Vec<(&'static str, OsString)> {
        let lines = &self.provision.packages().options;
        let variables =
            [("UV_INDEX", " "), ("UV_DEFAULT_INDEX", "-default ")].into_iter().filter_map(|(name, kind)| {
                let listed = lines.iter().filter_map(|line| line.strip_prefix(UV_INDEX)?.strip_prefix(kind));
                let (own, listed) =
                    (std::env::var(name).unwrap_or_default(), Vec::from_iter(listed).join(" "));
                let is_wanted = !listed.is_empty() && (name == "UV_INDEX" || own.is_empty());
                is_wanted.then(|| (name, format!("{own} {listed}").trim().into()))
            });
        variables.collect()
    }

    /// A pyproject.toml is the only way to tie one package to one index.
    fn index_file<'a>(&self, wanted: impl Iterator<Item = &'a Requirement>) -> Result<Option<OsString>> {
        let (mut names, mut sources, mut indexes) = (Vec::new(), Table::new(), Vec::new());
        for (name, index) in wanted.filter_map(|wanted| Some((wanted.name.as_str(), wanted.index.as_ref()?)))
        {
            let (index, url) = (index.name.as_str(), index.url.as_str());
            names.push(name);
            sources.insert(name.to_owned(), Value::Table(toml::toml! { index = index }));
            let entry = Value::Table(toml::toml! { name = index url = url explicit = true });
            indexes.extend(Some(entry).filter(|entry| !indexes.contains(entry)));
        }
        let is_needed = !names.is_empty();
        let file = toml::toml! {
            [project]
            name = "accelrun-indexes"
            version = "0"
            dependencies = names
            [tool.uv]
            sources = sources
            index = indexes
            workspace = {}
        };
        is_needed.then(|| self.write("indexes/pyproject.toml", [file.to_string()])).transpose()
    }

    /// Constraints that have uv take the user's local packages from their folders, and not from an index.
    fn kept_folders(&self, step: &Step) -> Vec<String> {
        let is_kept = |name: &str| step.constraints.iter().any(|line| line.starts_with(&format!("{name}==")));
        let is_asked_for =
            |url: &str| self.provision.packages().missing.iter().any(|line| line.contains(url));
        let local = self
            .provision
            .base
            .packages
            .iter()
            .filter(|(name, package)| package.folder().is_some() && is_kept(name));
        local
            .filter_map(|(name, package)| {
                package.url.as_ref().filter(|url| !is_asked_for(url)).map(|url| format!("{name} @ {url}"))
            })
            .collect()
    }

    fn uv(&self, shared: &Shared, verb: &str, args: Vec<OsString>) -> InstallOutcome {
        let words = [&["pip".into(), verb.into()], &shared.flags[..], &args].concat();
        let command =
            SET_ASIDE.iter().fold(duct::cmd(shared.uv, words), |command, name| command.env_remove(name));
        self.run(&shared.variables.iter().fold(command, |command, (name, value)| command.env(name, value)))
    }
}
