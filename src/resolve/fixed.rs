//! The suffix and the release that the user's packages, lock file and options leave no choice about.

use anyhow::Result;

use super::family::{self, Family};
use super::table::TABLE;
use super::{Facts, Plan};
use crate::settings::values::{Cuda, Release};
use crate::support::error::{refusal, usage};

/// A value that leaves no choice, and who fixed it.
pub(super) type Fixed<T> = Option<(T, String)>;

pub(super) fn fixed(
    facts: &Facts,
    present: &Family,
    missing: &[&str],
    plan: &mut Plan,
) -> Result<(Fixed<Cuda>, Fixed<Release>)> {
    let (holder, way_out) = match facts.lock {
        Some(_) => (
            "the lock file's",
            "write the lock again with `accelrun install --lock FILE --cuda SUFFIX SCRIPT`",
        ),
        None => (
            "the installed",
            "leave the installed packages aside with --isolated; `accelrun doctor` says how to repair them",
        ),
    };
    let holder = format!("{holder} {}", present.describe());
    if let (Some(_), Some(module)) = (facts.lock, missing.first()) {
        return Err(refusal(format!("this run needs {module}, which the lock file does not pin"), way_out));
    }
    if present.suffixes.len() > 1 || (present.releases.len() > 1 && !missing.is_empty()) {
        return Err(refusal(format!("{holder} mix CUDA suffixes or releases"), way_out));
    } else if present.releases.len() > 1 {
        plan.warnings.push(format!("{holder} mix releases; see `accelrun doctor`"));
    }
    if let Some(release) =
        facts.options.rapids.filter(|release| !TABLE.knows(*release) && *release < TABLE.newest().version)
    {
        let known: Vec<_> = TABLE.rows.iter().map(|row| row.version.to_string()).collect();
        return Err(usage(
            format!("accelrun cannot install RAPIDS {release}"),
            format!("choose one of {}", known.join(", ")),
        ));
    }
    let named = facts
        .requested
        .named
        .iter()
        .filter(|wanted| family::member(&wanted.name).is_some() || family::is_cupy(&wanted.name));
    let named =
        named.filter_map(|wanted| Some((family::suffix(&wanted.name)?, format!("the requirement {wanted}"))));
    let cudas = present
        .suffixes
        .first()
        .map(|cuda| (*cuda, holder.clone()))
        .into_iter()
        .chain(facts.options.cuda.map(|cuda| (cuda, (facts.origin)("cuda"))));
    let releases = present
        .release()
        .map(|release| (release, holder.clone()))
        .into_iter()
        .chain(facts.options.rapids.map(|release| (release, (facts.origin)("rapids"))));
    let way_out = if present.suffixes.is_empty() && present.releases.is_empty() {
        "drop one of the two"
    } else {
        way_out
    };
    Ok((agree(cudas.chain(named), way_out)?, agree(releases, way_out)?))
}

fn agree<T: PartialEq + std::fmt::Display>(
    mut claims: impl Iterator<Item = (T, String)>,
    way_out: &str,
) -> Result<Fixed<T>> {
    let Some((first, by)) = claims.next() else { return Ok(None) };
    match claims.find(|(other, _)| *other != first) {
        Some((other, also_by)) => Err(refusal(
            format!("{also_by} asks for {other}, which cannot be mixed with {first} of {by}"),
            way_out,
        )),
        None => Ok(Some((first, by))),
    }
}
