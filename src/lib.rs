//! The implementation of the `accelrun` command. It is no library, and offers no API.

mod cli;
mod config;
mod discover;
mod doctor;
mod env;
mod launch;
mod plan;
mod profile;
mod remote;
mod report;
mod run;
mod spark;
mod support;
#[cfg(test)]
mod testing;

#[doc(hidden)]
pub use cli::main;

#[test]
fn a_module_imports_only_from_those_above_it_in_the_manual() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = std::fs::read_to_string(root.join("docs/contributing/architecture.md")).unwrap();
    let lines = manual.lines().skip_while(|line| !line.starts_with("| Module")).skip(2);
    let rows: Vec<Vec<_>> = lines
        .map_while(|line| Some(line.split('|').nth(1)?.split('`').skip(1).step_by(2).collect()))
        .collect();
    for (file, _) in support::files::walk(&root.join("src"), &|_| true) {
        let module = file.strip_prefix(root.join("src")).unwrap().with_extension("");
        let is_list_of_modules = ["lib", "main", "spark/mod"].iter().any(|name| module.as_os_str() == *name);
        if file.extension().is_none_or(|kind| kind != "rs") || is_list_of_modules {
            continue;
        }
        let row = rows.iter().position(|names| names.iter().any(|name| module.starts_with(name)));
        let later = rows[row.expect("each module has a row in the table") + 1..].iter().flatten();
        let source = std::fs::read_to_string(&file).unwrap();
        let imported =
            later.into_iter().find(|name| source.contains(&format!("crate::{}", name.replace('/', "::"))));
        assert_eq!(imported, None, "{}", file.display());
    }
}
