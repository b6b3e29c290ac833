//! Pure readers of nvidia-smi's output.

use super::{Gpu, MajorMinor};

/// The name comes last, since it alone may hold a comma.
pub const FIELDS: &str = "index,uuid,memory.total,driver_version,mig.mode.current,compute_cap,name";
/// For drivers before 510, which fail the whole query over `compute_cap`.
pub const OLD_FIELDS: &str = "index,uuid,memory.total,driver_version,name";

/// Compute capabilities by name, for drivers that do not report them. The first match counts.
const GENERATIONS: &[(&[&str], MajorMinor)] = &[
    (&["A100", "A800", "A30"], MajorMinor(8, 0)),
    (&["RTX 30", "RTX A", "A10", "A16", "A40", "A2"], MajorMinor(8, 6)),
    (&["T4", "RTX", "GTX 16", "T1000", "T2000", "T600"], MajorMinor(7, 5)),
    (&["V100", "TITAN V"], MajorMinor(7, 0)),
    (&["P100"], MajorMinor(6, 0)),
    (&["Tesla P", "Quadro P", "GTX 10", "GT 10", "TITAN Xp"], MajorMinor(6, 1)),
    (&["Tesla M", "Quadro M", "GTX 9", "TITAN X"], MajorMinor(5, 2)),
    (&["Tesla K", "Quadro K", "GTX 7", "GT 7"], MajorMinor(3, 5)),
];

#[derive(Debug, PartialEq)]
pub struct Card {
    pub gpu: Gpu,
    pub driver: Option<String>,
    pub mig_enabled: bool,
}

/// The rows of a CSV query for `fields`, and the lines among them that are no rows.
pub fn query(output: &str, fields: &str) -> (Vec<Card>, Vec<String>) {
    let (mut cards, mut remarks) = (Vec::new(), Vec::new());
    for line in output.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match card(line, fields) {
            Some(card) => cards.push(card),
            None => remarks.push(line.to_owned()),
        }
    }
    (cards, remarks)
}

fn card(line: &str, fields: &str) -> Option<Card> {
    let width = fields.split(',').count();
    let cells: Vec<_> = line.splitn(width, ',').map(str::trim).collect();
    let cell = |field: &str| {
        let cell = *cells.get(fields.split(',').position(|name| name == field)?)?;
        (!cell.is_empty() && !cell.starts_with('[') && cell != "N/A").then_some(cell)
    };
    let name = cell("name").unwrap_or("NVIDIA GPU");
    let by_name = || {
        GENERATIONS
            .iter()
            .find(|(marks, _)| marks.iter().any(|mark| name.contains(mark)))
            .map(|known| known.1)
    };
    let gpu = Gpu {
        index: cell("index").filter(|_| cells.len() == width)?.parse().ok()?,
        uuid: cell("uuid").map(str::to_owned),
        name: name.to_owned(),
        memory_mib: cell("memory.total").and_then(|cell| cell.trim_end_matches(" MiB").parse().ok()),
        compute_capability: cell("compute_cap").and_then(|cell| cell.parse().ok()).or_else(by_name),
        mig: None,
    };
    Some(Card {
        gpu,
        driver: cell("driver_version").map(str::to_owned),
        mig_enabled: cell("mig.mode.current") == Some("Enabled"),
    })
}

/// The MIG slices of `card` in the output of `nvidia-smi -L`.
pub fn slices(listing: &str, card: &Gpu) -> Vec<Gpu> {
    let heading = format!("GPU {}:", card.index);
    let below = listing.lines().map(str::trim).skip_while(|line| !line.starts_with(&heading)).skip(1);
    let slice = |line: &str| {
        let profile = line.split_whitespace().nth(1)?;
        let gigabytes =
            profile.split(['.', '+']).find_map(|part| part.strip_suffix("gb")?.parse::<u32>().ok());
        Some(Gpu {
            uuid: line.split_once("UUID:").map(|(_, uuid)| uuid.trim_matches([' ', ')']).to_owned()),
            memory_mib: gigabytes.map(|size| u64::from(size) * 1024),
            mig: Some(profile.to_owned()),
            ..card.clone()
        })
    };
    below.take_while(|line| line.starts_with("MIG ")).filter_map(slice).collect()
}

/// What follows `CUDA Version`, which driver 610 calls `CUDA UMD Version`.
pub fn cuda_version(output: &str) -> Option<&str> {
    let lower = output.to_ascii_lowercase();
    let label = ["cuda umd version", "cuda version"].iter().find_map(|label| lower.find(label))?;
    output[label..].split_once(':')?.1.split_whitespace().next()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::data;

    const H100: &str = "0, GPU-11, 81559, 580.178.04, Disabled, 9.0, NVIDIA H100 80GB HBM3";

    #[test]
    fn a_lost_gpu_leaves_the_good_rows() {
        let lost = "Unable to determine the device handle for GPU1: 0000:02:00.0: Unknown Error";
        let (cards, remarks) = query(&format!("{H100}\r\n{lost}\n"), FIELDS);
        assert_eq!((cards.len(), cards[0].gpu.memory_mib, &remarks[0][..]), (1, Some(81559), lost));
    }

    #[test]
    fn bracketed_cells_are_unknown() {
        let (cards, _) =
            query("0, GPU-1, [Insufficient Permissions], 580.1, [N/A], [N/A], Odd, Card", FIELDS);
        let gpu = &cards[0].gpu;
        assert_eq!((gpu.memory_mib, gpu.compute_capability, &gpu.name[..]), (None, None, "Odd, Card"));
    }

    #[test]
    fn an_old_driver_leaves_only_the_name_to_go_by() {
        let (cards, _) =
            query("0, GPU-1, 16280, 470.82, Tesla P100-PCIE\n1, GPU-2, 15109, 470.82, Tesla T4", OLD_FIELDS);
        let levels: Vec<_> = cards.iter().map(|card| card.gpu.compute_capability).collect();
        assert_eq!(levels, [Some(MajorMinor(6, 0)), Some(MajorMinor(7, 5))]);
    }

    #[test]
    fn slices_belong_to_the_card_above_them() {
        let listing = "GPU 0: H100 (UUID: GPU-11)\n  MIG 3g.40gb     Device  0: (UUID: MIG-aa)\n\
                       GPU 1: H100 (UUID: GPU-22)\n  MIG 1g.10gb     Device  0: (UUID: MIG-bb)\n";
        let card = query(H100, FIELDS).0.remove(0).gpu;
        let found = slices(listing, &card);
        assert_eq!(
            (found.len(), found[0].uuid.as_deref(), found[0].memory_mib),
            (1, Some("MIG-aa"), Some(40960))
        );
        assert!(slices(&data("nvidia-smi/list.txt"), &card).is_empty());
    }

    #[test]
    fn the_cuda_version_has_two_labels() {
        assert_eq!(cuda_version(&data("nvidia-smi/default.txt")), Some("13.0"));
        assert_eq!(cuda_version(&data("nvidia-smi/version.txt")), Some("13.0"));
        assert_eq!(cuda_version("| KMD Version: 610.1   CUDA UMD Version: N/A |"), Some("N/A"));
    }

    #[test]
    fn fuzz_nvidia_smi() {
        crate::testing::fuzz::text(
            "(GPU 0:|MIG |UUID:|CUDA Version|[0-9]{1,12}|gb|[, .:\n\\[]|\\PC){0,40}",
            &[H100, "GPU 0: H100\n  MIG 3g.40gb Device 0: (UUID: MIG-aa)", &data("nvidia-smi/default.txt")],
            |text| {
                let card = query(H100, FIELDS).0.remove(0).gpu;
                let _ = (query(text, FIELDS), slices(text, &card), cuda_version(text));
            },
        );
    }
}
