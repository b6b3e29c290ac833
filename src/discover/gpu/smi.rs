//! Asks nvidia-smi, and makes sense of its failures.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::parse::{self, Card};
use super::{Gpus, Hardware, visible};
use crate::support::command::{self, Answer};
use crate::support::files;

/// Without persistence mode, a healthy nvidia-smi can take half a minute.
const TIME_LIMIT: Duration = Duration::from_secs(45);
/// Where WSL and Kubernetes mount it, often off the PATH.
const OTHER_PLACES: [&str; 2] = ["/usr/lib/wsl/lib/nvidia-smi", "/usr/local/nvidia/bin/nvidia-smi"];
const BAD_FIELD: i32 = 2;
const NO_DEVICES: i32 = 6;
const NO_DRIVER: i32 = 9;

fn find() -> Option<PathBuf> {
    which::which("nvidia-smi")
        .ok()
        .or_else(|| OTHER_PLACES.iter().map(PathBuf::from).find(|path| path.is_file()))
}

pub fn detect() -> Hardware {
    let has_card = || has_nvidia_card(Path::new("/sys/bus/pci/devices"));
    let Some(program) = find() else {
        return Hardware::absent(if has_card() {
            "there is an NVIDIA card but no nvidia-smi: install the driver, or start this container with `--gpus all`"
        } else {
            "no NVIDIA GPU was found (there is no nvidia-smi)"
        });
    };
    let variable = |name| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned());
    let by_bus = variable("CUDA_DEVICE_ORDER").as_deref() == Some("PCI_BUS_ID");
    let ask = |args: &[&str]| command::ask(&duct::cmd(&program, args), TIME_LIMIT);
    survey(&ask, &has_card, variable("CUDA_VISIBLE_DEVICES").as_deref(), by_bus).unwrap_or_else(|error| {
        let fix = match error.kind() {
            ErrorKind::TimedOut => {
                "the driver may hang: look at `dmesg`, and try `sudo nvidia-smi -pm 1` or a reboot"
            }
            _ => "reinstall the NVIDIA driver",
        };
        Hardware::Broken { cause: format!("{} failed: {error}", program.display()), fix: fix.to_owned() }
    })
}

/// Whether nvidia-smi works although the driver's CUDA library is missing, as in some containers.
pub fn lacks_cuda_library() -> bool {
    let answer = find().and_then(|program| command::ask(&duct::cmd!(program), TIME_LIMIT).ok());
    answer.is_some_and(|answer| parse::cuda_version(&answer.stdout) == Some("N/A"))
}

fn has_nvidia_card(pci_devices: &Path) -> bool {
    files::entries(pci_devices).any(|device| {
        let read = |name| std::fs::read_to_string(device.path().join(name)).unwrap_or_default();
        read("vendor").trim() == "0x10de" && read("class").starts_with("0x03")
    })
}

type Ask<'a> = &'a dyn Fn(&[&str]) -> io::Result<Answer>;

fn survey(
    ask: Ask,
    has_card: &dyn Fn() -> bool,
    variable: Option<&str>,
    by_bus: bool,
) -> io::Result<Hardware> {
    let query = |fields| ask(&[&format!("--query-gpu={fields}"), "--format=csv,noheader,nounits"]);
    let (mut fields, mut answer) = (parse::FIELDS, query(parse::FIELDS)?);
    if answer.code == Some(BAD_FIELD) {
        (fields, answer) = (parse::OLD_FIELDS, query(parse::OLD_FIELDS)?);
    }
    let (cards, remarks) = parse::query(&answer.stdout, fields);
    if cards.is_empty() {
        return Ok(explain(&answer, has_card));
    }
    let may_be_sliced = |card: &Card| card.mig_enabled || fields == parse::OLD_FIELDS;
    let listing = if cards.iter().any(may_be_sliced) { ask(&["-L"])?.stdout } else { String::new() };
    let slices: Vec<_> = cards.iter().flat_map(|card| parse::slices(&listing, &card.gpu)).collect();
    let has_device =
        |card: &&Card| !card.mig_enabled || slices.iter().any(|slice| slice.index == card.gpu.index);
    let mut whole: Vec<_> = cards.iter().filter(has_device).map(|card| card.gpu.clone()).collect();
    if whole.is_empty() {
        let cause = format!("{} is in MIG mode and has no slices", cards[0].gpu);
        let fix = "create one with `sudo nvidia-smi mig -cgi PROFILE -C`, or leave MIG mode with `sudo nvidia-smi -mig 0`";
        return Ok(Hardware::Broken { cause, fix: fix.to_owned() });
    }
    if !by_bus {
        visible::fastest_first(&mut whole);
    }
    let visible = visible::select(&whole, &slices, variable);
    if visible.is_empty() {
        let why = format!("CUDA_VISIBLE_DEVICES=\"{}\" hides every GPU", variable.unwrap_or_default());
        return Ok(Hardware::Absent { why, is_hidden: true });
    }
    let is_numbered = variable.is_some_and(|list| !list.trim().starts_with(['G', 'M']));
    whole.retain(|gpu| is_numbered && !by_bus && visible.iter().all(|seen| seen.name != gpu.name));
    let mut warnings: Vec<_> = remarks.iter().map(|remark| format!("nvidia-smi says: {remark}")).collect();
    if !whole.is_empty() {
        warnings.push(
            "the GPUs here differ, and CUDA numbers them fastest first, not as nvidia-smi does. \
             Put UUIDs in CUDA_VISIBLE_DEVICES to be sure of the one you get"
                .to_owned(),
        );
    }
    let driver = cards.into_iter().find_map(|card| card.driver);
    Ok(Hardware::Present(Gpus { driver, visible, perhaps_visible: whole, warnings }))
}

fn explain(answer: &Answer, has_card: &dyn Fn() -> bool) -> Hardware {
    let said = answer
        .stdout
        .lines()
        .find(|line| !line.trim().is_empty())
        .map_or_else(|| answer.complaint(), |line| line.trim().to_owned());
    let no_driver = answer.code == Some(NO_DRIVER) || said.contains("couldn't communicate");
    let fix = if said.contains("version mismatch") {
        "the driver was updated while the old one was loaded: reboot"
    } else if said.contains("Insufficient Permissions") {
        "get access to /dev/nvidia*, usually by joining the `video` group"
    } else if said.contains("device handle") {
        "the GPU has dropped off the bus: look at `dmesg`, then reboot"
    } else if said.contains("Unknown Error") {
        "in a container, restart the container; otherwise look at `dmesg`, then reboot"
    } else if no_driver && has_card() {
        "load the driver with `sudo modprobe nvidia`, or reinstall it for this kernel"
    } else if no_driver {
        return Hardware::absent("no NVIDIA driver is running on this machine");
    } else if answer.code == Some(NO_DEVICES) || (answer.succeeded() && answer.stdout.trim().is_empty()) {
        return Hardware::absent("nvidia-smi finds no GPU");
    } else {
        "run `nvidia-smi` to see more, and reinstall the driver if it fails too"
    };
    Hardware::Broken { cause: format!("nvidia-smi failed: {said}"), fix: fix.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(code: i32, stdout: &str) -> io::Result<Answer> {
        Ok(Answer { code: Some(code), stdout: stdout.to_owned(), stderr: String::new() })
    }

    fn failing(code: i32, stdout: &str, has_card: bool) -> Hardware {
        survey(&|_| answer(code, stdout), &|| has_card, None, false).unwrap()
    }

    #[test]
    fn a_missing_driver_is_broken_only_where_there_is_a_card() {
        let said = "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.";
        assert!(matches!(failing(9, said, false), Hardware::Absent { .. }));
        assert!(matches!(failing(9, said, true), Hardware::Broken { fix, .. } if fix.contains("modprobe")));
        assert!(matches!(failing(6, "No devices were found", true), Hardware::Absent { .. }));
    }

    #[test]
    fn each_failure_has_its_own_fix() {
        for (code, said, word) in [
            (18, "Failed to initialize NVML: Driver/library version mismatch", "reboot"),
            (4, "Failed to initialize NVML: Insufficient Permissions", "/dev/nvidia"),
            (255, "Failed to initialize NVML: Unknown Error", "container"),
            (0, "Unable to determine the device handle for GPU0: Unknown Error", "bus"),
            (0, "gibberish", "nvidia-smi"),
        ] {
            assert!(
                matches!(failing(code, said, false), Hardware::Broken { cause, fix } if cause.contains(said) && fix.contains(word))
            );
        }
    }

    #[test]
    fn an_old_driver_is_asked_again_with_fewer_fields() {
        let ask = |args: &[&str]| match args[0] {
            query if query.contains("compute_cap") => {
                answer(2, &crate::testing::data("nvidia-smi/bad-field.txt"))
            }
            "-L" => answer(0, "GPU 0: Tesla V100 (UUID: GPU-1)"),
            _ => answer(0, "0, GPU-1, 16160, 470.82.01, Tesla V100"),
        };
        let hardware = survey(&ask, &|| true, None, false).unwrap();
        assert_eq!(hardware.gpus().unwrap().driver.as_deref(), Some("470.82.01"));
    }

    #[test]
    fn mig_mode_needs_a_slice() {
        let with = |listing: &str| {
            let ask = |args: &[&str]| {
                answer(
                    0,
                    if args[0] == "-L" { listing } else { "0, GPU-1, 81559, 590.48, Enabled, 9.0, H100" },
                )
            };
            survey(&ask, &|| true, None, false).unwrap()
        };
        let sliced = with("GPU 0: H100 (UUID: GPU-1)\n  MIG 1g.10gb Device 0: (UUID: MIG-a)");
        assert_eq!(sliced.gpus().unwrap().visible[0].to_string(), "H100 (MIG 1g.10gb)");
        assert!(matches!(with("GPU 0: H100 (UUID: GPU-1)"), Hardware::Broken { .. }));
    }

    #[test]
    fn only_display_controllers_count_as_cards() {
        let root = tempfile::tempdir().unwrap();
        let add = |name: &str, class: &str| {
            std::fs::create_dir(root.path().join(name)).unwrap();
            std::fs::write(root.path().join(name).join("vendor"), "0x10de\n").unwrap();
            std::fs::write(root.path().join(name).join("class"), class).unwrap();
            has_nvidia_card(root.path())
        };
        assert_eq!([add("bridge", "0x060400\n"), add("card", "0x030200\n")], [false, true]);
    }
}
