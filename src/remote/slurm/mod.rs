//! Slurm, and modulefiles for its clusters.

mod batch;
pub mod cancel;
mod choose;
pub mod job;
pub mod logs;
pub mod modulefile;
mod outcome;
pub mod overview;
mod partitions;
mod record;
mod resources;
mod srun;
mod state;
pub mod status;
pub mod step;
mod storage;
pub mod submit;
pub mod tasks;
pub mod tools;
pub mod wait;
mod watch;
