//! `accelrun slurm partitions`.

use std::collections::BTreeMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::partitions::{self, Node, Partition};
use crate::config::Settings;
use crate::launch::Status;
use crate::report::SCHEMA;
use crate::report::output::Outputs;
use crate::support::ui;

#[derive(Serialize, JsonSchema)]
pub struct Partitions {
    schema: u32,
    partitions: Vec<ListedPartition>,
}

#[derive(Serialize, JsonSchema)]
struct ListedPartition {
    name: String,
    default: bool,
    up: bool,
    /// Null where there is no limit.
    time_limit_minutes: Option<u64>,
    /// Its nodes, grouped by their GPUs.
    groups: Vec<NodeGroup>,
}

#[derive(Serialize, JsonSchema)]
struct NodeGroup {
    /// Of each node.
    gpus: Vec<GpusOfType>,
    nodes: usize,
    idle_nodes: usize,
    /// Down or drained.
    unusable_nodes: usize,
}

#[derive(Serialize, JsonSchema)]
struct GpusOfType {
    /// Null where the site names no type.
    r#type: Option<String>,
    count: u32,
}

fn groups(partition: &Partition) -> Vec<NodeGroup> {
    let mut alike: BTreeMap<_, Vec<&Node>> = BTreeMap::new();
    for node in &partition.nodes {
        alike.entry(&node.gpus).or_default().push(node);
    }
    let group = |(gpus, nodes): (&BTreeMap<Option<String>, u32>, Vec<&Node>)| NodeGroup {
        gpus: gpus.iter().map(|(kind, count)| GpusOfType { r#type: kind.clone(), count: *count }).collect(),
        nodes: nodes.len(),
        idle_nodes: nodes.iter().filter(|node| node.is_idle).count(),
        unusable_nodes: nodes.iter().filter(|node| !node.is_usable).count(),
    };
    alike.into_iter().map(group).collect()
}

fn row(partition: &Partition, group: &NodeGroup) -> Vec<String> {
    let each = |gpus: &GpusOfType| format!("{} x {}", gpus.count, gpus.r#type.as_deref().unwrap_or("GPU"));
    let gpus: Vec<_> = group.gpus.iter().map(each).collect();
    let remarks = [
        partition.is_default.then(|| "default".to_owned()),
        (!partition.is_up).then(|| "not up".to_owned()),
        (group.unusable_nodes > 0).then(|| format!("{} down or drained", group.unusable_nodes)),
    ];
    vec![
        partition.name.clone(),
        if gpus.is_empty() { "none".to_owned() } else { gpus.join(", ") },
        format!("{} of {}", group.idle_nodes, group.nodes),
        partition.limit.map_or("none".to_owned(), |limit| limit.to_string()),
        remarks.into_iter().flatten().collect::<Vec<_>>().join(", "),
    ]
}

pub fn run(settings: &Settings) -> Result<Status> {
    let outputs = Outputs::plain(settings, &[])?;
    let mut all = partitions::survey(false)?;
    all.sort_by_key(|partition| partition.nodes.iter().all(|node| node.gpus.is_empty()));
    let rows =
        all.iter().flat_map(|partition| groups(partition).into_iter().map(|group| row(partition, &group)));
    let table = ui::table(&["PARTITION", "GPUS PER NODE", "IDLE NODES", "TIME LIMIT", ""], rows);
    let listed = |partition: &Partition| ListedPartition {
        name: partition.name.clone(),
        default: partition.is_default,
        up: partition.is_up,
        time_limit_minutes: partition.limit.map(|limit| limit.0),
        groups: groups(partition),
    };
    outputs.deliver_plain(
        &Partitions { schema: SCHEMA, partitions: all.iter().map(listed).collect() },
        &table,
    )?;
    Ok(Status::SUCCESS)
}
