//! Works out every package that a plan needs, for a lock file. Nothing is installed.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::Result;

use super::Provision;
use super::attempts::{Attempts, Repairs};
use super::installer::{Installer, Resolved, Step};
use super::store::Store;
use crate::discover::python::Package;
use crate::discover::python::requirement::Requirement;
use crate::discover::script::lock::Lock;
use crate::discover::script::requirements::Requested;
use crate::plan::family;
use crate::support::urls;

/// `own` are further packages of the user's to pin. The versions of `earlier` are kept where they still fit.
pub fn lock(
    provision: &Provision,
    requested: &Requested,
    own: &[String],
    earlier: &[Requirement],
) -> Result<Lock> {
    let (all, on_cpu) = Store::open()?.with_scratch(|folder| {
        Attempts::run(provision, folder, Some("resolving"), |attempts| {
            resolve(attempts, provision, &present(provision, own), earlier)
        })
    })?;
    let (base, packages) = (provision.base, provision.packages());
    let is_editable = |url: &String| {
        let named = packages.all_named().filter(|wanted| wanted.editable).filter_map(Requirement::url);
        let unnamed = packages.unnamed.iter().filter_map(|line| Some(line.strip_prefix("-e ")?.to_owned()));
        named.chain(unnamed).any(|asked| urls::same_place(&asked, url))
    };
    let mut found = BTreeMap::new();
    for Resolved { name, version, url, hashes } in all {
        let (editable, url) =
            (url.as_ref().is_some_and(is_editable), url.map(|url| urls::without_secrets(&url)));
        found.insert(name, (Package { version, url, editable, ..Package::default() }, hashes));
    }
    // A project's own folders are pinned as they lie, whatever versions they ask for.
    let names = own.iter().chain(packages.roots.iter().map(|root| &root.name));
    let installed = names.filter_map(|name| base.packages.get_key_value(name)).filter(|(_, it)| it.editable);
    found.extend(installed.map(|(name, package)| (name.clone(), (package.clone(), Vec::new()))));
    found.extend(packages.members.iter().map(|member| {
        let package = Package { url: member.url(), editable: member.editable, ..Package::default() };
        (member.name.clone(), (package, Vec::new()))
    }));
    let also_on_cpu = on_cpu.into_iter().map(|pin| pin.name).filter(|name| family::needs_gpu(name)).collect();
    Ok(Lock { also_on_cpu, ..Lock::of_resolved(base, &found, requested) })
}

/// What the run needs and the user has already. Each comes from where it came before.
fn present(provision: &Provision, own: &[String]) -> Vec<Requirement> {
    let (base, packages) = (provision.base, provision.packages());
    let own = own.iter().filter_map(|name| Requirement::parse(name).ok());
    let roots = Vec::from_iter(packages.roots.iter().cloned().chain(own));
    let is_missing = |name: &String| packages.all_named().any(|wanted| wanted.name == *name);
    let names = base.closure(roots.clone()).into_iter().filter(|name| !is_missing(name));
    let wanted = names.filter_map(|name| {
        let (package, root) = (&base.packages[&name], roots.iter().find(|root| root.name == name));
        match &package.url {
            _ if package.editable => None,
            Some(url) if !package.conda => Requirement::parse(&name).ok()?.at(url, false).ok(),
            _ => root.cloned(),
        }
    });
    let of_editables = roots.iter().filter_map(|root| base.packages.get(&root.name)).filter(|it| it.editable);
    let of_editables = of_editables.flat_map(|package| base.dependencies(package, &[]));
    let is_from_an_index =
        |need: &Requirement| base.packages.get(&need.name).is_some_and(|it| it.url.is_none());
    wanted.chain(of_editables.filter(is_from_an_index).map(|need| need.in_any_version())).collect()
}

/// All that is needed, and the part of it that a run on the CPU needs, where the two may differ.
fn resolve(
    attempts: &mut Attempts,
    provision: &Provision,
    present: &[Requirement],
    earlier: &[Requirement],
) -> Result<(Vec<Resolved>, Vec<Resolved>)> {
    let found = RefCell::default();
    let attempt = |installer: &Installer, step: &Step| {
        let named = [step.named, present].concat();
        let all = match installer.resolve_all(&Step { named: &named, ..*step }, earlier)? {
            Ok(all) => all,
            Err(failure) => return Ok(Err(failure)),
        };
        let without_rapids =
            Vec::from_iter(named.into_iter().filter(|wanted| !family::needs_gpu(&wanted.name)));
        let mut on_cpu = Ok(Vec::new());
        if all.iter().any(|pin| family::needs_gpu(&pin.name)) {
            let pins = all
                .iter()
                .filter_map(|pin| Requirement::parse(&format!("{}=={}", pin.name, pin.version)).ok());
            on_cpu =
                installer.resolve_all(&Step { named: &without_rapids, ..*step }, &Vec::from_iter(pins))?;
        }
        Ok(on_cpu.map(|on_cpu| drop(found.replace((all, on_cpu)))))
    };
    attempts.until_it_works(&provision.base.executable, &Repairs::default(), &attempt)?;
    Ok(found.into_inner())
}
