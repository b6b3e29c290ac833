//! The table of accelerators, `accelerators.toml`, which explains each field.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// The probe is handed a row as JSON, and ignores the fields that it does not know.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub name: String,
    pub imports: Vec<String>,
    pub package: String,
    pub launcher: String,
    pub preload: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    accelerator: Vec<Row>,
}

/// In loading order.
pub static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let table: Table =
        toml::from_str(include_str!("accelerators.toml")).expect("a unit test reads this table");
    table.accelerator
});

/// The rows of these accelerators, in loading order.
pub fn rows_of(chosen: &[super::Accelerator]) -> Vec<&'static Row> {
    ROWS.iter().filter(|row| chosen.iter().any(|accelerator| accelerator.package() == row.package)).collect()
}

/// Every accelerator's own top-level module.
pub fn packages() -> Vec<&'static str> {
    ROWS.iter().map(|row| &row.package[..]).collect()
}

#[test]
fn each_row_has_an_adapter_and_no_import_calls_for_two() {
    let adapters = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/probe/_accelrun/accelerators");
    let mut seen = std::collections::BTreeSet::new();
    for row in ROWS.iter() {
        assert!(adapters.join(&row.name).with_extension("py").exists(), "{}", row.name);
        assert!(row.imports.iter().chain([&row.package]).all(|module| seen.insert(module)), "{}", row.name);
    }
    assert!(!seen.is_empty());
}
