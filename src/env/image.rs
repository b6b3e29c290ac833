//! The names of images, and how to get the one of RAPIDS.

use std::path::Path;

use anyhow::Result;

use crate::config::cluster::{IMAGE_ENDINGS, Runtime};
use crate::config::values::{Cuda, Release};
use crate::support::text;

pub fn is_path(image: &str) -> bool {
    let has_ending = IMAGE_ENDINGS.iter().any(|ending| image.ends_with(ending));
    !image.contains("://") && (image.starts_with(['/', '.']) || has_ending || Path::new(image).exists())
}

/// The image as this runtime wants it named.
pub fn reference(image: &str, runtime: Runtime) -> Result<String> {
    if is_path(image) {
        return Ok(text::lossy(std::path::absolute(image)?));
    }
    let bare = image.strip_prefix("docker://").unwrap_or(image);
    Ok(match (runtime, bare.split_once('/')) {
        (Runtime::Auto | Runtime::Apptainer, _) if !image.contains("://") => format!("docker://{image}"),
        (Runtime::Auto | Runtime::Apptainer, _) => image.to_owned(),
        // Enroot puts `#` after a registry's host, and knows Docker Hub as the registry without one.
        (Runtime::Pyxis, Some(("docker.io", rest))) => rest.to_owned(),
        (Runtime::Pyxis, Some((host, rest))) if host.contains(['.', ':']) && !bare.contains('#') => {
            format!("{host}#{rest}")
        }
        _ => bare.to_owned(),
    })
}

/// Whether the image is known not to be there. Some runtimes fetch a named one by themselves.
pub fn is_missing(image: &str, runtime: Runtime) -> bool {
    if is_path(image) {
        return !Path::new(image).exists();
    }
    let exists = duct::cmd!("podman", "image", "exists", image.trim_start_matches("docker://"));
    let ask = || crate::support::command::ask(&exists, std::time::Duration::from_secs(60));
    runtime == Runtime::Podman && ask().is_ok_and(|answer| answer.code == Some(1))
}

pub fn of_rapids(cuda: Cuda, release: Release) -> String {
    // Tags name CUDA's minor version up to 25.08.
    let minor = match (cuda, (release.year, release.month)) {
        (Cuda::Cu11, _) | (_, (..25, _) | (25, ..8)) => ".8",
        (_, (25, 8)) => ".9",
        _ => "",
    };
    format!("rapidsai/base:{release}-cuda{}{minor}-py3.12", cuda.major())
}

/// The shell command that fetches `source` from Docker Hub. `target` is what the user called the image.
pub fn fetch_command(runtime: Runtime, source: &str, target: Option<&str>) -> String {
    let file = |default: &str| text::quote(target.filter(|target| is_path(target)).unwrap_or(default));
    match runtime {
        Runtime::Auto | Runtime::Apptainer => {
            format!("apptainer pull {} docker://{source}", file("rapids.sif"))
        }
        Runtime::Pyxis => format!("enroot import --output {} docker://{source}", file("rapids.sqsh")),
        Runtime::Podman => format!("podman pull docker.io/{source}"),
        Runtime::Charliecloud => {
            format!(
                "ch-image pull {source} && ch-convert {source} {0} && ch-fromhost --nvidia {0}",
                file("./rapids")
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn enroot_gets_its_own_form_of_a_name() {
        let named = |image| reference(image, Runtime::Pyxis).unwrap();
        assert_eq!(named("docker://rapidsai/base:26.10"), "rapidsai/base:26.10");
        assert_eq!(named("docker.io/rapidsai/base:26.10"), "rapidsai/base:26.10");
        assert_eq!(named("nvcr.io/nvidia/rapidsai/base:26.10"), "nvcr.io#nvidia/rapidsai/base:26.10");
        assert!(named("rapids.sqsh").starts_with('/'));
    }

    #[test]
    fn old_tags_name_the_minor_version() {
        let tag = |cuda, release: &str| of_rapids(cuda, release.parse().unwrap());
        assert_eq!(tag(Cuda::Cu13, "26.10"), "rapidsai/base:26.10-cuda13-py3.12");
        assert_eq!(tag(Cuda::Cu12, "25.08"), "rapidsai/base:25.08-cuda12.9-py3.12");
        assert_eq!(tag(Cuda::Cu11, "25.06"), "rapidsai/base:25.06-cuda11.8-py3.12");
    }
}
