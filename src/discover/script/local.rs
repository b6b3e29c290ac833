//! Follows a program's imports through the user's own modules.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::parameters::Parameter;
use super::{Needs, Program, ProgramKind, Workers, imports, package_of};
use crate::config::accelerators::Accelerator;
use crate::discover::python::{Package, Python};
use crate::support::{files, text};

const MOST_FILES: usize = 5000;
static SUBCLASS_OF_A_FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?m)^\s*(class\s+\w+\s*\(([^():]*[,.\s])?(DataFrame|Series)\s*[,)]|(import|from)\s+geopandas\b)",
    )
    .expect("a test uses this pattern")
});

struct Survey<'a> {
    python: Option<&'a Python>,
    roots: Vec<PathBuf>,
    /// The roots of the packages that are installed as editable.
    installed: Vec<PathBuf>,
    pending: Vec<PathBuf>,
    needs: Needs,
}

pub(super) fn survey(program: &Program, python: Option<&Python>, projects: &[PathBuf]) -> Needs {
    let folder = program.folder();
    let packages = python.iter().flat_map(|python| python.packages.values());
    let with_src = |root: PathBuf| [root.join("src"), root];
    let editable = packages.filter(|package| package.editable).filter_map(Package::folder);
    let installed: Vec<_> = editable.flat_map(with_src).collect();
    let others = python.iter().flat_map(|python| python.other_paths.iter().cloned());
    let others = others.chain(installed.clone()).chain(projects.iter().cloned().flat_map(with_src));
    // Cluster modules put whole site-packages folders on PYTHONPATH.
    let others = others.filter(|path| !text::lossy(path).ends_with("-packages"));
    let roots = std::iter::once(folder.clone()).chain(others).collect();
    let mut needs = Needs::default();
    if let ProgramKind::Notebook(_, notebook) = &program.kind {
        needs.is_notebook = true;
        needs.reads_yaml = notebook.parameters.iter().any(|given| matches!(given, Parameter::Yaml { .. }));
    }
    let mut survey = Survey { python, roots, installed, pending: Vec::new(), needs };
    match (&program.source, &program.kind) {
        (Some(source), _) => survey.read(source, &folder, false),
        (_, ProgramKind::Module(name)) => {
            survey.follow(&format!("{name}.__main__"), &folder, false);
            if survey.pending.is_empty() {
                survey.hide(format!("{name} may run any code"));
            }
        }
        (_, ProgramKind::File(path)) if path.is_dir() => survey.follow("__main__", &folder, false),
        _ => survey.hide(format!("{} may run any code", text::lossy(&program.words()[0]))),
    }
    while let Some(file) = survey.pending.pop() {
        match super::source::read(&file) {
            Ok(source) if survey.needs.files.len() <= MOST_FILES => {
                survey.read(&source, files::folder_of(&file), survey.is_installed(&file))
            }
            _ => survey.hide(format!("{} was not read", file.display())),
        }
    }
    survey.needs
}

impl Survey<'_> {
    fn hide(&mut self, why: String) {
        self.needs.hidden.get_or_insert(why);
    }

    /// Whether a file is part of an installed package, which has brought what it can't do without.
    fn is_installed(&self, file: &Path) -> bool {
        let is_root = |folder: &Path| self.installed.iter().any(|root| root == folder);
        let mut folders = file.ancestors().skip(1);
        folders.any(|folder| folder.parent().is_some_and(is_root) && folder.join("__init__.py").is_file())
    }

    fn read(&mut self, source: &str, folder: &Path, is_installed: bool) {
        let found = imports::scan(source);
        if found.dynamic {
            self.hide("some imports are decided at run time".to_owned());
        }
        let has_any = |signs: &[&str]| signs.iter().any(|sign| source.contains(sign));
        self.needs.starts_processes |= has_any(&["subprocess", "os.system", "os.exec", "os.popen", "\n!"]);
        self.needs.workers = self.needs.workers.max(Workers::of(source));
        self.needs.waits_for_any_child |= has_any(&["os.wait", "import wait", ".children("]);
        self.needs.subclasses_a_frame |= SUBCLASS_OF_A_FRAME.is_match(source);
        for module in found.modules.into_iter().collect::<BTreeSet<_>>() {
            let is_optional = is_installed && !found.unconditional.contains(&module);
            self.follow(&module, folder, is_optional);
        }
    }

    /// A project may leave it to accelrun to bring the GPU's own modules.
    fn would_fail(&self, module: &str) -> bool {
        self.python.is_some_and(|python| !python.modules.contains(module))
            && Accelerator::gpu_modules().all(|known| known != module)
    }

    /// An optional import counts only where it would succeed.
    fn follow(&mut self, module: &str, importer_folder: &Path, is_optional: bool) {
        let name = module.trim_start_matches('.');
        let top = name.split('.').next().unwrap_or_default();
        let dots = module.len() - name.len();
        let is_regular = |root: &&PathBuf| {
            root.join(format!("{top}.py")).is_file() || root.join(top).join("__init__.py").is_file()
        };
        let is_stdlib = self.python.is_some_and(|python| python.stdlib.contains(top));
        // A plain folder is a namespace package, which any installed package of its name outranks.
        let is_namespace = |root: &&PathBuf| {
            !files_in(root, name).is_empty()
                && !is_stdlib
                && !self.python.is_some_and(|python| python.packages.contains_key(&package_of(top)))
        };
        let root = match dots {
            0 => self
                .roots
                .iter()
                .find(is_regular)
                .or_else(|| self.roots.iter().find(is_namespace))
                .map(PathBuf::as_path),
            _ => importer_folder.ancestors().nth(dots - 1),
        };
        match root {
            Some(root) => {
                self.needs.roots.extend((dots == 0).then(|| root.to_owned()));
                let unseen =
                    files_in(root, name).into_iter().filter(|file| self.needs.files.insert(file.clone()));
                self.pending.extend(unseen);
            }
            None if top.is_empty() || is_stdlib => {}
            None if is_optional && self.would_fail(top) => {}
            None => {
                self.needs.imports.insert(top.to_owned());
                self.needs.submodules.extend(name.split('.').nth(1).map(|part| format!("{top}.{part}")));
            }
        }
    }
}

/// The files that importing a dotted name runs.
fn files_in(root: &Path, name: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut folder = root.to_owned();
    for part in name.split('.').take_while(|part| !part.contains('/')) {
        let candidates = [folder.join(part).join("__init__.py"), folder.join(format!("{part}.py"))];
        found.extend(candidates.into_iter().find(|file| file.is_file()));
        folder.push(part);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subclass_of_a_frame_is_told_from_a_class_that_only_names_one() {
        for source in ["class A(pd.DataFrame):", "  class A(\n  Mixin, Series):", "import geopandas as gpd"] {
            assert!(SUBCLASS_OF_A_FRAME.is_match(source), "{source}");
        }
        for source in ["class A(pa.DataFrameModel):", "class A(TimeSeries):", "class A(Base[pd.Series]):"] {
            assert!(!SUBCLASS_OF_A_FRAME.is_match(source), "{source}");
        }
    }

    #[test]
    fn local_modules_are_followed_through_cycles_and_packages() {
        let root = tempfile::tempdir().unwrap();
        for (name, source) in [
            ("main.py", "import os, helper\nimport pandas"),
            ("helper.py", "import main\nfrom pack import part"),
            ("pack/__init__.py", ""),
            ("pack/part.py", "from . import deep"),
            ("pack/deep.py", "from sklearn.svm import SVC"),
            ("pack/unused.py", "import umap"),
            ("pandas/notes.txt", ""),
        ] {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, source).unwrap();
        }
        let program = Program::from_word(root.path().join("main.py").into(), Vec::new()).unwrap();
        let needs = program.needs(&Python::example("3.12", &[]), &[]);
        assert_eq!(Vec::from_iter(needs.imports), ["pandas", "sklearn"]);
        assert_eq!((needs.files.len(), needs.hidden), (5, None));
    }
}
