//! uv's own settings: which indexes they name, and which of them an install must not see.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::support::files::{self, MIB};
use crate::support::text;

/// How the names begin of the settings that say where packages come from, and how they are built.
/// The rest of `[pip]` is about what a command writes, where, and for which interpreter.
const ABOUT_SOURCES: [&str; 22] = [
    "allow-insecure-host",
    "build-constraint",
    "cache-",
    "concurrent-",
    "config-settings",
    "constraint-dependencies",
    "dependency-metadata",
    "exclude-newer",
    "extra-build-",
    "extra-index-url",
    "find-links",
    "http",
    "index",
    "keyring-provider",
    "link-mode",
    "native-tls",
    "no-b",
    "no-index",
    "only-binary",
    "prerelease",
    "system-certs",
    "torch-backend",
];
/// These count only outside `[pip]`.
const GLOBAL: [&str; 4] = ["offline", "no-cache", "no-proxy", "override-dependencies"];

/// None for a file that says nothing to uv.
fn read(file: &Path) -> Option<Value> {
    let root = Value::Table(files::read_text(file, MIB).ok()?.parse().ok()?);
    if file.ends_with("pyproject.toml") { root.get("tool")?.get("uv").cloned() } else { Some(root) }
}

/// The files that uv may find from the working folder: the nearest, and those of workspaces above it.
fn project_files() -> Vec<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let (mut found, mut has_nearest) = (Vec::new(), false);
    let candidates =
        here.ancestors().flat_map(|folder| [folder.join("uv.toml"), folder.join("pyproject.toml")]);
    for file in candidates.filter(|file| file.is_file()) {
        // uv may read what cannot be read here, or pass over it and look further.
        let is_opaque =
            || !files::read_text(&file, MIB).is_ok_and(|text| text.parse::<toml::Table>().is_ok());
        let settings = read(&file);
        let is_read =
            settings.as_ref().map_or_else(is_opaque, |uv| !has_nearest || uv.get("workspace").is_some());
        has_nearest |= settings.is_some();
        if is_read {
            found.push(file);
        }
    }
    found
}

/// A file that uv would find, and that another user could have written.
pub fn untrusted_file() -> Option<PathBuf> {
    project_files().into_iter().find(|file| files::others_can_replace(file))
}

/// The tables of uv's files, the strongest first, each with its folder.
pub struct UvSettings(Vec<(Table, PathBuf)>);

impl UvSettings {
    pub fn read() -> Self {
        let project = if untrusted_file().is_some() { Vec::new() } else { project_files() };
        let global = [
            files::xdg("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("uv/uv.toml")),
            Some("/etc/uv/uv.toml".into()),
        ];
        let all = match files::path_variable("UV_CONFIG_FILE") {
            Some(named) => vec![named],
            None if files::path_variable("UV_NO_CONFIG").is_some() => Vec::new(),
            None => project.into_iter().chain(global.into_iter().flatten()).collect(),
        };
        let with_folder = |file: PathBuf| {
            Some((read(&file)?.as_table()?.clone(), std::path::absolute(files::folder_of(&file)).ok()?))
        };
        Self(all.into_iter().filter_map(with_folder).collect())
    }

    /// Each file's top level, and its `[pip]`.
    fn tables(&self) -> impl Iterator<Item = &Table> {
        self.0.iter().flat_map(|(uv, _)| std::iter::once(uv).chain(uv.get("pip").and_then(Value::as_table)))
    }

    pub fn indexes(&self) -> Vec<String> {
        let variables = ["UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL"]
            .map(|name| std::env::var(name).unwrap_or_default());
        let mut found: Vec<_> =
            variables.iter().flat_map(|list| list.split_whitespace()).map(str::to_owned).collect();
        for table in self.tables() {
            let listed = table.get("index").and_then(Value::as_array).into_iter().flatten();
            // An explicit index serves only the packages that name it.
            let general = listed.filter(|index| index.get("explicit").and_then(Value::as_bool) != Some(true));
            let urls = general.filter_map(|index| index.get("url")).chain(table.get("index-url"));
            found.extend(urls.filter_map(Value::as_str).map(str::to_owned));
        }
        found
    }

    pub fn decides_prereleases(&self) -> bool {
        files::path_variable("UV_PRERELEASE").is_some()
            || self.tables().any(|table| table.contains_key("prerelease"))
    }

    /// A uv.toml to use in place of the user's files, where those have settings about output.
    /// No flag undoes such a setting as `target`, which would put the packages elsewhere.
    pub fn without_output_settings(&self) -> Option<String> {
        let is_about_sources = |key: &str| ABOUT_SOURCES.iter().any(|start| key.starts_with(start));
        let pip_tables = self.0.iter().filter_map(|(uv, _)| uv.get("pip")?.as_table());
        let mut keys = pip_tables
            .flat_map(Table::keys)
            .chain(self.0.iter().flat_map(|(uv, _)| uv.keys()).filter(|key| key.starts_with("upgrade")));
        keys.find(|key| !is_about_sources(key))?;
        let (mut top, mut pip) = (Table::new(), Table::new());
        for (uv, folder) in &self.0 {
            merge(&mut top, uv, folder, &|key| is_about_sources(key) || GLOBAL.contains(&key));
            if let Some(own) = uv.get("pip").and_then(Value::as_table) {
                merge(&mut pip, own, folder, &is_about_sources);
            }
        }
        top.insert("pip".to_owned(), pip.into());
        Some(top.to_string())
    }
}

/// As uv merges its files: the first value stands, and lists add up.
fn merge(merged: &mut Table, weaker: &Table, folder: &Path, is_wanted: &dyn Fn(&str) -> bool) {
    for (key, value) in weaker.iter().filter(|(key, _)| is_wanted(key)) {
        let mut value = value.clone();
        if ["index", "index-url", "extra-index-url", "find-links", "cache-dir"].contains(&key.as_str()) {
            anchor(&mut value, folder);
        }
        match (merged.get_mut(key), value) {
            (Some(Value::Array(stronger)), Value::Array(more)) => stronger.extend(more),
            (Some(_), _) => {}
            (None, value) => drop(merged.insert(key.clone(), value)),
        }
    }
}

/// Makes the paths in a value start from the folder of its file.
fn anchor(value: &mut Value, folder: &Path) {
    match value {
        Value::String(place) if !place.contains("://") => *place = text::lossy(folder.join(&*place)),
        Value::Array(items) => items.iter_mut().for_each(|item| anchor(item, folder)),
        Value::Table(index) => index.get_mut("url").into_iter().for_each(|url| anchor(url, folder)),
        _ => {}
    }
}
