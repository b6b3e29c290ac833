//! Whether a script looks as if it starts worker processes.

use std::sync::LazyLock;

use regex::Regex;

/// The calls whose `n_jobs` means processes. A forest's means threads.
static USES_PROCESSES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(cross_val\w*|SearchCV|RFECV|(learning|validation)_curve|permutation_\w+|\bParallel)\(")
        .expect("a test uses this pattern")
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Workers {
    #[default]
    Unlikely,
    Possible,
    Likely,
}

impl Workers {
    pub fn of(source: &str) -> Self {
        if source.contains("n_jobs") && USES_PROCESSES.is_match(source) {
            Self::Likely
        } else if ["n_jobs", "joblib", "multiprocessing", "ProcessPool"]
            .iter()
            .any(|sign| source.contains(sign))
        {
            Self::Possible
        } else {
            Self::Unlikely
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn workers_are_likely_where_a_search_has_jobs() {
        for (source, workers) in [
            ("cross_val_score(model, X, y, n_jobs=-1)", Workers::Likely),
            ("GridSearchCV(model, grid,\n    n_jobs=4)", Workers::Likely),
            ("joblib.Parallel(n_jobs=2)(tasks)", Workers::Likely),
            ("RandomForestClassifier(n_jobs=-1); roc_curve(y, p)", Workers::Possible),
            ("joblib.dump(model, path)", Workers::Possible),
            ("cross_val_score(model, X, y)", Workers::Unlikely),
        ] {
            assert_eq!(Workers::of(source), workers, "{source}");
        }
    }
}
