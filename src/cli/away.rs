//! What `ssh` and `skyward` share: their options, their plan, and the ending of a run elsewhere.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueHint;
use schemars::JsonSchema;
use serde::Serialize;

use super::words::ProgramArgs;
use super::{complain, run};
use crate::launch::Status;
use crate::report::gates::Gates;
use crate::report::output::Outputs;
use crate::script::{Kind, Needs, Program};
use crate::settings::Settings;
use crate::settings::options::{DisplayOptions, EnvOptions, GateOptions, OutputOptions, RunOptions};
use crate::support::error::{self, refusal, usage};
use crate::support::ui::{self, field};
use crate::support::{files, text};
use crate::target::remote::binary::Binary;
use crate::target::remote::bundle::{Bundle, SentFile};
use crate::target::remote::fetch::Fetch;
use crate::target::remote::job::Job;
use crate::target::remote::results::Results;

const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
#[group(skip)]
pub struct AwayArgs {
    #[command(flatten)]
    pub program: ProgramArgs,

    /// Also send this file or folder
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = "Files")]
    pub include: Vec<PathBuf>,

    /// Bring back this file or folder, from below the working folder
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = "Files")]
    pub fetch: Vec<String>,

    /// Put what is fetched there [default: the working folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, requires = "fetch", help_heading = "Files")]
    fetch_to: Option<PathBuf>,

    /// The Linux build of accelrun to send, where this one does not fit the other machine
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Files", hide_short_help = true)]
    send_binary: Option<PathBuf>,

    #[command(flatten)]
    env: EnvOptions,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    gates: GateOptions,
}

pub struct Away {
    pub bundle: Bundle,
    pub fetch: Fetch,
    pub binary: Binary,
}

/// What goes to the other machine, and what comes back.
#[derive(Serialize, JsonSchema)]
pub struct Cargo {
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

impl Away {
    pub fn new(args: &AwayArgs, program: &Program, needs: &Needs, settings: &Settings) -> Result<Self> {
        let fetch = Fetch::new(&args.fetch, args.fetch_to.clone())?;
        let mut warnings = Vec::new();
        let mut job = Job::of_settings(settings, &mut warnings)?;
        job.flags.extend(settings.flags::<DisplayOptions>().iter().map(text::lossy));
        job.saves_notebook = notebook_copy(program, settings)?.is_some();
        let mut bundle = Bundle::gather(job, program, needs, &args.include, &fetch)?;
        bundle.warnings.append(&mut warnings);
        bundle.warnings.extend(forgotten_argument(program, &bundle, &fetch));
        Ok(Self { bundle, fetch, binary: Binary::choose(args.send_binary.as_deref())? })
    }

    pub fn cargo(&self) -> Cargo {
        let job = &self.bundle.job;
        let index = job.variables.iter().map(|(_, url)| format!("--nvidia-index={url}"));
        Cargo {
            files: self.bundle.listing(),
            options: job.flags.iter().cloned().chain(index).map(|flag| text::redact(&flag)).collect(),
            requirements: job.requirements.lines().map(text::redact).collect(),
            program: job.words.iter().map(text::lossy).collect(),
            fetch: self.fetch.listing(),
            fetch_to: text::lossy(&self.fetch.destination),
            warnings: self.bundle.warnings.clone(),
        }
    }

    pub fn warn(&self) {
        self.bundle.warnings.iter().for_each(|warning| ui::warn(warning));
    }
}

/// The interpreter only adds what is on PYTHONPATH or installed as editable. A laptop may have none.
pub fn needs(program: &Program, python: Option<&Path>, is_dry_run: bool) -> Needs {
    let options = EnvOptions {
        python: python.map(Path::to_owned),
        dry_run: is_dry_run,
        isolated: true,
        ..EnvOptions::default()
    };
    let mut program_anywhere = program.clone();
    program_anywhere.metadata.requires_python = None;
    match super::prepare::find(&options, Some(&program_anywhere)) {
        Ok(found) => program.needs(&found.interpreter.python, &[]),
        Err(_) => program.needs_without_python(),
    }
}

fn notebook_copy(program: &Program, settings: &Settings) -> Result<Option<PathBuf>> {
    Ok(settings.get::<RunOptions>()?.save_notebook.filter(|_| matches!(program.kind, Kind::Notebook(..))))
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

impl Cargo {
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

pub struct Delivery {
    pub outputs: Outputs,
    pub gates: Gates,
    notebook: Option<PathBuf>,
    words: Vec<String>,
}

impl Delivery {
    /// Checks now where the results will go.
    pub fn new(program: &Program, settings: &Settings) -> Result<Self> {
        let (outputs, gates) = run::check_results(program, settings)?;
        let words = program.words().iter().map(text::lossy).collect();
        Ok(Self { outputs, gates, notebook: notebook_copy(program, settings)?, words })
    }

    /// Ends as a local run does. A good script whose results did not all arrive is a failure of accelrun's.
    pub fn conclude(
        &self,
        Results { end, report, notebook, fetched }: Results,
        place: &str,
    ) -> Result<Status> {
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
        if let Some(copy) = self.notebook.as_ref().filter(|_| !notebook.is_empty()) {
            problems.extend(files::write_atomic(copy, &notebook).err().map(|error| error.to_string()));
        }
        if let Some(first) = end.left_out.first() {
            let count = text::count(end.left_out.len() as u64, "link or special file");
            ui::warn(&format!("did not fetch {count}, such as {first}"));
        }
        if fetched > 0 {
            ui::status(&format!("fetched {}", text::count(fetched, "file")));
        }
        report.program = Some(self.words.clone());
        report.notes.push(format!("ran on {place}"));
        let status = run::conclude(report, script, &self.gates, &self.outputs);
        if problems.is_empty() {
            return Ok(status);
        }
        let message = format!("not everything was fetched from {place}\n{}", problems.join("\n"));
        if script != Status::SUCCESS {
            ui::warn(&message);
            return Ok(status);
        }
        Ok(Status::Code(complain(&refusal(
            message,
            "--fetch takes paths as the script writes them, from its working folder",
        ))))
    }
}
