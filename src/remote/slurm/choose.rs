//! Holds a request against the partitions. Slurm accepts some requests that can never start.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::Result;

use super::partitions::{Node, Partition};
use super::resources::Resources;
use crate::config::cluster::{GpuRequest, Minutes};
use crate::config::values::Cuda;
use crate::support::error::refusal;
use crate::support::text;

const LOOK: &str = "`accelrun slurm partitions` shows what there is";
/// Partitions with a limit up to this are for debugging, and would cut a job of unknown length short.
const SHORT: Minutes = Minutes(60);
/// Parts of the names that sites give to GPUs which RAPIDS does not support.
const UNSUPPORTED: [&str; 14] = [
    "k20", "k40", "k80", "m40", "m60", "p40", "p100", "1080", "mi50", "mi100", "mi210", "mi250", "mi300",
    "pvc",
];

/// A partition that can run the job.
#[derive(Debug)]
pub struct Candidate<'a> {
    pub partition: &'a Partition,
    /// With a type, where the job could otherwise land on a GPU that it cannot use.
    pub gpus: Option<GpuRequest>,
    pub reason: String,
}

fn is_supported(kind: Option<&str>, cuda: Option<Cuda>) -> bool {
    let kind = kind.unwrap_or_default().to_ascii_lowercase();
    let is_named = |name: &str| {
        kind.match_indices(name)
            .any(|(at, _)| !kind[at + name.len()..].starts_with(|c: char| c.is_ascii_digit()))
    };
    !(UNSUPPORTED.into_iter().any(is_named) || (cuda == Some(Cuda::Cu13) && is_named("v100")))
}

fn kinds(partition: &Partition) -> BTreeSet<Option<&str>> {
    partition.nodes.iter().flat_map(|node| node.gpus.keys()).map(Option::as_deref).collect()
}

fn gpu_count(node: &Node, kind: Option<&str>) -> u64 {
    let matching = node.gpus.iter().filter(|(own, _)| kind.is_none() || own.as_deref() == kind);
    matching.map(|(_, count)| u64::from(*count)).sum()
}

/// The nodes that could hold the job, or why there are none.
fn fit<'a>(
    partition: &'a Partition,
    request: &Resources,
    gpus: Option<&GpuRequest>,
) -> Result<Vec<&'a Node>, String> {
    let mut nodes: Vec<_> = partition.nodes.iter().collect();
    let mut narrow = |wanted: Option<u64>, has: &dyn Fn(&Node) -> Option<u64>| {
        let most = nodes.iter().filter_map(|node| has(node)).max().unwrap_or(0);
        nodes.retain(|node| has(node).zip(wanted).is_none_or(|(has, wanted)| has >= wanted));
        if nodes.is_empty() { Err(most) } else { Ok(()) }
    };
    if let Some(gpus) = gpus {
        let named: Vec<_> = kinds(partition).into_iter().map(|kind| kind.unwrap_or("untyped GPUs")).collect();
        narrow(Some(gpus.count.into()), &|node| Some(gpu_count(node, gpus.kind.as_deref()))).map_err(
            |most| match (most, &gpus.kind) {
                (0, Some(kind)) if !named.is_empty() => format!("has no {kind}, only {}", named.join(", ")),
                (0, _) => "has no GPUs".to_owned(),
                _ => format!("has at most {} on a node", text::count(most, "GPU")),
            },
        )?;
    }
    narrow(request.options.cpus.map(u64::from), &|node| node.cpus.map(u64::from))
        .map_err(|most| format!("has at most {most} CPUs on a node that fits"))?;
    narrow(request.options.mem, &|node| node.mebibytes)
        .map_err(|most| format!("has at most {most}M of memory on a node that fits"))?;
    // A quality of service or a reservation can lift the limit.
    let may_exceed = request.passes_on(&["--qos", "--reservation", "--time-min"]);
    match partition.limit.zip(request.options.time) {
        Some((limit, time)) if time > limit && !may_exceed => {
            Err(format!("has a time limit of {limit}, and the job asks for {time}"))
        }
        _ => Ok(nodes),
    }
}

/// Of several names with commas between them, Slurm takes whichever starts first: one has to fit.
pub fn check_named<'a>(all: &'a [Partition], names: &str, request: &Resources) -> Result<&'a Partition> {
    let (mut fitting, mut objections) = (None, Vec::new());
    for name in names.split(',') {
        let Some(partition) = all.iter().find(|partition| partition.name == name) else {
            let meant = text::closest(name, all.iter().map(|partition| partition.name.as_str()));
            let hint = meant.map_or(LOOK.to_owned(), |meant| format!("did you mean `{meant}`? {LOOK}"));
            return Err(refusal(format!("there is no partition `{name}`"), hint));
        };
        match fit(partition, request, request.gpus.as_ref()) {
            Ok(_) => fitting = fitting.or(Some(partition)),
            Err(objection) => objections.push(format!("partition {name} {objection}")),
        }
    }
    fitting.ok_or_else(|| {
        refusal(objections.join("\n"), format!("ask for less, or for another --partition; {LOOK}"))
    })
}

/// The partitions that fit, the best first.
pub fn candidates<'a>(
    all: &'a [Partition],
    request: &Resources,
    cuda: Option<Cuda>,
) -> Result<Vec<Candidate<'a>>> {
    let (mut found, mut objections) = (Vec::new(), Vec::new());
    for partition in all {
        match consider(partition, request, cuda) {
            Ok((candidate, idle)) => found.push((candidate, idle)),
            Err(objection) => objections.push(format!("{} {objection}", partition.name)),
        }
    }
    if found.is_empty() {
        let message = format!("no partition fits this job\n{}", objections.join("\n"));
        return Err(refusal(message, format!("ask for less, or insist with --partition; {LOOK}")));
    }
    found.sort_by_key(|(Candidate { partition, .. }, idle)| {
        let wastes_gpus = request.gpus.is_none() && !partition.is_default && !kinds(partition).is_empty();
        let is_short = request.options.time.is_none() && partition.limit.is_some_and(|limit| limit <= SHORT);
        (wastes_gpus, is_short, *idle == 0, !partition.is_default, Reverse(*idle))
    });
    Ok(found.into_iter().map(|(candidate, _)| candidate).collect())
}

/// The candidate, and how many of its idle nodes fit.
fn consider<'a>(
    partition: &'a Partition,
    request: &Resources,
    cuda: Option<Cuda>,
) -> Result<(Candidate<'a>, usize), String> {
    let mut gpus = request.gpus.clone();
    let (good, bad): (Vec<_>, Vec<_>) =
        kinds(partition).into_iter().partition(|kind| is_supported(*kind, cuda));
    if let Some(wanted) = gpus.as_mut().filter(|wanted| wanted.kind.is_none() && !bad.is_empty()) {
        let typed = |kind: &str| GpuRequest { kind: Some(kind.to_owned()), count: wanted.count };
        let mut usable = good.into_iter().flatten().map(typed);
        *wanted = usable.find(|typed| fit(partition, request, Some(typed)).is_ok()).ok_or_else(|| {
            let build = cuda.map(|cuda| format!(" with {cuda}")).unwrap_or_default();
            format!("has {}, which RAPIDS{build} does not support", bad[0].unwrap_or_default())
        })?;
    }
    let nodes = fit(partition, request, gpus.as_ref())?;
    if !partition.is_up || !nodes.iter().any(|node| node.is_usable) {
        return Err("is down".to_owned());
    }
    let idle = nodes.iter().filter(|node| node.is_idle).count();
    let kinds: BTreeSet<_> =
        nodes.iter().flat_map(|node| node.gpus.keys()).flatten().map(String::as_str).collect();
    let offer = match gpus.as_ref().map(|gpus| &gpus.kind) {
        None => String::new(),
        Some(Some(kind)) => format!("{kind} GPUs, "),
        Some(None) => format!("{} GPUs, ", Vec::from_iter(kinds).join(" and ")).trim_start().to_owned(),
    };
    let limit =
        partition.limit.map_or("no time limit".to_owned(), |limit| format!("a time limit of {limit}"));
    let reason = format!(
        "it has {offer}{idle} of {} idle, and {limit}",
        text::count(nodes.len() as u64, "fitting node")
    );
    Ok((Candidate { partition, gpus, reason }, idle))
}

#[cfg(test)]
mod tests {
    use super::super::partitions::parse;
    use super::*;
    use crate::config::cluster::SlurmOptions;

    const SITE: &str = "\
        cpu*|up|infinite|c1|idle|64|256000|(null)
        debug|up|30:00|d1|idle|8|64000|gpu:t4:1
        old|up|7-00:00:00|o1|idle|8|64000|gpu:p100:4
        mixed|up|2-00:00:00|m1|idle|32|128000|gpu:v100:4(S:0-1)
        mixed|up|2-00:00:00|m2|mixed|32|128000|gpu:a40:4(S:0-1)
        big|up|1-00:00:00|b1|drained|64|512000|gpu:h100:8";

    fn ranking(options: SlurmOptions, cuda: Option<Cuda>) -> Result<String> {
        let site = parse(SITE);
        let found = candidates(&site, &Resources::new(options, true), cuda)?;
        let name = |one: &Candidate| format!("{} {}", one.partition.name, one.gpus.as_ref().unwrap());
        Ok(found.iter().map(name).collect::<Vec<_>>().join(", "))
    }

    #[test]
    fn short_dead_and_unsupported_partitions_are_passed_over() {
        assert_eq!(ranking(SlurmOptions::default(), None).unwrap(), "mixed 1 GPU, debug 1 GPU");
        let brief = SlurmOptions { time: Some(Minutes(10)), ..SlurmOptions::default() };
        assert_eq!(ranking(brief, Some(Cuda::Cu13)).unwrap(), "debug 1 GPU, mixed 1 a40 GPU");
    }

    #[test]
    fn a_refusal_says_what_each_partition_lacks() {
        let options = SlurmOptions { gpus: "8".parse().ok(), ..SlurmOptions::default() };
        let refusal = ranking(options, None).unwrap_err().to_string();
        for part in ["big is down", "cpu has no GPUs", "mixed has at most 4 GPUs", "old has p100"] {
            assert!(refusal.contains(part), "{refusal}");
        }
    }
}
