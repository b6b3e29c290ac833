//! Files that are generated from the code. `UPDATE_GENERATED=1 cargo test generated` rewrites them.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use schemars::JsonSchema;

use super::{Cli, completions};

fn schema<T: JsonSchema>() -> String {
    let generator = schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
    serde_json::to_string_pretty(&generator.into_root_schema_for::<T>()).unwrap() + "\n"
}

/// One page: the options of a run, then each command with the options that are its own.
fn manual() -> String {
    let mut root = Cli::command();
    root.build();
    let mut page = Vec::new();
    let man = clap_mangen::Man::new(root.clone());
    for section in [
        clap_mangen::Man::render_title,
        clap_mangen::Man::render_name_section,
        clap_mangen::Man::render_synopsis_section,
        clap_mangen::Man::render_options_section,
    ] {
        section(&man, &mut page).unwrap();
    }
    let mut page = String::from_utf8(page).unwrap() + ".SH COMMANDS\n";
    let mut pending: Vec<_> = root.get_subcommands().collect();
    pending.reverse();
    while let Some(command) = pending.pop() {
        pending.extend(command.get_subcommands().collect::<Vec<_>>().into_iter().rev());
        if command.has_subcommands() {
            continue;
        }
        let is_common = |arg: &clap::Arg| root.get_arguments().any(|common| common.get_id() == arg.get_id());
        let own = command.clone().mut_args(|arg| if is_common(&arg) { arg.hide(true) } else { arg });
        let mut options = Vec::new();
        clap_mangen::Man::new(own).render_options_section(&mut options).unwrap();
        let options = String::from_utf8(options).unwrap();
        let options: String = options
            .lines()
            .filter(|line| !line.starts_with(".SH") && !line.contains(".ds Aq"))
            .map(|line| format!("{line}\n"))
            .collect();
        page += &format!(
            ".SS \"{}\"\n{}\n{options}",
            command.get_bin_name().unwrap(),
            command.get_about().unwrap()
        );
    }
    page + include_str!("manual_end.roff")
}

#[test]
fn generated_files_are_current() {
    let files = [
        ("completions/accelrun.bash", completions::script(Shell::Bash)),
        ("completions/_accelrun", completions::script(Shell::Zsh)),
        ("completions/accelrun.fish", completions::script(Shell::Fish)),
        ("docs/accelrun.1", manual()),
        ("docs/schemas/report.json", schema::<crate::report::Report>()),
        ("docs/schemas/plan.json", schema::<crate::run::dry_run::PlanDocument>()),
        ("docs/schemas/diff.json", schema::<crate::report::diff::Diff>()),
        ("docs/schemas/compare.json", schema::<crate::report::compare::Comparison>()),
        ("docs/schemas/doctor.json", schema::<crate::doctor::Diagnosis>()),
        ("docs/schemas/warm-status.json", schema::<crate::run::stored::WarmServers>()),
        ("docs/schemas/launch-plan.json", schema::<crate::run::handover::Handover>()),
        ("docs/schemas/slurm-partitions.json", schema::<crate::remote::slurm::overview::Partitions>()),
        ("docs/schemas/slurm-status.json", schema::<crate::remote::slurm::status::Jobs>()),
        ("docs/schemas/ssh-plan.json", schema::<crate::remote::ssh::run::SshPlan>()),
        ("docs/schemas/skyward-plan.json", schema::<crate::remote::skyward::run::SkywardPlan>()),
        ("docs/schemas/spark-plan.json", schema::<crate::spark::submit::plan::SparkPlan>()),
        ("docs/schemas/env-list.json", schema::<crate::run::stored::Environments>()),
    ];
    for (name, content) in files {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, &content).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).is_ok_and(|found| found == content),
            "{name} is stale: run `UPDATE_GENERATED=1 cargo test generated`"
        );
    }
}

#[test]
fn the_definition_is_consistent() {
    Cli::command().debug_assert();
}
