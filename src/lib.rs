//! The implementation of the `accelrun` command. It is no library, and offers no API.

mod cli;
mod doctor;
mod env;
mod gpu;
mod launch;
mod profile;
mod python;
mod report;
mod resolve;
mod script;
mod settings;
mod support;
mod target;
#[cfg(test)]
mod testing;

#[doc(hidden)]
pub use cli::main;
