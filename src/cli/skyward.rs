//! `accelrun skyward`.

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {}

pub fn run(_: Args, _: &super::Invocation) -> anyhow::Result<crate::launch::Status> {
    anyhow::bail!("not built")
}
