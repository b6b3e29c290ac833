//! Learns the facts that a plan is made from.

pub mod gpu;
pub mod project;
pub mod python;
pub mod script;
