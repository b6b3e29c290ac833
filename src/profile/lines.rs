//! Streams a log of any size in constant memory, and passes over what cannot matter.

use std::io::{self, Read};

use regex::bytes::Regex;

const BUFFER: usize = 256 << 10;
/// Of a longer line only the end is kept: a title may follow any output that lacks a newline.
pub const LONGEST_LINE: usize = 64 << 10;

pub trait Reader {
    fn line(&mut self, line: &str);
    /// Whether every line matters just now, and not only those that hold a sign.
    fn is_attentive(&self) -> bool;
}

/// The input as UTF-8, whatever byte order mark it has.
pub fn decoded<'a>(input: impl Read + 'a) -> impl Read + 'a {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

pub fn scan(mut input: impl Read, signs: &Regex, reader: &mut impl Reader) -> io::Result<()> {
    let mut buffer = vec![0; BUFFER];
    let mut filled = 0;
    loop {
        let read = match input.read(&mut buffer[filled..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            read => read?,
        };
        let fresh = filled;
        filled += read;
        let whole = if read == 0 {
            filled
        } else {
            memchr::memrchr(b'\n', &buffer[fresh..filled]).map_or(0, |at| fresh + at + 1)
        };
        scan_lines(&buffer[..whole], signs, reader);
        if read == 0 {
            return Ok(());
        }
        let kept = whole.max(filled.saturating_sub(LONGEST_LINE));
        buffer.copy_within(kept..filled, 0);
        filled -= kept;
    }
}

fn scan_lines(mut text: &[u8], signs: &Regex, reader: &mut impl Reader) {
    while !text.is_empty() {
        if !reader.is_attentive() {
            let Some(sign) = signs.find(text) else { return };
            text = &text[memchr::memrchr(b'\n', &text[..sign.start()]).map_or(0, |at| at + 1)..];
        }
        let end = memchr::memchr(b'\n', text).unwrap_or(text.len());
        let line = String::from_utf8_lossy(&text[end.saturating_sub(LONGEST_LINE)..end]);
        let line = line.trim_end_matches('\r');
        // A log that was copied from a web page has no-break spaces.
        if line.contains(['\x1b', '\u{a0}']) {
            reader.line(&anstream::adapter::strip_str(line).to_string().replace('\u{a0}', " "));
        } else {
            reader.line(line);
        }
        text = text.get(end + 1..).unwrap_or_default();
    }
}
