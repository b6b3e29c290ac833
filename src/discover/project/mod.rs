//! The project that a script belongs to: its environment, and the versions that its lock file pins.

pub mod drift;
pub mod interpreter;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pep440_rs::VersionSpecifiers;
use serde::{Deserialize, Serialize};

use crate::discover::python::Cache;
use crate::discover::python::requirement::Requirement;
use crate::discover::script::requirements::{FILE_LIMIT, Pyproject};
use crate::support::{command, files, text, ui};

/// Each kind of lock file, with the command that makes its environment.
const LOCKS: [(&str, &str); 5] = [
    ("uv.lock", "uv sync"),
    ("poetry.lock", "poetry install"),
    ("pdm.lock", "pdm install"),
    ("pixi.lock", "pixi install"),
    ("pylock.toml", "uv venv --allow-existing && uv pip sync pylock.toml"),
];

const MANIFESTS: [&str; 2] = ["pyproject.toml", "pixi.toml"];

pub struct Project {
    /// Where its environment and its lock file belong. For a member of a workspace, that is the root.
    pub folder: PathBuf,
    pub pyproject: Pyproject,
    pub lock: Option<ProjectLock>,
}

pub struct ProjectLock {
    pub path: PathBuf,
    /// The command that makes the environment, for the working folder.
    pub command: String,
    /// By name. A lock may hold a version for each Python. It is empty for one that is not read, as pixi's is not.
    pub versions: BTreeMap<String, Vec<String>>,
}

/// Poetry takes most of a second to say where its environment is, so its answer is kept.
#[derive(Serialize, Deserialize)]
struct Remembered {
    environment: PathBuf,
    stamp: String,
}

impl Project {
    /// The project of the nearest pyproject.toml or pixi.toml.
    pub fn above(start: &Path) -> Option<Self> {
        let nearest =
            start.ancestors().find(|folder| MANIFESTS.iter().any(|name| folder.join(name).is_file()))?;
        let folder = Pyproject::workspace_of(nearest).map_or(nearest, |(root, _)| root).to_owned();
        // The user is never told to run a command on files that another could have put there.
        let locks = LOCKS.into_iter().filter(|(name, _)| !files::others_can_replace(&folder.join(name)));
        let lock =
            locks.into_iter().find_map(|(name, command)| ProjectLock::read(folder.join(name), command));
        Some(Self { pyproject: Pyproject::in_folder(nearest).unwrap_or_default(), folder, lock })
    }

    /// Those that uv would use here, wherever accelrun is started. Another user's file is not trusted.
    pub fn indexes(&self) -> Vec<String> {
        let is_trusted = !files::others_can_replace(&self.folder.join("pyproject.toml"));
        let root = Pyproject::in_folder(&self.folder).filter(|_| is_trusted).unwrap_or_default();
        root.tool.uv.general_indexes(&self.folder)
    }

    pub fn requires_python(&self) -> Option<&VersionSpecifiers> {
        self.pyproject.project.as_ref()?.requires_python.as_ref()
    }

    /// The folder that its own tool would make the environment in, where that is known without asking.
    pub fn usual_environment(&self) -> PathBuf {
        let is_pixis = self.pyproject.tool.pixi.is_some() || self.folder.join("pixi.toml").is_file();
        self.folder.join(if is_pixis { ".pixi/envs/default" } else { ".venv" })
    }

    /// Its virtual environment, where it has one that no other user could have planted.
    pub fn environment(&self, cache: Cache) -> Option<PathBuf> {
        let mark_of = |folder: &PathBuf| {
            ["pyvenv.cfg", "conda-meta"].map(|name| folder.join(name)).into_iter().find(|mark| mark.exists())
        };
        let is_environment = |folder: &PathBuf| mark_of(folder).is_some();
        let named = files::path_variable("UV_PROJECT_ENVIRONMENT").map(|name| self.folder.join(name));
        let own = named.into_iter().chain([self.usual_environment()]).find(is_environment);
        let is_poetrys = self.pyproject.tool.poetry.is_some() || self.folder.join("poetry.lock").exists();
        let mut steering =
            MANIFESTS.map(|name| self.folder.join(name)).into_iter().chain(own.iter().filter_map(mark_of));
        match steering.find(|file| files::others_can_replace(file)) {
            Some(file) if own.is_some() || is_poetrys => {
                let instead = "Name the environment with --python";
                ui::warn_of_shared_file("the project's environment", file.display(), instead);
                None
            }
            _ => own.or_else(|| is_poetrys.then(|| self.poetry_environment(cache))?).filter(is_environment),
        }
    }

    fn poetry_environment(&self, cache: Cache) -> Option<PathBuf> {
        let variables =
            std::env::vars_os().map(|(name, value)| format!("{}={}", name.display(), value.display()));
        let steering = variables
            .filter(|entry| ["POETRY_", "XDG_", "HOME="].iter().any(|start| entry.starts_with(start)));
        let key = files::digest(
            steering.chain([text::lossy(&self.folder)]).collect::<std::collections::BTreeSet<_>>(),
        );
        let file = files::store().map(|store| store.join("projects-v1").join(key + ".json"));
        // Poetry adds a folder beside the environment, or notes its choice there, when it takes another.
        let stamp = |environment: &Path| {
            let beside = files::folder_of(environment);
            let user =
                files::xdg("XDG_CONFIG_HOME", ".config").unwrap_or_default().join("pypoetry/config.toml");
            let watched =
                [beside.to_owned(), beside.join("envs.toml"), self.folder.join("poetry.toml"), user];
            files::digest(watched.iter().map(|path| files::stamp(path)))
        };
        let remembered = file
            .as_ref()
            .and_then(|file| serde_json::from_slice::<Remembered>(&std::fs::read(file).ok()?).ok());
        if let Some(known) = remembered.filter(|known| known.stamp == stamp(&known.environment)) {
            return Some(known.environment);
        }
        let question = duct::cmd!(which::which("poetry").ok()?, "env", "info", "--path").dir(&self.folder);
        let answer =
            command::ask(&question, Duration::from_secs(60)).ok().filter(command::Answer::succeeded)?;
        let environment = PathBuf::from(answer.stdout.lines().last()?);
        if let Some(file) = file.filter(|_| cache == Cache::ReadWrite) {
            files::remember(
                &file,
                &Remembered { stamp: stamp(&environment), environment: environment.clone() },
            );
        }
        Some(environment)
    }
}

impl ProjectLock {
    fn read(path: PathBuf, command: &str) -> Option<Self> {
        #[derive(Default, Deserialize)]
        struct File {
            #[serde(default, alias = "packages")]
            package: Vec<Pin>,
        }
        #[derive(Deserialize)]
        struct Pin {
            name: String,
            version: Option<String>,
        }
        // A lock that cannot be read is for its own tool to complain of.
        let file: File = toml::from_str(&files::read_text(&path, FILE_LIMIT).ok()?).unwrap_or_default();
        let mut versions = BTreeMap::<_, Vec<_>>::new();
        for pin in file.package {
            versions
                .entry(Requirement::parse(&pin.name).map_or(pin.name, |named| named.name))
                .or_default()
                .extend(pin.version);
        }
        let folder = files::folder_of(&path);
        let command = match std::env::current_dir().is_ok_and(|here| here == folder) {
            true => command.to_owned(),
            false => format!("(cd {} && {command})", text::quote(&text::lossy(folder))),
        };
        Some(Self { path, command, versions })
    }
}
