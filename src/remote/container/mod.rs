//! Runs accelrun inside an image. The binary is static, so it is mounted there, whatever the image's glibc.

pub mod mounts;
mod run;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod statx;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
pub use run::{InContainer, install, needed_folders};

use super::slurm::tools;
use crate::config::cluster::{INSIDE_CONTAINER, Runtime};
use crate::env::image;
use crate::launch::Variable;
use crate::support::error::{refusal, usage};
use crate::support::{command, files, text, ui};

/// Where accelrun is, inside.
const OWN_FOLDER: &str = "/.accelrun";
/// How the names begin of the variables that have to get in, where a runtime keeps the host's out.
const KEPT: [&str; 9] = [
    "CUDA_VISIBLE_DEVICES",
    "CUDA_DEVICE_ORDER",
    "CUDF_",
    "CUML_",
    "SLURM_",
    "OMP_",
    "NO_COLOR",
    "TERM",
    "LANG",
];
/// They would bring the host's Python in, or keep the variables above out.
const DROPPED: [&str; 5] =
    ["VIRTUAL_ENV", "PYTHONHOME", "CONDA_PREFIX", "APPTAINER_CLEANENV", "SINGULARITY_CLEANENV"];

impl Runtime {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pyxis => "pyxis",
            Self::Charliecloud => "charliecloud",
            _ => self.programs()[0],
        }
    }

    fn programs(self) -> &'static [&'static str] {
        match self {
            Self::Auto | Self::Apptainer => &["apptainer", "singularity"],
            Self::Pyxis => &["srun"],
            Self::Podman => &["podman"],
            Self::Charliecloud => &["ch-run"],
        }
    }

    fn installed(self) -> Option<PathBuf> {
        match self {
            Self::Pyxis => tools::find("srun").ok().filter(|_| tools::has_pyxis()),
            _ => self.programs().iter().find_map(|name| which::which(name).ok()),
        }
    }

    /// `has_slurm` says that there is or will be a job, which Pyxis needs.
    pub fn resolve(self, image: &str, has_slurm: bool) -> Self {
        let fitting: &[Self] = match Path::new(image) {
            _ if self != Self::Auto => &[self],
            _ if image.ends_with(".sif") || image.contains("://") => &[Self::Apptainer],
            _ if image.ends_with(".sqsh") => &[Self::Pyxis],
            path if image.ends_with(".sqfs") || path.join("ch").is_dir() => &[Self::Charliecloud],
            _ if image::is_path(image) => &[Self::Apptainer, Self::Charliecloud],
            _ if has_slurm => &[Self::Pyxis, Self::Podman, Self::Apptainer],
            _ => &[Self::Podman, Self::Apptainer],
        };
        let fallback = if fitting.contains(&Self::Apptainer) { Self::Apptainer } else { fitting[0] };
        fitting.iter().copied().find(|runtime| runtime.installed().is_some()).unwrap_or(fallback)
    }

    /// A dry run only warns of one that is missing: its command may be meant for another machine.
    pub fn program(self, is_dry_run: bool) -> Result<PathBuf> {
        match self.installed() {
            Some(program) => Ok(program),
            None if is_dry_run => {
                ui::warn(&self.absence().to_string());
                Ok(self.programs()[0].into())
            }
            None => Err(self.absence()),
        }
    }

    fn absence(self) -> anyhow::Error {
        match self {
            Self::Pyxis => refusal(
                "this Slurm has no Pyxis: `srun --help` shows no --container-image",
                "choose another --container-runtime",
            ),
            _ => refusal(
                format!("there is no {} on PATH", self.programs()[0]),
                format!("load it with `--module {}`, or choose another --container-runtime", self.name()),
            ),
        }
    }
}

pub struct Container {
    pub runtime: Runtime,
    pub program: PathBuf,
    pub image: String,
    pub workdir: PathBuf,
    /// Each has the same name inside.
    pub mounts: Vec<PathBuf>,
    pub accelrun: PathBuf,
    pub store: Option<PathBuf>,
    pub gpu: bool,
    pub terminal: bool,
    /// Whether some flags get in through `secrets::VARIABLE`.
    pub has_secrets: bool,
}

impl Container {
    pub fn variables(&self) -> Vec<Variable> {
        let is_set = |name: &&str| std::env::var_os(name).is_some();
        let mut variables: Vec<Variable> =
            DROPPED.into_iter().filter(is_set).map(|name| (name, None)).collect();
        variables.push((INSIDE_CONTAINER, Some(self.runtime.name().into())));
        // ~/.local would hide the image's packages, and so would the host's on PYTHONPATH.
        variables.push(("PYTHONNOUSERSITE", Some("1".into())));
        if let Some(list) = std::env::var_os("PYTHONPATH") {
            let own: Vec<_> =
                std::env::split_paths(&list).filter(|entry| self.is_users_code(entry)).collect();
            variables.push(("PYTHONPATH", std::env::join_paths(own).ok().filter(|list| !list.is_empty())));
        }
        variables.push(("ACCELRUN_CACHE_DIR", self.store.clone().map(Into::into)));
        match (self.runtime, visible_devices()) {
            (Runtime::Apptainer, Some(list)) if self.program.ends_with("singularity") => {
                variables.push(("SINGULARITYENV_CUDA_VISIBLE_DEVICES", Some(list.into())));
            }
            (Runtime::Apptainer, Some(list)) => {
                variables.push(("APPTAINERENV_CUDA_VISIBLE_DEVICES", Some(list.into())))
            }
            // ch-run does not start without it.
            (Runtime::Charliecloud, _) if !is_set(&"USER") => variables.push(("USER", Some("user".into()))),
            _ => {}
        }
        variables
    }

    fn is_users_code(&self, entry: &Path) -> bool {
        let entry = self.workdir.join(entry);
        !entry.ends_with("site-packages") && self.mounts.iter().any(|mount| entry.starts_with(mount))
    }

    /// The variables to name to a runtime that passes on no others, or lets the image's win.
    fn named_variables(&self) -> Vec<String> {
        let inherited = std::env::vars_os().map(|(name, _)| text::lossy(name));
        let kept = inherited.filter(|name| KEPT.iter().any(|start| name.starts_with(start)));
        let own = self.variables().into_iter().filter_map(|(name, value)| value.map(|_| name.to_owned()));
        let secrets = self.has_secrets.then(|| super::secrets::VARIABLE.to_owned());
        let names: std::collections::BTreeSet<_> = kept.chain(own).chain(secrets).collect();
        names.into_iter().collect()
    }

    /// The words after `self.program`, up to and including the accelrun inside.
    fn words(&self) -> Result<Vec<String>> {
        let mut binds = Vec::new();
        for path in &self.mounts {
            let path = mounts::nameable(path, self.runtime)?;
            binds.push(format!("{path}:{path}"));
        }
        let mut inside = format!("{OWN_FOLDER}/accelrun");
        if self.runtime == Runtime::Charliecloud {
            // It mounts folders only.
            binds.push(format!(
                "{}:{OWN_FOLDER}",
                mounts::nameable(files::folder_of(&self.accelrun), self.runtime)?
            ));
            inside = format!("{OWN_FOLDER}/{}", self.accelrun.file_name().unwrap_or_default().display());
        } else {
            binds.push(format!("{}:{inside}:ro", mounts::nameable(&self.accelrun, self.runtime)?));
        }
        let (workdir, image) =
            (mounts::nameable(&self.workdir, self.runtime)?, image::reference(&self.image, self.runtime)?);
        Ok(match self.runtime {
            Runtime::Auto | Runtime::Apptainer => {
                let mut words = vec!["exec".to_owned()];
                words.extend(self.gpu.then(|| "--nv".to_owned()));
                words.extend(binds.iter().map(|bind| format!("--bind={bind}")));
                [words, vec![format!("--pwd={workdir}"), image, inside]].concat()
            }
            Runtime::Pyxis => self.pyxis(&binds, workdir, &image, inside),
            Runtime::Podman => self.podman(&binds, workdir, image, &inside),
            Runtime::Charliecloud => self.charliecloud(&binds, workdir, image, inside)?,
        })
    }

    fn pyxis(&self, binds: &[String], workdir: &str, image: &str, inside: String) -> Vec<String> {
        // Slurm sets the first for the step, so it may not be set here yet. No image sets Slurm's own.
        let others =
            self.named_variables().into_iter().filter(|name| name != KEPT[0] && !name.starts_with("SLURM_"));
        let names: Vec<_> = std::iter::once(KEPT[0].to_owned()).chain(others).collect();
        vec![
            format!("--container-image={image}"),
            format!("--container-mounts={}", binds.join(",")),
            format!("--container-workdir={workdir}"),
            format!("--container-env={}", names.join(",")),
            inside,
        ]
    }

    fn podman(&self, binds: &[String], workdir: &str, image: String, inside: &str) -> Vec<String> {
        // joblib needs more shared memory than Podman gives, and SELinux would shut the mounts.
        let fixed =
            ["run", "--rm", "--interactive", "--pull=never", "--ipc=host", "--security-opt=label=disable"];
        let mut words = fixed.map(String::from).to_vec();
        // The container's root is the user who starts Podman. Any other user would be shut out of
        // /opt/conda in RAPIDS's images, which only its owner and its group may read.
        words.push("--user=0:0".to_owned());
        words.extend(self.terminal.then(|| "--tty".to_owned()));
        words.extend(self.gpu.then(|| "--device=nvidia.com/gpu=all".to_owned()));
        words.extend(binds.iter().map(|bind| format!("--volume={bind}")));
        words.extend(self.named_variables().iter().map(|name| format!("--env={name}")));
        // Compiled kernels are kept under HOME.
        words.extend(self.store.iter().map(|store| format!("--env=HOME={}", store.display())));
        [words, vec![format!("--workdir={workdir}"), format!("--entrypoint={inside}"), image]].concat()
    }

    fn charliecloud(
        &self,
        binds: &[String],
        workdir: &str,
        image: String,
        inside: String,
    ) -> Result<Vec<String>> {
        let help =
            command::ask(&duct::cmd!(&self.program, "--help").env("USER", "user"), Duration::from_secs(30));
        let is_folder = Path::new(&image).is_dir();
        // The mount points have to be made.
        let mut words = vec![match help.is_ok_and(|help| help.stdout.contains("--write-fake")) {
            true => "--write-fake".to_owned(),
            false if is_folder => "--write".to_owned(),
            false => {
                let message = "this ch-run cannot add mount points to a packed image";
                return Err(usage(
                    message,
                    "unpack it into a folder with ch-convert, or use a ch-run that has --write-fake",
                ));
            }
        }];
        // ch-run shares the host's /tmp, and makes no mount point in it.
        words.extend(
            self.mounts.iter().any(|mount| mount.starts_with("/tmp")).then(|| "--private-tmp".to_owned()),
        );
        if !is_folder || Path::new(&image).join("ch/environment").exists() {
            words.push("--set-env".to_owned());
        } else {
            ui::warn("the image has no /ch/environment, so the host's PATH is used to find its Python");
        }
        words.extend(visible_devices().map(|list| format!("--set-env=CUDA_VISIBLE_DEVICES={list}")));
        words.extend(self.store.iter().map(|store| format!("--set-env=HOME={}", store.display())));
        words.extend(binds.iter().map(|bind| format!("--bind={bind}")));
        Ok([words, vec![format!("--cd={workdir}"), image, "--".to_owned(), inside]].concat())
    }
}

/// To set over the image's own. Runtimes evaluate such values, so only a plain one qualifies.
fn visible_devices() -> Option<String> {
    let is_plain = |list: &String| list.chars().all(|c| c.is_ascii_alphanumeric() || ",-/".contains(c));
    let list = std::env::var("CUDA_VISIBLE_DEVICES").ok().filter(is_plain)?;
    // Apptainer unsets an empty variable, and "none" would become "all".
    Some(if list.is_empty() { "-1".to_owned() } else { list })
}
