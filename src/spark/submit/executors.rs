//! What the executors' machines need of the jar. This machine counts only where they run on it.

use anyhow::Result;

use super::conf::Conf;
use super::master::Master;
use super::options::Arch;
use super::{SubmitOptions, yt};
use crate::config::values::Cuda;
use crate::discover::gpu::{self, Hardware, MajorMinor};
use crate::support::error::{refusal, usage};

/// The best first: a jar for CUDA 12 runs on the most GPUs and drivers.
const ANY_CUDA: [Cuda; 3] = [Cuda::Cu12, Cuda::Cu13, Cuda::Cu11];
const YT_CUDA: &str = "spark.ytsaurus.cuda.version";

#[derive(Clone, Debug)]
pub struct Executors {
    /// The CUDA versions that can run there, the best first.
    pub cudas: Vec<Cuda>,
    /// Where that is known from. None where it is not known.
    pub cuda_reason: Option<String>,
    pub arch: Option<Arch>,
    pub capability: Option<MajorMinor>,
    pub hardware: Option<gpu::Gpus>,
    pub warnings: Vec<String>,
}

impl Default for Executors {
    fn default() -> Self {
        let warnings = Vec::new();
        Self {
            cudas: ANY_CUDA.into(),
            cuda_reason: None,
            arch: None,
            capability: None,
            hardware: None,
            warnings,
        }
    }
}

impl Executors {
    pub fn survey(request: &SubmitOptions, master: &Master, conf: &mut Conf, uses_gpu: bool) -> Result<Self> {
        let options = &request.plugin;
        let here = if cfg!(target_arch = "aarch64") { Arch::Arm64 } else { Arch::X86_64 };
        let arch = options.arch.or((master.is_this_machine() && uses_gpu).then_some(here));
        let mut executors = Self { arch, ..Self::default() };
        if let Some(toolkit) = &options.toolkit {
            executors.only(toolkit.cuda, format!("--cuda asks for {}", toolkit.cuda));
        }
        match master {
            _ if !uses_gpu => {}
            Master::Local | Master::LocalCluster(_) => executors.look_here(request)?,
            Master::YtDirect(proxy) => executors.look_at_direct(request, proxy, conf)?,
            Master::YtStandalone if options.toolkit.is_none() => {
                executors.ask_yt(request.yt.proxy.as_deref())?
            }
            _ => {}
        }
        Ok(executors)
    }

    fn only(&mut self, cuda: Cuda, reason: String) {
        (self.cudas, self.cuda_reason) = (vec![cuda], Some(reason));
    }

    fn look_here(&mut self, request: &SubmitOptions) -> Result<()> {
        let is_stated = request.plugin.toolkit.is_some();
        let gpus = match gpu::detect() {
            Hardware::Present(gpus) => gpus,
            _ if is_stated && request.dry_run => return Ok(()),
            Hardware::Broken { cause, fix } => return Err(refusal(cause, fix)),
            Hardware::Absent { why, .. } => {
                return Err(refusal(
                    format!("a local master runs the job on this machine, which has no GPU for it: {why}"),
                    "name a cluster with --master, or pass --explain-only to see what a GPU would take over",
                ));
            }
        };
        let driver = gpus.driver.as_ref().and_then(|driver| driver.parse::<MajorMinor>().ok());
        if let Some(driver @ MajorMinor(major, _)) = driver.filter(|_| !is_stated) {
            let newest = match major {
                580.. => Cuda::Cu13,
                525.. => Cuda::Cu12,
                _ => Cuda::Cu11,
            };
            self.cudas.retain(|cuda| *cuda <= newest);
            self.cuda_reason = Some(format!("driver {driver} runs up to CUDA {}", newest.major()));
        }
        self.capability = gpus.visible.iter().filter_map(|gpu| gpu.compute_capability).min();
        self.warnings.clone_from(&gpus.warnings);
        self.hardware = Some(gpus);
        Ok(())
    }

    fn look_at_direct(&mut self, request: &SubmitOptions, proxy: &str, conf: &mut Conf) -> Result<()> {
        let stated = request.plugin.toolkit.as_ref();
        stated.inspect(|toolkit| conf.require(YT_CUDA, &toolkit.version));
        let Some(version) = conf.get(YT_CUDA) else { return self.ask_yt(Some(proxy)) };
        let cuda = version.parse().ok().filter(|cuda| stated.is_none_or(|stated| stated.cuda == *cuda));
        let cuda = cuda.ok_or_else(|| {
            usage(format!("{YT_CUDA} is `{version}`"), "give it CUDA 11, 12 or 13, the same as any --cuda")
        })?;
        if stated.is_none() {
            self.only(cuda, format!("{YT_CUDA} is {version}"));
        }
        Ok(())
    }

    fn ask_yt(&mut self, proxy: Option<&str>) -> Result<()> {
        let version = yt::cluster_cuda(proxy)?;
        let cuda = version.parse().map_err(|_| {
            refusal(
                format!("the cluster's CUDA is `{version}`"),
                "the plugin needs 11, 12 or 13: pass --cuda",
            )
        })?;
        self.only(cuda, format!("the cluster's CUDA is {version}"));
        Ok(())
    }
}
