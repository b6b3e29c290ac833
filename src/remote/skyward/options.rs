//! What to rent, as the user types it.

use clap::value_parser;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "What to rent")]
pub struct RentOptions {
    /// Skyward's name for the cloud, such as aws, gcp, runpod or vastai
    #[arg(long, value_name = "NAME")]
    pub provider: String,

    /// The GPU, such as L4 or A100:2 for two on each node
    #[arg(long, value_name = "GPU[:COUNT]", value_parser = accelerator)]
    pub accelerator: (String, u16),

    /// Rent only in this region of the provider's
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub region: Option<String>,

    /// Rent spot machines, which cost less and can be taken away
    #[arg(long, hide_short_help = true)]
    pub spot: bool,

    /// Take no offer above this many US dollars an hour for a node
    #[arg(long, value_name = "USD", value_parser = dollars)]
    pub max_hourly_cost: Option<f64>,

    /// Run the script here, and its joblib work (n_jobs) on the nodes
    #[arg(long, conflicts_with_all = ["include", "fetch", "send_binary"])]
    pub fan_out: bool,

    /// With --fan-out: how many machines [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub nodes: Option<u16>,

    /// With --fan-out: how many batches each works on at a time [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub concurrency: Option<u16>,

    /// Rent without asking
    #[arg(short, long)]
    pub yes: bool,
}

fn accelerator(text: &str) -> Result<(String, u16), String> {
    let (name, count) = text.split_once(':').unwrap_or((text, "1"));
    let count = count.parse().ok().filter(|count| *count > 0 && !name.trim().is_empty());
    Ok((
        name.trim().to_owned(),
        count.ok_or("expected a GPU's name and perhaps a count, such as L4 or A100:2")?,
    ))
}

fn dollars(text: &str) -> Result<f64, String> {
    let price = text
        .trim()
        .trim_start_matches('$')
        .parse()
        .ok()
        .filter(|price: &f64| price.is_finite() && *price > 0.0);
    price.ok_or_else(|| "expected a price such as 2.50".to_owned())
}
