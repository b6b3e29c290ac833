//! Package indexes: the user's own, and whether one answers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::uv_config;
use crate::python::Python;
use crate::support::command;
use crate::support::files::{self, MIB};

/// Name resolution knows no time limit of its own.
const TIME_LIMIT: Duration = Duration::from_secs(6);
const PIP_KEYS: [&str; 5] = ["index-url", "extra-index-url", "find-links", "no-index", "trusted-host"];

/// Why the index does not answer, if it does not.
pub fn is_reachable(index: &str, python: &Python) -> Result<(), String> {
    let mut url = url::Url::parse(index).map_err(|error| error.to_string())?;
    if let Ok(folder) = url.to_file_path() {
        return if folder.is_dir() { Ok(()) } else { Err("there is no such folder".to_owned()) };
    }
    let _ = (url.set_password(None), url.set_username(""));
    let check = duct::cmd!(&python.executable, "-I", "-c", include_str!("reach.py"))
        .env("_ACCELRUN_URL", url.as_str());
    let answer = command::ask(&check, TIME_LIMIT).map_err(|error| error.to_string())?;
    if answer.succeeded() { Ok(()) } else { Err(answer.complaint()) }
}

/// pip's index settings as lines of a requirements file, for uv, which reads none of them.
/// Empty where the user has told uv about indexes itself.
pub(super) fn pip_settings_for_uv(python: &Python) -> Vec<String> {
    if !uv_config::indexes().is_empty() {
        return Vec::new();
    }
    let mut lines = Vec::new();
    for (key, value) in pip_settings(python) {
        match key {
            "no-index" if ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()) => {
                lines.push("--no-index".to_owned())
            }
            "no-index" => {}
            // pip passes over a folder that is not there, and uv would stop.
            _ => lines.extend(
                value
                    .split_whitespace()
                    .filter(|place| {
                        key != "find-links" || place.contains("://") || std::path::Path::new(place).exists()
                    })
                    .map(|place| format!("--{key} {place}")),
            ),
        }
    }
    lines
}

/// The indexes that an install would use, NVIDIA's aside.
pub fn user_indexes(python: &Python, with_uv: bool) -> Vec<String> {
    let own = if with_uv { uv_config::indexes() } else { Vec::new() };
    if !own.is_empty() {
        return own;
    }
    let pip = pip_settings(python);
    let main = pip.get("index-url").map_or("https://pypi.org/simple", String::as_str);
    std::iter::once(main)
        .chain(pip.get("extra-index-url").into_iter().flat_map(|list| list.split_whitespace()))
        .map(str::to_owned)
        .collect()
}

fn pip_settings(python: &Python) -> BTreeMap<&'static str, String> {
    let home = files::path_variable("HOME").map(|home| home.join(".pip/pip.conf"));
    let user = files::xdg("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("pip/pip.conf"));
    let named = files::path_variable("PIP_CONFIG_FILE");
    let is_off = named.as_ref().is_some_and(|path| path.as_os_str() == "/dev/null");
    let system = ["/etc/xdg/pip/pip.conf", "/etc/pip.conf"].map(|path| Some(PathBuf::from(path)));
    let mut settings = BTreeMap::new();
    for file in system
        .into_iter()
        .chain([home, user, Some(python.prefix.join("pip.conf")), named])
        .flatten()
        .filter(|_| !is_off)
    {
        read_pip_config(&files::read_text(&file, MIB).unwrap_or_default(), &mut settings);
    }
    for key in PIP_KEYS {
        let value = std::env::var(format!("PIP_{}", key.to_uppercase().replace('-', "_"))).ok();
        settings.extend(value.filter(|value| !value.is_empty()).map(|value| (key, value)));
    }
    settings
}

fn read_pip_config(text: &str, settings: &mut BTreeMap<&'static str, String>) {
    let (mut applies, mut current) = (false, None);
    for line in
        text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with(['#', ';']))
    {
        if line.starts_with('[') {
            (applies, current) = (["[global]", "[install]"].contains(&line.trim()), None);
        } else if let (true, Some(key)) = (line.starts_with([' ', '\t']), current) {
            settings.entry(key).or_default().extend([" ", line.trim()]);
        } else if let Some((key, value)) = line.split_once(['=', ':']).filter(|_| applies) {
            current = PIP_KEYS.into_iter().find(|known| *known == key.trim().replace('_', "-"));
            settings.extend(current.map(|key| (key, value.trim().to_owned())));
        }
    }
}

#[test]
fn pips_config_has_sections_and_continued_lines() {
    let mut settings = BTreeMap::new();
    read_pip_config(
        "[global]\nindex_url = https://a/\nextra-index-url =\n  https://b/\n  https://c/\n[download]\nindex-url = https://d/",
        &mut settings,
    );
    assert_eq!(
        (&settings["index-url"][..], settings["extra-index-url"].trim()),
        ("https://a/", "https://b/ https://c/")
    );
}

#[test]
fn fuzz_pip_config() {
    let sample = "[global]\nindex_url = a\nextra-index-url:\n  b\n";
    crate::testing::fuzz::text("(\\[install\\]|no-index|[=:#\n\t ]|é){0,8}", &[sample], |text| {
        read_pip_config(text, &mut BTreeMap::new())
    });
}
