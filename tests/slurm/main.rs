//! Slurm, modules, conda and containers, each the real one. `tests/slurm/setup` installs them.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../support/mod.rs"]
mod support;

/// Ends a test that lacks something, which has been said.
macro_rules! need {
    ($found:expr) => {
        match $found {
            Some(found) => found,
            None => return,
        }
    };
}

mod cluster;
mod containers;
mod endings;
mod environments;
mod jobs;
mod requests;
mod tools;
