//! Says what follows from what, and what to do about it.

use std::sync::LazyLock;

use serde::Deserialize;
use wildmatch::WildMatch;

use crate::profile::Call;

/// cuML's reason for every method of an estimator whose fit fell back.
pub const CONSEQUENCE: &str = "Estimator not fit on GPU";

#[derive(Deserialize)]
struct File {
    advice: Vec<Advice>,
    counterpart: Vec<Counterpart>,
}

#[derive(Deserialize)]
struct Counterpart {
    of: Vec<String>,
    text: String,
}

#[derive(Deserialize)]
struct Advice {
    reason: String,
    function: Option<String>,
    text: String,
}

/// The probe adds this to a reason about sparse data, where `toarray()` would be no cure.
pub const TOO_LARGE_FOR_DENSE: &str = ". As a dense array";

static KNOWN: LazyLock<File> =
    LazyLock::new(|| toml::from_str(include_str!("advice.toml")).expect("the unit tests read this table"));

/// The way to a GPU for a class or a package that is not accelerated.
pub fn counterpart(subject: &str) -> Option<&'static str> {
    let fits = |entry: &&Counterpart| entry.of.iter().any(|glob| WildMatch::new(glob).matches(subject));
    KNOWN.counterpart.iter().find(fits).map(|entry| entry.text.as_str())
}

/// What to do about one reason for a function's fallback.
pub fn on_fallback(function: &str, reason: &str) -> Option<&'static str> {
    let fits = |advice: &&Advice| {
        reason.contains(&advice.reason)
            && advice.function.as_ref().is_none_or(|glob| WildMatch::new(glob).matches(function))
    };
    // Without CUDA everything falls back, and no change to the script would help.
    let is_curable = !reason.to_lowercase().contains("cuda") && !reason.contains(TOO_LARGE_FOR_DENSE);
    KNOWN.advice.iter().find(fits).filter(|_| is_curable).map(|advice| advice.text.as_str())
}

pub fn annotate(calls: &mut [Call]) {
    let is_cause = |call: &&Call| {
        call.function.contains("fit") && call.reasons.iter().any(|reason| reason != CONSEQUENCE)
    };
    let causes: Vec<_> = calls.iter().filter(is_cause).map(|call| call.function.clone()).collect();
    let class = |function: &str| function.split('.').next().unwrap_or_default().to_owned();
    for call in calls {
        let cause = causes
            .iter()
            .find(|cause| call.reasons == [CONSEQUENCE] && class(cause) == class(&call.function));
        call.caused_by = cause.cloned();
        call.advice.clear();
        if super::spark::is_operator(call) {
            call.advice.extend(super::spark::advice(call));
            continue;
        }
        let reasons = call.reasons.iter().filter(|_| cause.is_none());
        let advice = reasons.filter_map(|reason| on_fallback(&call.function, reason));
        crate::profile::add_distinct(&mut call.advice, advice.map(str::to_owned));
    }
}

#[test]
fn a_consequence_points_to_its_cause_and_only_the_cause_gets_advice() {
    let call = |function: &str, reason: &str| Call {
        function: function.into(),
        reasons: vec![reason.into()],
        ..Call::default()
    };
    let mut calls = [
        call("Ridge.score", CONSEQUENCE),
        call("Ridge.fit", "`positive=True` is not supported"),
        call("SVC.predict", CONSEQUENCE),
    ];
    annotate(&mut calls);
    let summary = calls.map(|call| (call.caused_by, call.advice.len()));
    assert_eq!(summary, [(Some("Ridge.fit".into()), 0), (None, 1), (None, 1)]);
}
