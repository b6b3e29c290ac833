//! A file for each format.

pub mod github;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod terminal;

use crate::support::text;

/// Text with no credentials and no control characters: what every format starts from.
fn clean(raw: &str) -> String {
    text::printable(&text::redact(raw)).into_owned()
}

/// A bar of whole blocks. Anything above nothing gets one.
fn bar(fraction: f64, width: usize) -> String {
    "█".repeat(((fraction * width as f64).ceil() as usize).min(width))
}
