//! HTML that needs nothing else, and runs no script: a whole page, or the output of a notebook's cell.

use anyhow::Result;
use askama::Template;

use super::{clean, spans};
use crate::report::page::{Block, Page, Share, Tone};
use crate::support::text::seconds;

#[derive(Template)]
#[template(path = "page.html")]
struct Html<'a> {
    page: &'a Page,
}

#[derive(Template)]
#[template(path = "cell.html")]
struct CellOutput<'a> {
    page: &'a Page,
    line: &'a str,
    is_open: bool,
}

fn class(tone: &Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Caution => "caution",
        Tone::Bad => "bad",
    }
}

fn total(shares: &[Share]) -> f64 {
    shares.iter().map(|share| share.seconds).sum()
}

fn time(value: impl std::borrow::Borrow<f64>) -> String {
    seconds(*value.borrow())
}

pub fn render(page: &Page) -> Result<String> {
    Ok(Html { page }.render()?)
}

/// `line` is all that shows until the user opens it.
pub fn render_for_a_cell(page: &Page, line: &str, is_open: bool) -> Result<String> {
    Ok(CellOutput { page, line, is_open }.render()?)
}
