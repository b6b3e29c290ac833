//! Slurm, and modulefiles for its clusters.

pub mod batch;
pub mod choose;
pub mod logs;
pub mod modulefile;
pub mod outcome;
pub mod partitions;
pub mod record;
pub mod request;
pub mod state;
pub mod step;
pub mod storage;
pub mod task;
pub mod tasks;
pub mod tools;
