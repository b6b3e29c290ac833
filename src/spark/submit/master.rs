//! Where the executors run.

use anyhow::Result;

use crate::support::error::usage;

#[derive(Clone, Debug, PartialEq)]
pub enum Master {
    /// One process, in which Spark schedules no GPUs.
    Local,
    /// Workers on this machine, each with so many cores.
    LocalCluster(u32),
    Standalone,
    Yarn,
    Kubernetes,
    /// With its proxy.
    YtDirect(String),
    YtStandalone,
}

impl Master {
    pub fn parse(url: &str) -> Result<Self> {
        let within = |name: &str| url.strip_prefix(name)?.strip_prefix('[')?.strip_suffix(']');
        let address = |scheme: &str| url.strip_prefix(scheme).filter(|address| !address.is_empty());
        let cluster_cores = || match within("local-cluster")?.split(',').collect::<Vec<_>>()[..] {
            [_, cores, _] => cores.trim().parse().ok(),
            _ => None,
        };
        let known = [
            (url == "local" || within("local").is_some()).then_some(Self::Local),
            cluster_cores().map(Self::LocalCluster),
            address("spark://").map(|_| Self::Standalone),
            (url == "yarn").then_some(Self::Yarn),
            address("k8s://").map(|_| Self::Kubernetes),
            address("ytsaurus://").map(|proxy| Self::YtDirect(proxy.to_owned())),
        ];
        known.into_iter().flatten().next().ok_or_else(|| {
            usage(
                format!("`{url}` is no master that accelrun knows"),
                "use local[*], local-cluster[WORKERS,CORES,MB], spark://HOST:PORT, yarn, k8s://URL or ytsaurus://PROXY",
            )
        })
    }

    pub fn is_this_machine(&self) -> bool {
        matches!(self, Self::Local | Self::LocalCluster(_))
    }

    /// Whether an executor is killed for using more memory than it asked for.
    pub fn limits_memory(&self) -> bool {
        matches!(self, Self::Yarn | Self::Kubernetes | Self::YtDirect(_))
    }
}
