//! The commands that run on one machine.
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
mod support;

mod workloads;
