//! Each option reaches each target, or the target says what becomes of it instead.

use super::container::InContainer;
use super::skyward::run::OnSkyward;
use super::slurm::job::InJob;
use super::slurm::submit::BatchOptions;
use super::ssh::run::OverSsh;
use super::{Handling, Target};
use crate::config::listing::Setting;
use crate::config::{Settings, keys};

/// A value other than the default for each option of a run.
fn every_option() -> Settings {
    let flag = |key: &keys::Key| {
        let last_choice = key.arg.get_possible_values().last().map(|choice| choice.get_name().to_owned());
        let samples = ["2", "cu12", "26.06", "https://example.org/", "T4"].map(String::from);
        let value = match last_choice {
            _ if key.is_switch() => "true".into(),
            Some(choice) => choice.into(),
            None => samples.iter().find_map(|sample| key.check(sample.as_ref()).ok()).expect(&key.name),
        };
        key.flag(&value).unwrap()
    };
    // These say what to ask Slurm and conda for, and are no part of the run itself.
    let of_a_run =
        keys::all().iter().filter(|key| !key.name.starts_with("slurm.") && key.name != "conda-channel");
    let settings = Settings::of_flags(of_a_run.clone().map(flag)).unwrap();
    let mut names: Vec<_> = settings.listed().into_iter().map(|setting| setting.name).collect();
    let mut expected: Vec<_> = of_a_run.map(|key| key.name.clone()).collect();
    names.sort();
    expected.sort();
    assert_eq!(names, expected);
    settings
}

/// Checks that what is carried arrives unchanged, and returns the rest by their handling.
fn not_carried(target: &impl Target) -> String {
    let settings = every_option();
    let (carried, others): (Vec<Setting>, Vec<Setting>) =
        settings.listed().into_iter().partition(|setting| target.handling(setting) == Handling::Carried);
    assert_eq!(Settings::of_flags(target.flags(&settings)).unwrap().listed(), carried);
    let line = |kind: &str| {
        let is_of_kind = |setting: &&Setting| format!("{:?}", target.handling(setting)).starts_with(kind);
        let names: Vec<_> = others.iter().filter(is_of_kind).map(|setting| setting.name.as_str()).collect();
        (!names.is_empty()).then(|| format!("{kind}: {}\n", names.join(" ")))
    };
    ["Packed", "Local", "Unused", "Refused"].into_iter().filter_map(line).collect()
}

const PLACE: &str = "module conda container container-runtime mount";
const RESULTS: &str = "json html junit markdown fail-on-fallback allow min-gpu-share baseline no-gates";

#[test]
fn a_container_gets_all_but_what_starts_it() {
    assert_eq!(not_carried(&InContainer), format!("Local: dry-run {PLACE}\n"));
}

#[test]
fn a_job_gets_all_that_the_login_node_has_not_done() {
    assert_eq!(not_carried(&InJob::default()), "Local: dry-run\n");
    let mut batch = BatchOptions::default();
    batch.array = "0-3".parse().ok();
    assert_eq!(
        not_carried(&InJob { is_installed: true, batch: Some(batch) }),
        format!(
            "Local: with requirements lock isolated in-place installer nvidia-index dry-run {RESULTS}\nRefused: save-notebook\n"
        )
    );
}

#[test]
fn another_machine_is_never_given_a_path_of_this_one() {
    let packed = "Packed: with requirements lock nvidia-index save-notebook";
    assert_eq!(
        not_carried(&OverSsh::default()),
        format!("{packed}\nLocal: dry-run {RESULTS}\nUnused: {PLACE}\n")
    );
    assert_eq!(
        not_carried(&OnSkyward::default()),
        format!("{packed}\nLocal: python dry-run {RESULTS}\nUnused: {PLACE}\n")
    );
}

#[test]
fn a_far_end_is_never_given_both_verify_and_no_profile() {
    use clap::Args;
    let typed = Settings::augment_args(clap::Command::new("")).get_matches_from(["", "--no-profile"]);
    let inline =
        crate::config::TomlFile { path: "s.py".into(), toml: "verify = true".to_owned(), under_tool: false };
    let layers = crate::config::Layers::All { inline: Some(&inline), folder: None, ignored: &[] };
    let flags = InContainer.flags(&Settings::load(&typed, layers).unwrap());
    assert!(flags.contains(&"--verify".into()) && !flags.contains(&"--no-profile".into()), "{flags:?}");
}

#[test]
fn a_fan_out_says_which_options_its_nodes_cannot_use() {
    let mut target = OnSkyward::default();
    target.rent.fan_out = true;
    let fates = not_carried(&target);
    let unused = format!(
        "Unused: accel skip-cuda-check warm fastest own no-managed-memory spread-workers keep-children save-notebook {PLACE}"
    );
    assert!(fates.ends_with(&format!("{unused}\nRefused: forecast interactive\n")), "{fates}");
}
