//! Package indexes: the user's own, and whether one answers.

use std::time::Duration;

use super::pip_config::PipConfig;
use super::uv_config;
use crate::discover::python::Python;
use crate::support::command;
use crate::support::urls::{self, IndexUrl};

/// Name resolution knows no time limit of its own.
const TIME_LIMIT: Duration = Duration::from_secs(6);

/// Why the index does not answer, if it does not.
pub fn is_reachable(index: &IndexUrl, python: &Python) -> Result<(), String> {
    let index = index.with_credentials();
    if let Some(folder) = urls::local_path(index) {
        return if folder.is_dir() { Ok(()) } else { Err("there is no such folder".to_owned()) };
    }
    let mut url = url::Url::parse(index).map_err(|error| error.to_string())?;
    let _ = (url.set_password(None), url.set_username(""));
    let pip = PipConfig::read(python);
    let is_trusted =
        pip.list("trusted-host").any(|host| Some(host) == url.host_str() || host == url.authority());
    let question = serde_json::json!({
        "url": url.as_str(),
        "cert": pip.value("cert"),
        "proxy": pip.value("proxy"),
        "trusted": is_trusted,
    });
    let check = duct::cmd!(&python.executable, "-I", "-c", include_str!("reach.py"))
        .env("_ACCELRUN_INDEX", question.to_string());
    let answer = command::ask(&check, TIME_LIMIT).map_err(|error| error.to_string())?;
    if answer.succeeded() { Ok(()) } else { Err(answer.complaint()) }
}

/// The indexes that an install would use, NVIDIA's aside.
pub fn user_indexes(python: &Python, with_uv: bool) -> Vec<IndexUrl> {
    let own = if with_uv { uv_config::UvSettings::read().indexes() } else { Vec::new() };
    if !own.is_empty() {
        return own.into_iter().map(IndexUrl::new).collect();
    }
    let pip = PipConfig::read(python);
    let main = pip.value("index-url").unwrap_or(urls::PYPI);
    std::iter::once(main).chain(pip.list("extra-index-url")).map(IndexUrl::new).collect()
}
