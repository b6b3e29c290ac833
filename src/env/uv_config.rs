//! uv's own settings, as far as they name indexes.

use std::path::{Path, PathBuf};

use toml::Value;

use crate::support::files::{self, MIB};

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

pub fn indexes() -> Vec<String> {
    let variables = ["UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL"]
        .map(|name| std::env::var(name).unwrap_or_default());
    let mut found: Vec<_> =
        variables.iter().flat_map(|list| list.split_whitespace()).map(str::to_owned).collect();
    let project = if untrusted_file().is_some() { Vec::new() } else { project_files() };
    let global = [
        files::path_variable("UV_CONFIG_FILE"),
        files::xdg("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("uv/uv.toml")),
        Some("/etc/uv/uv.toml".into()),
    ];
    for uv in project.into_iter().chain(global.into_iter().flatten()).filter_map(|file| read(&file)) {
        for table in std::iter::once(&uv).chain(uv.get("pip")) {
            let listed = table.get("index").and_then(Value::as_array).into_iter().flatten();
            let urls = listed.filter_map(|index| index.get("url")).chain(table.get("index-url"));
            found.extend(urls.filter_map(Value::as_str).map(str::to_owned));
        }
    }
    found
}
