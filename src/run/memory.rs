//! What `--fastest` remembers of a script: which accelerators its last run had a use for, and which not.
//!
//! cudf.pandas has to load before pandas does, and so before anything is known of the data. The others can
//! wait, but load faster ahead of the script. Neither changes where a call runs. An entry is
//! named by a hash of the script, its arguments and the machine. It holds the paths and sizes of the files
//! that the script read, and nothing of their content. Each is replaced in one step, and any may be lost.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::config::accelerators::Accelerator;
use crate::discover::script::{Needs, Program};
use crate::launch::{self, Status};
use crate::plan::Plan;
use crate::profile::journal::Journal;
use crate::support::files;

const MOST_ENTRIES: usize = 500;
const ENTRY_LIMIT: u64 = files::MIB;

#[derive(Default, Serialize, Deserialize)]
pub struct Learnt {
    /// Those that may stay off, and those that may start before the script does.
    pub unused: Vec<Accelerator>,
    #[serde(default)]
    pub ahead: Vec<Accelerator>,
    inputs: BTreeMap<PathBuf, u64>,
}

/// The place of one script's entry.
pub struct Memory(PathBuf);

impl Memory {
    pub fn of(program: &Program, needs: &Needs, plan: &Plan) -> Option<Self> {
        // The probe's folder is named after its content, and so changes with the costs.
        let machine = format!("{:?}", (launch::runtime_folder(), launch::cores(), plan.gpus.first()));
        let modules = needs.files.iter().map(|file| files::stamp(file));
        let words = program.words().into_iter().chain([std::env::current_dir().ok()?.into()]);
        let parts = [machine, program.source.clone().unwrap_or_default()].into_iter().chain(modules);
        let name =
            files::digest(parts.map(String::into_bytes).chain(words.map(|word| word.as_bytes().to_vec())));
        Some(Self(files::store()?.join("scripts-v1").join(name)))
    }

    /// It is empty once a file that the script reads has grown.
    pub fn recall(&self) -> Learnt {
        let entry: Learnt = serde_json::from_slice(&files::head(&self.0, ENTRY_LIMIT)).unwrap_or_default();
        let has_grown = entry.inputs.iter().any(|(path, size)| bytes_in(path) > *size);
        if has_grown { Learnt::default() } else { entry }
    }

    /// Takes in a finished run of the script.
    pub fn learn(&self, plan: &Plan, journal: &Journal, status: Status) {
        let is_unused = |it: &Accelerator| it.row().loads_first && !journal.wanted.contains(it);
        let unused: Vec<_> = plan.accelerators.iter().copied().filter(is_unused).collect();
        // A run that ended early may not have reached its large call.
        if unused.is_empty() || (status == Status::SUCCESS && journal.profile.gaps.is_empty()) {
            let is_ahead = |it: &Accelerator| journal.wanted.contains(it) && !journal.needs_late_start;
            let ahead = plan.accelerators.iter().copied().filter(is_ahead).collect();
            self.keep(&Learnt { unused, ahead, inputs: journal.inputs.clone() });
        }
    }

    fn keep(&self, entry: &Learnt) {
        if entry.unused.is_empty() && entry.ahead.is_empty() {
            return self.forget();
        }
        files::remember(&self.0, entry);
        let written =
            |entry: std::fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
        let mut entries: Vec<_> = files::entries(files::folder_of(&self.0)).filter_map(written).collect();
        entries.sort();
        entries.into_iter().rev().skip(MOST_ENTRIES).for_each(|(_, path)| Self(path).forget());
    }

    fn forget(&self) {
        // Another run may have removed it already.
        let _ = std::fs::remove_file(&self.0);
    }
}

fn bytes_in(path: &Path) -> u64 {
    if !path.is_dir() {
        return path.metadata().map_or(0, |file| file.len());
    }
    files::walk(path, &|_| true).iter().filter(|(_, found)| !found.is_dir()).map(|(_, file)| file.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all() -> Vec<Accelerator> {
        Accelerator::all().collect()
    }

    #[test]
    fn a_file_or_a_folder_that_has_grown_voids_the_entry_and_so_does_damage() {
        let folder = tempfile::tempdir().unwrap();
        let (memory, data) = (Memory(folder.path().join("entries/one")), folder.path().join("data"));
        std::fs::create_dir(&data).unwrap();
        for input in [data.join("part"), data.clone()] {
            memory.keep(&Learnt { unused: all(), inputs: [(input, 3)].into(), ..Learnt::default() });
            for (content, unused) in [("123", all()), ("1", all()), ("1234", Vec::new())] {
                std::fs::write(data.join("part"), content).unwrap();
                assert_eq!(memory.recall().unused, unused, "{content}");
            }
        }
        std::fs::write(&memory.0, "{\"unused\": [\"cu").unwrap();
        assert_eq!(memory.recall().unused, []);
    }

    #[test]
    fn the_number_of_entries_is_bounded() {
        let folder = tempfile::tempdir().unwrap();
        for number in 0..MOST_ENTRIES + 3 {
            Memory(folder.path().join(number.to_string()))
                .keep(&Learnt { unused: all(), ..Learnt::default() });
        }
        assert_eq!(files::entries(folder.path()).count(), MOST_ENTRIES);
    }
}
