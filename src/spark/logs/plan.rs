//! Counts the operators in an event's `sparkPlanInfo`.
//!
//! serde_json builds nothing deeper than 128 levels, which is a plan of 63 nodes, and real plans go
//! deeper. So serde_json only checks the line, and this walks it without recursion.

use std::collections::BTreeMap;

use super::names;

/// Of objects, and so about that of a plan's nodes.
pub const DEEPEST: usize = 5000;
const NODE_NAME: &[u8] = br#""nodeName""#;
const SIMPLE_STRING: &[u8] = br#""simpleString""#;

#[derive(Debug, Default, PartialEq)]
pub struct QueryPlan {
    /// How many of each class were on the GPU, and on the CPU.
    pub operators: BTreeMap<String, (u64, u64)>,
    /// Operators in adaptive plans that never became final. The plugin had not seen them yet.
    pub undecided: u64,
}

#[derive(Default)]
struct Object {
    node_name: Option<String>,
    is_provisional: bool,
    /// What had been found when it opened. The rest is below it.
    decided_before: usize,
    undecided_before: u64,
}

/// The length of the string that `json` starts with, quotes included.
fn string_length(json: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', json.get(at..)?)?;
        if json[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// `event` is valid JSON. None where it is nested too deeply.
pub fn read(event: &[u8]) -> Option<QueryPlan> {
    let (mut open, mut decided, mut undecided) = (Vec::<Object>::new(), Vec::new(), 0);
    let (mut at, mut last_string, mut key) = (0, &event[..0], None);
    while let Some(byte) = event.get(at) {
        let mut length = 1;
        match byte {
            b'"' => {
                length = string_length(&event[at..])?;
                last_string = &event[at..at + length];
                match (key.take(), open.last_mut()) {
                    (Some(NODE_NAME), Some(object)) => {
                        object.node_name = serde_json::from_slice(last_string).ok();
                    }
                    (Some(SIMPLE_STRING), Some(object)) => {
                        object.is_provisional =
                            last_string.starts_with(b"\"AdaptiveSparkPlan isFinalPlan=false");
                    }
                    _ => {}
                }
            }
            b':' => key = Some(last_string),
            b',' | b'[' => key = None,
            b'{' if open.len() >= DEEPEST => return None,
            b'{' => {
                key = None;
                open.push(Object {
                    decided_before: decided.len(),
                    undecided_before: undecided,
                    ..Object::default()
                });
            }
            b'}' => close(open.pop()?, &mut decided, &mut undecided),
            _ => {}
        }
        at += length;
    }
    let mut plan = QueryPlan { undecided, ..QueryPlan::default() };
    for (class, on_gpu) in decided {
        let (gpu, cpu) = plan.operators.entry(class).or_default();
        *(if on_gpu { gpu } else { cpu }) += 1;
    }
    Some(plan)
}

fn close(object: Object, decided: &mut Vec<(String, bool)>, undecided: &mut u64) {
    let Some(name) = object.node_name else { return };
    if name.starts_with("Reused") {
        // Its children are those of the node that it reuses, and have been counted there.
        decided.truncate(object.decided_before);
        *undecided = object.undecided_before;
    } else if object.is_provisional {
        *undecided += decided.drain(object.decided_before..).count() as u64;
    } else if names::is_operator(&name) {
        decided.push(names::of_node(&name));
    }
}
