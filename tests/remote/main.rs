//! `accelrun ssh` against a real sshd on loopback, and `accelrun skyward` against the real package.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

mod process;
mod skyward;
mod ssh;
#[path = "../support/mod.rs"]
mod support;
