//! What every other module may use, and which knows nothing of them.

pub mod command;
pub mod error;
pub mod files;
pub mod text;
pub mod ui;
