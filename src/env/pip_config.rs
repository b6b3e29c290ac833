//! pip's settings for indexes and the network. uv reads none of them, so they are handed on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::discover::python::Python;
use crate::support::files::{self, MIB};

const INDEX_KEYS: [&str; 3] = ["index-url", "extra-index-url", "find-links"];
const OTHER_KEYS: [&str; 6] = ["no-index", "trusted-host", "cert", "client-cert", "proxy", "pre"];

#[derive(Default)]
pub struct PipConfig(BTreeMap<String, String>);

impl PipConfig {
    pub fn read(python: &Python) -> Self {
        let home = files::path_variable("HOME").map(|home| home.join(".pip/pip.conf"));
        let user = files::xdg("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("pip/pip.conf"));
        let named = files::path_variable("PIP_CONFIG_FILE");
        let is_off = named.as_ref().is_some_and(|path| path.as_os_str() == "/dev/null");
        let system = ["/etc/xdg/pip/pip.conf", "/etc/pip.conf"].map(|path| Some(PathBuf::from(path)));
        let mut config = Self::default();
        let all = system.into_iter().chain([home, user, Some(python.prefix.join("pip.conf")), named]);
        for file in all.flatten().filter(|_| !is_off) {
            config.add_file(&files::read_text_lossy(&file, MIB).unwrap_or_default());
        }
        for key in INDEX_KEYS.into_iter().chain(OTHER_KEYS) {
            let value = std::env::var(format!("PIP_{}", key.to_uppercase().replace('-', "_"))).ok();
            config.0.extend(value.filter(|value| !value.is_empty()).map(|value| (key.to_owned(), value)));
        }
        config
    }

    fn add_file(&mut self, text: &str) {
        let as_python_reads = ini::ParseOption {
            enabled_quote: false,
            enabled_escape: false,
            enabled_indented_mutiline_value: true,
            ..ini::ParseOption::default()
        };
        let file = ini::Ini::load_from_str_opt(text, as_python_reads).unwrap_or_default();
        for (key, value) in
            ["global", "install"].into_iter().filter_map(|name| file.section(Some(name))).flatten()
        {
            self.0.insert(key.to_lowercase().replace('_', "-"), value.trim().to_owned());
        }
    }

    /// Adds the options of a requirements file that uv passes over in silence.
    pub fn with_lines(mut self, lines: &[String]) -> Self {
        for line in lines {
            if let Some(host) = line.strip_prefix("--trusted-host") {
                self.0
                    .entry("trusted-host".to_owned())
                    .or_default()
                    .extend([" ", host.trim_start_matches('=')]);
            } else if line == "--pre" {
                self.0.insert("pre".to_owned(), "true".to_owned());
            }
        }
        self
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.value(key).unwrap_or_default().split_whitespace()
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.value(key)
            .is_some_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
    }

    /// The index settings, as lines of a requirements file.
    pub fn index_lines(&self) -> Vec<String> {
        // pip passes over a folder that is not there, and uv would stop.
        let is_usable = |key: &str, place: &str| {
            key != "find-links" || place.contains("://") || Path::new(place).exists()
        };
        let lines = INDEX_KEYS.into_iter().flat_map(|key| {
            self.list(key)
                .filter(move |place| is_usable(key, place))
                .map(move |place| format!("--{key} {place}"))
        });
        lines.chain(self.is_on("no-index").then(|| "--no-index".to_owned())).collect()
    }
}

#[test]
fn pips_config_has_sections_and_continued_lines() {
    let mut config = PipConfig::default();
    config.add_file(
        "; A note.\n[global]\nindex_url = https://u:p;w#d@a/\nextra-index-url =\n  https://b/\n  https://c/\n\
         cert: /my files/ca.pem\n[download]\nindex-url = https://d/",
    );
    assert_eq!(
        config.index_lines(),
        ["--index-url https://u:p;w#d@a/", "--extra-index-url https://b/", "--extra-index-url https://c/"]
    );
    assert_eq!(config.value("cert"), Some("/my files/ca.pem"));
}

#[test]
fn fuzz_pip_config() {
    let sample = "[global]\nindex_url = a\nextra-index-url:\n  b\n";
    crate::testing::fuzz::text("(\\[install\\]|no-index|[=:#\n\t ]|é){0,8}", &[sample], |text| {
        PipConfig::default().add_file(text);
    });
}
