//! Which CUDA suffix, and which RAPIDS release.

use std::cmp::Reverse;

use anyhow::Result;

use super::family::{self, Family};
use super::table::{Row, TABLE};
use super::{Accelerator, Facts, Plan, device};
use crate::gpu::Level;
use crate::python::requirement::allows;
use crate::settings::values::{Cuda, Release};
use crate::support::error::{refusal, usage};

/// The packages whose versions decide a script's answers, the most decisive first.
pub const DECISIVE: [&str; 3] = ["pandas", "numpy", "scikit-learn"];
const BLACKWELL: Level = Level(10, 0);

pub(super) struct Stack {
    pub cuda: Cuda,
    pub row: Row,
    /// Of cudf, cuml and cupy: those that the run needs, and those of them that are not there.
    pub wanted: Vec<&'static str>,
    pub missing: Vec<&'static str>,
    pub needs_new_nvrtc: bool,
}

/// What the GPUs here allow. Unknown allows everything.
#[derive(Default)]
struct Machine {
    driver: Option<Level>,
    capabilities: Vec<Level>,
}

/// A value that leaves no choice, and who fixed it.
type Fixed<T> = Option<(T, String)>;

pub(super) fn choose(facts: &Facts, wanted: &[&'static str], plan: &mut Plan) -> Result<Stack> {
    let present = match facts.lock {
        Some(lock) => Family::among(lock.versions().iter().map(|(name, version)| (*name, version.as_str()))),
        None => Family::installed(facts.python),
    };
    let missing: Vec<_> = wanted.iter().copied().filter(|module| !present.has(module)).collect();
    let (cuda, release) = fixed(facts, &present, &missing, plan)?;
    let machine = machine(facts, plan, cuda.is_some());
    let rows = match &release {
        Some((version, _)) => vec![TABLE.row(*version)],
        None => TABLE.rows.clone(),
    };
    let suffixes: Vec<_> = Cuda::ALL
        .into_iter()
        .rev()
        .filter(|suffix| cuda.as_ref().is_none_or(|(fixed, _)| fixed == suffix))
        .collect();
    let candidates: Vec<_> =
        suffixes.iter().flat_map(|cuda| rows.iter().map(move |row| (*cuda, row))).collect();
    let objection = |(cuda, row): &(Cuda, &Row)| {
        machine
            .objection(*cuda, row)
            .or_else(|| if missing.is_empty() { None } else { package_objection(facts, *cuda, row) })
    };
    let libraries = family::library_suffix(facts.python);
    let rank = |(cuda, row): &(Cuda, &Row)| {
        let replaced = replaced(facts, *cuda, row);
        let decisive = DECISIVE.map(|name| replaced.iter().any(|replaced| replaced == name));
        (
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
        .filter(|candidate| objection(candidate).is_none())
        .min_by_key(|candidate| rank(candidate))
    else {
        // The candidate that came nearest says best what is in the way.
        let nearest =
            candidates.iter().filter_map(objection).min_by_key(|objection| Reverse(objection.stage));
        let Objection { message, hint, .. } = nearest.expect("every candidate has an objection");
        let fixers: Vec<_> = [
            cuda.map(|(cuda, by)| format!("{by} fixes {cuda}")),
            release.map(|(release, by)| format!("{by} fixes {release}")),
        ]
        .into_iter()
        .flatten()
        .collect();
        let context = if fixers.is_empty() { String::new() } else { format!(" ({})", fixers.join("; ")) };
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
        (None, None) if libraries == Some(chosen) => {
            "the CUDA libraries that are already installed".to_owned()
        }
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
            (None, Some(objection)) => objection.message,
            (None, None) if kept.is_empty() => "the newest".to_owned(),
            (None, None) => {
                let versions: Vec<_> = kept
                    .iter()
                    .map(|name| format!("{name} {}", facts.python.version_of(name).unwrap_or_default()))
                    .collect();
                format!("the newest that keeps your {}", versions.join(", "))
            }
        };
        plan.choose("release", row.version, reason);
        (plan.release, plan.has_profiler) = (Some(row.version), row.profile);
        check_age(row.version, plan)?;
    }
    let needs_new_nvrtc =
        chosen == Cuda::Cu12 && machine.capabilities.iter().any(|level| *level >= BLACKWELL);
    Ok(Stack { cuda: chosen, row: row.clone(), wanted: wanted.to_vec(), missing, needs_new_nvrtc })
}

fn check_age(release: Release, plan: &mut Plan) -> Result<()> {
    let (oldest, newest) = (TABLE.oldest().version, TABLE.newest().version);
    if release > newest {
        plan.warnings.push(format!(
            "RAPIDS {release} is newer than this accelrun knows ({newest}): its drivers are assumed, and scikit-learn is not capped"
        ));
    } else if release < oldest && plan.accelerators.contains(&Accelerator::Cuml) {
        let message = format!("the installed RAPIDS {release} has no cuml.accel, which came with {oldest}");
        return Err(refusal(message, "get a newer one beside it with --isolated, or pass --accel cudf"));
    }
    Ok(())
}

/// What the installed packages or the lock, the options, and the requirements leave no choice about.
fn fixed(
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

fn machine(facts: &Facts, plan: &Plan, cuda_is_fixed: bool) -> Machine {
    // An environment for another machine, or a driver that a compatibility package lifts.
    let is_unchecked = facts.options.cuda.is_some() && facts.installing;
    let trusts_driver = cuda_is_fixed && facts.options.cuda.is_some() && facts.options.skip_cuda_check;
    if is_unchecked {
        return Machine::default();
    }
    let others = facts
        .hardware
        .gpus()
        .into_iter()
        .flat_map(|gpus| &gpus.perhaps_visible)
        .filter(|gpu| device::is_supported(gpu));
    Machine {
        driver: plan.driver.as_ref().filter(|_| !trusts_driver).and_then(|driver| driver.parse().ok()),
        capabilities: plan.gpus.iter().chain(others).filter_map(|gpu| gpu.compute_capability).collect(),
    }
}

struct Objection {
    /// How many checks the candidate had passed.
    stage: u8,
    message: String,
    hint: String,
}

fn object(stage: u8, message: String, hint: impl Into<String>) -> Option<Objection> {
    Some(Objection { stage, message, hint: hint.into() })
}

impl Machine {
    fn objection(&self, cuda: Cuda, row: &Row) -> Option<Objection> {
        let Some(needed) = row.drivers.get(&cuda) else {
            return object(
                0,
                format!("RAPIDS {} has no {cuda} build", row.version),
                "choose another --rapids or --cuda",
            );
        };
        let range = TABLE.capabilities.get(&cuda)?;
        if let Some(level) = self
            .capabilities
            .iter()
            .find(|level| **level < range.lowest || range.below.is_some_and(|below| **level >= below))
        {
            return object(
                1,
                format!("{cuda} has no code for compute capability {level}"),
                "use another suffix",
            );
        }
        let driver = self.driver.filter(|driver| driver < needed)?;
        let (stage, needed) =
            (2 + u8::from(*needed == TABLE.lowest_driver()), needed.to_string().replace(".0", ""));
        object(
            stage,
            format!("RAPIDS {} with {cuda} needs driver {needed}, and this one is {driver}", row.version),
            "update the NVIDIA driver",
        )
    }
}

fn package_objection(facts: &Facts, cuda: Cuda, row: &Row) -> Option<Objection> {
    let (python, (oldest, newest)) = (facts.python, row.python);
    let version = python.minor_version().parse::<Level>().ok()?;
    let choose_python = format!("choose another with `--python {}`", oldest.max(Level(3, 12)));
    if python.free_threaded || python.markers.implementation_name() != "cpython" {
        return object(
            4,
            "RAPIDS has wheels for the standard build of CPython alone".to_owned(),
            choose_python,
        );
    }
    if version < oldest || version > newest {
        let newest = newest.min(TABLE.newest().python.1);
        return object(
            4,
            format!("RAPIDS {} needs Python {oldest} to {newest}, and this is {version}", row.version),
            choose_python,
        );
    }
    let own = format!("=={}.*", row.version).parse().ok()?;
    let mut asked = facts
        .requested
        .named
        .iter()
        .chain(&facts.requested.constraints)
        .filter(|wanted| wanted.applies(python, &[]));
    asked.find_map(|wanted| {
        let bound = row.bounds(cuda).find(|(name, _)| *name == wanted.name).map(|(_, versions)| versions);
        let bound =
            bound.or(family::member(&wanted.name).map(|_| &own)).filter(|bound| !wanted.overlaps(bound))?;
        let message =
            format!("RAPIDS {} needs {}{bound}, and you ask for {wanted}", row.version, wanted.name);
        object(5, message, "loosen that requirement")
    })
}

/// The user's packages that this release does not take.
pub(super) fn replaced(facts: &Facts, cuda: Cuda, row: &Row) -> Vec<String> {
    let imports = &facts.needs.imports;
    let is_brought = |name: &str| match name {
        "umap-learn" => imports.contains("umap"),
        "hdbscan" => imports.contains("hdbscan"),
        _ => true,
    };
    let misfits = row.bounds(cuda).filter(|(name, bound)| {
        is_brought(name) && facts.python.version_of(name).is_some_and(|version| !allows(bound, version))
    });
    misfits.map(|(name, _)| name).collect()
}
