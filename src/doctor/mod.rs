//! Looks at everything that a run rests on, and names the fix for each problem.

mod machine;
mod packages;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::config::Settings;
use crate::config::options::EnvOptions;
use crate::config::values::DeviceChoice;
use crate::discover::gpu::Hardware;
use crate::discover::project::interpreter::Interpreter;
use crate::discover::python::Python;
use crate::env::{self, Environment, Tool};
use crate::launch::Status;
use crate::plan::{Device, Plan};
use crate::report::output::Outputs;
use crate::run::prepare::{self, Prepared, Purpose};
use crate::run::setup;
use crate::support::{command, error, files, text, ui};

#[derive(Serialize, JsonSchema)]
pub struct Diagnosis {
    pub schema: u32,
    /// Whether nothing blocks a run.
    pub ok: bool,
    pub checks: Vec<Check>,
}

#[derive(Serialize, JsonSchema)]
pub struct Check {
    pub name: &'static str,
    pub status: Health,
    pub detail: String,
    pub fix: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    Skipped,
    Warning,
    Blocker,
}

impl Check {
    fn ok(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, status: Health::Ok, detail: detail.into(), fix: None }
    }

    fn skipped(name: &'static str, detail: &str) -> Self {
        Self { status: Health::Skipped, ..Self::ok(name, detail) }
    }

    fn problem(name: &'static str, blocks: bool, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            name,
            status: if blocks { Health::Blocker } else { Health::Warning },
            detail: detail.into(),
            fix: Some(fix.into()),
        }
    }

    fn of_error(name: &'static str, blocks: bool, failure: &anyhow::Error) -> Self {
        Self { fix: error::hint(failure), ..Self::problem(name, blocks, format!("{failure:#}"), "") }
    }
}

pub fn run(settings: &Settings) -> anyhow::Result<Status> {
    let outputs = Outputs::plain(settings, &[])?;
    let (_active, options) = (setup::activate(settings)?, &settings.env);
    // The GPU is looked at even where runs are told to leave it alone.
    let (hardware, found) =
        prepare::survey(&EnvOptions { device: DeviceChoice::Auto, ..options.clone() }, None);
    let prepared = found
        .as_ref()
        .ok()
        .map(|found| Prepared::from_facts(settings, None, Purpose::Run, &hardware, found.clone()));
    let environment = prepared.iter().flatten().find_map(|prepared| prepared.provision().find().ok()?);
    let optional = prepared.iter().flatten().flat_map(packages::optional_accelerators).collect();
    let plan = prepared.map(|prepared| prepared.map(|prepared| prepared.plan));
    let python = found.as_ref().map(|found| &found.interpreter);
    let diagnosis = examine(Findings { options, hardware: &hardware, python, plan, environment, optional });
    outputs.deliver_plain(&diagnosis, &diagnosis.styled())?;
    Ok(Status::Code(if diagnosis.ok { 0 } else { error::REFUSED }))
}

/// How far planning a run got.
struct Findings<'a> {
    pub options: &'a EnvOptions,
    pub hardware: &'a Hardware,
    pub python: Result<&'a Interpreter, &'a anyhow::Error>,
    pub plan: Option<anyhow::Result<Plan>>,
    /// Where the plan needs no install.
    pub environment: Option<Environment>,
    pub optional: Vec<Check>,
}

fn examine(findings: Findings) -> Diagnosis {
    let mut checks = machine::hardware(findings.hardware, findings.options);
    match findings.python {
        Err(failure) => checks.push(Check::of_error("python", true, failure)),
        Ok(Interpreter { python, reason, .. }) => {
            let plan = findings.plan.as_ref().and_then(|plan| plan.as_ref().ok());
            let must_install = findings.environment.is_none();
            let effective = findings.environment.as_ref().map_or(python, |environment| &environment.python);
            checks.push(Check::ok(
                "python",
                format!("{} at {} ({reason})", python.version(), python.executable.display()),
            ));
            checks.push(machine::platform(python));
            checks.extend(supplies(findings.options, python, must_install));
            checks.push(disk(must_install && plan.is_some_and(|plan| plan.device == Device::Gpu)));
            let gpus = findings.hardware.gpus().into_iter().flat_map(|gpus| &gpus.visible);
            let capabilities: Vec<_> = gpus.filter_map(|gpu| gpu.compute_capability).collect();
            checks.extend(packages::examine(python, &capabilities, plan, effective));
            checks.extend(findings.optional);
            checks.extend(machine::variables());
            // A broken driver has had its line, and the plan would only repeat it.
            checks.extend(
                findings
                    .plan
                    .as_ref()
                    .filter(|_| !matches!(findings.hardware, Hardware::Broken { .. }))
                    .map(|plan| planned(plan, must_install)),
            );
            checks.push(kernel(effective, findings.hardware, plan));
        }
    }
    Diagnosis {
        schema: crate::report::SCHEMA,
        ok: checks.iter().all(|check| check.status != Health::Blocker),
        checks,
    }
}

fn supplies(options: &EnvOptions, python: &Python, must_install: bool) -> Vec<Check> {
    let tool = Tool::find(options.installer, python);
    let mut checks = vec![match &tool {
        Ok(Tool::Uv(path)) => Check::ok("installer", format!("uv at {}", path.display())),
        Ok(Tool::Pip(_)) => Check::ok("installer", "pip; uv would be faster (`pip install uv`)"),
        Err(failure) => Check::of_error("installer", must_install, failure),
    }];
    if options.offline {
        checks.push(Check::skipped("index", "not asked: --offline is set"));
        return checks;
    }
    let own = env::user_indexes(python, matches!(tool, Ok(Tool::Uv(_))));
    let fix = "check the network, HTTPS_PROXY and `pip config list`";
    let without = "only RAPIDS before 25.10 needs it: `export ACCELRUN_NVIDIA_INDEX=none`";
    let nvidia = options.nvidia_index.0.clone().map(|url| (url, without));
    checks.extend(own.into_iter().map(|url| (url, fix)).chain(nvidia).map(
        |(url, fix)| match env::is_reachable(&url, python) {
            Ok(()) => Check::ok("index", format!("{url} answers")),
            Err(why) => Check::problem("index", false, format!("{url} cannot be reached ({why})"), fix),
        },
    ));
    checks
}

fn disk(needs_room: bool) -> Check {
    let fix = "`export ACCELRUN_CACHE_DIR=/a/larger/disk`, or `accelrun env prune`";
    let Some(store) = files::store() else {
        return Check::problem("disk", needs_room, "there is no place for the store: HOME is not set", fix);
    };
    let free = files::free_space(&store).unwrap_or_default();
    let detail = format!("{} free for {}", text::bytes(free), store.display());
    match free {
        _ if !files::is_writable(&store) => {
            Check::problem("disk", needs_room, format!("{} cannot be written", store.display()), fix)
        }
        ..env::RAPIDS_BYTES => Check::problem(
            "disk",
            needs_room,
            format!("{detail}, and RAPIDS needs {}", text::bytes(env::RAPIDS_BYTES)),
            fix,
        ),
        _ => Check::ok("disk", detail),
    }
}

fn planned(plan: &anyhow::Result<Plan>, must_install: bool) -> Check {
    let state = if must_install { "the first run installs it, or `accelrun install` now" } else { "ready" };
    match plan {
        Ok(Plan { release: Some(release), cuda: Some(cuda), .. }) => {
            Check::ok("plan", format!("RAPIDS {release} ({cuda}): {state}"))
        }
        Ok(_) => Check::ok("plan", "scripts run on the CPU"),
        Err(failure) => Check::of_error("plan", true, failure),
    }
}

fn kernel(python: &Python, hardware: &Hardware, plan: Option<&Plan>) -> Check {
    if hardware.gpus().is_none() || plan.is_some_and(|plan| plan.device == Device::Cpu) {
        return Check::skipped("kernel", "no test was run on a GPU, since none is used");
    }
    let _progress = ui::Progress::start("running a kernel");
    let mut check = duct::cmd!(&python.executable, "-c", include_str!("kernel.py"));
    if let Some(list) = plan.and_then(|plan| plan.visible_devices.as_ref()) {
        check = check.env("CUDA_VISIBLE_DEVICES", list);
    }
    match command::ask(&check, Duration::from_secs(180)) {
        Ok(answer) if answer.succeeded() => Check::ok(
            "kernel",
            format!("ran through {}", answer.stdout.lines().collect::<Vec<_>>().join(", ")),
        ),
        Ok(answer) if answer.stdout.is_empty() => {
            Check::problem("kernel", true, answer.complaint(), crate::launch::cuda_fix(&answer.complaint()))
        }
        Ok(answer) => Check::problem(
            "kernel",
            true,
            answer.complaint(),
            "the driver works and the packages do not: `accelrun --isolated SCRIPT` gets fresh ones",
        ),
        Err(failure) => {
            Check::problem("kernel", true, failure.to_string(), "the GPU may hang: `sudo dmesg | grep NVRM`")
        }
    }
}

impl Diagnosis {
    pub fn styled(&self) -> String {
        let line = |check: &Check| {
            let (style, word) = match check.status {
                Health::Ok => (ui::GOOD, "ok"),
                Health::Skipped => (ui::DIM, "-"),
                Health::Warning => (ui::CAUTION, "warning"),
                Health::Blocker => (ui::BAD, "blocker"),
            };
            let plain = |words: &str| ui::paint(anstyle::Style::new(), words);
            let fix = check
                .fix
                .as_ref()
                .map(|fix| format!("{:19}{} {}\n", "", ui::paint(ui::HINT, "fix:"), plain(fix)));
            format!(
                "{} {:10} {}\n{}",
                ui::paint(style, &format!("{word:7}")),
                check.name,
                plain(&check.detail),
                fix.unwrap_or_default()
            )
        };
        self.checks.iter().map(line).collect()
    }
}
