//! Which CUDA suffix, and which RAPIDS release.

use std::cmp::Reverse;

use anyhow::{Context, Result};

use super::family::{self, Family};
use super::fit::{Objection, conflicts, machine, package_objection, replaced};
use super::fixed::fixed;
use super::table::{ReleaseRow, TABLE};
use super::{Facts, Plan, optional};
use crate::config::accelerators::Accelerator;
use crate::config::values::{Cuda, Release};
use crate::support::error::refusal;

/// The packages whose versions decide a script's answers, the most decisive first.
pub const DECISIVE: [&str; 3] = ["pandas", "numpy", "scikit-learn"];

pub(super) struct Stack {
    pub cuda: Cuda,
    pub row: ReleaseRow,
    /// Of the GPU's modules: those that the run needs, and those of them that are not there.
    pub wanted: Vec<&'static str>,
    pub missing: Vec<&'static str>,
    /// Of the GPUs that it will run on, as far as they are known.
    pub capabilities: Vec<crate::discover::gpu::MajorMinor>,
}

pub(super) fn choose(facts: &Facts, wanted: &[&'static str], plan: &mut Plan) -> Result<Stack> {
    let present = match facts.lock {
        Some(lock) => Family::of_lock(lock),
        None => Family::installed(facts.python),
    };
    let missing: Vec<_> = wanted.iter().copied().filter(|module| !present.has(module)).collect();
    let (cuda, release) = fixed(facts, &present, &missing)?;
    let machine = machine(facts, plan);
    let rows = TABLE.rows_for(release.as_ref().map(|(version, _)| *version));
    let suffixes: Vec<_> = Cuda::ALL
        .into_iter()
        .rev()
        .filter(|suffix| cuda.as_ref().is_none_or(|(fixed, _)| fixed == suffix))
        .collect();
    let candidates: Vec<_> =
        suffixes.iter().flat_map(|cuda| rows.iter().map(move |row| (*cuda, row))).collect();
    let objection = |(cuda, row): &(Cuda, &ReleaseRow)| {
        let of_packages = || package_objection(facts, *cuda, row, wanted).filter(|_| !missing.is_empty());
        let of_engines = || {
            let mut engines = wanted.iter().filter_map(|module| Accelerator::engine_of(module));
            let message = engines.find_map(|engine| optional::misfit(facts, engine, row))?;
            Some(Objection {
                stage: 6,
                cost: (0, 0),
                message,
                hint: "ask for such a version with --with".into(),
            })
        };
        machine.objection(*cuda, row).or_else(of_packages).or_else(of_engines)
    };
    // After a release has failed, only releases on PyPI with the same CUDA suffix are tried.
    let is_left = |(cuda, row): &(Cuda, &ReleaseRow)| {
        facts
            .rejected
            .iter()
            .all(|rejected| rejected.cuda == *cuda && rejected.release != row.version && row.pypi)
    };
    let libraries = family::library_suffix(facts.python, facts.requested.all_named(), facts.options.in_place);
    let rank = |(cuda, row): &(Cuda, &ReleaseRow)| {
        // A newer nvJitLink does not count as a change to the user's packages.
        let replaced: Vec<_> = replaced(facts, *cuda, row)
            .into_iter()
            .filter(|name| !family::is_linker(name) && family::matters_to(name, wanted))
            .collect();
        let decisive = DECISIVE.map(|name| replaced.iter().any(|replaced| replaced == name));
        (
            conflicts(facts, *cuda, row)
                .iter()
                .filter(|(pin, _)| family::matters_to(&pin.name, wanted))
                .count(),
            !row.profile,
            !row.pypi,
            decisive,
            libraries.is_some_and(|theirs| theirs != *cuda),
            replaced.len(),
            Reverse((*cuda, row.version)),
        )
    };
    let Some(&(chosen, row)) = candidates
        .iter()
        .filter(|candidate| is_left(candidate) && objection(candidate).is_none())
        .min_by_key(|candidate| rank(candidate))
    else {
        // The candidate that came nearest says best what is in the way.
        let objections =
            candidates.iter().filter_map(|candidate| Some((objection(candidate)?, !candidate.1.pypi)));
        let nearest = objections.min_by_key(|(objection, is_rare)| {
            (Reverse(objection.stage), objection.cost.0, *is_rare, objection.cost.1)
        });
        let (Objection { message, hint, .. }, _) =
            nearest.context("no other release of RAPIDS is left to try")?;
        let fixers: Vec<_> = [
            cuda.map(|(cuda, by)| format!("{by} fixes {cuda}")),
            release.map(|(release, by)| format!("{by} fixes {release}")),
        ]
        .into_iter()
        .flatten()
        .collect();
        let context = if fixers.is_empty() { String::new() } else { format!(" ({})", fixers.join("; ")) };
        let hint = match facts.lock {
            Some(lock) => {
                super::fixed::how_to_write_again(lock, facts.options, plan.newest_cuda, " --upgrade")
            }
            None => hint,
        };
        let isolate = if present.suffixes.is_empty() || facts.lock.is_some() {
            ""
        } else {
            ", leave the installed packages aside with --isolated"
        };
        return Err(refusal(format!("{message}{context}"), format!("{hint}{isolate}, or pass --device cpu")));
    };

    let newer_suffix = suffixes.first().filter(|newest| **newest != chosen);
    let reason = match (cuda, newer_suffix.and_then(|newest| machine.objection(*newest, TABLE.newest()))) {
        (Some((_, by)), _) => format!("fixed by {by}"),
        (None, Some(objection)) => objection.message,
        (None, None) if libraries == Some(chosen) => "the CUDA libraries of your own packages".to_owned(),
        (None, None) => "the newest that the driver, the GPU and the release allow".to_owned(),
    };
    plan.choose("cuda", chosen, reason);
    plan.cuda = Some(chosen);
    if wanted != ["cupy"] {
        let newest = TABLE.newest();
        let kept: Vec<_> = replaced(facts, chosen, newest)
            .into_iter()
            .filter(|name| !replaced(facts, chosen, row).contains(name))
            .collect();
        let reason = match (release, objection(&(chosen, newest))) {
            (Some((_, by)), _) => format!("fixed by {by}"),
            _ if !facts.rejected.is_empty() => {
                format!("{} was tried first: {}", facts.rejected[0].release, facts.rejected[0].why)
            }
            (None, Some(objection)) => objection.message,
            (None, None) if kept.is_empty() => "the newest".to_owned(),
            (None, None) => {
                let versions: Vec<_> = kept.iter().map(|name| facts.users_version(name)).collect();
                format!("the newest that keeps your {}", versions.join(", "))
            }
        };
        plan.choose("release", row.version, reason);
        (plan.release, plan.has_profiler) = (Some(row.version), row.profile);
        check_age(row.version, plan)?;
    }
    Ok(Stack {
        cuda: chosen,
        row: row.clone(),
        wanted: wanted.to_vec(),
        missing,
        capabilities: machine.capabilities,
    })
}

fn check_age(release: Release, plan: &mut Plan) -> Result<()> {
    let newest = TABLE.newest().version;
    if release > newest {
        plan.warnings.push(format!(
            "RAPIDS {release} is newer than this accelrun knows ({newest}): its drivers are assumed, and scikit-learn is not capped"
        ));
    }
    let too_new = |accelerator: &Accelerator| {
        Some((*accelerator, accelerator.row().since.filter(|since| release < *since)?))
    };
    if let Some((accelerator, since)) = plan.accelerators.iter().find_map(too_new) {
        let message = format!("the installed RAPIDS {release} has no {accelerator}, which came with {since}");
        return Err(refusal(message, "get a newer one beside it with --isolated, or choose another --accel"));
    }
    Ok(())
}
