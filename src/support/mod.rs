//! What every other module may use, and which knows nothing of them.

pub mod command;
pub mod error;
pub mod files;
pub mod offspring;
pub mod paths;
pub mod process;
pub mod signals;
pub mod text;
pub mod ui;
pub mod urls;
pub mod watchdog;
