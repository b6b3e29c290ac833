//! Loads modules and activates conda environments. Both are shell code, so bash runs them, and
//! accelrun takes over the variables that result.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result};

use crate::support::error::refusal;
use crate::support::{command, ui};

type Variables = BTreeMap<OsString, OsString>;

const NO_MODULE_COMMAND: i32 = 90;
/// Ends whatever the user's profile has printed.
const MARK: &[u8] = b"\0accelrun-variables\0";
const PRINT: &str = r#"printf '\0accelrun-variables\0'; exec /usr/bin/env -0"#;
/// The shell's own.
const IGNORED: [&str; 4] = ["_", "SHLVL", "PWD", "OLDPWD"];

/// `$0` is the PATH from before: a login profile may have replaced it.
const LOAD_MODULES: &str = r#"
[ "$PATH" = "$0" ] || PATH=$0:$PATH
type module >/dev/null 2>&1 || . "${MODULESHOME:-/nonexistent}/init/bash" 2>/dev/null
type module >/dev/null 2>&1 || exit 90
module load "$@" >&2 || exit 1"#;

const ACTIVATE_CONDA: &str = r#"
unset VIRTUAL_ENV PYTHONHOME
export CONDA_PREFIX=$1 PATH=$1/bin:$PATH
for hook in "$1"/etc/conda/activate.d/*.sh; do [ ! -r "$hook" ] || . "$hook" >&2; done"#;

/// Puts the variables back as they were when it is dropped.
pub struct Active(Variables);

impl Active {
    pub fn begin() -> Self {
        Self(std::env::vars_os().collect())
    }

    pub fn load_modules(&self, names: &[String]) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let mut shell = Shell::run("-c", LOAD_MODULES, names)?;
        if shell.variables.is_none() {
            // Under `--export=NONE`, only a login shell has `module` and the user's MODULEPATH.
            let login = Shell::run("-lc", LOAD_MODULES, names)?;
            if login.variables.is_some() || shell.code == Some(NO_MODULE_COMMAND) {
                shell = login;
            }
        }
        if shell.code == Some(NO_MODULE_COMMAND) {
            return Err(refusal(
                "--module needs Lmod or Environment Modules, and there is no `module` here",
                "drop --module",
            ));
        }
        // Environment Modules 3 returns 0 whatever happens.
        let Some(variables) = shell.variables.filter(|_| !shell.said.contains(":ERROR:")) else {
            let said: Vec<_> =
                shell.said.lines().map(str::trim).filter(|line| !line.is_empty()).take(4).collect();
            let message = format!("cannot load {}: {}", names.join(", "), said.join("\n"));
            return Err(refusal(message, "`module avail` lists the modules"));
        };
        shell.said.lines().filter(|line| !line.trim().is_empty()).for_each(ui::detail);
        adopt(&variables);
        Ok(())
    }

    pub fn activate_conda(&self, prefix: &Path) -> Result<()> {
        let shell = Shell::run("-c", ACTIVATE_CONDA, &[prefix])?;
        adopt(&shell.variables.ok_or_else(|| {
            let message = format!("cannot activate {}: {}", prefix.display(), shell.said.trim());
            refusal(message, "check the scripts in its etc/conda/activate.d")
        })?);
        Ok(())
    }
}

impl Drop for Active {
    fn drop(&mut self) {
        adopt(&self.0);
    }
}

struct Shell {
    code: Option<i32>,
    said: String,
    /// None where it did not get to its end.
    variables: Option<Variables>,
}

impl Shell {
    fn run(mode: &str, code: &str, args: &[impl AsRef<OsStr>]) -> Result<Self> {
        let head =
            [mode.into(), format!("{code}\n{PRINT}").into(), std::env::var_os("PATH").unwrap_or_default()];
        let words = head.into_iter().chain(args.iter().map(|arg| arg.as_ref().to_owned()));
        let bash = duct::cmd(which::which("bash").unwrap_or_else(|_| "/bin/bash".into()), words)
            .before_spawn(|bash| {
                command::end_with_parent(bash, rustix::process::Signal::KILL);
                Ok(())
            });
        let output = bash
            .stdin_null()
            .stdout_capture()
            .stderr_capture()
            .unchecked()
            .run()
            .context("cannot start bash")?;
        let variable = |entry: &[u8]| {
            let (name, value) = entry.split_at(memchr::memchr(b'=', entry).filter(|at| *at > 0)?);
            Some((OsStr::from_bytes(name).to_owned(), OsStr::from_bytes(&value[1..]).to_owned()))
        };
        let listing = memchr::memmem::find(&output.stdout, MARK).map(|at| &output.stdout[at + MARK.len()..]);
        Ok(Self {
            code: output.status.code(),
            said: String::from_utf8_lossy(&output.stderr).into_owned(),
            variables: listing
                .filter(|_| output.status.success())
                .map(|listing| listing.split(|byte| *byte == 0).filter_map(variable).collect()),
        })
    }
}

fn adopt(wanted: &Variables) {
    let present: Variables = std::env::vars_os().collect();
    let names =
        present.keys().chain(wanted.keys()).filter(|name| !IGNORED.iter().any(|ignored| name == ignored));
    for name in names.filter(|name| present.get(*name) != wanted.get(*name)) {
        // SAFETY: accelrun's other threads reach variables only through the standard library, which locks.
        unsafe {
            match wanted.get(name) {
                Some(value) => std::env::set_var(name, value),
                None => std::env::remove_var(name),
            }
        }
    }
}
