//! One HTML page that needs nothing else, and runs no script.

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
