//! Inline script metadata (PEP 723).

use std::path::Path;

use anyhow::Result;
use pep440_rs::VersionSpecifiers;
use serde::Deserialize;
use toml::Spanned;

use super::requirements::UvTable;
use crate::config::TomlFile;
use crate::discover::python::requirement::Requirement;
use crate::support::error::usage;
use crate::support::files;

const OPENING: &str = "# /// script";
const CLOSING: &str = "# ///";

#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub dependencies: Vec<Requirement>,
    pub requires_python: Option<VersionSpecifiers>,
    /// As in `Requested::options`.
    pub indexes: Vec<String>,
    /// The block itself, for its `[tool.accelrun]`.
    pub toml_file: Option<TomlFile>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Fields {
    #[serde(default)]
    dependencies: Vec<Spanned<String>>,
    requires_python: Option<VersionSpecifiers>,
    #[serde(default)]
    tool: Tools,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tools {
    uv: UvTable,
}

impl Metadata {
    pub fn read(source: &str, path: &Path) -> Result<Self> {
        let Some(toml) = block(source).map_err(|(line, problem, hint)| {
            usage(format!("{}, line {line}: {problem}", path.display()), hint)
        })?
        else {
            return Ok(Self::default());
        };
        let toml_file = TomlFile { path: path.to_owned(), toml, under_tool: true };
        let fields: Fields = toml_file.parse()?;
        let parse = |text: &Spanned<String>| {
            let invalid = |problem: String| {
                toml_file.error(text.span().start, &format!("invalid dependency `{text}`"), &problem)
            };
            let wanted = Requirement::parse(text.get_ref()).map_err(invalid)?;
            fields.tool.uv.redirect(wanted, files::folder_of(path)).map_err(invalid)
        };
        let dependencies = fields.dependencies.iter().map(parse).collect::<Result<Vec<_>>>()?.concat();
        let indexes = fields.tool.uv.general_indexes(files::folder_of(path));
        Ok(Self {
            dependencies,
            indexes,
            requires_python: fields.requires_python,
            toml_file: Some(toml_file),
        })
    }
}

/// The block's TOML, after as many blank lines as keep its line numbers the script's.
fn block(source: &str) -> Result<Option<String>, (usize, &'static str, &'static str)> {
    if !source.contains(OPENING) {
        return Ok(None);
    }
    let lines: Vec<_> = source.lines().map(str::trim_end).collect();
    // One that is not closed is no block.
    let openings = lines.iter().enumerate().filter(|(_, line)| **line == OPENING);
    let mut blocks = openings.filter_map(|(start, _)| {
        let comments = lines[start + 1..].iter().take_while(|line| **line == "#" || line.starts_with("# "));
        let comments = Vec::from_iter(comments);
        Some((start, comments.iter().rposition(|line| **line == CLOSING)?, comments))
    });
    let Some((start, length, comments)) = blocks.next() else { return Ok(None) };
    if let Some((second, ..)) = blocks.next() {
        return Err((second + 1, "a second block of inline metadata", "merge the two blocks"));
    }
    let body: Vec<_> = comments[..length].iter().map(|line| line.get(2..).unwrap_or_default()).collect();
    Ok(Some("\n".repeat(start + 1) + &body.join("\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: &str) -> Result<Metadata> {
        Metadata::read(source, Path::new("s.py"))
    }

    #[test]
    fn the_block_gives_dependencies_and_a_python() {
        let source = "#!/bin/env python\n# /// script\n# requires-python = '>=3.11'\n#\n# dependencies = ['rich<15']\n# ///\n";
        let metadata = read(source).unwrap();
        assert_eq!(metadata.dependencies[0].name, "rich");
        assert_eq!(metadata.requires_python.unwrap().to_string(), ">=3.11");
    }

    #[test]
    fn uvs_sources_say_where_a_dependency_comes_from() {
        let source = "# /// script\n# dependencies = ['a[x]>=1', 'b', 'C_d']\n# [tool.uv.sources]\n\
                      # a = { git = 'https://h/a', tag = 'v1' }\n# c-d = { index = 'own' }\n\
                      # b = [{ url = 'https://h/b.whl', marker = \"sys_platform == 'linux'\" }]\n\
                      # [[tool.uv.index]]\n# name = 'own'\n# url = 'https://h/simple'\n# ///\n";
        let found = read(source).unwrap().dependencies;
        assert_eq!(
            found.iter().map(ToString::to_string).collect::<Vec<_>>(),
            [
                "a[x] @ git+https://h/a@v1",
                "b @ https://h/b.whl ; sys_platform == 'linux'",
                "b ; sys_platform != 'linux'",
                "C_d"
            ]
        );
        assert_eq!(found[3].index.as_ref().unwrap().url, "https://h/simple");
        assert!(read(&source.replace("name = 'own'", "name = 'other'")).is_err());
    }

    #[test]
    fn errors_name_the_line_of_the_script() {
        let error = |source| read(source).unwrap_err().to_string();
        assert!(
            error("\n# /// script\n# dependencies = [\n# 'a b']\n# ///")
                .starts_with("s.py, line 4: invalid dependency")
        );
        assert!(error("# /// script\n# dependecies = []\n# ///").starts_with("s.py, line 2: unknown field"));
    }

    #[test]
    fn a_block_that_is_not_closed_is_no_block() {
        let unclosed = "text = '''\n# /// script\n# dependencies = ['a']\n'''\n";
        assert_eq!(read(unclosed).unwrap().dependencies, []);
        let found = read(&format!("{unclosed}# /// script\n# dependencies = ['b']\n# ///")).unwrap();
        assert_eq!(found.dependencies[0].name, "b");
    }

    #[test]
    fn fuzz_inline_metadata() {
        crate::testing::fuzz::text(
            "(# /// script\n|# ///\n|# |#|\n|dependencies ?=|[\\[\\]'a]|é){0,16}",
            &[
                "# /// script\n# requires-python = '>=3.11'\n# dependencies = ['a<2']\n# [tool.accelrun]\n# ///\n",
            ],
            |source| {
                let _ = read(source);
            },
        );
    }
}
