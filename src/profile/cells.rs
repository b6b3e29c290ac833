//! Which cell each piece of a live kernel's code comes from, as `notebooks/cells.py` has listed it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Cell {
    /// The name that the kernel has given the code.
    file: String,
    /// Empty where Jupyter has not said it.
    pub notebook: String,
    /// As in `In [3]`.
    pub number: u32,
    /// How many of the cell's lines come before the code.
    pub skipped: u32,
    pub source: String,
}

/// By the code's name, for the kernel with this folder or all kernels of a run. A cell's last run counts.
pub fn read(folder: &Path) -> BTreeMap<String, Cell> {
    let folders = std::iter::once(folder.to_owned()).chain(super::journal::folders_of_kernels(folder));
    let lists = Vec::from_iter(folders.filter_map(|folder| std::fs::read(folder.join("cells.jsonl")).ok()));
    let cells =
        lists.iter().flat_map(|list| serde_json::Deserializer::from_slice(list).into_iter().flatten());
    cells.map(|cell: Cell| (cell.file.clone(), cell)).collect()
}
