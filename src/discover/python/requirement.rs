//! A PEP 508 requirement, kept with the text that it was written as.

use std::fmt;
use std::path::{Path, PathBuf};

use pep440_rs::{Operator, Version, VersionSpecifiers, release_specifiers_to_ranges};
use pep508_rs::{ExtraName, MarkerTree, VerbatimUrl, VersionOrUrl};

use super::Python;
use crate::support::urls;

const LONGEST: usize = 2000;
/// The marker parser recurses on brackets.
const MOST_BRACKETS: usize = 32;
/// It also builds a diagram that can double with every two clauses of these kinds.
const MOST_CHOICES: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    /// Normalised.
    pub name: String,
    pub extras: Vec<String>,
    target: Option<VersionOrUrl<VerbatimUrl>>,
    marker: MarkerTree,
    text: String,
    /// Such as `sha256:00ff`. The file that is installed has to have one of them.
    pub hashes: Vec<String>,
    /// The only index that it may come from.
    pub index: Option<Index>,
    pub editable: bool,
    /// The addresses of its version's files, where a lock has those in place of an index.
    pub files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Index {
    /// uv finds an index's credentials by its name.
    pub name: String,
    pub url: String,
}

impl Requirement {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        check_parsable(text)?;
        let parsed: pep508_rs::Requirement =
            text.parse().map_err(|error: pep508_rs::Pep508Error| error.message.to_string())?;
        Ok(Self {
            name: parsed.name.to_string(),
            extras: parsed.extras.iter().map(ToString::to_string).collect(),
            target: parsed.version_or_url,
            marker: parsed.marker,
            text: text.to_owned(),
            hashes: Vec::new(),
            index: None,
            editable: false,
            files: Vec::new(),
        })
    }

    pub fn of_folder(name: &str, folder: &Path, editable: bool) -> Result<Self, String> {
        let url = urls::of_path(folder).ok_or_else(|| format!("there is no folder {}", folder.display()))?;
        Self::parse(name)?.at(&url, editable)
    }

    /// The name with its extras.
    fn head(&self) -> String {
        if self.extras.is_empty() {
            self.name.clone()
        } else {
            format!("{}[{}]", self.name, self.extras.join(","))
        }
    }

    /// Any version of the same package, with the same extras.
    pub fn in_any_version(&self) -> Self {
        let (hashes, files) = (Vec::new(), Vec::new());
        Self { target: None, marker: MarkerTree::TRUE, text: self.head(), hashes, files, ..self.clone() }
    }

    /// The same package, from a URL.
    pub fn at(&self, url: &str, editable: bool) -> Result<Self, String> {
        let moved = Self::parse(&format!("{} @ {url}", self.head()))?;
        Ok(Self { editable, ..moved.under(self.marker.clone()) })
    }

    /// The same, from that of its `files` which fits.
    pub fn as_its_file(&self, python: &Python) -> Self {
        let moved = super::wheels::fitting(&self.files, python).and_then(|url| self.at(url, false).ok());
        moved.map_or_else(|| self.clone(), |moved| moved.with_hashes(self.hashes.clone()))
    }

    pub fn with_hashes(self, hashes: Vec<String>) -> Self {
        Self { hashes, ..self }
    }

    pub fn on_index(self, index: Option<Index>) -> Self {
        Self { index, ..self }
    }

    fn under(&self, marker: MarkerTree) -> Self {
        let bare = if self.marker.is_true() {
            &self.text
        } else {
            self.text.rsplit_once(';').map_or("", |(bare, _)| bare)
        };
        let condition = marker.try_to_string().map(|marker| format!(" ; {marker}")).unwrap_or_default();
        Self { text: format!("{}{condition}", bare.trim_end()), marker, ..self.clone() }
    }

    /// This requirement where a marker holds, and where it does not, unless that is nowhere.
    pub fn split_by(&self, marker: Option<&str>) -> Result<(Self, Option<Self>), String> {
        let Some(marker) = marker else { return Ok((self.clone(), None)) };
        let condition = Self::parse(&format!("a; {marker}"))?;
        let opposite = Self { marker: condition.marker.negate(), ..condition.clone() };
        Ok((self.within(&condition).unwrap_or_else(|| self.under(MarkerTree::FALSE)), self.within(&opposite)))
    }

    /// This requirement where the other's marker holds too, unless that is nowhere.
    pub fn within(&self, other: &Self) -> Option<Self> {
        let mut both = self.marker.clone();
        both.and(other.marker.clone());
        (!both.is_false()).then(|| self.under(both))
    }

    /// Whether the two ask for the same, however they are spelt.
    pub fn means(&self, other: &Self) -> bool {
        self.name == other.name && Self { text: other.text.clone(), ..self.clone() } == *other
    }

    pub fn check_hashes(&self) -> Result<(), String> {
        let is_plain = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric());
        let is_hash = |hash: &String| {
            hash.split_once(':').is_some_and(|(kind, value)| is_plain(kind) && is_plain(value))
        };
        if !self.hashes.iter().all(is_hash) {
            Err("write a hash as --hash=sha256:DIGITS".to_owned())
        } else if !self.hashes.is_empty() && self.version().is_none() && self.url().is_none() {
            Err("a hash belongs to one version: pin it with ==".to_owned())
        } else {
            Ok(())
        }
    }

    /// As a line of a requirements file, for a machine that its marker applies to.
    pub fn line(&self) -> String {
        match self.url().filter(|_| self.editable) {
            Some(url) => format!("-e {url}{}", &self.head()[self.name.len()..]),
            None => self.hashes.iter().fold(self.text.clone(), |line, hash| format!("{line} --hash={hash}")),
        }
    }

    /// The same for a file that accelrun reads back.
    pub fn line_with_index(&self) -> String {
        self.line()
            + &self
                .index
                .as_ref()
                .map(|index| format!(" --index={}={}", index.name, index.url))
                .unwrap_or_default()
    }

    /// The one version that it pins.
    pub fn version(&self) -> Option<String> {
        match &self.specifiers()?[..] {
            [only] if *only.operator() == Operator::Equal => Some(only.version().to_string()),
            _ => None,
        }
    }

    /// The local folder that it is built from.
    pub fn folder(&self) -> Option<PathBuf> {
        urls::local_path(&self.url()?).filter(|path| path.is_dir())
    }

    pub fn applies(&self, python: &Python, extras: &[String]) -> bool {
        let extras: Vec<ExtraName> = extras.iter().filter_map(|extra| extra.parse().ok()).collect();
        self.marker.evaluate(&python.markers, &extras)
    }

    pub fn specifiers(&self) -> Option<&VersionSpecifiers> {
        match &self.target {
            Some(VersionOrUrl::VersionSpecifier(specifiers)) => Some(specifiers),
            _ => None,
        }
    }

    pub fn url(&self) -> Option<String> {
        match &self.target {
            Some(VersionOrUrl::Url(url)) => Some(url.to_string()),
            _ => None,
        }
    }

    pub fn accepts(&self, version: &str) -> bool {
        self.specifiers().is_none_or(|specifiers| allows(specifiers, version))
    }

    /// Whether some version meets both this and `other`.
    pub fn overlaps(&self, other: &VersionSpecifiers) -> bool {
        self.specifiers().is_none_or(|own| {
            !release_specifiers_to_ranges(own.clone())
                .is_disjoint(&release_specifiers_to_ranges(other.clone()))
        })
    }

    /// The name and versions alone, as a constraints file takes them.
    pub fn as_constraint(&self) -> Option<String> {
        self.specifiers().map(|specifiers| bounded(&self.name, specifiers))
    }
}

/// Refuses what would make pep508_rs panic, or take all memory.
fn check_parsable(text: &str) -> Result<(), String> {
    if text.contains(|c: char| c.is_control() && c != '\t') {
        return Err("expected one line with no control characters; a file in UTF-16 needs a byte order mark"
            .to_owned());
    } else if text.len() > LONGEST || text.matches('(').count() > MOST_BRACKETS {
        return Err(format!("expected at most {LONGEST} characters and {MOST_BRACKETS} brackets"));
    }
    let head = text.split(['@', ';', '<', '>', '=', '!', '~', '(']).next().unwrap_or_default();
    let mut names = head.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    let marker = text.split_once(';').map_or("", |(_, marker)| marker);
    let choices = marker.split(|c: char| !c.is_alphanumeric()).filter(|word| ["extra", "in"].contains(word));
    if names.any(|name| name.ends_with(['-', '_', '.'])) {
        Err("a name has to end in a letter or a digit".to_owned())
    } else if !marker.is_ascii() {
        Err("what follows `;` has to be ASCII: look for curly quotes".to_owned())
    } else if choices.count() > MOST_CHOICES {
        Err(format!("expected at most {MOST_CHOICES} clauses with `extra` or `in`"))
    } else if text.contains("18446744073709551615") {
        Err("a number in it is too large".to_owned())
    } else {
        Ok(())
    }
}

/// A requirement on these versions of a package, as one word.
pub fn bounded(name: &str, versions: &VersionSpecifiers) -> String {
    format!("{name}{versions}").replace(' ', "")
}

pub fn allows(specifiers: &VersionSpecifiers, version: &str) -> bool {
    version.parse::<Version>().is_ok_and(|version| specifiers.contains(&version))
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_normalised_and_ranges_compared() {
        let wanted = Requirement::parse("Scikit_Learn >=1.4, <1.6 ; python_version > '3'").unwrap();
        assert_eq!(wanted.as_constraint().unwrap(), "scikit-learn>=1.4,<1.6");
        assert!(wanted.overlaps(&">=1.5".parse().unwrap()) && !wanted.overlaps(&">=1.6".parse().unwrap()));
    }

    #[test]
    fn a_second_line_cannot_ride_along() {
        assert!(Requirement::parse("rich\n--index-url=http://elsewhere").is_err());
    }

    #[test]
    fn what_the_parser_cannot_take_is_refused() {
        let pairs: Vec<_> = (0..30).map(|n| format!("extra=='a{n}' and extra=='z{n}'")).collect();
        for (text, problem) in [
            ("a; os_name == 'a' bé".to_owned(), "ASCII"),
            (format!("a~=1.{}.0", u64::MAX), "too large"),
            (format!("a; {}", pairs.join(" or ")), "at most 24 clauses"),
            ("a[b-]".to_owned(), "has to end"),
            ("a\t\x1b".to_owned(), "one line"),
        ] {
            assert!(Requirement::parse(&text).unwrap_err().contains(problem), "{text}");
        }
        assert!(Requirement::parse("a @ file:///données ; os_name == 'posix'").is_ok());
    }

    #[test]
    fn fuzz_requirement() {
        crate::testing::fuzz::text(
            "(a|1|9{20}|[-_.\\[\\],;@()' *]|==|~=|<| and |extra|python_version|file:/|é){0,14}",
            &[
                "a[b,c]>=1.0,<2,!=1.5.*,~=1.2; python_version >= '3.9' and (extra == 'b' or os_name in 'posix')",
                "a @ https://h/a.whl",
            ],
            |text| {
                if let Ok(wanted) = Requirement::parse(text) {
                    let _ = (
                        wanted.accepts("1.0"),
                        wanted.overlaps(&"<2".parse().unwrap()),
                        wanted.as_constraint(),
                    );
                    wanted.applies(&Python::example("3.12", &[]), &["b".to_owned()]);
                }
            },
        );
    }
}
