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
            // Some logs end their lines with CR alone. The last byte may be the first half of a CRLF.
            let last_return =
                || memchr::memrchr(b'\r', &buffer[..filled - 1]).filter(|_| filled > LONGEST_LINE);
            let last_end = memchr::memrchr(b'\n', &buffer[fresh..filled]).map(|at| fresh + at);
            last_end.or_else(last_return).map_or(0, |at| at + 1)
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
        let sign = if reader.is_attentive() { Some(0) } else { signs.find(text).map(|sign| sign.start()) };
        let Some(sign) = sign else { return };
        let end = memchr::memchr2(b'\n', b'\r', &text[sign..]).map_or(text.len(), |at| sign + at);
        let returns = text[end..].iter().take_while(|byte| **byte == b'\r').count();
        // In a line that ends in LF, an earlier CR is a progress bar's, and the line's label precedes it.
        let (start, next) = match text.get(end + returns) {
            Some(b'\n') => (memchr::memrchr(b'\n', &text[..sign]), end + returns + 1),
            _ => (memchr::memrchr2(b'\n', b'\r', &text[..sign]), end + 1),
        };
        let start = start.map_or(0, |at| at + 1).max(end.saturating_sub(LONGEST_LINE));
        let line = &*String::from_utf8_lossy(&text[start..end]);
        // A log that was copied from a web page has no-break spaces.
        if line.contains(['\x1b', '\u{a0}']) {
            reader.line(&anstream::adapter::strip_str(line).to_string().replace('\u{a0}', " "));
        } else {
            reader.line(line);
        }
        text = text.get(next..).unwrap_or_default();
    }
}
