//! Tells from a wheel's name which version it holds, and whether a Python can install it.

use super::Python;

/// The parts of the name that a URL ends with: the package, its version, and last the three tags.
fn parts(url: &str) -> Option<Vec<&str>> {
    let name = url.split(['?', '#']).next()?.rsplit('/').next()?.strip_suffix(".whl")?;
    Some(name.split('-').collect())
}

/// It also reads the name of a source archive.
pub fn version(url: &str) -> Option<String> {
    let of_sources = || url.strip_suffix(".tar.gz")?.rsplit('-').next();
    Some(parts(url).and_then(|parts| parts.get(1).copied()).or_else(of_sources)?.replace("%2B", "+"))
}

/// The first wheel that fits, or else the source archive.
pub fn fitting<'a>(urls: &'a [String], python: &Python) -> Option<&'a String> {
    let minor = |tag: &str| tag.strip_prefix("cp3")?.parse::<u64>().ok();
    let own_minor = python.version().release().get(1).copied();
    let own_abi =
        format!("cp3{}{}", own_minor.unwrap_or_default(), if python.free_threaded { "t" } else { "" });
    let system = match python.markers.sys_platform() {
        "darwin" => "macosx",
        _ if python.glibc.is_some() => "manylinux",
        _ => "musllinux",
    };
    let fits = |url: &&String| {
        let parts = parts(url).unwrap_or_default();
        let [.., language, abi, platform] = parts[..] else { return false };
        let is_for_python = match abi {
            "none" => language.ends_with("py3") || minor(language) == own_minor,
            "abi3" => minor(language) <= own_minor && !python.free_threaded,
            _ => abi == own_abi,
        };
        let is_for_system =
            platform.starts_with(system) || (platform.starts_with("linux") && system != "macosx");
        let is_for_machine =
            platform.ends_with(python.markers.platform_machine()) || platform.ends_with("universal2");
        is_for_python && (platform == "any" || (is_for_system && is_for_machine))
    };
    urls.iter().find(fits).or_else(|| urls.iter().find(|url| parts(url).is_none()))
}

#[test]
fn a_wheel_is_chosen_by_its_tags() {
    let urls =
        ["cp311-cp311-manylinux2014_x86_64", "cp312-cp312-win_amd64", "cp312-cp312-manylinux_2_28_aarch64"]
            .into_iter()
            .chain(["cp312-cp312-manylinux_2_17_x86_64.manylinux2014_x86_64", "cp313-abi3-linux_x86_64"]);
    let urls = urls
        .map(|tags| format!("https://h/a-1.0%2Bx-{tags}.whl"))
        .chain(["https://h/a-1.0.tar.gz".to_owned()]);
    let urls = Vec::from_iter(urls);
    let chosen = ["3.12", "3.14", "3.10"].map(|version| fitting(&urls, &Python::example(version, &[])));
    assert_eq!(chosen, [3, 4, 5].map(|at| urls.get(at)));
    assert_eq!([&urls[0], &urls[5]].map(|url| version(url).unwrap()), ["1.0+x", "1.0"]);
}
