//! What is asked of a URL: which local file it names, and what of it may be shown or stored.

use std::fmt;
use std::path::{Path, PathBuf};

use url::Url;

pub const PYPI: &str = "https://pypi.org/simple";
pub const PYPIS_FILES: &str = "https://files.pythonhosted.org/";

/// Query values that are plainly no secret, as in `?raw=true`.
const HARMLESS: [&str; 3] = ["", "1", "true"];

/// The address of a package index. It prints with its credentials hidden, and cannot be serialized.
#[derive(Clone, PartialEq)]
pub struct IndexUrl(String);

impl IndexUrl {
    pub fn new(url: impl Into<String>) -> Self {
        Self(url.into())
    }

    /// For handing it to the program that is to connect.
    pub fn with_credentials(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for IndexUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&redact(&self.0))
    }
}

impl fmt::Debug for IndexUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The place of the `@` that ends the login, in the text that follows `://`.
///
/// People write passwords with `/`, `@`, `#` or spaces in them, which a URL parser would take for their end.
fn login_end(text: &str) -> Option<usize> {
    /// A login that holds spaces is taken to be no longer than this.
    const LONGEST_WITH_SPACES: usize = 128;
    fn authority(text: &str) -> &str {
        text.split(|c: char| "/?#\"'`,)".contains(c) || c.is_whitespace()).next().unwrap_or_default()
    }
    let is_host = |name: &str| name.contains(['.', '[']) || name.starts_with("localhost");
    let text = text.split("://").next()?.lines().next()?;
    let word = text.split(char::is_whitespace).next()?;
    let before_path = word.split('/').next()?;
    let Some((name, rest)) = before_path.split_once(':').filter(|(name, _)| !name.contains(['?', '[']))
    else {
        return before_path.rfind('@');
    };
    let port = authority(rest);
    let is_port = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    if is_port && is_host(name) && !rest.contains('@') {
        return name.rfind('@');
    }
    let reach = if is_port { word.len() } else { word.len().max(LONGEST_WITH_SPACES) };
    let signs = || text.match_indices('@').map(|(at, _)| at).take_while(|at| *at < reach);
    let precedes_host = |at: &usize| {
        let host = authority(&text[at + 1..]);
        *at > name.len() && !host.contains('@') && is_host(host)
    };
    let in_word = || signs().take_while(|at| *at < word.len());
    in_word().find(precedes_host).or_else(|| in_word().last()).or_else(|| signs().next())
}

/// Hides the login and the query of every URL in a text: index URLs carry tokens in both places.
pub fn redact(text: &str) -> String {
    let is_end = |c: char| c.is_whitespace() || "\"'`".contains(c);
    let mut shown = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find("://") {
        shown.push_str(&rest[..at + 3]);
        rest = &rest[at + 3..];
        if let Some(end) = login_end(rest) {
            shown.push_str("****");
            rest = &rest[end..];
        }
        let path_end = rest.find(|c| is_end(c) || c == '?' || c == ',').unwrap_or(rest.len());
        let inner_url = rest[..path_end].find("://");
        let (place, after) = rest.split_at(inner_url.unwrap_or(path_end));
        shown.push_str(place);
        rest = after;
        if rest.starts_with('?') {
            shown.push_str("?****");
            rest = &rest[rest.find(is_end).unwrap_or(rest.len())..];
        }
    }
    shown + rest
}

pub fn has_secret(text: &str) -> bool {
    redact(text) != text
}

/// The path of a `file:` URL.
pub fn local_path(url: &str) -> Option<PathBuf> {
    Url::parse(url).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// The URL of a file or folder that exists.
pub fn of_path(path: &Path) -> Option<String> {
    Url::from_file_path(path.canonicalize().ok()?).ok().map(String::from)
}

/// A URL cut into five parts, as it was written: the `url` crate would escape a `${NAME}` in it.
struct Parts<'a> {
    scheme: &'a str,
    login: &'a str,
    location: &'a str,
    query: &'a str,
    fragment: &'a str,
}

impl<'a> Parts<'a> {
    fn of(url: &'a str) -> Self {
        let (scheme, rest) = url.split_once("://").unwrap_or(("", url));
        let (login, rest) = rest.split_at(login_end(rest).map_or(0, |at| at + 1));
        let (rest, fragment) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
        let (location, query) = rest.split_once('?').unwrap_or((rest, ""));
        Self { scheme, login, location, query, fragment }
    }

    /// Only what cannot be a secret is kept. `${NAME}` is the name of one, which the installer fills in.
    fn storable(&self) -> String {
        let Self { scheme, login, location, query, fragment } = *self;
        let is_named = |secret: &str| secret.starts_with("${") && secret.ends_with('}');
        let password = login.trim_end_matches('@').rsplit(':').next().unwrap_or_default();
        let login =
            if is_named(password) || (scheme.ends_with("ssh") && !login.contains(':')) { login } else { "" };
        let is_kept = |pair: &&str| {
            pair.split_once('=').is_some_and(|(_, value)| is_named(value) || HARMLESS.contains(&value))
        };
        let query = query.split('&').filter(is_kept).collect::<Vec<_>>().join("&");
        format!("{scheme}://{login}{location}{}{query}{fragment}", if query.is_empty() { "" } else { "?" })
    }
}

pub fn without_secrets(url: &str) -> String {
    Parts::of(url).storable()
}

/// `url` with the `${NAME}` that `written` has in its login and its query, and with no secret itself.
pub fn with_variables_of(url: &str, written: &str) -> String {
    let Parts { login, query, .. } = Parts::of(written);
    Parts { login, query, ..Parts::of(url) }.storable()
}

/// Whether two URLs name one package, whatever their logins, queries, extras and commits.
pub fn same_place(first: &str, second: &str) -> bool {
    let place = |url| Parts::of(url).location.split(['@', '[', ' ']).next();
    place(first) == place(second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_url_is_a_path() {
        assert_eq!(local_path("file:///a%20b"), Some("/a b".into()));
        assert_eq!(local_path("http://localhost:8080/simple"), None);
    }

    #[test]
    fn credentials_are_hidden_wherever_they_stand() {
        for (text, shown) in [
            ("at https://me:p@ss@host/simple now", "at https://****@host/simple now"),
            ("'http://host/x?token=abc' b", "'http://host/x?****' b"),
            ("https://host?token=x, and", "https://host?**** and"),
            ("a://t@h/x,b://u:v@i/y", "a://****@h/x,b://****@i/y"),
            ("s3://KEY:a/b@bucket/data", "s3://****@bucket/data"),
            ("s3://KEY:12/b@bucket/data", "s3://****@bucket/data"),
            ("https://me:a b#c?d@host/simple", "https://****@host/simple"),
            ("https://me@corp.com:p@s/s@h.io/x", "https://****@h.io/x"),
            ("git+https://me:pw@h.io/repo@v1", "git+https://****@h.io/repo@v1"),
            ("https://token@h.io:8443/repo@v1", "https://****@h.io:8443/repo@v1"),
            ("https://proxy/https://me:pw@h.io/", "https://proxy/https://****@h.io/"),
        ] {
            assert_eq!(redact(text), shown);
            assert_eq!(redact(shown), shown);
        }
        for harmless in [
            "git+https://host/repo@v1",
            "http://localhost:8080/repo@v1",
            "http://cache:8080/simple is run by me@h.io",
            "http://[::1]:80/a@b",
            "file:///a:b/c@d",
        ] {
            assert_eq!(redact(harmless), harmless);
        }
        let index = IndexUrl::new("https://me:a/b@h/simple");
        assert_eq!(format!("{index} {index:?}"), "https://****@h/simple https://****@h/simple");
    }

    #[test]
    fn secrets_go_and_their_names_stay() {
        for (url, stored) in [
            ("https://me:pw@h/a.whl?token=abc&raw=true#sha256=0", "https://h/a.whl?raw=true#sha256=0"),
            ("https://h/a.whl?abc", "https://h/a.whl"),
            ("https://me:a/b#c@h/a.whl", "https://h/a.whl"),
            ("https://me:${PW}@h/a.whl?token=${T}", "https://me:${PW}@h/a.whl?token=${T}"),
            ("https://${ME}:pw@h/a.whl", "https://h/a.whl"),
            ("git+ssh://git@h/r@v1", "git+ssh://git@h/r@v1"),
            ("file:///a@b/c", "file:///a@b/c"),
        ] {
            assert_eq!(without_secrets(url), stored);
        }
        assert_eq!(
            with_variables_of("git+https://h/r@0a1b", "git+https://${T}@h/r@main"),
            "git+https://${T}@h/r@0a1b"
        );
        assert!(
            same_place("git+https://h/r@0a1b", "-e git+https://t@h/r[x]")
                && !same_place("a://h/r", "a://h/s")
        );
    }
}
