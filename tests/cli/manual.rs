//! The manual: its tutorial works, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::*;

#[test]
fn the_tutorials_commands_work_and_its_cure_removes_the_reason() {
    let sandbox = Sandbox::with_rapids();
    let mut follow = sandbox.command(&*RAPIDS);
    let steps =
        follow.arg(project("tests/data/follow_tutorial.py")).args([ACCELRUN, "400"]).ran().ok().json();
    let [version, first, cured, verified, compared] = serde_json::from_value::<[String; 5]>(steps).unwrap();
    assert!(version.starts_with("accelrun "), "{version}");
    assert!(first.contains("`criterion='entropy'` is the same measure"), "{first}");
    assert!(cured.contains("accuracy 0.") && !cured.contains("criterion"), "{cured}");
    assert!(verified.contains("accuracy 0."), "{verified}");
    assert!(compared.contains("the whole process"), "{compared}");
}

fn pages() -> Vec<PathBuf> {
    let folders =
        ["", "docs", "docs/guides", "docs/reference", "docs/contributing", "examples", "examples/slurm"];
    let files = folders.iter().flat_map(|folder| fs::read_dir(project(folder)).unwrap());
    files.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref())).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
    };
    fs::read_to_string(page).unwrap().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_to_a_heading_in_it() {
    let mut links = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.starts_with("https://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there =
                path.exists() && (anchor.is_empty() || anchors(&path).iter().any(|one| one == anchor));
            assert!(is_there, "{}: {target}", page.display());
            links += 1;
        }
    }
    assert!(links > 50, "only {links} links were found");
}
