//! The commands that run on one machine.
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
mod support;

mod accounting;
mod answers;
mod compare;
mod compatibility;
mod completions;
mod detection;
mod doctor;
mod engines;
mod fastest;
mod faults;
mod fidelity;
mod forecast;
mod formats;
mod gates;
mod install;
mod installers;
mod kernel;
mod layers;
mod locks;
mod logs;
mod manual;
mod notebook;
mod probe;
mod processes;
mod projects;
mod releases;
mod rewrites;
mod routes;
mod saved_files;
mod settings;
mod sharing;
mod tools;
mod verify;
mod warm;
mod workers;
