//! A file for each format.

pub mod github;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod terminal;

use crate::support::{text, urls};

/// Text with no credentials and no control characters: what every format starts from.
fn clean(raw: &str) -> String {
    text::printable(&urls::redact(raw)).into_owned()
}

/// A clean sentence in pieces, each with whether it stood between backticks.
fn spans(raw: &str) -> Vec<(bool, String)> {
    let text = clean(raw);
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return vec![(false, text)];
    }
    text.split('`').enumerate().map(|(at, piece)| (at % 2 == 1, piece.to_owned())).collect()
}

/// A bar of whole blocks. Anything above nothing gets one.
fn bar(fraction: f64, width: usize) -> String {
    "█".repeat(((fraction * width as f64).ceil() as usize).min(width))
}
