//! GitHub-flavoured Markdown.

use super::{bar, clean, spans};
use crate::report::page::{Block, Page, Row};
use crate::support::text;

/// Text that no Markdown or HTML can break out of. `@` and `:` would make mentions and links.
fn escape(raw: &str) -> String {
    let escaped = clean(raw).chars().fold(String::new(), |mut out, c| {
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' | '@' => out.extend(['\\', c]),
            _ => out.push(c),
        }
        out
    });
    escaped.replace("://", "\\://")
}

/// A code span for a table's cell. What could be a tag or end the cell is escaped as text, for the
/// sake of viewers that do not follow the standard.
fn code(raw: &str) -> String {
    let text = clean(raw);
    let opens_a_tag = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c));
    let is_pythons_own = |rest: &str| rest.starts_with("string>") || rest.starts_with("stdin>");
    if text.trim().is_empty()
        || text.contains('`')
        || text.contains("\\|")
        || text.split('<').skip(1).any(|rest| opens_a_tag(rest) && !is_pythons_own(rest))
    {
        return escape(raw);
    }
    format!("`{}`", text.replace('|', "\\|"))
}

/// A sentence, whose backticks become code spans.
fn prose(raw: &str) -> String {
    let piece = |(is_code, text): (bool, String)| {
        if is_code && !text.contains('|') { code(&text) } else { escape(&text) }
    };
    spans(raw).into_iter().map(piece).collect()
}

fn detail(label: &str, text: &str) -> String {
    let shown = match (label, text.split_once("  ")) {
        ("at", Some((place, ""))) => code(place),
        ("at", Some((place, line))) => format!("{} {}", code(place), code(line)),
        _ => prose(text),
    };
    format!("**{label}** {shown}")
}

fn table(rows: &[Row]) -> String {
    let has_details = rows.iter().any(|row| !row.details.is_empty());
    let mut out = format!(
        "| | |{}\n|---|---|{}\n",
        if has_details { " Details |" } else { "" },
        if has_details { "---|" } else { "" }
    );
    for row in rows {
        let details: Vec<_> = row.details.iter().map(|(label, text)| detail(label, text)).collect();
        let details = if has_details { format!(" {} |", details.join("<br>")) } else { String::new() };
        out += &format!(
            "| {} | {} |{details}\n",
            if row.is_code { code(&row.name) } else { prose(&row.name) },
            escape(&row.cells.join(" · ").replace(" · → ·", " →"))
        );
    }
    out
}

pub fn render(page: &Page) -> String {
    let mut parts = vec![format!("## accelrun: {}\n", escape(&page.verdict))];
    parts.extend(page.lead.iter().chain(&page.context).map(|line| prose(line) + "\n"));
    parts.push(
        page.remarks.iter().map(|(_, label, remark)| format!("- **{label}:** {}\n", prose(remark))).collect(),
    );
    for block in page.blocks.iter().filter(|block| !block.is_empty()) {
        parts.push(match block {
            Block::Rows { title, rows, shown, .. } if shown.is_folded() => {
                format!("<details><summary>{title}</summary>\n\n{}\n</details>\n", table(rows))
            }
            Block::Rows { title, rows, .. } => format!("### {title}\n\n{}", table(rows)),
            Block::Shares(title, shares) => {
                let total: f64 = shares.iter().map(|share| share.seconds).sum();
                let rows: String = shares
                    .iter()
                    .map(|share| {
                        format!(
                            "| {} | {} | {} |\n",
                            escape(&share.label),
                            text::seconds(share.seconds),
                            bar(share.seconds / total, 20)
                        )
                    })
                    .collect();
                format!("### {title}: {}\n\n| Part | Time | |\n|---|--:|---|\n{rows}", text::seconds(total))
            }
            Block::Pairs(title, pairs) => {
                let row = |pair: &crate::report::page::Pair| {
                    let [cpu, gpu] =
                        pair.bars().map(|(_, words, fraction)| format!("{} {words}", bar(fraction, 12)));
                    format!("| {} | {cpu} | {gpu} | {} |\n", escape(&pair.name), pair.remark)
                };
                format!(
                    "### {title}\n\n| | CPU | GPU | On the GPU |\n|---|---|---|---|\n{}",
                    pairs.iter().map(row).collect::<String>()
                )
            }
            // An indented block has no fence that its lines could close.
            Block::Listing(title, lines) => format!(
                "### {title}\n\n{}",
                lines.iter().map(|line| format!("    {}\n", clean(line))).collect::<String>()
            ),
            Block::Source(..) => continue,
        });
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}
