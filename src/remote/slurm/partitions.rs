//! What the cluster has, by `sinfo`.

use std::collections::BTreeMap;

use anyhow::Result;

use super::tools;
use crate::config::cluster::Minutes;

/// One line for each node of each partition. `--json` varies between versions, and `-O` cuts cells.
const FORMAT: &str = "--format=%P|%a|%l|%N|%T|%c|%m|%G";

#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    pub name: String,
    pub is_default: bool,
    pub is_up: bool,
    /// None where there is no limit.
    pub limit: Option<Minutes>,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: String,
    pub is_idle: bool,
    /// Neither down nor drained.
    pub is_usable: bool,
    pub cpus: Option<u32>,
    pub mebibytes: Option<u64>,
    /// How many of each type. A site need not name types.
    pub gpus: BTreeMap<Option<String>, u32>,
}

/// Hidden partitions take jobs too, from those who know their names.
pub fn survey(with_hidden: bool) -> Result<Vec<Partition>> {
    let args = ["--noheader", "--Node", FORMAT].into_iter().chain(with_hidden.then_some("--all"));
    let answer = tools::ask("sinfo", args)?;
    if !answer.succeeded() {
        return Err(tools::unanswered("sinfo", &answer.complaint()));
    }
    Ok(parse(&answer.stdout))
}

pub fn parse(listing: &str) -> Vec<Partition> {
    let mut partitions: BTreeMap<&str, Partition> = BTreeMap::new();
    for line in listing.lines() {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let [marked, availability, limit, node, state, cpus, memory, gres] = cells[..] else { continue };
        let name = marked.trim_end_matches('*');
        let partition = partitions.entry(name).or_insert_with(|| Partition {
            name: name.to_owned(),
            is_default: marked.ends_with('*'),
            is_up: availability == "up",
            limit: limit.parse().ok(),
            nodes: Vec::new(),
        });
        let is_out = ["down", "drain", "fail", "maint", "inval", "future", "unk"];
        let is_usable = !state.ends_with('*') && !is_out.iter().any(|out| state.starts_with(out));
        partition.nodes.push(Node {
            name: node.to_owned(),
            is_idle: is_usable && state.starts_with("idle"),
            is_usable,
            cpus: cpus.trim_end_matches('+').parse().ok(),
            // 1 is what Slurm says where the site has not told it.
            mebibytes: memory.trim_end_matches('+').parse().ok().filter(|size| *size > 1),
            gpus: gpus(gres),
        });
    }
    partitions.into_values().collect()
}

/// The GPUs in a list such as `gpu:a100:4(S:0,1),shard:8`.
fn gpus(gres: &str) -> BTreeMap<Option<String>, u32> {
    let mut depth = 0_usize;
    let is_outside = |c: &char| {
        depth = match c {
            '(' => depth + 1,
            ')' => depth.saturating_sub(1),
            _ => depth,
        };
        depth == 0 && *c != ')'
    };
    let bare: String = gres.chars().filter(is_outside).collect();
    let mut found = BTreeMap::new();
    for resource in bare.split(',') {
        let parts: Vec<_> = resource.split(':').filter(|part| *part != "no_consume").collect();
        let (kind, count) = match parts[..] {
            ["gpu"] => (None, 1),
            ["gpu", only] => only.parse().map_or((Some(only), 1), |count| (None, count)),
            ["gpu", kind, count] => (Some(kind), count.parse().unwrap_or(0)),
            _ => continue,
        };
        if count > 0 {
            let total: &mut u32 = found.entry(kind.map(str::to_owned)).or_default();
            *total = total.saturating_add(count);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_gpus_count_as_gpus() {
        let read = |gres| {
            let each =
                gpus(gres).into_iter().map(|(kind, count)| format!("{}*{count}", kind.unwrap_or_default()));
            each.collect::<Vec<_>>().join(" ")
        };
        assert_eq!(read("gpu:8"), "*8");
        assert_eq!(read("gpu:a100:2(S:0),gpu:a100:2(S:1),shard:a100:8(S:0-1)"), "a100*4");
        assert_eq!(read("gpu:3090:3(IDX:0-1,3),gpu:1g.10gb:28"), "1g.10gb*28 3090*3");
        assert_eq!(["(null)", "mps:400", "gpumem:A100:no_consume:80G", "gpu:0"].map(read), [""; 4]);
    }

    #[test]
    fn fuzz_sinfo() {
        let sample = "p*|up|1:00|n|idle|8+|64000|gpu:a100:2(S:0),shard:8";
        crate::testing::fuzz::text("(gpu|up|idle|[:,()*|\n]|[0-9]{1,10}|\\PC){0,16}", &[sample], |listing| {
            assert!(parse(listing).len() <= listing.lines().count());
        });
    }
}
