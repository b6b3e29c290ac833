//! The file `kernel.json`, by which Jupyter finds and starts a kernel.

use std::ffi::OsString;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};
use serde_json::{Value, json};

use crate::support::error::{refusal, usage};
use crate::support::{files, text, urls};

/// The version of what `write` stores. Its `argv` has to start a kernel under every later release.
const FORMAT: u32 = 1;
const USUAL_NAME: &str = "accelrun";

/// Which kernel, and where.
#[derive(Args, Clone, Debug)]
pub struct KernelPlace {
    /// The kernel's name, so that each project can have one
    #[arg(long, default_value = USUAL_NAME, value_parser = name)]
    name: String,

    /// Among your own kernels, which every Jupyter of yours sees [default]
    #[arg(long, conflicts_with = "prefix")]
    user: bool,

    /// Among the kernels of the environment in this folder
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    prefix: Option<PathBuf>,
}

fn name(typed: &str) -> Result<String, &'static str> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
    let is_valid =
        typed.chars().all(is_allowed) && typed.starts_with(|first: char| first.is_ascii_alphanumeric());
    is_valid.then(|| typed.to_lowercase()).ok_or(
        "a kernel's name has only letters, digits, `.`, `_` and `-`, and begins with a letter or a digit",
    )
}

impl KernelPlace {
    pub fn title(&self) -> String {
        match self.name.as_str() {
            USUAL_NAME => "Python (accelrun)".to_owned(),
            name => format!("Python (accelrun: {name})"),
        }
    }

    /// The kernel's folder. It is refused if another program's kernel is there.
    pub fn folder(&self) -> Result<PathBuf> {
        let of_user = || match cfg!(target_os = "macos") {
            true => Some(files::path_variable("HOME")?.join("Library/Jupyter")),
            false => Some(files::xdg("XDG_DATA_HOME", ".local/share")?.join("jupyter")),
        };
        let data = self.prefix.as_ref().map(|prefix| prefix.join("share/jupyter"));
        let data = data.or_else(|| files::path_variable("JUPYTER_DATA_DIR")).or_else(of_user);
        let data = data.ok_or_else(|| refusal("HOME is not set", "name an environment with --prefix"))?;
        let folder = std::path::absolute(data)?.join("kernels").join(&self.name);
        let is_ours = |spec: Vec<u8>| {
            serde_json::from_slice::<Value>(&spec).is_ok_and(|spec| spec["metadata"]["accelrun"].is_object())
        };
        if std::fs::read(folder.join("kernel.json")).is_ok_and(|spec| !is_ours(spec)) {
            let message = format!("the kernel in {} is not one of accelrun's", folder.display());
            return Err(usage(message, "choose another with --name"));
        }
        Ok(folder)
    }

    pub fn check_writable(&self) -> Result<()> {
        let folder = self.folder()?;
        let refused =
            || usage(format!("cannot write to {}", folder.display()), "choose a place with --prefix");
        files::is_writable(&folder).then_some(()).ok_or_else(refused)
    }

    /// `start` is the command that starts the kernel, up to the arguments that Jupyter fills in.
    pub fn write(&self, start: &[OsString]) -> Result<PathBuf> {
        let argv = start.iter().map(text::lossy).chain(["--", "-f", "{connection_file}"].map(str::to_owned));
        let spec = json!({
            "argv": Vec::from_iter(argv),
            "display_name": self.title(),
            "language": "python",
            "metadata": { "debugger": true, "accelrun": { "format": FORMAT } },
        });
        let (folder, content) = (self.folder()?, serde_json::to_string_pretty(&spec)? + "\n");
        fs_err::create_dir_all(&folder)?;
        let file = folder.join("kernel.json");
        let mut draft = files::draft_for(&file, 0o666)?;
        if urls::has_secret(&content) {
            draft.as_file().set_permissions(PermissionsExt::from_mode(0o600))?;
        }
        draft.write_all(content.as_bytes())?;
        draft.persist(file)?;
        Ok(folder)
    }

    pub fn remove(&self) -> Result<PathBuf> {
        let folder = self.folder()?;
        if !folder.join("kernel.json").exists() {
            let hint = "`jupyter kernelspec list` shows yours. Pass the --name and --prefix that it was installed with";
            return Err(usage(format!("there is no kernel in {}", folder.display()), hint));
        }
        fs_err::remove_dir_all(&folder)?;
        Ok(folder)
    }
}
