//! Chooses between the Python on the PATH and the environment of the script's project.

use std::path::Path;

use anyhow::Result;
use pep440_rs::VersionSpecifiers;

use super::Project;
use crate::discover::python::{self, Cache, Python};
use crate::discover::script::{Program, ProgramKind, package_of};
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
    let environment = if is_chosen { Some(project.folder.join(".venv")) } else { project.environment(cache) };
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
        let usual = usual?;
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
    match usual {
        Ok(usual) if lacking(&usual.0, project, question.program).is_empty() => {
            let notice = format!(
                "using {}, which has all that the script imports. `--python {}` uses the project's environment",
                usual.0.executable.display(),
                text::quote(&text::lossy(&environment))
            );
            Ok(with(usual, ProjectEnvUse::PassedOver(notice)))
        }
        _ => {
            let (python, _) = python::find(Some(&environment), required, cache)?;
            check_has_pinned(&python, project, question, "its environment is not filled")?;
            Ok(with((python, "the project's environment".to_owned()), ProjectEnvUse::Found))
        }
    }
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
    let is_pinned = |name: &String| lock.versions.contains_key(&package_of(name)) || is_own_command(name);
    let Some(name) = imports_lacking(python, program).into_iter().find(is_pinned) else { return Ok(()) };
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

/// What an interpreter lacks for a program. Where imports can't all be seen, the project's list counts too.
fn lacking(python: &Python, project: &Project, program: Option<&Program>) -> Vec<String> {
    let mut lacking = program.map(|program| imports_lacking(python, program)).unwrap_or_default();
    let is_opaque =
        |program: &Program| program.source.is_none() && program.needs(python, &[]).hidden.is_some();
    if program.is_none_or(is_opaque) {
        let mut listed: Vec<_> = project
            .dependencies()
            .filter(|wanted| wanted.applies(python, &[]))
            .map(|wanted| wanted.name)
            .collect();
        if listed.is_empty() {
            listed.extend(project.lock.iter().flat_map(|lock| lock.versions.keys().cloned()));
        }
        lacking.extend(listed.into_iter().filter(|name| !python.packages.contains_key(name)));
    }
    lacking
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
