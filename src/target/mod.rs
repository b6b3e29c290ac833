//! The same run elsewhere. Each target builds a command or a script as a value, and then runs it.
//!
//! None decides about CUDA from the machine that it is typed on: it starts accelrun where the GPU is.

pub mod activation;
pub mod container;
pub mod remote;
pub mod skyward;
pub mod slurm;
pub mod spark;
pub mod ssh;
