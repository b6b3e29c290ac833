//! Chooses between the Python on the PATH and the environment of the script's project.

use std::path::Path;

use anyhow::Result;
use pep440_rs::VersionSpecifiers;

use super::Project;
use crate::config::accelerators::Accelerator;
use crate::discover::python::{self, Cache, Python};
use crate::discover::script::{KNOWN_IMPORTS, Program, ProgramKind, package_of};
use crate::support::error::refusal;
use crate::support::text;

pub struct InterpreterQuery<'a> {
    /// What `--python` names.
    pub asked: Option<&'a Path>,
    pub required: Option<&'a VersionSpecifiers>,
    pub program: Option<&'a Program>,
    pub project: Option<&'a Project>,
    /// Whether options or files name the packages of the run, so that it can do without the project's.
    pub names_packages: bool,
    pub cache: Cache,
}

#[derive(Clone)]
pub struct Interpreter {
    pub python: Python,
    pub reason: String,
    pub project_env: ProjectEnvUse,
}

/// How the interpreter stands to the script's project.
#[derive(Clone, PartialEq)]
pub enum ProjectEnvUse {
    /// There is no project, or the user has chosen.
    Plain,
    /// It is the project's environment, and the user has chosen it.
    Chosen,
    /// It is the project's environment, and accelrun has found it.
    Found,
    /// It is not the project's environment, and the user should hear why.
    PassedOver(String),
}

pub fn choose(question: &InterpreterQuery) -> Result<Interpreter> {
    let InterpreterQuery { asked, required, project, cache, .. } = *question;
    let usual = python::find(asked, required, cache);
    let with = |(python, reason), project_env| Interpreter { python, reason, project_env };
    let Some(project) = project else { return Ok(with(usual?, ProjectEnvUse::Plain)) };
    let is_chosen = asked.is_some() || python::active_environment();
    let environment = if is_chosen { Some(project.usual_environment()) } else { project.environment(cache) };
    let is_it = |python: &Python| {
        environment
            .as_ref()
            .is_some_and(|folder| folder.canonicalize().ok() == python.prefix.canonicalize().ok())
    };
    if usual.as_ref().is_ok_and(|(python, _)| is_it(python)) {
        return Ok(with(usual?, ProjectEnvUse::Chosen));
    } else if is_chosen {
        let usual = usual?;
        let notice = what_the_active_one_lacks(&usual.0, project, question);
        return Ok(with(usual, notice.map_or(ProjectEnvUse::Plain, ProjectEnvUse::PassedOver)));
    }
    let Some(environment) = environment else {
        let of_both = required.into_iter().chain(project.requires_python()).cloned().flatten();
        let usual = python::find(None, Some(&of_both.collect()), cache)?;
        check_has_pinned(&usual.0, project, question, "no environment")?;
        let notice = project.lock.as_ref().filter(|_| !question.names_packages).map(|lock| {
            let (folder, python) = (project.folder.display(), usual.0.executable.display());
            format!(
                "the project in {folder} has no environment, so {python} is used. `{}` makes it",
                lock.command
            )
        });
        return Ok(with(usual, notice.map_or(ProjectEnvUse::Plain, ProjectEnvUse::PassedOver)));
    };
    let (python, _) = python::find(Some(&environment), required, cache)?;
    check_has_pinned(&python, project, question, "its environment is not filled")?;
    Ok(with((python, "the project's environment".to_owned()), ProjectEnvUse::Found))
}

/// An environment may be active only because accelrun is installed in it.
fn what_the_active_one_lacks(
    active: &Python,
    project: &Project,
    question: &InterpreterQuery,
) -> Option<String> {
    let program = question.program.filter(|_| question.asked.is_none() && !question.names_packages)?;
    let name = imports_lacking(active, program).into_iter().next()?;
    let own = project.environment(question.cache)?;
    (own.canonicalize().ok() != active.prefix.canonicalize().ok()).then(|| {
        format!(
            "the active environment, {}, lacks {name}. `--python {}` uses the project's environment",
            active.prefix.display(),
            text::quote(&text::lossy(&own))
        )
    })
}

/// A project with a lock file is meant to run on what that pins, so nothing is installed in its place.
fn check_has_pinned(
    python: &Python,
    project: &Project,
    question: &InterpreterQuery,
    state: &str,
) -> Result<()> {
    let Some((lock, program)) =
        project.lock.as_ref().zip(question.program).filter(|_| !question.names_packages)
    else {
        return Ok(());
    };
    let is_own_command =
        |name: &String| project.pyproject.project.iter().any(|own| own.scripts.contains_key(name));
    let is_rapids = |name: &String| Accelerator::gpu_modules().any(|module| module == name);
    let is_pinned = |name: &String| {
        let may_be = lock.path.ends_with("pixi.lock") && !is_rapids(name);
        may_be || lock.versions.contains_key(&package_of(name)) || is_own_command(name)
    };
    let mut lacking = imports_lacking(python, program);
    if lacking.iter().any(is_rapids) {
        // RAPIDS would bring these, in other versions than the lock's.
        let brought = KNOWN_IMPORTS.iter().filter(|(_, package)| lock.versions.contains_key(*package));
        lacking.extend(
            brought.map(|(module, _)| (*module).to_owned()).filter(|name| !python.modules.contains(name)),
        );
    }
    let Some(name) = lacking.into_iter().find(is_pinned) else { return Ok(()) };
    let (folder, python) = (project.folder.display(), python.executable.display());
    Err(refusal(
        format!("the project in {folder} has a lock file, and {state}: {python} lacks {name}"),
        format!(
            "run `{}`, with the extra or the group that has it if it is optional, and then this command \
             again. --python names another interpreter",
            lock.command
        ),
    ))
}

fn imports_lacking(python: &Python, program: &Program) -> Vec<String> {
    match &program.kind {
        ProgramKind::Command(name) => {
            let is_there = python.script_folders.iter().any(|folder| folder.join(name).is_file());
            Vec::from_iter((!is_there).then(|| name.clone()))
        }
        _ => program
            .needs(python, &[])
            .imports
            .into_iter()
            .filter(|name| !python.modules.contains(name))
            .collect(),
    }
}
