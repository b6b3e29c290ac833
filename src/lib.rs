//! The implementation of the `accelrun` command. It is no library, and offers no API.

mod cli;
mod doctor;
mod env;
mod gpu;
mod launch;
mod profile;
mod python;
mod report;
mod resolve;
mod script;
mod settings;
mod support;
mod target;
#[cfg(test)]
mod testing;

#[doc(hidden)]
pub use cli::main;

#[test]
fn a_module_imports_only_from_those_above_it_in_the_manual() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = manual.lines().skip_while(|line| !line.starts_with("| Module")).skip(2);
    let flow: Vec<_> = rows.map_while(|row| row.split('`').nth(1)).collect();
    let folders = support::files::entries(root.join("src")).filter(|entry| entry.path().is_dir());
    for module in folders {
        let place = flow.iter().position(|name| *name == module.file_name()).expect("a row in the table");
        for (file, _) in support::files::walk(&module.path(), &|_| true) {
            let source = std::fs::read_to_string(&file).unwrap_or_default();
            let later = flow[place + 1..].iter().find(|later| source.contains(&format!("crate::{later}")));
            assert_eq!(later, None, "{}", file.display());
        }
    }
}
