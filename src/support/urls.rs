//! The two things that are asked of a URL: which local file it names, and what of it may be stored.

use std::path::{Path, PathBuf};

use url::Url;

pub const PYPI: &str = "https://pypi.org/simple";

/// Query values that are plainly no secret, as in `?raw=true`.
const HARMLESS: [&str; 3] = ["", "1", "true"];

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
        let (rest, fragment) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let authority = rest.split('/').next().unwrap_or_default();
        let (login, location) = rest.split_at(authority.rfind('@').map_or(0, |at| at + 1));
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
    fn secrets_go_and_their_names_stay() {
        for (url, stored) in [
            ("https://me:pw@h/a.whl?token=abc&raw=true#sha256=0", "https://h/a.whl?raw=true#sha256=0"),
            ("https://h/a.whl?abc", "https://h/a.whl"),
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
