//! The values that options take, read the way people type them.

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::urls::IndexUrl;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum DeviceChoice {
    #[default]
    Auto,
    // This is the name that PyTorch and XGBoost give it.
    #[value(alias = "cuda")]
    Gpu,
    Cpu,
}

/// A file that a run reads. It has to be mounted in a container, and sent to another machine.
#[derive(Clone, Debug, PartialEq)]
pub struct InputPath(pub PathBuf);

/// A file that a run writes. It has to be mounted in a container, and written here after a run elsewhere.
#[derive(Clone, Debug, PartialEq)]
pub struct OutputPath(pub PathBuf);

impl Deref for InputPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Deref for OutputPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum InstallerChoice {
    #[default]
    Auto,
    Uv,
    Pip,
}

/// The suffix of a RAPIDS wheel: the major version of CUDA that it was built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cuda {
    Cu11 = 11,
    Cu12 = 12,
    Cu13 = 13,
}

impl Cuda {
    pub const ALL: [Self; 3] = [Self::Cu11, Self::Cu12, Self::Cu13];

    pub fn major(self) -> u8 {
        self as u8
    }
}

impl fmt::Display for Cuda {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cu{}", self.major())
    }
}

impl FromStr for Cuda {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_ascii_lowercase();
        let number = text.strip_prefix("cuda").or_else(|| text.strip_prefix("cu")).unwrap_or(&text);
        // `cu124` is how PyTorch writes 12.4.
        let minor_follows = |rest: &str| rest.len() <= 1 || rest.starts_with('.');
        let fits = |cuda: &Self| {
            let rest = number.trim_start_matches([' ', '-']).strip_prefix(&cuda.major().to_string());
            rest.is_some_and(|rest| {
                minor_follows(rest) && rest.chars().all(|c| c.is_ascii_digit() || ".x".contains(c))
            })
        };
        Self::ALL.into_iter().find(fits).ok_or_else(|| "expected cu11, cu12 or cu13".to_owned())
    }
}

/// A RAPIDS release: a year and a month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Release {
    pub year: u8,
    pub month: u8,
}

impl Release {
    /// The release that a package version belongs to. Placeholders such as `0.0.0a0` have none.
    pub fn of_version(version: &str) -> Option<Self> {
        let mut parts = version.split('.').map(str::parse::<u8>);
        let (year, month) = (parts.next()?.ok()?, parts.next()?.ok()?);
        ((21..100).contains(&year) && (1..=12).contains(&month)).then_some(Self { year, month })
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.year, self.month)
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_start_matches(['v', 'V']);
        match Self::of_version(text) {
            Some(release) if text.ends_with(".1") && release.month == 1 => Err(format!(
                "there is no such release; for October write {}.10, in quotes in YAML",
                release.year
            )),
            Some(release)
                if text.split('.').skip(2).all(|patch| patch == "*" || patch == "0" || patch == "00") =>
            {
                Ok(release)
            }
            _ => Err("expected a year and a month, such as 26.10; --lock pins patch versions".to_owned()),
        }
    }
}

impl TryFrom<String> for Release {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Release> for String {
    fn from(release: Release) -> Self {
        release.to_string()
    }
}

pub fn percent(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').trim_end();
    match number.parse::<f64>() {
        Ok(value) if value > 0.0 && value < 1.0 && !text.contains('%') => Err(format!(
            "this could be a fraction or a percentage: write {}% or {value}%",
            (value * 1e4).round() / 100.0
        )),
        Ok(value) if (0.0..=100.0).contains(&value) => Ok(value),
        _ => Err("expected a percentage from 0 to 100, such as 90%".to_owned()),
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(366 * 86_400);
    let parsed = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text.to_ascii_lowercase()).ok(),
    };
    let sensible = parsed.filter(|duration| !duration.is_zero() && *duration <= LONGEST);
    sensible.ok_or_else(|| "expected a duration such as 90s, 10m or 1h30m, of at most a year".to_owned())
}

/// NVIDIA's index, or a mirror of it. None where the user has turned it off.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct IndexChoice(pub Option<IndexUrl>);

impl IndexChoice {
    /// As the option takes it, credentials included.
    pub fn as_typed(&self) -> &str {
        self.0.as_ref().map_or("none", IndexUrl::with_credentials)
    }
}

pub fn index(text: &str) -> Result<IndexChoice, String> {
    match url::Url::parse(text) {
        _ if text.eq_ignore_ascii_case("none") => Ok(IndexChoice(None)),
        Ok(url) if ["http", "https", "file"].contains(&url.scheme()) => {
            Ok(IndexChoice(Some(IndexUrl::new(url))))
        }
        Err(_) if text.contains('@') => {
            Err("expected a URL. In its password, write / as %2F, # as %23 and ? as %3F".to_owned())
        }
        _ => Err("expected an http, https or file URL, or `none`".to_owned()),
    }
}

/// A script's name in place of a file's means that the option has swallowed the script.
pub fn no_script(path: PathBuf) -> Result<PathBuf, String> {
    let is_script = |extension: &std::ffi::OsStr| {
        ["py", "ipynb"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    if path.extension().is_some_and(is_script) {
        return Err("this option takes the FILE to write, and would overwrite that script".to_owned());
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuda_is_read_as_people_type_it() {
        for text in ["12", "12.4", "CU12", "cuda12", "cu124", "12.x", "CUDA 12.4.1"] {
            assert_eq!(text.parse(), Ok(Cuda::Cu12), "{text}");
        }
        for text in ["", "10", "1", "cu14", "1234", "12beta"] {
            assert!(text.parse::<Cuda>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_release_is_a_year_and_a_month() {
        for text in ["26.2", "26.02", "v26.02", "26.2.*"] {
            assert_eq!(text.parse::<Release>().unwrap().to_string(), "26.02");
        }
        assert!("26.1".parse::<Release>().unwrap_err().contains("26.10"));
        assert!(["26", "26.13", "0.6", "26.10.2"].iter().all(|text| text.parse::<Release>().is_err()));
    }

    #[test]
    fn a_fraction_is_not_taken_for_a_percentage() {
        assert_eq!((percent("90%"), percent("90"), percent("0.5 %")), (Ok(90.0), Ok(90.0), Ok(0.5)));
        assert!(percent("0.9").unwrap_err().contains("90%"));
        assert!(["NaN", "101", "-1"].iter().all(|text| percent(text).is_err()));
    }

    #[test]
    fn durations_default_to_seconds() {
        assert_eq!(duration("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(duration("1H30M"), Ok(Duration::from_secs(5400)));
        assert!(["0", "-1", "inf", "1e300", "soon"].iter().all(|text| duration(text).is_err()));
    }

    #[test]
    fn fuzz_option_values() {
        crate::testing::fuzz::text(
            "(cu|v|[0-9]{1,20}|[.%hms -]|\\PC){0,6}",
            &["1h30m", "90%", "cu12.4", "26.02", "https://a:b@c/d"],
            |text| {
                let _ = (
                    text.parse::<Cuda>(),
                    text.parse::<Release>(),
                    percent(text),
                    duration(text),
                    index(text),
                );
            },
        );
    }
}
