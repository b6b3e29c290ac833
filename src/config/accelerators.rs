//! The table of accelerators, `accelerators.toml`, which explains each field.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::values::Release;

/// The probe is handed a row as JSON, and ignores the fields that it does not know.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AcceleratorRow {
    pub name: String,
    pub imports: Vec<String>,
    pub package: String,
    pub launcher: String,
    #[serde(skip_serializing)]
    pub flags: Option<LauncherFlags>,
    pub since: Option<Release>,
    pub install: Vec<String>,
    pub brings: Vec<String>,
    #[serde(default)]
    pub bounds: Vec<String>,
    pub preload: Vec<String>,
    #[serde(default)]
    pub reasons_hold_data: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LauncherFlags {
    pub profile: String,
    pub no_managed_memory: String,
}

static ROWS: LazyLock<Vec<AcceleratorRow>> = LazyLock::new(|| {
    let mut tables: std::collections::BTreeMap<String, _> =
        toml::from_str(include_str!("accelerators.toml")).expect("a unit test reads this table");
    tables.remove("accelerator").unwrap_or_default()
});

/// A row of the table. They sort in loading order, and are written by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub struct Accelerator(usize);

impl Accelerator {
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..ROWS.len()).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|accelerator| accelerator.row().name == name)
    }

    /// The one that an import of this library calls for.
    pub fn for_import(module: &str) -> Option<Self> {
        Self::all().find(|accelerator| accelerator.row().imports.iter().any(|import| import == module))
    }

    /// Whether installing this one installs the other.
    pub fn brings(self, other: Self) -> bool {
        self.row().brings.contains(&other.row().package)
    }

    /// The fewest whose install provides all that have these packages.
    pub fn to_install(is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        let wanted: Vec<_> = Self::all().filter(|accelerator| is_wanted(accelerator.package())).collect();
        wanted.iter().copied().filter(|one| !wanted.iter().any(|other| other.brings(*one))).collect()
    }

    pub fn row(self) -> &'static AcceleratorRow {
        &ROWS[self.0]
    }

    pub fn package(self) -> &'static str {
        &self.row().package
    }
}

/// As users know it, by its launcher.
impl fmt::Display for Accelerator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.row().launcher)
    }
}

impl From<Accelerator> for &'static str {
    fn from(accelerator: Accelerator) -> Self {
        &accelerator.row().name
    }
}

impl TryFrom<String> for Accelerator {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name).ok_or_else(|| format!("there is no accelerator `{name}`"))
    }
}

impl JsonSchema for Accelerator {
    fn schema_name() -> Cow<'static, str> {
        "Accelerator".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": Self::all().collect::<Vec<_>>() })
    }
}

/// What `--accel` says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AccelChoice {
    #[default]
    Auto,
    Only(Accelerator),
    Both,
}

impl AccelChoice {
    pub fn parser() -> impl TypedValueParser<Value = Self> {
        let names = ["auto"].into_iter().chain(Accelerator::all().map(Into::into)).chain(["both"]);
        PossibleValuesParser::new(names).map(|name| match name.to_lowercase().as_str() {
            "both" => Self::Both,
            name => Accelerator::named(name).map_or(Self::Auto, Self::Only),
        })
    }

    /// Those that it names, or all that `auto` may choose.
    pub fn candidates(self) -> Vec<Accelerator> {
        match self {
            Self::Only(accelerator) => vec![accelerator],
            Self::Both => ["cudf", "cuml"].into_iter().filter_map(Accelerator::named).collect(),
            Self::Auto => Accelerator::all().collect(),
        }
    }
}

impl fmt::Display for AccelChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Auto => "auto",
            Self::Only(accelerator) => accelerator.into(),
            Self::Both => "both",
        })
    }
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
