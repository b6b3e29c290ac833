//! Errors that carry their exit status and the next step as data.

use std::fmt;

use super::ui;

pub const USAGE: u8 = 2;
pub const GATE_FAILED: u8 = 123;
pub const TIMED_OUT: u8 = 124;
pub const REFUSED: u8 = 125;

#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub message: String,
    pub hint: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

/// The user asked for something that makes no sense.
pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> anyhow::Error {
    Failure { status: USAGE, message: message.into(), hint: hint.into() }.into()
}

/// The request makes sense, and cannot be carried out here.
pub fn refusal(message: impl Into<String>, hint: impl Into<String>) -> anyhow::Error {
    Failure { status: REFUSED, message: message.into(), hint: hint.into() }.into()
}

pub fn hint(error: &anyhow::Error) -> Option<String> {
    if let Some(failure) = error.downcast_ref::<Failure>() {
        return Some(failure.hint.clone());
    }
    use std::io::ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    let cause = error.chain().find_map(|cause| cause.downcast_ref::<std::io::Error>())?;
    let advice = match cause.kind() {
        StorageFull | QuotaExceeded => "free some space (`accelrun env prune`), or choose another disk",
        PermissionDenied | ReadOnlyFilesystem => "check the permissions of that path, or choose another",
        _ => return None,
    };
    Some(format!("{advice}; ACCELRUN_CACHE_DIR moves accelrun's store"))
}

/// Prints an error with its hint, and returns its exit status.
pub fn show(error: &anyhow::Error) -> u8 {
    ui::labelled(ui::BAD, "error", &format!("{error:#}"));
    if let Some(hint) = hint(error) {
        ui::labelled(ui::HINT, "hint", &hint);
    }
    status(error)
}

pub fn status(error: &anyhow::Error) -> u8 {
    error.downcast_ref::<Failure>().map_or(REFUSED, |failure| failure.status)
}
