//! For a terminal or a CI log. Prose wraps, names never do, and a long report is told more briefly.

use anstyle::Style;

use super::{bar, clean};
use crate::report::page::{Block, Page, Row, Shown, Tone};
use crate::support::text;
use crate::support::ui::{self, paint};

/// Stands for a space at which no line may break.
const GLUE: &str = "\u{a0}";
const LINES_OF_A_SCREEN: usize = 40;
/// The first of these with which a report fits a screen is used.
const BREVITIES: [Brevity; 7] = [
    Brevity { rows: 12, of_a_label: usize::MAX, explains_all: true },
    Brevity { rows: 6, of_a_label: 2, explains_all: true },
    Brevity { rows: 4, of_a_label: 1, explains_all: true },
    Brevity { rows: 4, of_a_label: 1, explains_all: false },
    Brevity { rows: 3, of_a_label: 1, explains_all: false },
    Brevity { rows: 2, of_a_label: 1, explains_all: false },
    Brevity { rows: 1, of_a_label: 1, explains_all: false },
];
const IN_FULL: Brevity = Brevity { rows: usize::MAX, of_a_label: usize::MAX, explains_all: true };

#[derive(Clone, Copy)]
struct Brevity {
    /// The most rows of a block, and the most details of a row that have one label.
    rows: usize,
    of_a_label: usize,
    /// Where this is off, a row has its line beside it, and beneath it only a reason that needs action.
    explains_all: bool,
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => ui::BOLD,
        Tone::Good => ui::GOOD,
        Tone::Caution => ui::CAUTION,
        Tone::Bad => ui::BAD,
    }
}

pub struct Terminal {
    pub width: usize,
    /// Whether to show every row, and the folded blocks.
    pub everything: bool,
}

impl Terminal {
    pub fn render(&self, page: &Page) -> String {
        let mut versions = BREVITIES.iter().map(|brevity| self.render_with(page, *brevity)).peekable();
        while let Some(version) = versions.next().filter(|_| !self.everything) {
            if version.lines().count() <= LINES_OF_A_SCREEN || versions.peek().is_none() {
                return version;
            }
        }
        self.render_with(page, IN_FULL)
    }

    fn render_with(&self, page: &Page, brevity: Brevity) -> String {
        let mut out = self.labelled("", (ui::BOLD, "accelrun:"), style(page.tone), &page.verdict);
        out.extend(page.lead.iter().map(|line| self.labelled(" ", (Style::new(), ""), Style::new(), line)));
        out.extend(page.context.iter().map(|line| self.labelled(" ", (Style::new(), ""), ui::DIM, line)));
        let mut closing = String::new();
        for block in page.blocks.iter().filter(|block| !block.is_empty()) {
            let heading = |tone, title: &str| format!("\n{}\n", paint(style(tone), title));
            match block {
                Block::Rows { title, shown: Shown::OnRequest, .. } if !self.everything => {
                    closing += &self.wrapped("", ui::DIM, &format!("{title} (-v lists them)"));
                }
                Block::Rows { shown: Shown::First(0), .. } if !self.everything => {}
                Block::Rows { title, tone, rows, shown } => {
                    let (rows, brevity) = match shown {
                        _ if self.everything => (&rows[..], brevity),
                        Shown::First(number) => (&rows[..rows.len().min(*number)], brevity),
                        Shown::Whole | Shown::Always => (&rows[..], BREVITIES[0]),
                        Shown::ByDefault | Shown::OnRequest => (&rows[..], brevity),
                    };
                    let more = match rows.len().saturating_sub(brevity.rows) {
                        0 => String::new(),
                        _ => paint(ui::DIM, &format!(" ({} of {}; -v lists all)", brevity.rows, rows.len())),
                    };
                    out += &format!(
                        "\n{}{more}\n{}",
                        paint(style(*tone), title),
                        self.rows(rows, *tone, brevity)
                    );
                }
                Block::Shares(title, shares) => {
                    let parts: Vec<_> = shares
                        .iter()
                        .map(|share| {
                            format!("{} {}", share.label, text::seconds(share.seconds)).replace(' ', GLUE)
                        })
                        .collect();
                    let total = text::seconds(shares.iter().map(|share| share.seconds).sum());
                    closing += &self.flowing(ui::BOLD, &format!("{title} {total}:"), &parts.join(", "));
                }
                Block::Pairs(title, pairs) => {
                    out += &heading(Tone::Plain, title);
                    let room = self.width.saturating_sub(36).clamp(10, 40);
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
                Some(format!("{}\n{}", paint(style(*tone), title), self.rows(rows, *tone, IN_FULL)))
            }
            _ => None,
        });
        blocks.chain([self.remarks(page, |tone| matches!(tone, Tone::Bad | Tone::Caution))]).collect()
    }

    fn remarks(&self, page: &Page, is_wanted: impl Fn(Tone) -> bool) -> String {
        let wanted = page.remarks.iter().filter(|(tone, ..)| is_wanted(*tone));
        wanted
            .map(|(tone, label, remark)| {
                self.labelled("", (style(*tone), &format!("{label}:")), Style::new(), remark)
            })
            .collect()
    }

    fn rows(&self, rows: &[Row], tone: Tone, brevity: Brevity) -> String {
        let shown = &rows[..rows.len().min(brevity.rows)];
        let widest = |cell: &dyn Fn(&Row) -> Option<String>| {
            shown.iter().filter_map(cell).map(|text| text.chars().count()).max().unwrap_or(0)
        };
        let columns = shown.first().map_or(0, |row| row.cells.len());
        let widths: Vec<_> =
            (0..columns).map(|at| widest(&|row| row.cells.get(at).map(|cell| clean(cell)))).collect();
        let room = self.width.saturating_sub(2 + widths.iter().map(|width| width + 2).sum::<usize>());
        let name_width = widest(&|row| Some(clean(&row.name))).min(room);
        let mut out = String::new();
        for row in shown {
            let cells: String = row
                .cells
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("  {:>width$}", clean(cell)))
                .collect();
            let mut name = clean(&row.name);
            if name.chars().count() > name_width {
                out += &format!("  {}\n", std::mem::take(&mut name));
            }
            let line = format!("  {name:name_width$}{cells}");
            let first = |wanted| row.details.iter().find(|(label, _)| *label == wanted).map(|(_, text)| text);
            if brevity.explains_all {
                out += &format!("{}\n{}", line.trim_end(), self.details(row, brevity));
                continue;
            }
            let place = first("at").and_then(|at| at.split("  ").next()).map(clean).unwrap_or_default();
            let fits = |place: &&str| line.chars().count() + 2 + place.chars().count() <= self.width;
            let file_alone = place.rsplit('/').next().unwrap_or_default();
            out += &match [&place, file_alone].into_iter().find(fits) {
                None if !place.is_empty() => format!("{line}\n    {} {place}\n", paint(ui::DIM, "at ")),
                beside => format!("{}\n", format!("{line}  {}", beside.unwrap_or_default()).trim_end()),
            };
            if let Some(why) = first("why").filter(|_| tone != Tone::Plain) {
                out += &self.labelled("    ", (ui::DIM, "why"), Style::new(), why);
            }
        }
        out
    }

    fn details(&self, row: &Row, brevity: Brevity) -> String {
        let (mut out, is_brief) = (String::new(), brevity.of_a_label < usize::MAX);
        for (at, (label, detail)) in row.details.iter().enumerate() {
            let earlier = row.details[..at].iter().filter(|(other, _)| other == label).count();
            // "and 2 more lines" would be wrong where some that were to be named are left out.
            if earlier >= brevity.of_a_label || (is_brief && *label == "and") {
                continue;
            }
            let padded = format!("{label:3}");
            out += &match detail.split_once("  ").filter(|_| *label == "at") {
                Some((place, line)) => {
                    let room = self.width.saturating_sub(place.chars().count() + 11);
                    let line = if room < 8 { String::new() } else { text::shorten(&clean(line), room) };
                    format!(
                        "    {} {}\n",
                        paint(ui::DIM, &padded),
                        format!("{}  {line}", clean(place)).trim_end()
                    )
                }
                None => self.labelled("    ", (ui::DIM, &padded), Style::new(), detail),
            };
        }
        out
    }

    fn labelled(
        &self,
        indent: &str,
        (label_style, label): (Style, &str),
        style: Style,
        words: &str,
    ) -> String {
        let hanging = " ".repeat(indent.len() + label.chars().count() + 1);
        let text = self.wrapped(&hanging, style, words);
        format!("{indent}{} {}", paint(label_style, label), text.strip_prefix(&hanging).unwrap_or(&text))
    }

    /// For a label that is too long to align the lines beneath it.
    fn flowing(&self, label_style: Style, label: &str, words: &str) -> String {
        let text = self.wrapped("  ", Style::new(), &format!("{} {words}", label.replace(' ', GLUE)));
        paint(label_style, label) + text.trim_start().strip_prefix(label).unwrap_or(&text)
    }

    fn wrapped(&self, indent: &str, style: Style, words: &str) -> String {
        let options = textwrap::Options::new(self.width.saturating_sub(indent.len()).max(20))
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        let words = clean(words);
        let lines = textwrap::wrap(&words, options);
        lines.iter().map(|line| format!("{indent}{}\n", paint(style, &line.replace(GLUE, " ")))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_brief_rows_place_loses_its_folder_and_then_moves_down_to_fit() {
        let row = Row {
            details: vec![("at", "jobs/model.py:31  fit()".to_owned())],
            ..Row::new("Ridge.fit", vec![])
        };
        let shown = |width| {
            let brief = Brevity { rows: 1, of_a_label: 1, explains_all: false };
            let text =
                Terminal { width, everything: false }.rows(std::slice::from_ref(&row), Tone::Plain, brief);
            anstream::adapter::strip_str(&text).to_string()
        };
        assert_eq!(shown(29), "  Ridge.fit  jobs/model.py:31\n");
        assert_eq!(shown(24), "  Ridge.fit  model.py:31\n");
        assert_eq!(shown(23), "  Ridge.fit\n    at  jobs/model.py:31\n");
    }
}
