//! For a terminal or a CI log. Prose wraps, and names never do.

use anstyle::Style;

use super::{bar, clean};
use crate::report::page::{Block, Page, Row, Shown, Tone};
use crate::support::text;
use crate::support::ui::{self, paint};

const ROWS_PER_BLOCK: usize = 12;

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => ui::BOLD,
        Tone::Good => ui::GOOD,
        Tone::Caution => ui::CAUTION,
        Tone::Bad => ui::BAD,
    }
}

pub struct Terminal {
    /// None where lines may be of any length.
    pub width: Option<usize>,
    /// Whether to show every row, and the folded blocks.
    pub everything: bool,
}

impl Terminal {
    pub fn render(&self, page: &Page) -> String {
        let mut out =
            format!("{} {}\n", paint(ui::BOLD, "accelrun:"), paint(style(page.tone), &page.verdict));
        out.extend(page.context.iter().map(|line| format!("  {}\n", paint(ui::DIM, line))));
        let mut closing = String::new();
        for block in page.blocks.iter().filter(|block| !block.is_empty()) {
            let heading = |tone, title: &str| format!("\n{}\n", paint(style(tone), title));
            match block {
                Block::Rows { title, shown: Shown::OnRequest, .. } if !self.everything => {
                    closing += &format!("{}\n", paint(ui::DIM, &format!("{title} (-v lists them)")))
                }
                Block::Rows { title, tone, rows, .. } => out += &(heading(*tone, title) + &self.rows(rows)),
                Block::Shares(title, shares) => {
                    let parts: Vec<_> = shares
                        .iter()
                        .map(|share| format!("{} {}", share.label, text::seconds(share.seconds)))
                        .collect();
                    let total = text::seconds(shares.iter().map(|share| share.seconds).sum());
                    closing += &self.labelled("", ui::BOLD, &format!("{title} {total}:"), &parts.join(", "));
                }
                Block::Pairs(title, pairs) => {
                    out += &heading(Tone::Plain, title);
                    let room = self.width.unwrap_or(80).saturating_sub(36).clamp(10, 40);
                    for pair in pairs {
                        out += &format!(
                            "  {}  {}\n",
                            paint(ui::BOLD, &pair.name),
                            paint(style(pair.tone), &pair.remark)
                        );
                        out.extend(pair.bars().map(|(side, words, fraction)| {
                            format!("    {side} {} {words}\n", bar(fraction, room))
                        }));
                    }
                }
                Block::Listing(title, lines) => {
                    out += &heading(Tone::Caution, title);
                    out.extend(lines.iter().map(|line| format!("  {}\n", clean(line))));
                }
                Block::Source(..) => {}
            }
        }
        closing += &self.remarks(page, |_| true);
        if !closing.is_empty() && out.contains("\n\n") {
            out.push('\n');
        }
        out + &closing
    }

    /// Only what has gone wrong, or may have.
    pub fn render_quietly(&self, page: &Page) -> String {
        let blocks = page.blocks.iter().filter(|block| !block.is_empty()).filter_map(|block| match block {
            Block::Rows { title, tone, rows, shown: Shown::Always } => {
                Some(format!("{}\n{}", paint(style(*tone), title), self.rows(rows)))
            }
            _ => None,
        });
        blocks.chain([self.remarks(page, |tone| matches!(tone, Tone::Bad | Tone::Caution))]).collect()
    }

    fn remarks(&self, page: &Page, is_wanted: impl Fn(Tone) -> bool) -> String {
        let wanted = page.remarks.iter().filter(|(tone, ..)| is_wanted(*tone));
        wanted
            .map(|(tone, label, remark)| self.labelled("", style(*tone), &format!("{label}:"), remark))
            .collect()
    }

    fn rows(&self, rows: &[Row]) -> String {
        let shown = &rows[..if self.everything { rows.len() } else { rows.len().min(ROWS_PER_BLOCK) }];
        let widest = |cell: &dyn Fn(&Row) -> Option<String>| {
            shown.iter().filter_map(cell).map(|text| text.chars().count()).max().unwrap_or(0)
        };
        let name_width = widest(&|row| Some(clean(&row.name)));
        let widths: Vec<_> =
            (0..shown[0].cells.len()).map(|at| widest(&|row| row.cells.get(at).cloned())).collect();
        let mut out = String::new();
        for row in shown {
            let cells: String =
                row.cells.iter().zip(&widths).map(|(cell, width)| format!("  {cell:>width$}")).collect();
            out += format!("  {:name_width$}{cells}", clean(&row.name)).trim_end();
            out.push('\n');
            out.extend(
                row.details
                    .iter()
                    .map(|(label, detail)| self.labelled("    ", ui::DIM, &format!("{label:3}"), detail)),
            );
        }
        if shown.len() < rows.len() {
            out += &format!(
                "  {}\n",
                paint(ui::DIM, &format!("and {} more (-v lists them)", rows.len() - shown.len()))
            );
        }
        out
    }

    fn labelled(&self, indent: &str, label_style: Style, label: &str, words: &str) -> String {
        let hanging = indent.len() + label.chars().count() + 1;
        let room = self.width.map_or(usize::MAX, |width| width.saturating_sub(hanging).max(20));
        let options = textwrap::Options::new(room)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .word_separator(textwrap::WordSeparator::AsciiSpace);
        let lines = textwrap::wrap(&clean(words), options.wrap_algorithm(textwrap::WrapAlgorithm::FirstFit))
            .join(&format!("\n{:hanging$}", ""));
        format!("{indent}{} {lines}\n", paint(label_style, label))
    }
}
