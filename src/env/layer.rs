//! One environment over another: the store's on top, the user's below, and theirs never written to.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::discover::python::Python;
use crate::support::error::refusal;
use crate::support::{command, files, text, urls};

/// Namespace packages that some old wheels turn into regular ones, which would hide the upper part.
const NAMESPACES: [&str; 2] = ["nvidia", "cuda"];

pub fn site_packages(folder: &Path, base: &Python) -> PathBuf {
    let name = if base.markers.implementation_name() == "pypy" { "pypy" } else { "python" };
    folder.join(format!(
        "lib/{name}{}{}/site-packages",
        base.minor_version(),
        if base.free_threaded { "t" } else { "" }
    ))
}

/// Makes an empty virtual environment that sees the packages of `base`.
pub fn create(folder: &Path, base: &Python) -> Result<()> {
    for part in ["bin", "lib"].map(|part| folder.join(part)).iter().filter(|part| part.exists()) {
        fs_err::remove_dir_all(part)?;
    }
    let answer = command::ask(
        &duct::cmd!(&base.executable, "-I", "-m", "venv", "--without-pip", folder),
        Duration::from_secs(120),
    )?;
    if !answer.succeeded() {
        let message = format!(
            "{} cannot make a virtual environment: {}",
            base.executable.display(),
            answer.complaint()
        );
        return Err(refusal(message, "check the store's disk, or choose another interpreter with --python"));
    }
    if !base.sites.is_empty() {
        let site = site_packages(folder, base);
        fs_err::write(site.join("_accelrun_layer.py"), include_str!("layer.py"))?;
        let lower: Vec<_> = base.sites.iter().map(|path| python_string(&text::lossy(path))).collect();
        // Named to run before every other .pth file, some of which import from the lower layer.
        fs_err::write(
            site.join("0_accelrun_layer.pth"),
            format!("import _accelrun_layer; _accelrun_layer.lay([{}])\n", lower.join(", ")),
        )?;
    }
    Ok(())
}

/// In ASCII, since .pth files are read in the locale's encoding.
fn python_string(text: &str) -> String {
    let escape = |c: char| {
        if c.is_ascii_alphanumeric() || "/._- ".contains(c) {
            c.to_string()
        } else {
            format!("\\U{:08x}", c as u32)
        }
    };
    format!("'{}'", text.chars().map(escape).collect::<String>())
}

/// Joins the layers. It comes after the last install, which must never write through these links.
pub fn join(folder: &Path, base: &Python) -> Result<()> {
    let upper = site_packages(folder, base);
    forget_secrets(&upper)?;
    put_linker_first(&upper, base)?;
    for lower in &base.sites {
        for namespace in NAMESPACES {
            let init = upper.join(namespace).join("__init__.py");
            if lower.join(namespace).join("__init__.py").exists() && upper.join(namespace).is_dir() {
                // uv links files to its cache, so they are replaced and never edited.
                files::write_atomic(
                    &init,
                    b"__path__ = __import__('pkgutil').extend_path(__path__, __name__)\n",
                )?;
            }
        }
        link_cuda_libraries(lower, &upper)?;
    }
    adopt_scripts(folder, base)
}

/// Installers note the URL that a package came from, with any token in its query.
fn forget_secrets(site: &Path) -> Result<()> {
    for file in files::entries(site).map(|entry| entry.path().join("direct_url.json")) {
        let Ok(bytes) = std::fs::read(&file) else { continue };
        let mut origin: serde_json::Value = serde_json::from_slice(&bytes)?;
        origin["url"] = urls::without_secrets(origin["url"].as_str().unwrap_or_default()).into();
        files::write_atomic(&file, origin.to_string().as_bytes())?;
    }
    Ok(())
}

/// A process keeps the first nvJitLink that it loads, and the user's CUDA libraries would load the
/// older one beside them. The newer one serves those too.
fn put_linker_first(upper: &Path, base: &Python) -> Result<()> {
    let is_linker =
        |entry: &std::fs::DirEntry| text::lossy(entry.file_name()).starts_with("libnvJitLink.so.");
    let libraries = ["nvidia/nvjitlink/lib", "nvidia/cu13/lib"].map(|folder| upper.join(folder));
    let own = libraries.iter().flat_map(files::entries).filter(is_linker).map(|entry| entry.path());
    let is_shadowing = |library: &PathBuf| {
        library
            .strip_prefix(upper)
            .is_ok_and(|route| base.sites.iter().any(|lower| lower.join(route).exists()))
    };
    if let Some(library) = own.into_iter().find(is_shadowing) {
        let line = format!("import ctypes; ctypes.CDLL({})\n", python_string(&text::lossy(library)));
        fs_err::write(upper.join("0_accelrun_linker.pth"), line)?;
    }
    Ok(())
}

/// RAPIDS's libraries find CUDA's by a path relative to their own, `../../nvidia/NAME/lib`, and
/// the kernel compilers look for headers beside them.
fn link_cuda_libraries(lower: &Path, upper: &Path) -> Result<()> {
    if !upper.join("nvidia").exists() && !["libcudf", "libcuml"].iter().any(|name| upper.join(name).exists())
    {
        return Ok(());
    }
    let mut pending = vec![PathBuf::from("nvidia")];
    while let Some(relative) = pending.pop() {
        let (source, link) = (lower.join(&relative), upper.join(&relative));
        match link.symlink_metadata() {
            Err(_) if source.exists() && !relative.ends_with("__pycache__") => symlink(source, link)?,
            Ok(own) if own.is_dir() => {
                pending.extend(files::entries(source).map(|entry| relative.join(entry.file_name())));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Gives the user's console scripts twins that run under the upper interpreter.
pub fn adopt_scripts(folder: &Path, base: &Python) -> Result<()> {
    let names = base
        .packages
        .iter()
        .filter(|(name, _)| *name != "accelrun")
        .flat_map(|(_, package)| &package.scripts);
    for name in names.filter(|name| !name.contains('/')) {
        let twin = folder.join("bin").join(name);
        let original =
            base.script_folders.iter().map(|scripts| scripts.join(name)).find(|script| script.is_file());
        if let (Some(original), Err(_)) = (original, twin.symlink_metadata()) {
            // To a shell the second line is a command, and to Python the start of a string.
            let python = text::quote(&text::lossy(folder.join("bin/python")));
            let original = python_string(&text::lossy(original));
            let script = format!(
                "#!/bin/sh\n'''exec' {python} \"$0\" \"$@\"\n' '''\nimport runpy\nrunpy.run_path({original}, run_name='__main__')\n"
            );
            files::write_atomic(&twin, script.as_bytes())?;
            fs_err::set_permissions(&twin, PermissionsExt::from_mode(0o755))?;
        }
    }
    Ok(())
}
