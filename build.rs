//! Gathers the probe's Python files for embedding, and links the binary statically.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const REDIRECTS: [(&str, &str); 3] = [
    ("libc.so", "GROUP(libc.a libgcc_eh.a libgcc.a)"),
    ("libgcc_s.so", "GROUP(libgcc_eh.a libgcc.a)"),
    ("libm.so", "INPUT(libm.a)"),
];
/// Separate libraries before glibc 2.34, and empty ones since.
const FOLDED_INTO_LIBC: [&str; 4] = ["dl", "pthread", "rt", "util"];

fn compiler_has(file: &str) -> bool {
    let answer = Command::new("cc").arg(format!("-print-file-name={file}")).output();
    answer.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute())
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=src/probe");
    let probe = Path::new(&variable("OUT_DIR")).join("probe");
    if probe.exists() {
        fs::remove_dir_all(&probe)?;
    }
    copy_python(Path::new("src/probe"), &probe)?;
    link_statically()
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// `include_dir!` embeds a folder whole, so it is given a copy that has no bytecode or editor's backups.
fn copy_python(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        let source = from.join(&name);
        if source.is_dir() {
            copy_python(&source, &to.join(name))?;
        } else if source.is_file()
            && source.extension().is_some_and(|kind| kind == "py" || kind == "json" || kind == "cu")
        {
            fs::create_dir_all(to)?;
            fs::copy(source, to.join(name))?;
        }
    }
    Ok(())
}

/// The binary is carried to clusters and into containers, so on glibc Linux it is static.
///
/// `-C target-feature=+crt-static` would do that, but `cargo install` and maturin read no
/// configuration from this repository. So the shared libraries that the standard library names are
/// answered by linker scripts that point to their static twins.
fn link_statically() -> io::Result<()> {
    if variable("CARGO_CFG_TARGET_OS") == "windows" {
        println!("cargo::error=accelrun, like RAPIDS, does not run on Windows itself: install it in WSL2");
    }
    let target = variable("TARGET");
    if !target.ends_with("linux-gnu") || variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        return Ok(());
    }
    if target != variable("HOST") || !["libc.a", "rcrt1.o", "libgcc_eh.a"].into_iter().all(compiler_has) {
        println!("cargo::warning=no static C library (glibc-static) for {target}: linking dynamically");
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    for (name, script) in REDIRECTS {
        fs::write(folder.join(name), script)?;
    }
    for name in FOLDED_INTO_LIBC {
        fs::write(folder.join(format!("lib{name}.so")), format!("INPUT(lib{name}.a)"))?;
    }
    println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
    println!("cargo::rustc-link-arg-bins=-static-pie");
    Ok(())
}
