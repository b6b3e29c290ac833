//! One name for an operator, whichever log shows it: its class in Spark, as the plugin prints it.

use crate::support::text;

const LONGEST_NAME: usize = 100;

/// Nodes that move or wrap the work of others, with any `Gpu` taken off.
const WRAPPERS: [&str; 16] = [
    "AQEShuffleRead",
    "AdaptiveSparkPlan",
    "BringBackToHost",
    "CoalesceBatches",
    "ColumnarToRow",
    "CustomShuffleReader",
    "HostColumnarToGpu",
    "InputAdapter",
    "ReusedExchange",
    "ReusedSubquery",
    "RowToColumnar",
    "ShuffleCoalesce",
    "Subquery",
    "SubqueryAdaptiveBroadcast",
    "SubqueryBroadcast",
    "WholeStageCodegen",
];

/// How the names of commands begin that only touch the catalog or the session.
const HOUSEKEEPING: [&str; 15] = [
    "AddFiles",
    "AddJars",
    "Alter",
    "CacheTable",
    "ClearCache",
    "CommandResult",
    "Create",
    "Describe",
    "Drop",
    "Explain",
    "Refresh",
    "Rename",
    "Reset",
    "Set",
    "Show",
];

/// The start of a node's name in an event log, and its class. The first that fits is used.
const CLASSES: [(&str, &str); 18] = [
    ("BatchedBoundedWindow", "WindowExec"),
    ("CachedDoublePassWindow", "WindowExec"),
    ("ColumnarExchange", "ShuffleExchangeExec"),
    ("Exchange", "ShuffleExchangeExec"),
    ("Execute InsertInto", "DataWritingCommandExec"),
    ("Execute GpuInsertInto", "DataWritingCommandExec"),
    ("Execute ", "ExecutedCommandExec"),
    ("RunningWindow", "WindowExec"),
    ("Scan ExistingRDD", "RDDScanExec"),
    ("Scan In-memory", "InMemoryTableScanExec"),
    ("Scan JDBCRelation", "RowDataSourceScanExec"),
    ("Scan OneRowRelation", "RDDScanExec"),
    ("Scan hive", "HiveTableScanExec"),
    ("Scan ", "FileSourceScanExec"),
    ("Scan", "ExternalRDDScanExec"),
    ("ShuffledAsymmetricHashJoin", "ShuffledHashJoinExec"),
    ("ShuffledSymmetricHashJoin", "ShuffledHashJoinExec"),
    ("TopN", "TakeOrderedAndProjectExec"),
];

/// Whether a node or class does work on data, which a GPU might do.
pub fn is_operator(name: &str) -> bool {
    let name = name.trim_start_matches("Execute ").trim_start_matches("Gpu");
    let word = name.split(' ').next().unwrap_or_default().trim_end_matches("Exec");
    let is_housekeeping = word.starts_with("Uncache")
        || (HOUSEKEEPING.iter().any(|start| word.starts_with(start)) && !word.contains("AsSelect"));
    !(word.is_empty() || is_housekeeping || WRAPPERS.contains(&word) || word.ends_with("QueryStage"))
}

/// The class of an event log's node, and whether it ran on the GPU.
pub fn of_node(node: &str) -> (String, bool) {
    let node = node.trim();
    let on_gpu = node.trim_start_matches("Execute ").starts_with("Gpu");
    let plain = node.trim_start_matches("Gpu");
    let known = CLASSES.iter().find(|(start, _)| plain.starts_with(start));
    let class = known.map_or_else(
        || format!("{}Exec", plain.split([' ', '(']).next().unwrap_or_default().trim_end_matches("Exec")),
        |(_, class)| (*class).to_owned(),
    );
    (shorten(&class), on_gpu)
}

pub fn shorten(name: &str) -> String {
    text::shorten(name, LONGEST_NAME)
}
