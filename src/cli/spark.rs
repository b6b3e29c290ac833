//! `accelrun spark`.

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _: &super::Invocation) -> anyhow::Result<crate::launch::Status> {
    match command {}
}
