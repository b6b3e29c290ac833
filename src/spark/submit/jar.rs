//! Chooses the plugin's jar, or checks the one that is already there.

use std::path::Path;

use anyhow::Result;

use super::conf::{JARS, PACKAGES};
use super::master::Master;
use super::options::Arch;
use super::releases::{PluginRow, RELEASES};
use super::{Builder, local_path};
use crate::config::values::{Cuda, Release};
use crate::support::error::{refusal, usage};
use crate::support::files::{self, MIB};
use crate::support::text;

const CENTRAL: &str = "https://repo1.maven.org/maven2/com/nvidia";
const ARTIFACTS: [&str; 2] = ["rapids-4-spark_", "cudf-spark_"];
/// With this the user has chosen the plugin's support for a Spark version by hand.
const SHIM_OVERRIDE: &str = "spark.rapids.shims-provider-override";
/// A zip file lists its entries at its end.
const ZIP_LISTING: u64 = 32 * MIB;

/// What `rapids-4-spark_2.12-26.10.0-cuda13-arm64.jar`, or its Maven coordinates, say.
#[derive(Debug, PartialEq)]
struct Name {
    scala: String,
    release: Release,
    cuda: Option<Cuda>,
    arch: Arch,
}

fn file_name(jar: &str) -> &str {
    jar.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or_default()
}

impl Name {
    fn parse(jar: &str) -> Option<Self> {
        let name = file_name(jar).trim_start_matches("com.nvidia:").trim_end_matches(".jar");
        let mut parts = ARTIFACTS.iter().find_map(|artifact| name.strip_prefix(artifact))?.split(['-', ':']);
        let (scala, release) = (parts.next()?.to_owned(), Release::of_version(parts.next()?)?);
        let cuda = parts.clone().find(|part| part.starts_with("cuda")).map(|part| part.parse().ok());
        Some(Self {
            scala,
            release,
            cuda: cuda.unwrap_or_else(|| PluginRow::like(release)?.plain_cuda()),
            arch: if parts.any(|part| part == "arm64") { Arch::Arm64 } else { Arch::X86_64 },
        })
    }
}

fn holds_plugin(path: &Path) -> Result<bool> {
    let listing = files::tail(files::open(path)?, ZIP_LISTING)
        .map_err(|error| files::unreadable(&text::lossy(path), &error))?;
    Ok(memchr::memmem::find(&listing, b"com/nvidia/spark/SQLPlugin.class").is_some())
}

impl Builder<'_> {
    pub(super) fn provide_jar(&mut self) -> Result<()> {
        let named = self.request.plugin.rapids_jar.clone();
        let mut present = self.jars_present();
        let is_listed = |jar: &String| present.iter().any(|(other, _)| file_name(other) == file_name(jar));
        if let Some(jar) = named.filter(|jar| !is_listed(jar)) {
            if jar.contains(',') {
                return Err(usage(
                    format!("Spark would split `{jar}` at its comma"),
                    "move or rename the jar",
                ));
            }
            self.conf.append(JARS, &jar);
            present.push((jar, "--rapids-jar"));
        }
        match &present[..] {
            [] => self.choose_jar(),
            [(jar, origin)] if self.request.plugin.plugin_version.is_some() => Err(usage(
                format!("--rapids asks for a jar, and {origin} already has {jar}"),
                "the plugin refuses to start with two: keep one",
            )),
            [(jar, origin)] => {
                self.check_jar(jar)?;
                self.choose("plugin", jar, &format!("it is in {origin}"));
                Ok(())
            }
            [(first, here), (second, there), ..] => Err(usage(
                format!("there are two jars of the plugin: {first} in {here}, and {second} in {there}"),
                "the plugin refuses to start with two: keep one",
            )),
        }
    }

    /// Those that the job gets without accelrun, each with where it is named.
    fn jars_present(&self) -> Vec<(String, &'static str)> {
        let listed = |key| self.conf.list(key).into_iter().map(move |jar| (jar.to_owned(), key));
        let class_path = "spark.driver.extraClassPath";
        let on_class_path = self.conf.get(class_path).unwrap_or_default().split(':');
        let all = (listed(JARS).chain(listed(PACKAGES)))
            .chain(on_class_path.map(|jar| (jar.to_owned(), class_path)))
            .chain(self.spark.jars.iter().map(|jar| (text::lossy(jar), "Spark's jars folder")));
        let mut present: Vec<(String, _)> = Vec::new();
        for (jar, origin) in all.filter(|(jar, _)| Name::parse(jar).is_some()) {
            if !present.iter().any(|(other, _)| file_name(other) == file_name(&jar)) {
                present.push((jar, origin));
            }
        }
        present
    }

    fn check_jar(&mut self, jar: &str) -> Result<()> {
        let (name, path) = (Name::parse(jar), local_path(jar).filter(|_| !jar.starts_with("com.nvidia:")));
        if path.map(|path| holds_plugin(&path)).transpose()? == Some(false) {
            let problem = format!("{jar} does not hold the plugin's class");
            if name.is_none() {
                return Err(usage(
                    problem,
                    format!("the jar is at {CENTRAL}/rapids-4-spark_{}/", self.spark.scala),
                ));
            }
            self.warn(format!("{problem}: its download may have failed"));
        }
        let Some(name) = name else {
            self.warn(format!("the name of {jar} gives no versions, so they were not checked"));
            return Ok(());
        };
        let executors = &self.executors;
        let wrong_cuda = name.cuda.filter(|cuda| !executors.cudas.contains(cuda));
        let mismatch = match (wrong_cuda.zip(executors.cuda_reason.as_ref()), executors.arch) {
            _ if name.scala != self.spark.scala => {
                format!("Scala {}, and this Spark for Scala {}", name.scala, self.spark.scala)
            }
            (Some((cuda, reason)), _) => format!("CUDA {}, and {reason}", cuda.major()),
            (_, Some(arch)) if arch != name.arch => {
                format!("{}, and the executors are {}", name.arch.name(), arch.name())
            }
            _ => return self.check_release(name.release),
        };
        Err(refusal(
            format!("{} is built for {mismatch}", file_name(jar)),
            "use a jar that fits, or leave it out to have one chosen",
        ))
    }

    fn check_release(&mut self, release: Release) -> Result<()> {
        let version = &self.spark.version;
        match PluginRow::of(release) {
            None => self.warn(format!(
                "accelrun does not know plugin {release}, so its support for Spark {version} was not checked"
            )),
            Some(row) if self.accepts(row) => {}
            Some(row) => return Err(self.unsupported(&format!("plugin {release} does not support"), row)),
        }
        Ok(())
    }

    fn accepts(&self, row: &PluginRow) -> bool {
        row.supports(self.spark) || self.conf.get(SHIM_OVERRIDE).is_some()
    }

    fn unsupported(&self, subject: &str, row: &PluginRow) -> anyhow::Error {
        let other = RELEASES.iter().find(|other| other.supports(self.spark));
        let other = other.map_or("name a newer plugin with --rapids".to_owned(), |other| {
            format!("plugin {}", other.version)
        });
        refusal(
            format!("{subject} Spark {} with Scala {}", self.spark.version, self.spark.scala),
            format!(
                "use a Spark that plugin {} supports ({}), or {other}",
                row.version,
                row.spark.join(", ")
            ),
        )
    }

    /// The releases to choose from, the best first.
    fn candidates(&mut self) -> Result<Vec<PluginRow>> {
        let Some(wanted) = self.request.plugin.plugin_version else {
            let rows: Vec<_> = RELEASES.iter().filter(|row| self.accepts(row)).cloned().collect();
            return match RELEASES.first().filter(|_| rows.is_empty()) {
                Some(newest) => {
                    Err(self.unsupported("no RAPIDS plugin that accelrun knows supports", newest))
                }
                None => Ok(rows),
            };
        };
        self.check_release(wanted.release)?;
        let mut rows: Vec<_> = PluginRow::like(wanted.release).into_iter().cloned().collect();
        for row in
            rows.iter_mut().filter(|row| wanted.patch.is_some() || row.release() != Some(wanted.release))
        {
            row.version = format!("{}.{}", wanted.release, wanted.patch.unwrap_or(0));
        }
        Ok(rows)
    }

    fn choose_jar(&mut self) -> Result<()> {
        let (rows, executors) = (self.candidates()?, self.executors.clone());
        let arch = executors.arch.unwrap_or(Arch::X86_64);
        let runs_on_gpu = |row: &&PluginRow| executors.capability.is_none_or(|own| own >= row.capability);
        let found = rows.iter().filter(runs_on_gpu).find_map(|row| {
            executors.cudas.iter().find_map(|cuda| Some((row, *cuda, row.classifiers(arch).get(cuda)?)))
        });
        let Some((row, cuda, classifier)) = found else { return Err(self.nothing_fits(&rows, arch)) };
        let (artifact, version) = (format!("rapids-4-spark_{}", self.spark.scala), &row.version);
        // `--packages` cannot name a classifier.
        let (key, jar) = match classifier.as_str() {
            "" => (PACKAGES, format!("com.nvidia:{artifact}:{version}")),
            _ => (JARS, format!("{CENTRAL}/{artifact}/{version}/{artifact}-{version}-{classifier}.jar")),
        };
        if key == JARS && matches!(self.master, Master::YtDirect(_)) {
            return Err(refusal(
                format!("YTsaurus takes no jar from a URL, and the one that fits is {jar}"),
                "download it, and name the file or its yt:/// path with --rapids-jar",
            ));
        }
        self.conf.append(key, &jar);
        let why = match self.request.plugin.plugin_version {
            Some(_) => "--rapids",
            None => "the newest for this Spark, CUDA and architecture",
        };
        self.choose("plugin", &jar, why);
        let assumed = "assumed, as it runs on the most drivers; --cuda changes it";
        self.choose("cuda", &cuda.to_string(), executors.cuda_reason.as_deref().unwrap_or(assumed));
        self.plan.cuda = Some(cuda);
        if self.spark.is_from_vendor() {
            self.warn(format!(
                "Spark {} is a vendor's build, which the plugin may refuse",
                self.spark.version
            ));
        }
        Ok(())
    }

    fn nothing_fits(&self, rows: &[PluginRow], arch: Arch) -> anyhow::Error {
        let executors = &self.executors;
        let limits = [
            executors.cuda_reason.clone(),
            Some(format!("the executors are {}", arch.name())),
            executors.capability.map(|level| format!("the GPU's compute capability is {level}")),
        ];
        let offer = |row: &PluginRow| {
            let cudas: Vec<_> = row.classifiers(arch).keys().map(|cuda| cuda.major().to_string()).collect();
            let cudas =
                if cudas.is_empty() { "no jar".to_owned() } else { format!("CUDA {}", cudas.join(" or ")) };
            format!("{} has {cudas}, from compute capability {}", row.version, row.capability)
        };
        refusal(
            format!(
                "no jar of the plugin for Spark {} fits: {}",
                self.spark.version,
                limits.into_iter().flatten().collect::<Vec<_>>().join(", ")
            ),
            format!(
                "plugin {}. Pass --cuda if the executors can have another, or use another Spark",
                rows.iter().map(offer).collect::<Vec<_>>().join("; ")
            ),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_cuda_even_without_a_classifier() {
        for (jar, cuda, arch) in [
            ("yt:///lib/rapids-4-spark_2.12-23.12.2-cuda11.jar", Cuda::Cu11, Arch::X86_64),
            ("rapids-4-spark_2.12-25.06.0.jar", Cuda::Cu11, Arch::X86_64),
            ("com.nvidia:rapids-4-spark_2.12:25.08.0", Cuda::Cu12, Arch::X86_64),
            ("https://h/cudf-spark_2.12-27.02.0-SNAPSHOT-cuda13-arm64.jar?a=/b", Cuda::Cu13, Arch::Arm64),
        ] {
            let name = Name::parse(jar).unwrap();
            assert_eq!((name.scala.as_str(), name.cuda, name.arch), ("2.12", Some(cuda), arch), "{jar}");
        }
        assert_eq!(Name::parse("rapids-4-spark-ml_2.12-25.06.0.jar"), None);
    }

    #[test]
    fn fuzz_jar_name() {
        crate::testing::fuzz::text(
            "(cudf-spark_|2.12|26.10|cuda|é|[-:/?#.]){0,9}",
            &["cudf-spark_2.12-26.10.0-cuda13-arm64.jar", "com.nvidia:rapids-4-spark_2.12:25.08.0"],
            |jar| {
                assert!(
                    Name::parse(jar).is_none() || ARTIFACTS.iter().any(|artifact| jar.contains(artifact))
                );
            },
        );
    }
}
