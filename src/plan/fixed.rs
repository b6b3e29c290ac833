//! The suffix and the release that the user's packages, lock file and options leave no choice about.

use anyhow::Result;

use pep440_rs::Operator;

use super::Facts;
use super::family::{self, Family};
use super::table::TABLE;
use crate::config::options::EnvOptions;
use crate::config::values::{Cuda, Release};
use crate::discover::script::lock::Lock;
use crate::support::error::{refusal, usage};
use crate::support::text;

/// A value that leaves no choice, and who fixed it.
pub(super) type Fixed<T> = Option<(T, String)>;

pub(super) fn fixed(
    facts: &Facts,
    present: &Family,
    missing: &[&str],
) -> Result<(Fixed<Cuda>, Fixed<Release>)> {
    let (holder, way_out) = match facts.lock {
        Some(lock) => ("the lock file's", how_to_write_again(lock, facts.options, None, "")),
        None => (
            "the installed",
            "leave the installed packages aside with --isolated; `accelrun doctor` says how to repair them"
                .to_owned(),
        ),
    };
    let way_out = way_out.as_str();
    let holder = format!("{holder} {}", present.describe());
    if let (Some(_), Some(module)) = (facts.lock, missing.first()) {
        return Err(refusal(format!("this run needs {module}, which the lock file does not pin"), way_out));
    }
    if present.suffixes.len() > 1 || (present.releases.len() > 1 && !missing.is_empty()) {
        return Err(refusal(format!("{holder} mix CUDA suffixes or releases"), way_out));
    }
    let named: Vec<_> = facts.binding().filter(|wanted| family::fixes_build(&wanted.name)).collect();
    let pinned = named.iter().filter(|wanted| family::member(&wanted.name).is_some()).filter_map(|wanted| {
        let [only] = &wanted.specifiers()?[..] else { return None };
        let is_pin = matches!(only.operator(), Operator::Equal | Operator::EqualStar);
        Some((
            Release::of_version(&only.version().to_string()).filter(|_| is_pin)?,
            format!("the requirement {wanted}"),
        ))
    });
    let asked: Vec<_> = facts
        .options
        .rapids
        .map(|release| (release, (facts.origin)("rapids")))
        .into_iter()
        .chain(pinned)
        .collect();
    let is_unknown = |release: &Release| {
        !TABLE.knows(*release) && *release < TABLE.newest().version && Some(*release) != present.release()
    };
    if let Some((release, by)) = asked.iter().find(|(release, _)| is_unknown(release)) {
        let known: Vec<_> = TABLE.rows.iter().map(|row| row.version.to_string()).collect();
        let (message, hint) = (
            format!("accelrun cannot install RAPIDS {release}, which {by} asks for"),
            format!("choose one of {}", known.join(", ")),
        );
        return Err(if facts.options.rapids == Some(*release) {
            usage(message, hint)
        } else {
            refusal(message, hint)
        });
    }
    let named = named
        .iter()
        .filter_map(|wanted| Some((family::suffix(&wanted.name)?, format!("the requirement {wanted}"))));
    let cudas = present
        .suffixes
        .first()
        .map(|cuda| (*cuda, holder.clone()))
        .into_iter()
        .chain(facts.options.cuda.map(|cuda| (cuda, (facts.origin)("cuda"))));
    let releases = present.release().map(|release| (release, holder.clone())).into_iter().chain(asked);
    let way_out = if present.suffixes.is_empty() && present.releases.is_empty() {
        "drop one of the two"
    } else {
        way_out
    };
    Ok((agree(cudas.chain(named), way_out)?, agree(releases, way_out)?))
}

/// `cuda` is the build that is wanted in place of the lock's, and `more` are further flags.
pub(super) fn how_to_write_again(
    lock: &Lock,
    options: &EnvOptions,
    cuda: Option<Cuda>,
    more: &str,
) -> String {
    let cuda = options.cuda.or(cuda).or_else(|| lock.pins.iter().find_map(|pin| family::suffix(&pin.name)));
    let file =
        options.lock.as_deref().map_or("FILE".to_owned(), |path| text::quote(&text::lossy(path)).to_string());
    let words = [
        options.isolated.then(|| " --isolated".to_owned()),
        cuda.map(|cuda| format!(" --cuda {cuda}")),
        options.rapids.map(|release| format!(" --rapids {release}")),
    ];
    format!(
        "write the lock again with `accelrun lock{more}{} --lock {file} SCRIPT`, and each -r and --with that it needs",
        String::from_iter(words.into_iter().flatten())
    )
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
