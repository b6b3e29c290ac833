//! What `--forecast` takes: nothing, or the name of a GPU.

use std::str::FromStr;

use super::keys;

/// A model of GPU, with NVIDIA's figures for its smallest version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Card {
    pub name: &'static str,
    /// In GB/s. Measured costs are scaled by it.
    pub bandwidth: u32,
    gigabytes: u64,
}

const fn card(name: &'static str, bandwidth: u32, gigabytes: u64) -> Card {
    Card { name, bandwidth, gigabytes }
}

const CARDS: [Card; 9] = [
    card("T4", 320, 16),
    card("L4", 300, 24),
    card("A10", 600, 24),
    card("V100", 900, 16),
    card("A100", 1555, 40),
    card("H100", 3350, 80),
    card("H200", 4800, 141),
    card("RTX3060", 360, 12),
    card("RTX4090", 1008, 24),
];

impl Card {
    /// It also reads a name as nvidia-smi gives it, such as "Tesla T4" or "NVIDIA A100-SXM4-40GB".
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_uppercase().replace(['-', '_'], " ").replace("RTX ", "RTX");
        CARDS.into_iter().find(|card| name.split(' ').any(|word| word == card.name))
    }

    pub fn bytes(self) -> u64 {
        self.gigabytes * 1_000_000_000
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ForecastChoice {
    #[default]
    Off,
    /// For the GPU that the costs were measured on.
    AsMeasured,
    For(Card),
}

impl ForecastChoice {
    pub fn is_on(self) -> bool {
        self != Self::Off
    }

    pub fn card(self) -> Option<Card> {
        match self {
            Self::For(card) => Some(card),
            Self::Off | Self::AsMeasured => None,
        }
    }
}

impl FromStr for ForecastChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match keys::truth_of(text) {
            Some(is_on) => Ok(if is_on { Self::AsMeasured } else { Self::Off }),
            None => Card::named(text).map(Self::For).ok_or_else(|| {
                format!(
                    "expected true, false, or the nearest GPU among {}",
                    CARDS.map(|card| card.name).join(", ")
                )
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_is_known_as_people_and_nvidia_smi_name_it() {
        for (typed, name) in [
            ("t4", "T4"),
            ("Tesla T4", "T4"),
            ("NVIDIA A100-SXM4-80GB", "A100"),
            ("rtx-4090", "RTX4090"),
            ("NVIDIA GeForce RTX 3060", "RTX3060"),
        ] {
            assert_eq!(Card::named(typed).map(|card| card.name), Some(name), "{typed}");
        }
        assert_eq!(["L40S", "RTX A1000", ""].map(Card::named), [None; 3]);
    }
}
