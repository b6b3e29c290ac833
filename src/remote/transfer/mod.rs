//! What the ssh and Skyward targets share: one run on another machine, over a pair of byte streams.
//!
//! This side gathers a `Bundle` and sends it. The other side is accelrun too, as an `agent`, which
//! runs the script in a folder of its own and sends back its output, its report and its files.

pub mod agent;
pub mod binary;
pub mod bundle;
pub mod fetch;
pub mod landing;
pub mod remote_run;
use crate::support::paths;
pub mod results;
pub mod shipment;
pub mod wire;

/// In place of HOST, this makes `accelrun ssh` the far end. No host's name has this form.
pub const AGENT: &str = "internal:agent";
