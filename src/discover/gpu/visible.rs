//! CUDA's reading of CUDA_VISIBLE_DEVICES, which nvidia-smi ignores.

use std::cmp::Reverse;

use super::Gpu;

/// Puts nvidia-smi's list in CUDA's order, as far as that can be told: fastest first.
pub fn fastest_first(devices: &mut [Gpu]) {
    devices.sort_by_key(|gpu| Reverse(gpu.compute_capability));
}

/// `cards` are whole GPUs in CUDA's order. The list ends at its first entry that names nothing.
pub fn select(cards: &[Gpu], slices: &[Gpu], variable: Option<&str>) -> Vec<Gpu> {
    // A card in MIG mode stands for its first slice.
    let usable = |card: &Gpu| slices.iter().find(|slice| slice.index == card.index).unwrap_or(card).clone();
    let Some(variable) = variable else { return cards.iter().map(usable).collect() };
    let mut chosen = Vec::new();
    for entry in variable.split(',').map(str::trim) {
        let named = |gpu: &&Gpu| gpu.uuid.as_ref().is_some_and(|uuid| uuid.starts_with(entry));
        let matches: Vec<Gpu> = if entry.starts_with("MIG-") {
            // Older drivers write a slice as MIG-GPU-uuid/instance/instance.
            let card =
                cards.iter().find(|card| card.uuid.as_ref().is_some_and(|uuid| entry[4..].starts_with(uuid)));
            slices.iter().find(named).cloned().or_else(|| card.map(usable)).into_iter().collect()
        } else if entry.starts_with("GPU-") {
            cards.iter().filter(named).map(usable).collect()
        } else {
            entry.parse().ok().and_then(|number: usize| cards.get(number)).map(usable).into_iter().collect()
        };
        match &matches[..] {
            // CUDA refuses a list that names a device twice.
            [gpu] if chosen.contains(gpu) => return Vec::new(),
            [gpu] => chosen.push(gpu.clone()),
            _ => break,
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::super::MajorMinor;
    use super::*;

    fn gpu(index: u32, uuid: &str, major: u32) -> Gpu {
        let compute_capability = Some(MajorMinor(major, 0));
        Gpu {
            index,
            uuid: Some(uuid.into()),
            name: String::new(),
            memory_mib: None,
            compute_capability,
            mig: None,
        }
    }

    fn visible(variable: &str) -> Vec<String> {
        let mut cards = [gpu(0, "GPU-aa", 7), gpu(1, "GPU-ab", 9), gpu(2, "GPU-cc", 8)];
        fastest_first(&mut cards);
        let slices = [gpu(2, "MIG-11", 8), gpu(2, "MIG-22", 8)];
        select(&cards, &slices, Some(variable)).into_iter().filter_map(|gpu| gpu.uuid).collect()
    }

    #[test]
    fn numbers_count_fastest_first_and_end_at_the_first_invalid_one() {
        assert_eq!(visible("0,2"), ["GPU-ab", "GPU-aa"]);
        assert_eq!(visible("2, 7,0"), ["GPU-aa"]);
        assert!(["", "-1", "NoDevFiles", "0,0"].iter().all(|variable| visible(variable).is_empty()));
    }

    #[test]
    fn identifiers_may_be_cut_while_they_stay_unique() {
        assert_eq!(visible("GPU-ab,MIG-2"), ["GPU-ab", "MIG-22"]);
        assert_eq!(visible("MIG-GPU-cc/1/0"), ["MIG-11"]);
        assert!(visible("GPU-a").is_empty());
    }

    #[test]
    fn fuzz_visible_devices() {
        crate::testing::fuzz::text("(GPU-|MIG-|[0-9,a ]|\\PC){0,12}", &[], |variable| {
            visible(variable);
        });
    }
}
