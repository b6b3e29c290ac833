//! The code cells of a Jupyter notebook, and the outputs that were saved in it.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::parameters::Parameter;
use crate::support::error::usage;
use crate::support::files::{self, MIB};

/// Outputs make up nearly all of a large notebook.
pub const LIMIT: u64 = 512 * MIB;
/// Cell magics whose body is Python.
const PYTHON_MAGICS: [&str; 5] = ["%%accelrun", "%%time", "%%capture", "%%prun", "%%cu"];

#[derive(Clone, Debug)]
pub struct Notebook {
    pub code_cells: Vec<String>,
    pub parameters: Vec<Parameter>,
}

#[derive(Deserialize)]
struct File {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Source,
}

#[derive(Deserialize)]
struct Executed {
    cells: Vec<ExecutedCell>,
}

#[derive(Deserialize)]
struct ExecutedCell {
    #[serde(default)]
    outputs: Vec<Output>,
}

#[derive(Deserialize)]
struct Output {
    text: Option<Source>,
    data: Option<Forms>,
    ename: Option<String>,
}

#[derive(Deserialize)]
struct Forms {
    #[serde(rename = "text/plain")]
    plain: Option<Source>,
}

/// What a notebook has printed.
#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// The type of the first exception that a cell raised.
    pub exception: Option<String>,
}

/// An output is saved in several forms, of which only the plain one is taken.
pub fn printed(notebook: &[u8]) -> serde_json::Result<Printed> {
    let Executed { cells } = serde_json::from_slice(notebook)?;
    let mut printed = Printed::default();
    for Output { text, data, ename } in cells.into_iter().flat_map(|cell| cell.outputs) {
        printed.text.extend(text.map(Source::joined));
        printed.text.extend(data.and_then(|forms| forms.plain).map(|plain| plain.joined() + "\n"));
        printed.exception = printed.exception.or(ename);
    }
    Ok(printed)
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

impl Source {
    fn joined(self) -> String {
        match self {
            Self::Whole(text) => text,
            Self::Lines(lines) => lines.concat(),
        }
    }
}

impl Notebook {
    pub fn read(path: &Path) -> Result<Self> {
        let file: File = serde_json::from_str(&files::read_text(path, LIMIT)?).map_err(|error| {
            usage(
                format!("{} is not a notebook in format 4: {error}", path.display()),
                "open it in Jupyter, and save it again",
            )
        })?;
        if let Some(language) = file.metadata["kernelspec"]["language"]
            .as_str()
            .filter(|name| !name.to_lowercase().starts_with("python"))
        {
            return Err(usage(
                format!("{} is a notebook in {language}", path.display()),
                "accelrun runs Python notebooks",
            ));
        }
        let code =
            file.cells.into_iter().filter(|cell| cell.cell_type == "code").map(|cell| cell.source.joined());
        Ok(Self { code_cells: code.map(|cell| cell.replace("\r\n", "\n")).collect(), parameters: Vec::new() })
    }

    pub fn python_source(&self) -> String {
        let is_python = |cell: &&String| {
            let cell = cell.trim_start();
            !cell.starts_with("%%") || PYTHON_MAGICS.iter().any(|magic| cell.starts_with(magic))
        };
        self.code_cells.iter().filter(is_python).map(|cell| format!("\n{cell}")).collect()
    }
}

/// The cell and the line in it, for a line of code that `notebooks/cells.py` named.
pub fn place(file: &str, line: u32) -> Option<(u32, u32)> {
    let (cell, skipped) = file.strip_suffix(".py")?.rsplit_once("_cell")?.1.split_once("_after")?;
    Some((cell.parse().ok()?, line.checked_add(skipped.parse().ok()?)?))
}

#[test]
fn fuzz_notebook() {
    let sample = r#"{"metadata":{"kernelspec":{"language":"python"}},"cells":[{"cell_type":"code","source":["%%time\n","t_cell1_after2.py"]}]}"#;
    crate::testing::fuzz::file("(%%|9{10}|[\\[\\]{}\",:]|é){0,3}", &[sample], |path| {
        if let Ok(notebook) = Notebook::read(path) {
            place(&notebook.python_source(), u32::MAX - 1);
            let _ = printed(&std::fs::read(path).unwrap());
        }
    });
}
