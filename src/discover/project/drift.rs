//! Says where a run has other versions than the project's files ask for.

use super::ProjectLock;
use crate::discover::python::Python;
use crate::discover::script::lock::Lock;
use crate::discover::script::requirements::Requested;
use crate::support::text;

const MOST_LISTED: usize = 6;

/// `running` is the interpreter of the run. `own` is the project's environment, where the run rests on that.
pub fn warnings(
    requested: &Requested,
    lock: Option<&ProjectLock>,
    running: &Python,
    own: Option<&Python>,
) -> Vec<String> {
    let unmet = requested.preferred.iter().filter(|pin| pin.applies(running, &[]) && !running.has(pin));
    let unmet: Vec<_> = unmet
        .filter_map(|pin| {
            let asked = pin.version().or_else(|| Some(pin.specifiers()?.to_string()))?;
            Some((pin.name.as_str(), running.version_of(&pin.name)?, asked))
        })
        .collect();
    let files: Vec<_> = requested.project_files.iter().map(text::lossy).collect();
    let mut warnings = Vec::from_iter(sentence(&files.join(" and "), &unmet));
    if let Some(lock) = lock {
        let is_new = |(name, ..): &Difference| unmet.iter().all(|(said, ..)| said != name);
        let differences: Vec<_> = from_lock(lock, running).filter(is_new).collect();
        let is_stale = own.is_some_and(|own| from_lock(lock, own).next().is_some());
        let advice = if is_stale {
            format!(". `{}` brings your environment up to date", lock.command)
        } else {
            String::new()
        };
        let name = text::lossy(lock.path.file_name().unwrap_or_default());
        warnings.extend(sentence(&name, &differences).map(|sentence| sentence + &advice));
    }
    warnings
}

/// The same for a lock of accelrun's that has just been worked out.
pub fn of_new_lock(requested: &Requested, lock: &Lock, python: &Python) -> Option<String> {
    let versions = lock.versions();
    let unmet = requested.preferred.iter().filter(|pin| pin.applies(python, &[])).filter_map(|pin| {
        let (_, used) = versions
            .iter()
            .find(|(name, used)| *name == pin.name && !used.is_empty() && !pin.accepts(used))?;
        Some((
            pin.name.as_str(),
            used.as_str(),
            pin.version().or_else(|| Some(pin.specifiers()?.to_string()))?,
        ))
    });
    let files: Vec<_> = requested.project_files.iter().map(text::lossy).collect();
    Some(sentence(&files.join(" and "), &Vec::from_iter(unmet))?.replacen("this run", "the lock", 1))
}

/// A package, the version that is installed, and what was asked for.
type Difference<'a> = (&'a str, &'a str, String);

fn from_lock<'a>(lock: &'a ProjectLock, python: &'a Python) -> impl Iterator<Item = Difference<'a>> {
    lock.versions.iter().filter_map(|(name, pinned)| {
        let package = python.packages.get(name).filter(|package| !package.editable)?;
        let is_same = |version: &String| {
            [package.version.as_str(), package.public_version()].contains(&version.as_str())
        };
        (!pinned.is_empty() && !pinned.iter().any(is_same))
            .then(|| (name.as_str(), package.version.as_str(), pinned.join(" or ")))
    })
}

fn sentence(file: &str, differences: &[Difference]) -> Option<String> {
    let each = differences.iter().map(|(name, used, asked)| format!("{name} {used} (not {asked})"));
    let listed = text::first_few(each, MOST_LISTED);
    (!differences.is_empty()).then(|| format!("this run has other versions than {file} asks for: {listed}"))
}
