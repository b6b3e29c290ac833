//! What `ssh` and `skyward` share: what goes to the other machine, and the ending of a run there.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueHint;
use schemars::JsonSchema;
use serde::Serialize;

use super::binary::Binary;
use super::bundle::{Bundle, SentFile};
use super::fetch::Fetch;
use super::remote_run::RemoteRun;
use super::results::Results;
use crate::config::listing::{Group, Setting};
use crate::config::options::EnvOptions;
use crate::discover::script::{Needs, Program};
use crate::launch::Status;
use crate::remote::{Handling, Target};
use crate::run::conclude::Delivery;
use crate::run::{RunSpec, prepare};
use crate::support::error::{self, refusal, usage};
use crate::support::ui::{self, field};
use crate::support::{files, text, urls};

const MOST_LISTED: usize = 20;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Files")]
pub struct FileOptions {
    /// Also send this file or folder
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    include: Vec<PathBuf>,

    /// Bring back this file or folder, from below the working folder
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    fetch: Vec<String>,

    /// Put what is fetched there [default: the working folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, requires = "fetch")]
    fetch_to: Option<PathBuf>,

    /// The Linux build of accelrun to send, where this one does not fit the other machine
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, hide_short_help = true)]
    send_binary: Option<PathBuf>,
}

/// For a far end that sees none of this machine's files.
pub fn handling(setting: &Setting) -> Handling {
    match (setting.group, setting.name.as_str()) {
        (Group::Outputs | Group::Gates, _) | (_, "dry-run") => Handling::Local,
        (Group::Setup, _) => {
            Handling::Unused("the other machine's own config names its modules and its conda environment")
        }
        // The first two may hold credentials, which other users could read in a command line.
        (_, "with" | "nvidia-index" | "requirements" | "lock" | "save-notebook") => Handling::Packed,
        _ if setting.names_files() => Handling::Refused("it names a file of this machine"),
        _ => Handling::Carried,
    }
}

pub struct Shipment {
    pub bundle: Bundle,
    pub fetch: Fetch,
    pub binary: Binary,
    pub needs: Needs,
}

/// What goes to the other machine, and what comes back.
#[derive(Serialize, JsonSchema)]
pub struct Contents {
    pub files: Vec<SentFile>,
    /// The settings, as flags.
    pub options: Vec<String>,
    /// Those of `--with` and `--requirements`, as lines of a requirements file.
    pub requirements: Vec<String>,
    /// The program and its arguments.
    pub program: Vec<String>,
    pub fetch: Vec<String>,
    pub fetch_to: String,
    pub warnings: Vec<String>,
}

impl Shipment {
    /// `python` is an interpreter of this machine, where the user names one.
    pub fn new(
        target: &impl Target,
        spec: &RunSpec,
        options: &FileOptions,
        python: Option<&Path>,
    ) -> Result<Self> {
        let fetch = Fetch::new(&options.fetch, options.fetch_to.clone())?;
        let (run, mut warnings) = RemoteRun::new(spec, &target.flags(&spec.settings))?;
        let needs = local_needs(spec, python);
        let mut bundle = Bundle::gather(run, &spec.program, &needs, &options.include, &fetch)?;
        bundle.warnings.append(&mut warnings);
        bundle.warnings.extend(forgotten_argument(&spec.program, &bundle, &fetch));
        Ok(Self { bundle, fetch, binary: Binary::choose(options.send_binary.as_deref())?, needs })
    }

    pub fn contents(&self) -> Contents {
        let job = &self.bundle.job;
        let index = job.variables.iter().map(|(_, url)| format!("--nvidia-index={url}"));
        Contents {
            files: self.bundle.listing(),
            options: job.flags.iter().cloned().chain(index).map(|flag| urls::redact(&flag)).collect(),
            requirements: job
                .requirements
                .lines()
                .chain(job.preferred.lines())
                .map(|line| urls::redact(line.split(" --hash").next().unwrap_or(line)))
                .collect(),
            program: job.words.iter().map(text::lossy).collect(),
            fetch: self.fetch.listing(),
            fetch_to: text::lossy(&self.fetch.destination),
            warnings: self.bundle.warnings.clone(),
        }
    }
}

/// An interpreter only adds what is on PYTHONPATH or installed as editable. A laptop may have none.
fn local_needs(spec: &RunSpec, python: Option<&Path>) -> Needs {
    let env = &spec.settings.env;
    let options = EnvOptions { python: python.map(Path::to_owned), isolated: true, ..env.clone() };
    match prepare::find(&options, Some(&spec.program)) {
        Ok(found) => spec.program.needs(&found.interpreter.python, &found.requested.editable_folders()),
        Err(_) => spec.program.needs_without_python(),
    }
}

/// The commonest way for a run elsewhere to fail.
fn forgotten_argument(program: &Program, bundle: &Bundle, fetch: &Fetch) -> Option<String> {
    let is_forgotten = |path: &&Path| {
        let route = bundle.route(path);
        path.is_relative()
            && path.is_file()
            && !bundle.files.keys().any(|file| bundle.route(file) == route)
            && !fetch.paths.iter().any(|output| route.starts_with(output))
    };
    let path = program.args.iter().map(Path::new).find(is_forgotten)?;
    Some(format!("the argument {} is a file here, and is not sent: --include sends it", path.display()))
}

impl Contents {
    pub fn styled(&self) -> String {
        let listed = if ui::is_verbose() { usize::MAX } else { MOST_LISTED };
        let sent = |file: &SentFile| field("send", &format!("{} ({})", file.path, text::bytes(file.bytes)));
        let mut out: String = self.files.iter().take(listed).map(sent).collect();
        if let Some(rest) = self.files.get(listed..).filter(|rest| !rest.is_empty()) {
            let size = text::bytes(rest.iter().map(|file| file.bytes).sum());
            out += &field("send", &format!("{} more ({size}), which -v lists", rest.len()));
        }
        out.extend(self.requirements.iter().map(|requirement| field("with", requirement)));
        out += &field("run", &text::shell_line(self.options.iter().chain(&self.program)));
        out.extend(self.fetch.iter().map(|path| field("fetch", &format!("{path} into {}", self.fetch_to))));
        out.extend(self.warnings.iter().map(|warning| field("warning", warning)));
        out
    }
}

impl Results {
    /// Ends as a local run does. A good script whose results did not all arrive is a failure of accelrun's.
    pub fn conclude(self, spec: &RunSpec, delivery: &Delivery, place: &str) -> Result<Status> {
        let Self { end, report, notebook, fetched } = self;
        let script = end.status();
        let Some(mut report) = report else {
            let (message, hint) = (
                format!("the run on {place} ended without a report"),
                "the message above, from there, says why",
            );
            return match script {
                Status::Signal(libc::SIGKILL) => {
                    Err(refusal(message, "accelrun was killed there, perhaps for lack of memory"))
                }
                Status::Signal(_) => Ok(script),
                Status::Code(error::USAGE) => Err(usage(message, hint)),
                Status::Code(_) => Err(refusal(message, hint)),
            };
        };
        let mut problems = end.problems;
        if let Some(copy) = spec.notebook_copy().filter(|_| !notebook.is_empty()) {
            problems.extend(files::write_atomic(copy, &notebook).err().map(|error| error.to_string()));
        }
        if let Some(first) = end.left_out.first() {
            let count = text::count(end.left_out.len() as u64, "link or special file");
            ui::warn(&format!("did not fetch {count}, such as {first}"));
        }
        if fetched > 0 {
            ui::status(&format!("fetched {}", text::count(fetched, "file")));
        }
        report.program = Some(spec.program.recorded_words(spec.settings.run.record_arguments));
        report.notes.push(format!("ran on {place}"));
        let status = delivery.conclude(report, script);
        if problems.is_empty() {
            return Ok(status);
        }
        let message = format!("not everything was fetched from {place}\n{}", problems.join("\n"));
        if script != Status::SUCCESS {
            ui::warn(&message);
            return Ok(status);
        }
        Err(refusal(message, "--fetch takes paths as the script writes them, from its working folder"))
    }
}
