//! `accelrun lock`.

use std::path::Path;

use anyhow::Result;

use super::prepare::{Prepared, Purpose};
use super::{dry_run, setup};
use crate::config::Settings;
use crate::config::values::{DeviceChoice, InputPath};
use crate::discover::python::requirement::Requirement;
use crate::discover::script::Program;
use crate::discover::script::lock::Lock;
use crate::launch::Status;
use crate::plan::Device;
use crate::plan::family::Family;
use crate::support::error::refusal;
use crate::support::{files, text, ui};

const USUAL_FILE: &str = "accelrun.lock";
const MOST_CHANGES_LISTED: usize = 12;

pub fn run(mut settings: Settings, program: Option<&Program>, upgrade: bool) -> Result<Status> {
    let _active = setup::activate(&settings)?;
    let path = settings.env.lock.get_or_insert_with(|| InputPath(USUAL_FILE.into())).to_path_buf();
    Lock::check_replaceable(&path)?;
    // A lock that a merge has spoilt is written afresh.
    let earlier = Lock::read(&path).unwrap_or_default();
    let family = Family::of_lock(&earlier);
    if settings.env.device != DeviceChoice::Cpu {
        settings.env.cuda = settings.env.cuda.or(family.suffixes.first().copied());
    }
    let mut as_before = settings.clone();
    as_before.env.rapids = settings.env.rapids.or(family.release().filter(|_| !upgrade));
    let prepared = Prepared::new(&as_before, program, Purpose::Lock)
        .or_else(|_| Prepared::new(&settings, program, Purpose::Lock))?;
    if prepared.plan.device == Device::Cpu && prepared.plan.lacks_a_gpu {
        return Err(refusal(
            format!("the lock would have no RAPIDS: {}", prepared.plan.cpu_reason.unwrap_or_default()),
            "pass --cuda cu13 for a driver of 580 or newer, --cuda cu12 for an older one, or --device cpu",
        ));
    }
    if settings.env.dry_run {
        return dry_run::show(&prepared, None);
    }
    let lock = write(&prepared, program, &path, if upgrade { &[] } else { &earlier.pins })?;
    let changes = changes(&earlier, &lock);
    if !earlier.pins.is_empty() && !changes.is_empty() {
        ui::status(&text::first_few(changes.into_iter(), MOST_CHANGES_LISTED));
    }
    Ok(Status::SUCCESS)
}

/// The versions of `kept` stay where they still fit.
pub fn write(
    prepared: &Prepared,
    program: Option<&Program>,
    path: &Path,
    kept: &[Requirement],
) -> Result<Lock> {
    let lock = prepared.resolve(kept)?;
    if let Some(program) = program.filter(|_| prepared.settings.env.isolated) {
        warn_of_imports_left_out(program, prepared, &lock);
    }
    files::write_atomic(path, lock.text(files::folder_of(path)).as_bytes())?;
    ui::status(&format!("wrote {} to {}", text::count(lock.pins.len() as u64, "pin"), path.display()));
    Ok(lock)
}

fn changes(old: &Lock, new: &Lock) -> Vec<String> {
    let [old, new] = [old, new].map(|lock| std::collections::BTreeMap::from_iter(lock.versions()));
    let gone = old.keys().filter(|name| !new.contains_key(*name)).map(|name| format!("removed {name}"));
    let others = new.iter().filter_map(|(name, version)| match old.get(name) {
        None => Some(format!("added {name}")),
        Some(before) => (before != version).then(|| format!("{name} {before} → {version}")),
    });
    gone.chain(others).collect()
}

/// A lock that lacks one of the user's packages would otherwise fail only in the job that reads it.
fn warn_of_imports_left_out(program: &Program, prepared: &Prepared, lock: &Lock) {
    let (own, needs) = (&prepared.found.interpreter.python, &prepared.needs);
    // The imports of an editable package were followed into its source, and so are not among `imports`.
    let is_from_source = |name: &String| {
        let roots = needs.roots.iter().filter(|root| **root != program.folder());
        roots
            .map(|root| root.join(name))
            .any(|start| needs.files.iter().any(|file| file.with_extension("").starts_with(&start)))
    };
    let is_pinned = |module: &String| lock.pins.iter().any(|pin| own.provides_module(&pin.name, module));
    let used = own.modules.iter().filter(|name| needs.imports.contains(*name) || is_from_source(name));
    let left_out = Vec::from_iter(used.filter(|name| !is_pinned(name)).cloned());
    if !left_out.is_empty() {
        ui::warn(&format!(
            "--isolated leaves out {}, which the script imports. Name your packages with --with, \
             or with -r and a file such as uv.lock",
            left_out.join(", ")
        ));
    }
}
