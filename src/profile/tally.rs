//! Gathers calls by function, and writes them so.
//!
//! A report has a row for each name that users type. Its JSON has one for each of upstream's functions,
//! which may go by several names, and `serialize` and `deserialize` turn the one into the other.

use std::collections::HashMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Call, Engine, Origin, Prospect, add_distinct};

/// A limit that keeps memory constant, whatever a log holds.
pub(super) const MOST_FUNCTIONS: usize = 20_000;

#[derive(Debug, Default)]
pub struct Tally {
    pub calls: Vec<Call>,
    /// Whether functions were left out, past the limit.
    pub overflowed: bool,
    positions: HashMap<(Engine, Origin, String, String), usize>,
    /// The position of each site, by that of its function and by its place.
    sites: HashMap<(usize, String, Option<u32>, u32), usize>,
}

impl Tally {
    /// Rows that share a cut name stay apart: they may be different functions.
    pub fn add(&mut self, mut call: Call) {
        if call.name.is_empty() {
            call.name.clone_from(&call.function);
        }
        let sites = std::mem::take(&mut call.sites);
        let key = (call.accelerator, call.origin, call.function.clone(), call.name.clone());
        let position = match self.positions.get(&key).filter(|_| !call.name_is_cut()) {
            Some(position) => {
                merge(&mut self.calls[*position], call);
                *position
            }
            None if self.calls.len() >= MOST_FUNCTIONS => return self.overflowed = true,
            None => {
                self.positions.insert(key, self.calls.len());
                self.calls.push(call);
                self.calls.len() - 1
            }
        };
        let known = &mut self.calls[position].sites;
        for site in sites {
            let place = (position, site.place.file.clone(), site.place.cell, site.place.line);
            let at = *self.sites.entry(place).or_insert(known.len());
            match known.get_mut(at) {
                Some(known) => {
                    known.counts = known.counts.plus(site.counts);
                    add_distinct(&mut known.reasons, site.reasons);
                    add_distinct(&mut known.kept_reasons, site.kept_reasons);
                    add_distinct(&mut known.rewritten_as, site.rewritten_as);
                }
                None => known.push(site),
            }
        }
    }
}

impl FromIterator<Call> for Tally {
    fn from_iter<T: IntoIterator<Item = Call>>(calls: T) -> Self {
        let mut tally = Self::default();
        calls.into_iter().for_each(|call| tally.add(call));
        tally
    }
}

fn merge(known: &mut Call, more: Call) {
    known.counts = known.counts.plus(more.counts);
    add_distinct(&mut known.reasons, more.reasons);
    add_distinct(&mut known.kept_reasons, more.kept_reasons);
    add_distinct(&mut known.rewritten_as, more.rewritten_as);
    add_distinct(&mut known.errors, more.errors);
    add_distinct(&mut known.advice, more.advice);
    if more.forecast == Some(Prospect::Fallback) || known.forecast == Some(Prospect::NotAccelerated) {
        known.forecast = more.forecast;
    }
}

/// One call for each of upstream's functions.
pub fn by_function(calls: &[Call]) -> Vec<Call> {
    let mut groups: Vec<Vec<&Call>> = Vec::new();
    let mut positions = HashMap::new();
    for (number, call) in calls.iter().enumerate() {
        let key = (call.accelerator, call.origin, &call.function, call.name_is_cut().then_some(number));
        let position = *positions.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(call);
    }
    let join = |parts: Vec<&Call>| {
        let as_first = parts.iter().map(|part| Call { name: parts[0].name.clone(), ..(*part).clone() });
        let whole = as_first.collect::<Tally>().calls.pop()?;
        let parts = if parts.len() > 1 { parts.into_iter().cloned().collect() } else { Vec::new() };
        Some(Call { parts, ..whole })
    };
    groups.into_iter().filter_map(join).collect()
}

pub fn serialize<S: Serializer>(calls: &[Call], to: S) -> Result<S::Ok, S::Error> {
    by_function(calls).serialize(to)
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Call>, D::Error> {
    let split = |call: Call| if call.parts.is_empty() { vec![call] } else { call.parts };
    let named = |call: Call| match call.name.is_empty() {
        true => Call { name: call.function.clone(), ..call },
        false => call,
    };
    Ok(Vec::<Call>::deserialize(from)?.into_iter().flat_map(split).map(named).collect())
}
