//! `--dry-run`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::prepare::Prepared;
use crate::config::accelerators::Accelerator;
use crate::config::values::Cuda;
use crate::discover::gpu::Gpu;
use crate::discover::script::{Program, ProgramKind, Workers};
use crate::env::Shadowed;
use crate::launch::{self, Launch, Status};
use crate::plan::{Choice, Device};
use crate::report::SCHEMA;
use crate::report::output::Outputs;
use crate::support::{files, text, ui};

/// What a run would do.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Plan")]
pub struct PlanDocument {
    schema: u32,
    device: Device,
    cuda: Option<Cuda>,
    release: Option<String>,
    /// In loading order.
    accelerators: Vec<Accelerator>,
    /// What would be installed. Empty where nothing is missing.
    requirements: Vec<String>,
    /// Null for `install`.
    command: Option<Vec<String>>,
    /// The variables that the command gets, or loses where null.
    variables: BTreeMap<&'static str, Option<String>>,
    /// The interpreter of the environment.
    python: PathBuf,
    /// The user's packages that a ready environment shadows.
    shadowed: Vec<Shadowed>,
    /// The user's packages that an install is known to shadow.
    will_shadow: Vec<String>,
    gpus: Vec<Gpu>,
    driver: Option<String>,
    choices: Vec<Choice>,
    warnings: Vec<String>,
}

/// `run` is the program, where one is to run.
pub fn show(prepared: &Prepared, run: Option<&Program>) -> Result<Status> {
    let (settings, options) = (prepared.settings, &prepared.settings.run);
    let outputs = Outputs::plain(settings, &[])?;
    let (plan, base, provision) = (&prepared.plan, &prepared.base, prepared.provision());
    let ready = provision.find()?;
    let python = match &ready {
        Some(environment) => environment.python.executable.clone(),
        None => provision.check_may_install().and_then(|()| provision.prospective_python())?,
    };
    let to_install = |list: &[String]| if ready.is_some() { Vec::new() } else { list.to_vec() };
    let mut document = PlanDocument {
        schema: SCHEMA,
        device: plan.device,
        cuda: plan.cuda,
        release: plan.release.map(String::from),
        accelerators: plan.accelerators.clone(),
        requirements: to_install(&plan.packages.missing),
        command: None,
        variables: BTreeMap::new(),
        python: python.clone(),
        shadowed: ready.as_ref().map(|environment| environment.shadowed.clone()).unwrap_or_default(),
        will_shadow: to_install(&plan.will_shadow),
        gpus: plan.gpus.clone(),
        driver: plan.driver.clone(),
        choices: plan.choices.clone(),
        warnings: plan.warnings.clone(),
    };
    if let Some(program) = run {
        let effective = ready.as_ref().map_or(base, |environment| &environment.python);
        let console_script = match (launch::console_script(program, effective, base), &program.kind) {
            // One that is not there yet may come with the install.
            (Err(_), ProgramKind::Command(name)) if ready.is_none() => Some(python.with_file_name(name)),
            (found, _) => found?,
        };
        let is_stored =
            ready.as_ref().map_or(!settings.env.in_place, |environment| environment.folder.is_some());
        let stored = is_stored.then(|| files::folder_of(files::folder_of(&python)));
        let launch = Launch {
            plan,
            python: &python,
            stored,
            base,
            program,
            console_script,
            options,
            check_cuda: !settings.env.skip_cuda_check,
            workers: Workers::Unlikely,
            left_off: &[],
            ahead: &[],
            obstacles: &plan.obstacles(effective, options.stock),
            stopwatch: false,
            kernels: None,
        };
        let runtime = launch::runtime_folder();
        let cold = options.warm.then(|| launch::warm::obstacle(&launch));
        if let Some(cold) = cold {
            let value = if cold.is_some() { "cold" } else { "warm" }.to_owned();
            document.choices.push(Choice {
                what: "start",
                value,
                reason: cold.unwrap_or("as asked").to_owned(),
            });
        }
        let command =
            if cold == Some(None) { launch.warm_command(&runtime) } else { launch.command(&runtime) };
        document.command = Some(command.iter().map(text::lossy).collect());
        let public = launch.variables(&runtime, None)?.into_iter().filter(|(name, _)| !name.starts_with('_'));
        document.variables = public.map(|(name, value)| (name, value.map(text::lossy))).collect();
    }
    outputs.deliver_plain(&document, &document.styled())?;
    Ok(Status::SUCCESS)
}

impl PlanDocument {
    fn styled(&self) -> String {
        let choice = |choice: &Choice| {
            format!(
                "{}  {}\n",
                ui::field(choice.what, &choice.value).trim_end(),
                ui::paint(ui::DIM, &format!("({})", choice.reason))
            )
        };
        let mut out: String = self.choices.iter().map(choice).collect();
        out += &ui::field(
            "install",
            &if self.requirements.is_empty() {
                "nothing".to_owned()
            } else {
                text::shell_line(&self.requirements)
            },
        );
        out += &ui::field("environment", &text::lossy(files::folder_of(files::folder_of(&self.python))));
        out.extend(self.shadowed.iter().map(|change| ui::field("shadows", &change.to_string())));
        out.extend(self.will_shadow.iter().map(|package| ui::field("shadows", &format!("your {package}"))));
        out.extend(self.variables.iter().filter(|_| ui::is_verbose()).filter_map(|(name, value)| {
            Some(ui::field("variable", &format!("{name}={}", text::quote(value.as_ref()?))))
        }));
        out.extend(self.command.iter().map(|command| ui::field("command", &text::shell_line(command))));
        out.extend(self.warnings.iter().map(|warning| ui::field("warning", warning)));
        out
    }
}
