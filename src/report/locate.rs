//! Gives a line that the probe has named the name that the user knows it by, and its text.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::credentials;
use crate::discover::script::{Program, ProgramKind, notebook, source};
use crate::profile::cells::Cell;
use crate::profile::{Call, Place, Tally};
use crate::support::text;

const LONGEST_SOURCE_LINE: usize = 200;

/// A line of source, as a report holds it.
pub fn shown(line: &str) -> String {
    text::shorten(&credentials::hide(line.trim()).replace('\t', "    "), LONGEST_SOURCE_LINE)
}

pub struct Locator<'a> {
    /// None in a live kernel.
    program: Option<&'a Program>,
    cells: BTreeMap<String, Cell>,
    here: PathBuf,
    main_file: Option<PathBuf>,
    /// The lines of each file and cell that has been looked at.
    pub sources: BTreeMap<(String, Option<u32>), Vec<String>>,
}

impl<'a> Locator<'a> {
    pub fn new(program: Option<&'a Program>, cells: BTreeMap<String, Cell>) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        Self {
            program,
            cells,
            main_file: program.and_then(Program::path).map(|path| here.join(path)),
            here,
            sources: BTreeMap::new(),
        }
    }

    /// Whether a frame's file is the user's code. `tools` are the folders of the probe and of console scripts.
    pub fn is_users(&self, file: &str, tools: &[PathBuf]) -> bool {
        let path = Path::new(file);
        let is_library = ["/site-packages/", "/dist-packages/", "/lib/python3.", "/lib64/python3."]
            .iter()
            .any(|folder| file.contains(folder));
        match (file, self.program.map(|program| &program.kind)) {
            ("<string>", Some(ProgramKind::Code(_))) | ("<stdin>", Some(ProgramKind::Stdin(_))) => true,
            _ if Some(path) == self.main_file.as_deref() => true,
            _ => {
                !file.starts_with('<') && !is_library && !tools.iter().any(|folder| path.starts_with(folder))
            }
        }
    }

    pub fn locate(&mut self, place: &mut Place) {
        let path = PathBuf::from(&place.file);
        let is_program = place.file.starts_with('<') || Some(&path) == self.main_file.as_ref();
        let mut known = self.program.and_then(|program| program.source.as_ref()).filter(|_| is_program);
        if let Some(cell) = self.cells.get(&place.file) {
            known = Some(&cell.source);
            (place.file, place.cell) = (cell.notebook.clone(), Some(cell.number));
            place.line = place.line.saturating_add(cell.skipped);
        } else if let (Some(ProgramKind::Notebook(file, notebook)), Some((cell, line))) =
            (self.program.map(|program| &program.kind), notebook::place(&place.file, place.line))
        {
            known = (cell as usize).checked_sub(1).and_then(|index| notebook.code_cells.get(index));
            (place.file, place.cell, place.line) = (text::lossy(self.here.join(file)), Some(cell), line);
        }
        let tidy: PathBuf = Path::new(&place.file).components().collect();
        place.file = text::lossy(tidy.strip_prefix(&self.here).unwrap_or(&tidy));
        let lines = self.sources.entry((place.file.clone(), place.cell)).or_insert_with(|| {
            let source = known.cloned().or_else(|| path.is_file().then(|| source::read(&path).ok())?);
            source.unwrap_or_default().lines().map(str::to_owned).collect()
        });
        let line = (place.line as usize).checked_sub(1).and_then(|index| lines.get(index));
        place.text = line.map(|line| shown(line));
    }

    pub fn locate_calls(&mut self, calls: Vec<Call>) -> Vec<Call> {
        let mut tally = Tally::default();
        for mut call in calls {
            call.sites.iter_mut().for_each(|site| self.locate(&mut site.place));
            // Two names for one line become one site.
            tally.add(call);
        }
        tally.calls
    }
}
