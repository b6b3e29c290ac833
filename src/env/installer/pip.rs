//! An install with pip, which sees the user's packages through the environment that it fills.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::{InstallOutcome, Installer, Outcome, Resolved, Step};
use crate::discover::python::requirement::{Requirement, allows};
use crate::env::Tool;
use crate::support::error::refusal;

/// Older ones stumble over a yanked release of CUDA's compiler.
const GOOD_PIP: &str = ">=25.1";

impl Installer<'_> {
    /// Puts a recent pip in the scratch folder, and uses it from now on. Failing that, the old one serves.
    pub(super) fn refresh_pip(&mut self) -> Result<()> {
        let Tool::Pip(words) = &self.tool else { return Ok(()) };
        let own = self.provision.base.version_of("pip");
        if own.zip(GOOD_PIP.parse().ok()).is_some_and(|(own, good)| allows(&good, own))
            || self.provision.options.offline
        {
            return Ok(());
        }
        let target = self.scratch.join("pip");
        let wanted = self.write("pip.txt", self.index_options().iter().chain([&format!("pip{GOOD_PIP}")]))?;
        let args = [
            "install".into(),
            "--no-compile".into(),
            "--target".into(),
            target.clone().into(),
            "-r".into(),
            wanted,
        ];
        if self.pip([&words[..], &args].concat())?.is_ok() {
            self.tool = Tool::Pip(vec![target.join("pip").into()]);
        }
        Ok(())
    }

    fn install_command(&self, pip: &[OsString], python: &Path) -> Vec<OsString> {
        let mut head =
            [pip, &["--python".into(), python.into(), "install".into()], &self.common_flags()].concat();
        head.extend(
            ["--no-warn-script-location", "--no-warn-conflicts", "--progress-bar=off", "--compile"]
                .map(OsString::from),
        );
        head.extend(self.breaks_system_packages());
        head.extend(self.provision.options.offline.then(|| "--no-index".into()));
        head
    }

    pub(super) fn reinstall_with_pip(&self, pip: &[OsString], python: &Path, pin: &str) -> InstallOutcome {
        let wanted = self.write("wanted.txt", [self.index_options(), vec![pin.to_owned()]].concat())?;
        let flags = vec!["--no-deps".into(), "--force-reinstall".into(), "-r".into(), wanted];
        self.pip([self.install_command(pip, python), flags].concat())
    }

    pub(super) fn with_pip(&self, pip: &[OsString], step: &Step) -> InstallOutcome {
        let (packages, head) = (self.provision.packages(), self.install_command(pip, step.python));
        let install = |flags: &[OsString], lines: Vec<String>| {
            self.pip([&head[..], flags, &["-r".into(), self.write("wanted.txt", lines)?]].concat())
        };
        // One hash makes pip ask for a hash of everything, and it can't tie a package to an index. So
        // such packages are installed apart, and first, which leaves the main step only their dependencies.
        let mut apart = BTreeMap::<_, Vec<String>>::new();
        let is_apart =
            |wanted: &&Requirement| packages.exact || !wanted.hashes.is_empty() || wanted.index.is_some();
        for wanted in step.named.iter().filter(is_apart).chain(&packages.members) {
            let index = wanted.index.as_ref().map(|index| format!("--index-url {}", index.url));
            apart.entry((index, wanted.hashes.is_empty())).or_default().push(wanted.line());
        }
        for ((index, _), lines) in apart {
            if let Err(failure) =
                install(&["--no-deps".into()], [self.index_options(), Vec::from_iter(index), lines].concat())?
            {
                return Ok(Err(failure));
            }
        }
        let plain = |wanted: &Requirement| match (is_apart(&wanted), wanted.url()) {
            (true, Some(_)) => wanted.in_any_version().to_string(),
            (true, None) => wanted.to_string(),
            (false, _) => wanted.line(),
        };
        let lines: Vec<_> = step.named.iter().map(plain).chain(packages.unnamed.iter().cloned()).collect();
        if packages.exact || lines.is_empty() {
            return Ok(Ok(()));
        }
        let mut flags = vec!["-c".into(), self.write("constraints.txt", step.constraints)?];
        // That would fetch again, and unchecked, what was installed apart.
        let may_ignore = self.is_self_contained && !step.named.iter().any(|wanted| is_apart(&wanted));
        flags.extend(may_ignore.then(|| "--ignore-installed".into()));
        install(&flags, [self.index_options(), lines].concat())
    }

    /// pip gives the hash of the one file that it would install here.
    pub(super) fn resolve_with_pip(
        &self,
        pip: &[OsString],
        step: &Step,
        wanted: &[String],
        preferred: &[String],
    ) -> Outcome<Vec<Resolved>> {
        if let Some(tied) = step.named.iter().find(|wanted| wanted.index.is_some()) {
            let message = format!("{} is tied to an index, and pip can't lock that", tied.name);
            return Err(refusal(message, "install uv (`pip install uv`), and leave --installer at auto"));
        }
        let (report, mut head) = (self.scratch.join("report.json"), self.install_command(pip, step.python));
        head.extend([
            "--dry-run".into(),
            "--ignore-installed".into(),
            "--report".into(),
            report.clone().into(),
        ]);
        head.extend(["-r".into(), self.write("wanted.txt", self.index_options().iter().chain(wanted))?]);
        let within = |more: &[String]| {
            let constraints = self.write("constraints.txt", step.constraints.iter().chain(more))?;
            self.pip([&head[..], &["-c".into(), constraints]].concat())
        };
        if (preferred.is_empty() || within(preferred)?.is_err())
            && let Err(failure) = within(&[])?
        {
            return Ok(Err(failure));
        }
        let read = |item: &Value| {
            let (text, source) = (|value: &Value| value.as_str().map(str::to_owned), &item["download_info"]);
            let url = match (text(&source["url"])?, &source["vcs_info"]) {
                (url, Value::Null) => url,
                (url, vcs) => format!("{}+{url}@{}", text(&vcs["vcs"])?, text(&vcs["commit_id"])?),
            };
            let inner = text(&source["subdirectory"]).map(|inner| format!("#subdirectory={inner}"));
            Some(Resolved {
                name: Requirement::parse(item["metadata"]["name"].as_str()?).ok()?.name,
                version: text(&item["metadata"]["version"])?,
                url: (item["is_direct"] == true).then(|| url + &inner.unwrap_or_default()),
                hashes: Vec::from_iter(
                    text(&source["archive_info"]["hashes"]["sha256"]).map(|hash| format!("sha256:{hash}")),
                ),
            })
        };
        let report: Value = serde_json::from_slice(&fs_err::read(report)?)?;
        let all = report["install"].as_array().and_then(|items| items.iter().map(read).collect());
        Ok(Ok(all.ok_or_else(|| anyhow::anyhow!("cannot read pip's answer"))?))
    }

    fn pip(&self, args: Vec<OsString>) -> InstallOutcome {
        self.run(
            &duct::cmd(&self.provision.base.executable, args)
                .env("PIP_DISABLE_PIP_VERSION_CHECK", "1")
                .env("PIP_ROOT_USER_ACTION", "ignore")
                .env("PIP_NO_INPUT", "1")
                // These would send the packages elsewhere, or refuse the work.
                .env("PIP_USER", "0")
                .env("PIP_REQUIRE_VIRTUALENV", "0")
                .env("PIP_REQUIRE_HASHES", "0")
                .env_remove("PIP_TARGET")
                .env_remove("PIP_PREFIX"),
        )
    }
}
