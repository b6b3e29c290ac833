//! Whether an install asks NVIDIA's index.

use anyhow::Result;

use super::{Request, index};
use crate::support::error::refusal;
use crate::support::ui;

pub fn index(request: &Request) -> Result<Option<String>> {
    let (url, order) = (&request.options.nvidia_index, request.order());
    let why_not = match index_problem(request) {
        _ if order.gpu_modules.is_empty() => return Ok(None),
        None => return Ok(Some(url.clone())),
        Some(problem) => problem,
    };
    // With `none`, the user's own index may well be a mirror that has everything.
    if url != "none" && order.needs_nvidia_index {
        let release = request.plan.release.map(|release| release.to_string()).unwrap_or_default();
        return Err(refusal(
            format!("RAPIDS {release} is only on NVIDIA's index, and {why_not}"),
            "name a mirror with --nvidia-index, or choose --rapids 25.10 or later",
        ));
    } else if url != "none" {
        ui::status(&format!("{why_not}; going on without it"));
    }
    Ok(None)
}

fn index_problem(request: &Request) -> Option<String> {
    let url = &request.options.nvidia_index;
    match url.as_str() {
        "none" => Some("it is turned off".to_owned()),
        _ if request.options.offline || request.order().gpu_modules.is_empty() => None,
        _ => {
            index::is_reachable(url, request.base).err().map(|why| format!("{url} cannot be reached ({why})"))
        }
    }
}
