//! The user's program, and what can be learnt of it without running it.

mod imports;
mod local;
pub mod lock;
mod metadata;
pub mod notebook;
pub mod parameters;
pub mod requirements;
pub mod source;
mod workers;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use metadata::Metadata;
use notebook::Notebook;
pub use workers::Workers;

use crate::config::accelerators::{AccelChoice, Accelerator};
use crate::discover::python::Python;
use crate::support::error::usage;
use crate::support::files;
use crate::support::text;

/// The only imports that a package is installed for. Any other guess could install a stranger's.
pub const KNOWN_IMPORTS: [(&str, &str); 9] = [
    ("hdbscan", "hdbscan"),
    ("matplotlib", "matplotlib"),
    ("numpy", "numpy"),
    ("pandas", "pandas"),
    ("polars", "polars"),
    ("scipy", "scipy"),
    ("sklearn", "scikit-learn"),
    ("umap", "umap-learn"),
    ("xgboost", "xgboost"),
];

/// The name that a module's package most likely has, for looking it up in a project's own list.
pub fn package_of(module: &str) -> String {
    let known = KNOWN_IMPORTS.iter().find(|(known, _)| *known == module);
    known.map_or_else(|| module.to_lowercase().replace('_', "-"), |(_, package)| (*package).to_owned())
}

#[derive(Clone, Debug)]
pub enum ProgramKind {
    /// Anything that `python PATH` takes.
    File(PathBuf),
    Notebook(PathBuf, Notebook),
    Module(String),
    Code(OsString),
    Stdin(Vec<u8>),
    /// A console script, such as `pytest`. It may come with the environment.
    Command(String),
}

#[derive(Clone, Debug)]
pub struct Program {
    pub kind: ProgramKind,
    pub args: Vec<OsString>,
    /// Its Python source, where there is one to read.
    pub source: Option<String>,
    pub metadata: Metadata,
}

/// What a program imports.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Needs {
    /// Top-level modules that are neither local nor in the standard library.
    pub imports: BTreeSet<String>,
    /// What is imported from them, by the first two parts of its name.
    pub submodules: BTreeSet<String>,
    /// Why there may be more.
    pub hidden: Option<String>,
    pub starts_processes: bool,
    pub workers: Workers,
    /// Such a script must be given no child that it does not know of.
    pub waits_for_any_child: bool,
    /// Whether it derives a class from one of pandas's, itself or through GeoPandas.
    pub subclasses_a_frame: bool,
    /// The local modules that were followed.
    pub files: BTreeSet<PathBuf>,
    /// The folders on `sys.path` that they were found in.
    pub roots: BTreeSet<PathBuf>,
    pub is_notebook: bool,
    /// Whether it is a live kernel, which another program drives.
    pub is_kernel: bool,
    /// Whether the notebook is given parameters in YAML.
    pub reads_yaml: bool,
}

impl Needs {
    /// With no script to read: the libraries of the chosen accelerators.
    pub fn of_any_script(accel: &AccelChoice) -> Self {
        let libraries =
            accel.candidates().into_iter().map(|accelerator| accelerator.row().imports[0].clone());
        Self {
            imports: libraries.collect(),
            hidden: Some("no script was named".to_owned()),
            ..Self::default()
        }
    }

    /// With no script to read, a lock file says which libraries are meant.
    pub fn within(self, lock: &lock::Lock) -> Self {
        let is_pinned = |start: &str| lock.pins.iter().any(|pin| pin.name.starts_with(start));
        let rows = Accelerator::all().map(Accelerator::row).filter(|row| match &row.package {
            Some(package) => is_pinned(&format!("{}-cu", package.replace('_', "-"))),
            None => true,
        });
        let libraries =
            rows.map(|row| row.imports[0].clone()).filter(|library| is_pinned(&package_of(library)));
        Self { imports: libraries.collect(), hidden: None, ..self }
    }
}

impl Program {
    pub fn new(kind: ProgramKind, args: Vec<OsString>) -> Result<Self> {
        let (source, name) = match &kind {
            // Reading a pipe here would leave nothing for Python.
            ProgramKind::File(path) if path.is_file() && !is_packed(path) => {
                (Some(source::read(path)?), path.clone())
            }
            ProgramKind::Notebook(path, notebook) => (Some(notebook.python_source()), path.clone()),
            ProgramKind::Code(code) => (Some(text::lossy(code)), "<string>".into()),
            ProgramKind::Stdin(bytes) => (Some(source::decode(bytes)), "<stdin>".into()),
            _ => (None, PathBuf::new()),
        };
        let metadata =
            source.as_ref().map(|source| Metadata::read(source, &name)).transpose()?.unwrap_or_default();
        Ok(Self { kind, args, source, metadata })
    }

    /// What SCRIPT on the command line stands for.
    pub fn from_word(word: OsString, args: Vec<OsString>) -> Result<Self> {
        let (name, path) = (text::lossy(&word), PathBuf::from(word));
        let kind = match path.metadata() {
            _ if name == "-" => ProgramKind::Stdin(files::read_limited(
                std::io::stdin(),
                "the script on stdin",
                source::LIMIT,
            )?),
            Ok(_) if name.to_ascii_lowercase().ends_with(".ipynb") => {
                let parameters = parameters::parse(&args)?;
                ProgramKind::Notebook(path.clone(), Notebook { parameters, ..Notebook::read(&path)? })
            }
            Ok(found)
                if !found.is_dir() || name.contains(['/', '.']) || path.join("__main__.py").exists() =>
            {
                ProgramKind::File(path)
            }
            Err(error) if name.is_empty() || name.contains(['/', '.']) => {
                return Err(match similar_file(&path).filter(|_| error.kind() == ErrorKind::NotFound) {
                    Some(meant) => usage(
                        format!("cannot read the script {name}: {error}"),
                        format!("did you mean `{}`?", meant.display()),
                    ),
                    None => files::unreadable(&format!("the script {name}"), &error),
                });
            }
            _ => ProgramKind::Command(name),
        };
        Self::new(kind, args)
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.kind {
            ProgramKind::File(path) | ProgramKind::Notebook(path, _) => Some(path),
            _ => None,
        }
    }

    /// Whether it is a Jupyter front end, in whose kernels somebody works cell by cell.
    pub fn serves_kernels(&self) -> bool {
        const FRONT_ENDS: [&str; 6] = ["lab", "notebook", "nbclassic", "server", "console", "qtconsole"];
        let (ProgramKind::Command(name) | ProgramKind::Module(name)) = &self.kind else { return false };
        let front_end = match name.strip_prefix("jupyter") {
            Some("") => self.args.first().map(text::lossy).unwrap_or_default(),
            Some(rest) => rest.trim_start_matches(['-', '_']).to_owned(),
            None => return ["notebook", "nbclassic", "qtconsole"].contains(&name.as_str()),
        };
        FRONT_ENDS.contains(&front_end.as_str())
    }

    /// The folder that Python puts first on `sys.path`.
    pub fn folder(&self) -> PathBuf {
        match self.path().and_then(|path| path.canonicalize().ok()) {
            Some(path) if path.is_dir() => path,
            Some(path) => files::folder_of(&path).to_owned(),
            None => std::env::current_dir().unwrap_or_default(),
        }
    }

    /// The program and its arguments, as they follow `python` or `accelrun`.
    pub fn words(&self) -> Vec<OsString> {
        let head: Vec<OsString> = match &self.kind {
            ProgramKind::File(path) | ProgramKind::Notebook(path, _)
                if text::lossy(path).starts_with('-') =>
            {
                vec![Path::new(".").join(path).into()]
            }
            ProgramKind::File(path) | ProgramKind::Notebook(path, _) => vec![path.into()],
            ProgramKind::Module(name) => vec!["-m".into(), name.into()],
            ProgramKind::Code(code) => vec!["-c".into(), code.clone()],
            ProgramKind::Stdin(_) => vec!["-".into()],
            ProgramKind::Command(name) => vec![name.into()],
        };
        [head, self.args.clone()].concat()
    }

    /// Those of its words that a report may hold. The code of `-c` counts as an argument.
    pub fn recorded_words(&self, with_arguments: bool) -> Vec<String> {
        let name = if matches!(self.kind, ProgramKind::Module(_)) { 2 } else { 1 };
        self.words().iter().take(if with_arguments { usize::MAX } else { name }).map(text::lossy).collect()
    }

    /// `projects` are the folders of the user's own packages that the run will install.
    pub fn needs(&self, python: &Python, projects: &[PathBuf]) -> Needs {
        local::survey(self, Some(python), projects)
    }

    /// Where there is no interpreter to ask. `imports` then includes the standard library.
    pub fn needs_without_python(&self) -> Needs {
        local::survey(self, None, &[])
    }
}

/// The file of the same kind beside it whose name is closest, if one is close.
fn similar_file(path: &Path) -> Option<PathBuf> {
    let entries = std::fs::read_dir(files::folder_of(path)).ok()?.flatten().map(|entry| entry.path());
    let of_its_kind = entries.filter(|other| other.extension() == path.extension() && other.is_file());
    let names = Vec::from_iter(of_its_kind.filter_map(|other| Some(text::lossy(other.file_stem()?))));
    let meant = text::closest(&text::lossy(path.file_stem()?), names.iter().map(String::as_str))?;
    Some(path.with_file_name(format!("{meant}.{}", text::lossy(path.extension()?))))
}

/// A zip application, or compiled bytecode.
fn is_packed(path: &Path) -> bool {
    memchr::memmem::find(&files::head(path, 512), b"PK\x03\x04").is_some()
        || path.extension().is_some_and(|extension| extension == "pyc")
}
