//! Python source as text. What is wrong with its bytes is for Python to say.

use std::path::Path;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};
use lazy_regex::bytes_regex_captures;

use crate::support::files::{self, MIB};

pub const LIMIT: u64 = 64 * MIB;

pub fn read(path: &Path) -> Result<String> {
    Ok(decode(&files::read(path, LIMIT)?))
}

/// One of the first two lines may name the encoding.
pub fn decode(bytes: &[u8]) -> String {
    let named = bytes_regex_captures!(r"(?-u)\A(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)", bytes)
        .and_then(|(_, name)| {
            let name = String::from_utf8_lossy(name).to_lowercase().replace('_', "-");
            // These are Python's own names for them.
            let name = match name.as_str() {
                "latin-1" => "latin1",
                "cp932" => "shift-jis",
                "cp936" => "gbk",
                "cp949" => "euc-kr",
                "cp950" => "big5",
                name => name,
            };
            Encoding::for_label_no_replacement(name.as_bytes())
        });
    files::decode(bytes, named.unwrap_or(UTF_8)).0
}

#[test]
fn a_script_is_read_in_the_encoding_that_it_names() {
    for (encoding, text) in [
        (encoding_rs::SHIFT_JIS, "#!/usr/bin/python\n# -*- coding: cp932 -*-\ntitle = '一覧表'"),
        (encoding_rs::GBK, "# coding=GBK\n# 读取数据"),
        (encoding_rs::WINDOWS_1252, "# coding: latin_1\n# Größe"),
        (UTF_8, "\n\n# coding: latin-1\n# é表"),
    ] {
        assert_eq!(decode(&encoding.encode(text).0), text);
    }
}

#[test]
fn fuzz_decoding() {
    crate::testing::fuzz::bytes("(coding|[#:=\r\n ]|é){0,4}", &[b"# coding: gbk\r\n\xff"], |bytes| {
        assert!(!decode(bytes).contains('\r'));
    });
}
