//! Keeps credentials off the command line of a job or a container, which every user of a machine can read.

use std::ffi::OsString;

use anyhow::Result;

use crate::launch::Variable;
use crate::support::error::refusal;
use crate::support::{text, urls};

/// Holds the flags that have credentials, as a JSON list.
pub const VARIABLE: &str = "_ACCELRUN_SECRET_FLAGS";
/// Stands in the place of each.
const PLACEHOLDER: &str = "--secret-flag";

/// The flags that one accelrun hands to another, which end where the program's words begin.
fn handed_over(words: &mut [OsString]) -> impl Iterator<Item = &mut OsString> {
    let flags = words.iter_mut().skip_while(|word| *word != "--flags-only");
    flags.take_while(|word| word.as_encoded_bytes().starts_with(b"--"))
}

/// Takes the flags with credentials out of these words, and returns the variable that holds them.
pub fn hide(words: &mut [OsString]) -> Option<Variable> {
    let secret = handed_over(words).filter(|word| urls::has_secret(&text::lossy(word)));
    let taken: Vec<_> = secret.map(|word| text::lossy(std::mem::replace(word, PLACEHOLDER.into()))).collect();
    (!taken.is_empty()).then(|| (VARIABLE, Some(serde_json::json!(taken).to_string().into())))
}

/// Puts them back, at the far end.
pub fn reveal(words: &mut [OsString]) -> Result<()> {
    let held = std::env::var(VARIABLE).unwrap_or_default();
    let mut flags = serde_json::from_str::<Vec<String>>(&held).unwrap_or_default().into_iter();
    for word in handed_over(words).filter(|word| *word == PLACEHOLDER) {
        let lost = || {
            refusal(
                format!("an option with a password was sent in {VARIABLE}, and that variable did not arrive"),
                "let the job have your variables, or install beforehand with --cuda cu12 or cu13",
            )
        };
        *word = flags.next().ok_or_else(lost)?.into();
    }
    Ok(())
}
