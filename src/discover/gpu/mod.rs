//! Which NVIDIA GPUs this machine has, and which of them a script would see.

mod parse;
mod smi;
mod visible;

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use smi::{detect, lacks_cuda_library};

/// A compute capability, or a driver's version: numbers with dots between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct MajorMinor(pub u32, pub u32);

impl FromStr for MajorMinor {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut numbers =
            text.trim().split('.').map(|part| part.parse().map_err(|_| format!("`{text}` is no version")));
        Ok(Self(numbers.next().unwrap_or(Ok(0))?, numbers.next().unwrap_or(Ok(0))?))
    }
}

impl TryFrom<String> for MajorMinor {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<MajorMinor> for String {
    fn from(level: MajorMinor) -> Self {
        level.to_string()
    }
}

impl fmt::Display for MajorMinor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// A whole GPU, or one MIG slice of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gpu {
    /// nvidia-smi's number for the card.
    pub index: u32,
    pub uuid: Option<String>,
    pub name: String,
    pub memory_mib: Option<u64>,
    #[schemars(with = "Option<String>")]
    pub compute_capability: Option<MajorMinor>,
    /// The profile of a MIG slice, such as `1g.10gb`.
    pub mig: Option<String>,
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.mig.as_ref().map_or(Ok(()), |profile| write!(f, " (MIG {profile})"))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Hardware {
    /// No GPU for this run, and why.
    Absent {
        why: String,
        /// Whether there is one, which CUDA_VISIBLE_DEVICES hides.
        is_hidden: bool,
    },
    /// There should be one, and the driver does not work.
    Broken {
        cause: String,
        fix: String,
    },
    Present(Gpus),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gpus {
    pub driver: Option<String>,
    /// What CUDA_VISIBLE_DEVICES leaves, in CUDA's order. Never empty.
    pub visible: Vec<Gpu>,
    /// Other cards that its numbers may mean, where CUDA's order is not nvidia-smi's.
    pub perhaps_visible: Vec<Gpu>,
    pub warnings: Vec<String>,
}

impl Hardware {
    pub fn absent(why: &str) -> Self {
        Self::Absent { why: why.to_owned(), is_hidden: false }
    }

    pub fn gpus(&self) -> Option<&Gpus> {
        match self {
            Self::Present(gpus) => Some(gpus),
            _ => None,
        }
    }
}
