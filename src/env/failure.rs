//! Reads what an installer said when it failed, and turns that into an error with a next step.

use std::collections::BTreeSet;

use super::{Misfit, Provision};
use crate::plan::family;
use crate::support::command;
use crate::support::error::refusal;

const UNSOLVABLE: [&str; 4] =
    ["No solution found", "ResolutionImpossible", "No matching distribution", "conflicting dependencies"];
/// No index has the package at all, as against lacking one version of it.
const UNKNOWN_PACKAGE: [&str; 2] = ["was not found in the", "(from versions: none)"];

#[derive(Debug)]
pub struct InstallerFailure {
    /// The output from the first complaint on. uv wraps its lines, so phrases are looked for in `flat`.
    complaint: String,
    flat: String,
    words: BTreeSet<String>,
}

impl InstallerFailure {
    pub fn new(output: &str) -> Self {
        let is_complaint =
            |line: &&str| ["ERROR", "error", "×"].iter().any(|sign| line.trim_start().starts_with(sign));
        // pip lists the versions that it passed over, which have no part in the failure.
        let lines = output.lines().filter(|line| !line.starts_with("ERROR: Ignored the following yanked"));
        let complaint: Vec<_> = lines.skip_while(|line| !is_complaint(line)).collect();
        let complaint = if complaint.is_empty() { output.to_owned() } else { complaint.join("\n") };
        let words = complaint.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
        Self {
            words: words.map(|word| word.trim_matches('.').to_lowercase().replace(['_', '.'], "-")).collect(),
            flat: complaint.split_whitespace().collect::<Vec<_>>().join(" "),
            complaint,
        }
    }

    fn says(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.flat.contains(sign))
    }

    pub fn names(&self, package: &str) -> bool {
        self.words.contains(package)
    }

    pub fn is_unsolvable(&self) -> bool {
        self.says(&UNSOLVABLE)
    }

    pub fn lacks_prerelease(&self) -> bool {
        self.says(&["pre-releases weren't enabled"])
    }

    pub fn blames_network(&self) -> bool {
        let said = self.flat.to_lowercase();
        !self.blames_hash()
            && ["fetch", "download", "connect", "http", "certificate"].iter().any(|sign| said.contains(sign))
    }

    fn blames_hash(&self) -> bool {
        self.says(&["Hash mismatch", "DO NOT MATCH THE HASHES"])
    }

    pub fn into_error(self, provision: &Provision, tool: &str) -> anyhow::Error {
        let error = refusal(
            format!("{tool} failed:\n{}", command::abridged(&self.complaint)),
            self.hint(provision, tool),
        );
        let packages = provision.packages();
        match self.is_unsolvable() {
            true if !packages.exact
                && !self.says(&UNKNOWN_PACKAGE)
                && packages.bounded().any(|name| self.names(&name)) =>
            {
                error.context(Misfit::Unsolvable)
            }
            true => error.context(Misfit::Impossible),
            false => error,
        }
    }

    fn hint(&self, provision: &Provision, tool: &str) -> String {
        let packages = provision.packages();
        let is_ours = |name: &str| packages.bounded().any(|bounded| bounded == name);
        let blamed =
            packages.named.iter().filter(|wanted| self.names(&wanted.name) && !is_ours(&wanted.name));
        let blamed: Vec<_> = blamed.map(ToString::to_string).take(5).collect();
        let names_rapids = self.words.iter().any(|word| family::member(word).is_some());
        match () {
            () if self.blames_hash() => "a download is not the file that its hash describes. If you trust the change, write the hashes again",
            () if provision.options.offline => "--offline allows only what is cached: run `accelrun install` once with a network",
            () if self.says(&["No space left", "quota exceeded"]) => {
                "free some space, or move ACCELRUN_CACHE_DIR and the installer's own cache to a larger disk"
            }
            () if packages.needs_nvidia_index && provision.options.nvidia_index.0.is_none() => {
                "this release is only on NVIDIA's index: set --nvidia-index, or choose --rapids 25.10 or later"
            }
            () if !self.is_unsolvable() && self.blames_network() => {
                "check the network and your index settings (`accelrun doctor`), then run the same command again"
            }
            () if !self.is_unsolvable() => "mend what the installer names above, or try the other with --installer; -v shows all its output",
            () if self.says(&["does not satisfy Python", "requires Python", "require a different python", "Python ABI tag", "Python version tag"]) => {
                "that has no build for this Python: choose one that it has with --python, or another version of the package"
            }
            () if tool == "pip" && self.words.iter().any(|word| family::is_linker(word)) => {
                "a package pins an older nvJitLink than RAPIDS needs, and only uv can set such a pin aside: `pip install uv`, and leave --installer at auto"
            }
            () if self.says(&UNKNOWN_PACKAGE) => "check the names that you asked for, and that your index has them and can be reached",
            () if !blamed.is_empty() => return format!("ask for another version of {}, or drop it", blamed.join(" or ")),
            () if names_rapids => "choose another release with --rapids, or pass --device cpu",
            () => "check the names and versions that you asked for",
        }
        .to_owned()
    }
}

#[test]
fn the_whole_complaint_counts_and_both_its_ends_are_shown() {
    let middle = "      and so on\n".repeat(200);
    let failure = InstallerFailure::new(&format!(
        "Collecting rich\n  × No solution\n found when resolving:\n{middle} llvmlite==0.42."
    ));
    assert!(failure.is_unsolvable() && failure.names("llvmlite") && !failure.names("rich"));
    let shown = command::abridged(&failure.complaint);
    assert!(shown.starts_with("  × No solution") && shown.ends_with("0.42.") && shown.lines().count() < 40);
}
