//! Finds the imports in Python source. It never fails: Python is the judge of syntax.

#[derive(Debug, Default, PartialEq)]
pub struct Imports {
    /// Dotted names, with leading dots where relative. `from a import b` gives `a` and `a.b`.
    pub modules: Vec<String>,
    /// Those of them that a line at the left margin imports, and so are no part of a function or a `try`.
    pub unconditional: Vec<String>,
    /// Whether it imports by a name that is computed, or changes where imports are looked for.
    pub dynamic: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    /// A name, dots included.
    Word(&'a str),
    Text(&'a str),
    /// A newline outside brackets is `;`.
    Mark(u8),
    /// It follows the newline before an indented line.
    Indent,
}

fn tokens(source: &str) -> Vec<Token<'_>> {
    let bytes = source.as_bytes();
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.' || byte >= 0x80;
    let (mut found, mut at, mut depth) = (Vec::new(), 0, 0usize);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        at += match byte {
            b'#' => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            b'\\' if rest.get(1) == Some(&b'\n') => 2,
            b'\'' | b'"' => {
                let (body, length) = string_at(rest);
                found.push(Token::Text(source.get(at + body.start..at + body.end).unwrap_or_default()));
                length
            }
            _ if in_word(byte) => {
                let length = rest.iter().position(|byte| !in_word(*byte)).unwrap_or(rest.len());
                found.push(Token::Word(source.get(at..at + length).unwrap_or_default()));
                length
            }
            _ => {
                match byte {
                    b'(' => depth += 1,
                    b')' => depth = depth.saturating_sub(1),
                    _ => {}
                }
                if byte == b'\n' && depth == 0 {
                    found.push(Token::Mark(b';'));
                    found.extend(matches!(rest.get(1), Some(b' ' | b'\t')).then_some(Token::Indent));
                } else if !byte.is_ascii_whitespace() {
                    found.push(Token::Mark(byte));
                }
                1
            }
        };
    }
    found
}

/// The body and the whole length of the string literal that `bytes` begins with.
fn string_at(bytes: &[u8]) -> (std::ops::Range<usize>, usize) {
    let fence = if bytes.starts_with(&[bytes[0]; 3]) { &bytes[..3] } else { &bytes[..1] };
    let mut at = fence.len();
    while at < bytes.len() && !(fence.len() == 1 && bytes[at] == b'\n') {
        if bytes[at..].starts_with(fence) {
            return (fence.len()..at, at + fence.len());
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (0..0, at.min(bytes.len()))
}

/// The names in `a as b, (c, d)`.
fn listed<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut expects_name = true;
    for token in tokens {
        match token {
            Token::Word("import" | "from") | Token::Text(_) => break,
            Token::Word(name) if expects_name => {
                names.push(*name);
                expects_name = false;
            }
            Token::Mark(b',') => expects_name = true,
            Token::Word(_) | Token::Mark(b'(') => {}
            Token::Mark(_) | Token::Indent => break,
        }
    }
    names
}

pub fn scan(source: &str) -> Imports {
    use Token::{Indent, Mark, Text, Word};
    let tokens = tokens(source);
    let mut imports = Imports::default();
    let mut is_indented = false;
    for (at, token) in tokens.iter().enumerate() {
        is_indented = *token == Indent || (is_indented && *token != Mark(b';'));
        let known = imports.modules.len();
        let (Word(word), before, after) = (token, &tokens[..at], &tokens[at + 1..]) else { continue };
        match (word.rsplit('.').next().unwrap_or_default(), before, after) {
            ("import", [.., Word("from"), Word(package)], _) => {
                let dot = if package.ends_with('.') { "" } else { "." };
                imports.modules.push((*package).to_owned());
                imports.modules.extend(listed(after).iter().map(|name| format!("{package}{dot}{name}")));
            }
            ("import", ..) => imports.modules.extend(listed(after).into_iter().map(str::to_owned)),
            (
                "import_module" | "__import__" | "importorskip",
                _,
                [Mark(b'('), Text(name), Mark(b')' | b','), ..],
            ) => {
                imports.modules.push((*name).to_owned());
            }
            (
                "import_module" | "__import__" | "run_path" | "run_module" | "spec_from_file_location",
                _,
                [Mark(b'('), ..],
            )
            | ("run", [.., Mark(b';') | Indent, Mark(b'%')], _) => imports.dynamic = true,
            _ => {
                imports.dynamic |=
                    ["exec", "sys.path.insert", "sys.path.append", "sys.path.extend"].contains(word)
            }
        }
        if !is_indented {
            imports.unconditional.extend_from_slice(&imports.modules[known..]);
        }
    }
    imports
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_import_is_found() {
        let source = "import a.b as c, d\nif x: import e; from f import (g as h,\n  i)\nfrom . import j\n\
                      import \\\n k\nimportlib.import_module('l')\n%time import m";
        assert_eq!(scan(source).modules, ["a.b", "d", "e", "f", "f.g", "f.i", ".", ".j", "k", "l", "m"]);
        assert!(!scan(source).dynamic);
    }

    #[test]
    fn strings_and_comments_hold_no_imports() {
        let source = "'''\nimport a\n'''\n# import b\nx = \"it's \\\" import c\"\n!echo don't\nimport d";
        assert_eq!(scan(source).modules, ["d"]);
    }

    #[test]
    fn a_computed_name_hides_imports() {
        for source in [
            "import_module(name)",
            "__import__('a' + b)",
            "sys.path.append('..')",
            "exec(code)",
            "\n%run other.py",
        ] {
            assert!(scan(source).dynamic, "{source}");
        }
    }

    #[test]
    fn fuzz_imports() {
        crate::testing::fuzz::text(
            "(import |from |'''|['\"\\\\\n#().,]|é|\\PC){0,30}",
            &[&crate::testing::data("workloads/mixed.py")],
            |source| {
                scan(source);
            },
        );
    }
}
