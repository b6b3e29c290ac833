//! The table of accelerators, `accelerators.toml`, which explains each field.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::values::Release;

/// The probe is handed a row as JSON, and ignores the fields that it does not know.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AcceleratorRow {
    pub name: String,
    pub title: String,
    pub imports: Vec<String>,
    #[serde(default, skip_serializing)]
    pub used_by: Vec<String>,
    #[serde(default, skip_serializing)]
    pub helpers: Vec<String>,
    pub package: Option<String>,
    #[serde(default)]
    pub optional: bool,
    #[serde(default, skip_serializing)]
    pub companions: Vec<String>,
    #[serde(default, skip_serializing)]
    pub unmanaged: BTreeMap<String, String>,
    pub launcher: Option<String>,
    #[serde(skip_serializing)]
    pub flags: Option<LauncherFlags>,
    pub since: Option<Release>,
    #[serde(default)]
    pub install: Vec<String>,
    #[serde(default)]
    pub brings: Vec<String>,
    #[serde(default)]
    pub bounds: Vec<String>,
    pub preload: Vec<String>,
    #[serde(default)]
    pub loads_first: bool,
    #[serde(default)]
    pub rewrites: bool,
    #[serde(default, skip_serializing)]
    pub has_models: bool,
    #[serde(default)]
    pub data_decides: bool,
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
    let mut tables: BTreeMap<String, _> =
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
        other.row().package.as_ref().is_some_and(|package| self.row().brings.contains(package))
    }

    /// The optional one that has this module as its package.
    pub fn engine_of(module: &str) -> Option<Self> {
        Self::all().find(|accelerator| accelerator.row().optional && accelerator.package() == Some(module))
    }

    /// The top-level modules of all that have one.
    pub fn packages() -> impl Iterator<Item = &'static str> {
        Self::all().filter_map(Self::package)
    }

    /// The modules that need a GPU: the accelerators' own, and CuPy.
    pub fn gpu_modules() -> impl Iterator<Item = &'static str> {
        Self::packages().chain(["cupy"])
    }

    /// The fewest whose install provides all that have these packages.
    pub fn to_install(is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        let wanted: Vec<_> = Self::all().filter(|one| one.package().is_some_and(&is_wanted)).collect();
        wanted.iter().copied().filter(|one| !wanted.iter().any(|other| other.brings(*one))).collect()
    }

    pub fn row(self) -> &'static AcceleratorRow {
        &ROWS[self.0]
    }

    pub fn package(self) -> Option<&'static str> {
        self.row().package.as_deref()
    }
}

impl fmt::Display for Accelerator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.row().title)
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
#[derive(Clone, Debug, Default, PartialEq)]
pub enum AccelChoice {
    #[default]
    Auto,
    /// In loading order, each once.
    Only(Vec<Accelerator>),
}

impl AccelChoice {
    pub fn only(accelerators: &[Accelerator]) -> Self {
        Self::Only(Accelerator::all().filter(|one| accelerators.contains(one)).collect())
    }

    /// Those that it names, or those that `auto` prepares for where there is no script.
    pub fn candidates(&self) -> Vec<Accelerator> {
        match self {
            Self::Only(accelerators) => accelerators.clone(),
            Self::Auto => Accelerator::all().filter(|accelerator| !accelerator.row().optional).collect(),
        }
    }
}

fn names(accelerators: impl IntoIterator<Item = Accelerator>) -> Vec<&'static str> {
    accelerators.into_iter().map(Into::into).collect()
}

impl FromStr for AccelChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        if text == "auto" {
            return Ok(Self::Auto);
        }
        let words = text.split(',').map(str::trim);
        let words = words.flat_map(|word| if word == "both" { vec!["cudf", "cuml"] } else { vec![word] });
        let named: Option<Vec<_>> = words.map(Accelerator::named).collect();
        named.map(|named| Self::only(&named)).ok_or_else(|| {
            let known = names(Accelerator::all()).join(", ");
            format!("expected auto, or one or more of {known} and both, with commas between them")
        })
    }
}

impl fmt::Display for AccelChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Only(_) => f.write_str(&names(self.candidates()).join(",")),
        }
    }
}

/// Reads an `AccelChoice`, and tells the help and the completions which words it may hold.
#[derive(Clone)]
pub struct AccelParser;

impl TypedValueParser for AccelParser {
    type Value = AccelChoice;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> clap::error::Result<AccelChoice> {
        AccelChoice::from_str.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let words = [vec!["auto"], names(Accelerator::all()), vec!["both"]].concat();
        Some(Box::new(words.into_iter().map(PossibleValue::new)))
    }
}

#[test]
fn a_list_is_read_in_loading_order() {
    let read = |text: &str| text.parse::<AccelChoice>().map(|choice| choice.to_string());
    for text in ["both", "cuml,cudf", "cuML, cuDF", "cuml,both"] {
        assert_eq!(read(text).as_deref(), Ok("cudf,cuml"), "{text}");
    }
    assert_eq!((read("AUTO").as_deref(), read("cuml").as_deref()), (Ok("auto"), Ok("cuml")));
    assert!(["", "cudf,", "auto,cudf", "cudf cuml", "torch"].iter().all(|text| read(text).is_err()));
}

#[test]
fn each_row_has_an_adapter_and_no_import_calls_for_two() {
    let adapters = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/probe/_accelrun/routes");
    let mut seen = std::collections::BTreeSet::new();
    for row in ROWS.iter() {
        assert!(adapters.join(&row.imports[0]).join("__init__.py").exists(), "{}", row.name);
        assert!(row.imports.iter().chain(&row.package).all(|module| seen.insert(module)), "{}", row.name);
    }
    assert!(!seen.is_empty());
}
