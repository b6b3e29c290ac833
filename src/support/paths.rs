//! Arithmetic on paths, without looking at the disk.

use std::path::{Component, Path, PathBuf};

/// An absolute path without `.` and `..`.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(tidy.pop()),
            part => tidy.push(part),
        }
    }
    tidy
}

/// The path without `.`, if it stays below the folder that it starts from.
pub fn downward(path: &Path) -> Option<PathBuf> {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    parts.map(|part| matches!(part, Component::Normal(_)).then_some(part)).collect()
}

pub fn shared_start(a: &Path, b: &Path) -> PathBuf {
    a.components().zip(b.components()).take_while(|(a, b)| a == b).map(|(part, _)| part).collect()
}

/// The way from one absolute path to another.
pub fn route(from: &Path, to: &Path) -> PathBuf {
    let shared = shared_start(from, to).components().count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let route: PathBuf = up.chain(to.components().skip(shared)).collect();
    if route.as_os_str().is_empty() { ".".into() } else { route }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn a_route_leads_there(from in "(/[ab]){1,4}", to in "(/[ab]){1,4}") {
            let (from, to) = (Path::new(&from), Path::new(&to));
            proptest::prop_assert_eq!(tidy(&from.join(route(from, to))), to);
        }

        #[test]
        fn a_downward_path_stays_below(path in "(/|\\.|a){0,10}") {
            let stays = |path: PathBuf| tidy(&Path::new("/x/y").join(path)).starts_with("/x/y");
            proptest::prop_assert!(downward(Path::new(&path)).is_none_or(stays));
        }
    }
}
