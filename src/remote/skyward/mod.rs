//! A run on machines that Skyward rents: the whole script on one, or its joblib work on several.

mod driver;
pub mod options;
pub mod rental;
pub mod run;

use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};
use driver::{Driver, DriverOutput, NodeProbe, Work};
use rental::{Rental, Software};

use super::transfer::binary::Binary;
use super::transfer::bundle::Bundle;
use super::transfer::fetch::Fetch;
use super::transfer::results::{self, Results};
use super::transfer::wire::{self, FrameKind};
use super::transfer::{AGENT, agent};
use crate::config::accelerators::Accelerator;
use crate::config::options::RunOptions;
use crate::discover::script::{Needs, Program};
use crate::env::Environment;
use crate::launch::Status;
use crate::plan::Device;
use crate::profile::{Call, Counts, Profile, journal};
use crate::report::Report;
use crate::support::signals::Signals;
use crate::support::{error, files, text};

/// The releases whose API the driver is written for.
const VERSIONS: &str = ">=0.12.1,<0.13";
pub const PYTHON: &str = ">=3.12";
/// A task travels in memory, as one message of at most 1 GiB.
pub const LARGEST_BUNDLE: u64 = 512 * files::MIB;
/// What Skyward's plugin turns on for the batches of `--fan-out`.
const ON_NODES: &str = "cuml";
/// Providers whose own library comes with an extra of their name.
const PROVIDER_EXTRAS: [&str; 3] = ["aws", "gcp", "salad"];

/// What this machine needs to drive Skyward. The scikit-learn plugin imports joblib here.
pub fn requirements(provider: &str) -> Vec<String> {
    let own = PROVIDER_EXTRAS.into_iter().filter(|extra| *extra == provider);
    let extras: Vec<_> = ["cli", "client", "server"].into_iter().chain(own).collect();
    vec![format!("skyward[{}]{VERSIONS}", extras.join(",")), "joblib".to_owned()]
}

/// All that is needed to rent machines and run on them.
pub struct RentedRun<'a> {
    pub environment: &'a Environment,
    pub rental: &'a Rental,
    pub software: &'a Software,
}

pub enum RentalResult<T> {
    /// The run's results, and whether the machines were seen to be given back.
    Ran(T, bool),
    /// The signal that stopped the rental before there were results.
    Interrupted(i32),
}

impl RentedRun<'_> {
    /// The node runs accelrun's agent, whose frames the driver passes on.
    pub fn on_worker(
        &self,
        binary: &Binary,
        bundle: &Bundle,
        fetch: &Fetch,
    ) -> Result<RentalResult<Results>> {
        let driver = Driver::new(&self.environment.python.executable)?;
        let job = driver.path("job");
        let mut frames = BufWriter::new(fs_err::File::create(&job)?);
        bundle.send(&mut frames).and_then(|()| wire::send(&mut frames, FrameKind::Input, &[]))?;
        frames.flush()?;
        let machine = binary.machine.unwrap_or_default();
        let work = Work::Worker { binary: &binary.path, machine, job: &job, command: ["ssh", AGENT] };
        let mut command = driver.command(self.rental, self.software, &work, &[], &[])?;
        let mut signals = Signals::catch(&[])?;
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().context("cannot start Python")?;
        let mut from = BufReader::new(child.stdout.take().context("no pipe from the driver")?);
        let (received, output) = std::thread::scope(|scope| {
            // Dropping the pipe after bad frames makes the driver give up.
            let listener = scope.spawn(move || {
                skip_greeting(&mut from)?;
                let results = results::receive(&mut from, bundle, fetch, drop)?;
                io::copy(&mut from, &mut io::sink()).map(|_| results)
            });
            let output = driver.wait(&mut child, &mut signals);
            (listener.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), output)
        });
        match (received, output?) {
            (Ok(results), output) => Ok(RentalResult::Ran(results, output.is_released())),
            (_, DriverOutput { interrupted: Some(signal), .. }) => Ok(RentalResult::Interrupted(signal)),
            (Err(bad), _) if bad.kind() == io::ErrorKind::InvalidData => Err(error::refusal(
                format!("stopped listening to the node: {bad}"),
                "check the binary that was sent",
            )),
            (Err(_), output) => Err(output.into_error("the node stopped before the run had ended")),
        }
    }

    /// The script runs here, inside the `with` block, where alone the joblib backend works.
    pub fn fanned_out(
        &self,
        program: &Program,
        needs: &Needs,
        options: &RunOptions,
    ) -> Result<RentalResult<(Status, Report)>> {
        let driver = Driver::new(&self.environment.python.executable)?;
        let records = driver.path("records");
        fs_err::create_dir(&records)?;
        fs_err::write(records.join("intact"), "")?;
        let mut includes = stage_modules(needs, &driver.path("modules"))?;
        let probe = NodeProbe {
            accelerators: Vec::from_iter(Accelerator::named(ON_NODES).map(Accelerator::row)),
            gpu_packages: Accelerator::packages().collect(),
            profile: !options.no_profile,
            stock: options.stock,
            verify: options.verify,
            own: includes.iter().filter_map(|module| module.file_stem()).map(text::lossy).collect(),
        };
        includes.push(driver.path("_accelrun"));
        let timeout = options.timeout.map(|limit| limit.as_secs_f64());
        let work = Work::FanOut { includes, timeout, records: &records, probe };
        let flags = options.python_flags.words();
        let mut command = driver.command(self.rental, self.software, &work, &flags, &program.words())?;
        let mut signals = Signals::catch(&[])?;
        let mut output = driver.wait(&mut command.spawn().context("cannot start Python")?, &mut signals)?;
        let Some(exit) = output.exit.take() else {
            return match output.interrupted {
                Some(signal) => Ok(RentalResult::Interrupted(signal)),
                None => Err(output.into_error("the script ended its own process, and left no report")),
            };
        };
        let status = match exit.signal {
            _ if exit.timed_out => Status::Code(error::TIMED_OUT),
            Some(signal) => Status::Signal(signal),
            None => Status::Code(exit.code.unwrap_or(1) as u8),
        };
        let is_released = output.is_released();
        let report = Report {
            exit,
            program: Some(program.recorded_words(options.record_arguments)),
            ..self.report_of_batches(
                output,
                journal::read(Some(&records), std::time::SystemTime::now()).profile,
                options,
            )
        };
        Ok(RentalResult::Ran((status, report), is_released))
    }

    fn report_of_batches(&self, output: DriverOutput, recorded: Profile, options: &RunOptions) -> Report {
        let mut gaps =
            vec!["what ran outside joblib's batches ran here, on the CPU, and is not recorded".to_owned()];
        gaps.extend(
            output
                .gaps
                .into_iter()
                .chain(recorded.gaps)
                .chain(options.no_profile.then(|| "--no-profile is set".to_owned())),
        );
        let note = match output.batches {
            0 => "no joblib work reached the nodes: only calls with `n_jobs` fan out".to_owned(),
            1 => format!("1 joblib batch ran on {}", self.rental.summary()),
            batches => format!("{batches} joblib batches ran on {}", self.rental.summary()),
        };
        // A node sees where a batch began, and not the line of the script that sent it.
        let calls = recorded.calls.into_iter().map(|call| Call { sites: Vec::new(), ..call }).collect();
        let mut findings = recorded.findings;
        findings.places_mut().for_each(|place| *place = None);
        let totals = options.no_profile.then(Counts::default);
        let mut report =
            Report::new(Profile { calls, totals, gaps, notes: vec![note], ..Profile::default() });
        if options.verify {
            report.add_findings(findings);
        }
        let own = ("accelrun".to_owned(), env!("CARGO_PKG_VERSION").to_owned());
        Report {
            // Nothing but a call on it shows that a node has a GPU.
            device: report.totals.has_gpu().then_some(Device::Gpu),
            stock: Some(options.stock),
            wall_seconds: output.wall_seconds,
            cuda: Some(self.software.cuda),
            release: Some(self.software.release.clone()),
            accelerators: Vec::from_iter(Accelerator::named(ON_NODES)),
            versions: output.versions.into_iter().chain([own]).collect(),
            shadowed: self.environment.shadowed.clone(),
            ..report
        }
    }
}

fn skip_greeting(from: &mut impl BufRead) -> io::Result<()> {
    let expected = format!("\n{}\n", agent::GREETING);
    let mut greeting = vec![0; expected.len()];
    from.read_exact(&mut greeting)?;
    if greeting == expected.as_bytes() {
        Ok(())
    } else {
        Err(wire::violation("it did not answer as accelrun"))
    }
}

/// Copies the imported modules alone, since Skyward sends a folder whole. Gives the top-level entries.
fn stage_modules(needs: &Needs, stage: &Path) -> Result<Vec<PathBuf>> {
    fs_err::create_dir(stage)?;
    for file in &needs.files {
        let names = needs.roots.iter().filter_map(|root| file.strip_prefix(root).ok());
        if let Some(name) = names.min_by_key(|name| name.components().count()) {
            fs_err::create_dir_all(files::folder_of(&stage.join(name)))?;
            fs_err::copy(file, stage.join(name))?;
        }
    }
    Ok(fs_err::read_dir(stage)?.flatten().map(|entry| entry.path()).collect())
}
