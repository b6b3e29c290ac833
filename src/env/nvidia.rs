//! Whether an install asks NVIDIA's index.

use anyhow::Result;

use super::{Provision, index};
use crate::support::error::refusal;
use crate::support::ui;
use crate::support::urls::IndexUrl;

pub fn index(provision: &Provision) -> Result<Option<IndexUrl>> {
    let packages = provision.packages();
    // With `none`, the user's own index may well be a mirror that has everything.
    let Some(url) = provision.options.nvidia_index.0.as_ref().filter(|_| !packages.gpu_modules.is_empty())
    else {
        return Ok(None);
    };
    let reached = if provision.options.offline { Ok(()) } else { index::is_reachable(url, provision.base) };
    let Err(why) = reached else { return Ok(Some(url.clone())) };
    let why_not = format!("{url} cannot be reached ({why})");
    if packages.needs_nvidia_index {
        let release = provision.plan.release.map(|release| release.to_string()).unwrap_or_default();
        return Err(refusal(
            format!("RAPIDS {release} is only on NVIDIA's index, and {why_not}"),
            "name a mirror with --nvidia-index, or choose --rapids 25.10 or later",
        ));
    }
    ui::status(&format!("{why_not}; going on without it"));
    Ok(None)
}
