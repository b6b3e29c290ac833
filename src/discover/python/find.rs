//! Which interpreter a run uses.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use pep440_rs::VersionSpecifiers;

use super::{Cache, Python, inspect};
use crate::support::error::{refusal, usage};
use crate::support::{command, files};

const NEWEST_MINOR: u8 = 20;
const OLDEST_MINOR: u8 = 8;

/// Whether the user has activated an environment. conda's base is active in every shell, and is no choice.
pub fn active_environment() -> bool {
    let in_venv = files::path_variable("VIRTUAL_ENV").map(|folder| folder.join("bin/python"));
    in_venv.is_some_and(|program| program.symlink_metadata().is_ok())
        || files::path_variable("CONDA_PREFIX").is_some_and(|prefix| !prefix.join("condabin").exists())
}

/// The interpreter, and why it is this one. `required` is the `requires-python` of the script or its project.
pub fn find(
    asked: Option<&Path>,
    required: Option<&VersionSpecifiers>,
    cache: Cache,
) -> Result<(Python, String)> {
    let fits = |python: &Python| required.is_none_or(|required| required.contains(python.version()));
    let (python, reason) = match asked {
        Some(asked) => (named(asked, cache)?, "as asked"),
        None => active(cache)?,
    };
    let Some(required) = required.filter(|_| !fits(&python)) else { return Ok((python, reason.to_owned())) };
    let mut minors = (OLDEST_MINOR..=NEWEST_MINOR).rev().filter(|_| asked.is_none());
    let from_uv = || asked.is_none().then(|| known_to_uv(&required.to_string().replace(' ', ""), cache))?;
    match minors.find_map(|minor| by_minor(&format!("3.{minor}"), &fits, cache)).or_else(from_uv) {
        Some(other) => {
            Ok((other, format!("Python {required} is required, and the active one is {}", python.version())))
        }
        None => Err(refusal(
            format!(
                "Python {required} is required, and {} is {}",
                python.executable.display(),
                python.version()
            ),
            "install a Python that fits, and name it with --python",
        )),
    }
}

fn active(cache: Cache) -> Result<(Python, &'static str)> {
    let in_venv = files::path_variable("VIRTUAL_ENV").map(|folder| folder.join("bin/python"));
    if let Some(program) = in_venv.filter(|program| program.symlink_metadata().is_ok()) {
        check_link(&program)?;
        return Ok((inspect(&program, cache)?, "the active virtual environment"));
    }
    let program = which::which("python3").or_else(|_| which::which("python"));
    let program = program
        .map_err(|_| refusal("there is no python3 on PATH", "install Python, or name one with --python"))?;
    Ok((inspect(&program, cache)?, "the first on PATH"))
}

/// A virtual environment outlives the Python that it was made from.
fn check_link(program: &Path) -> Result<()> {
    let Some(gone) = files::links(program).skip(1).last().filter(|_| !program.exists()) else {
        return Ok(());
    };
    Err(refusal(
        format!("{} leads to {}, which is gone", program.display(), gone.display()),
        "make that environment again, or choose another with --python",
    ))
}

fn named(asked: &Path, cache: Cache) -> Result<Python> {
    let text = asked.to_string_lossy();
    let numbers: Vec<_> = text.split('.').collect();
    if numbers.len() >= 2 && numbers.iter().all(|number| number.parse::<u16>().is_ok()) {
        let fits = |python: &Python| format!("{}.", python.version()).starts_with(&format!("{text}."));
        let minor = numbers[..2].join(".");
        let found = active(cache).ok().map(|(python, _)| python).filter(fits);
        return found
            .or_else(|| by_minor(&minor, &fits, cache))
            .or_else(|| known_to_uv(&text, cache))
            .ok_or_else(|| {
                refusal(
                    format!("Python {text} was not found"),
                    format!("install it (`uv python install {text}`), or give --python a path"),
                )
            });
    }
    let program = if asked.is_dir() { asked.join("bin/python") } else { asked.to_owned() };
    check_link(&program)?;
    let program = which::which(program);
    let hint = "give --python an interpreter, an environment's folder, or a version such as 3.12";
    inspect(&program.map_err(|_| usage(format!("there is no interpreter at {text}"), hint))?, cache)
}

fn by_minor(minor: &str, fits: &dyn Fn(&Python) -> bool, cache: Cache) -> Option<Python> {
    let name = format!("python{minor}");
    let pyenv =
        files::path_variable("PYENV_ROOT").or_else(|| Some(files::path_variable("HOME")?.join(".pyenv")));
    let versions = pyenv.into_iter().flat_map(|root| files::entries(root.join("versions")));
    let mut in_pyenv: Vec<PathBuf> =
        versions.map(|version| version.path().join("bin").join(&name)).filter(|path| path.exists()).collect();
    in_pyenv.sort();
    // A shim for a version that is not active only fails, and slowly.
    let on_path = which::which_all(&name).into_iter().flatten();
    let (shims, real): (Vec<_>, Vec<_>) = on_path.partition(|path| files::folder_of(path).ends_with("shims"));
    real.into_iter()
        .chain(in_pyenv)
        .chain(shims)
        .filter_map(|program| inspect(&program, cache).ok())
        .find(fits)
}

fn known_to_uv(version: &str, cache: Cache) -> Option<Python> {
    let search = duct::cmd!(
        super::uv::find(None)?,
        "python",
        "find",
        "--no-python-downloads",
        "--no-project",
        version
    );
    // From elsewhere, uv would answer with any `.venv` above the working folder, whoever made it.
    let answer =
        command::ask(&search.dir("/"), Duration::from_secs(30)).ok().filter(command::Answer::succeeded)?;
    inspect(Path::new(answer.stdout.trim()), cache).ok()
}
