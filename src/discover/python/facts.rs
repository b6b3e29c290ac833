//! Runs `inspect.py`, and remembers its answer for as long as nothing it rests on changes.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Python;
use crate::support::error::refusal;
use crate::support::{command, files, urls};

const SOURCE: &str = include_str!("inspect.py");
const VARIABLES: [&str; 7] =
    ["HOME", "PYTHONHOME", "PYTHONNOUSERSITE", "PYTHONPATH", "PYTHONUSERBASE", "PYENV_VERSION", "PYENV_DIR"];

#[derive(Clone, Copy, PartialEq)]
pub enum Cache {
    ReadWrite,
    /// For a dry run, which changes nothing.
    ReadOnly,
}

#[derive(Serialize, Deserialize)]
struct Remembered {
    stamp: String,
    python: Python,
}

pub fn inspect(program: &Path, cache: Cache) -> Result<Python> {
    let program = std::path::absolute(program)?;
    let selectors = pyenv_selectors(&program);
    let file = cache_file(&program, &selectors);
    let stamp = |python: &Python| {
        let own = [&program].into_iter().chain(&selectors).map(|path| files::stamp(path));
        files::digest(own.chain([python.stamp()]))
    };
    let remembered =
        file.as_ref().and_then(|file| serde_json::from_slice::<Remembered>(&std::fs::read(file).ok()?).ok());
    if let Some(remembered) = remembered.filter(|remembered| remembered.stamp == stamp(&remembered.python)) {
        return Ok(remembered.python);
    }
    let python = ask(&program)?;
    // Any other wrapper may pick its interpreter by rules that are not known here.
    let is_predictable =
        !selectors.is_empty() || python.executable.canonicalize().ok() == program.canonicalize().ok();
    let remembered = Remembered { stamp: stamp(&python), python };
    if let Some(file) = file.filter(|_| is_predictable && cache == Cache::ReadWrite) {
        files::remember(&file, &remembered);
    }
    Ok(remembered.python)
}

fn cache_file(program: &Path, selectors: &[PathBuf]) -> Option<PathBuf> {
    let variables = VARIABLES.map(|name| std::env::var_os(name).unwrap_or_default());
    let is_relative = |list| std::env::split_paths(&list).any(|entry| entry.is_relative());
    let folder = std::env::var_os("PYTHONPATH")
        .is_some_and(is_relative)
        .then(std::env::current_dir)
        .and_then(Result::ok);
    // A store on a shared file system serves machines with different systems.
    let host = rustix::system::uname();
    let fixed = [
        SOURCE.as_bytes(),
        program.as_os_str().as_bytes(),
        host.release().to_bytes(),
        host.machine().to_bytes(),
    ];
    let paths = selectors.iter().chain(&folder).map(|path| path.as_os_str().as_bytes());
    let key =
        files::digest(fixed.into_iter().chain(variables.iter().map(|value| value.as_bytes())).chain(paths));
    Some(files::store()?.join("interpreters-v1").join(key + ".json"))
}

/// The files that decide what a pyenv shim runs. Empty for anything else.
fn pyenv_selectors(program: &Path) -> Vec<PathBuf> {
    let Some(root) = program.parent().filter(|folder| folder.ends_with("shims")).and_then(Path::parent)
    else {
        return Vec::new();
    };
    if memchr::memmem::find(&files::head(program, 1024), b"PYENV_ROOT").is_none() {
        return Vec::new();
    }
    let here = std::env::current_dir().unwrap_or_default();
    let local = here.ancestors().map(|folder| folder.join(".python-version")).filter(|file| file.exists());
    local.chain([root.join("version"), root.join("versions")]).collect()
}

fn ask(program: &Path) -> Result<Python> {
    let unusable = |why: String| {
        refusal(
            format!("{} is not a working Python 3.8 or later: {why}", program.display()),
            "choose another with --python",
        )
    };
    let answer = command::ask(&duct::cmd!(program, "-c", SOURCE), Duration::from_secs(120))
        .map_err(|error| unusable(error.to_string()))?;
    let facts = answer.stdout.lines().rev().find_map(|line| line.strip_prefix("accelrun-facts "));
    let mut python: Python = serde_json::from_str(facts.ok_or_else(|| unusable(answer.complaint()))?)
        .map_err(|error| unusable(error.to_string()))?;
    for url in python.packages.values_mut().filter_map(|package| package.url.as_mut()) {
        *url = urls::without_secrets(url);
    }
    Ok(python)
}
