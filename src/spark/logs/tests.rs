//! Whatever a log holds, its readers neither panic nor invent operators.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{events, plan, unpack};
use crate::profile::log;

/// A plan with odd text in it, and how many of its nodes are on the GPU and on the CPU.
type Counted = (Value, (u64, u64));

fn any_plan() -> impl Strategy<Value = Counted> {
    let node = |(on_gpu, text, below): (bool, String, Vec<Counted>)| {
        let own = (u64::from(on_gpu), u64::from(!on_gpu));
        let counts = below.iter().fold(own, |sum, (_, more)| (sum.0 + more.0, sum.1 + more.1));
        let children: Vec<_> = below.into_iter().map(|(child, _)| child).collect();
        let name = if on_gpu { "GpuSort" } else { "Sort" };
        (
            json!({"children": children, "simpleString": text, "nodeName": name, "metadata": {"a": text}}),
            counts,
        )
    };
    let text = "(\"nodeName\":\"Sort\"|nodeName|[\"\\\\{}:,é\n]){0,6}";
    (any::<bool>(), text, Just(Vec::new())).prop_map(node).prop_recursive(5, 30, 3, move |inner| {
        (any::<bool>(), text, prop::collection::vec(inner, 0..3)).prop_map(node)
    })
}

#[test]
fn fuzz_zstd() {
    let text = crate::testing::data("profiles/cuml-ascii.txt");
    let frame =
        ruzstd::encoding::compress_to_vec(text.as_bytes(), ruzstd::encoding::CompressionLevel::Fastest);
    crate::testing::fuzz::bytes("(?s).{0,3}", &[frame.repeat(2)], |bytes| {
        // A few bytes can stand for gigabytes.
        if let Ok(text) = unpack::plain(bytes) {
            std::io::copy(&mut std::io::Read::take(text, 1 << 22), &mut std::io::sink()).unwrap();
        }
    });
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn every_node_counts_once((tree, counts) in any_plan()) {
        let read = plan::read(json!({"sparkPlanInfo": tree}).to_string().as_bytes()).unwrap();
        prop_assert_eq!(Vec::from_iter(read.operators), [("SortExec".to_owned(), counts)]);
    }

    #[test]
    fn an_event_log_cut_anywhere_is_incomplete((tree, _) in any_plan(), cut in any::<prop::sample::Index>()) {
        let events = [
            json!({"Event": "SparkListenerLogStart"}),
            json!({"Event": "SparkListenerSQLExecutionStart", "executionId": 0, "sparkPlanInfo": tree}),
            json!({"Event": "SparkListenerApplicationEnd"}),
        ];
        let whole = events.map(|event| event.to_string()).join("\n").into_bytes();
        let gaps = |bytes: &[u8]| events::read(bytes).unwrap().remove(0).into_job().profile.gaps.len();
        prop_assert!(gaps(&whole) == 0 && gaps(&whole[..cut.index(whole.len())]) > 0);
    }


    #[test]
    fn a_driver_log_has_no_more_operators_than_lines(
        text in "([*!@#$^](Exec|Expression)? <(SortExec|Hex|)> |will run on GPU|cannot run on GPU because |; |GpuOverrides|\\{|é| |\n){0,40}"
    ) {
        let calls = log::scan(text.as_bytes()).unwrap().spark.map(|log| log.into_job().profile.calls);
        let counts = super::total(&calls.unwrap_or_default());
        prop_assert!(counts.cpu_calls.unwrap_or(0) + counts.gpu_calls.unwrap_or(0) <= text.lines().count() as u64);
    }
}
