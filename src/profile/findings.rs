//! What `--verify` has found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::Place;

#[derive(Debug, Default)]
pub struct Findings {
    /// Those that differed are among them.
    pub checked_calls: u64,
    pub differences: Vec<Difference>,
    pub unchecked: Vec<Unchecked>,
}

/// The calls of one function from one line whose answers differed in one way.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    pub function: String,
    #[serde(flatten, serialize_with = "place_or_nulls")]
    #[schemars(with = "PlaceOrNulls")]
    pub place: Option<Place>,
    pub kind: DifferenceKind,
    pub calls: u64,
    #[serde(flatten)]
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DifferenceKind {
    Values,
    Shape,
    Order,
    Dtype,
    Type,
    Raised,
}

/// How far apart the answers of one call were.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Extent {
    /// One of the calls, in words. `differing`, `of` and `largest` are of the same call.
    pub detail: String,
    /// The same with the values that differed. Only the terminal gets it.
    #[serde(skip)]
    pub with_values: Option<String>,
    /// How many values differed.
    pub differing: Option<u64>,
    /// How many values were compared.
    pub of: Option<u64>,
    /// The largest difference between two numbers.
    pub largest: Option<f64>,
}

/// The GPU calls of one function from one line that were not worked out on the CPU, for one reason.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unchecked {
    pub function: String,
    #[serde(flatten, serialize_with = "place_or_nulls")]
    #[schemars(with = "PlaceOrNulls")]
    pub place: Option<Place>,
    pub calls: u64,
    pub reason: String,
}

#[derive(Serialize, JsonSchema)]
struct PlaceOrNulls {
    /// As in `sites`. Null, like the three after it, where no line of the user's led to the call.
    file: Option<String>,
    line: Option<u32>,
    cell: Option<u32>,
    text: Option<String>,
}

fn place_or_nulls<S: Serializer>(place: &Option<Place>, to: S) -> Result<S::Ok, S::Error> {
    match place {
        Some(place) => place.serialize(to),
        None => PlaceOrNulls { file: None, line: None, cell: None, text: None }.serialize(to),
    }
}

fn three_digits(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

impl Extent {
    /// The probe's words quote the user's data, so those that are saved come from the numbers alone.
    pub fn of_probe(self, kind: DifferenceKind) -> Self {
        let what = match (kind, self.differing.zip(self.of)) {
            (DifferenceKind::Values, Some((count, all @ 2..))) => format!("{count} of {all} values differ"),
            (DifferenceKind::Values, _) => "the values differ".to_owned(),
            (DifferenceKind::Shape, _) => "the shapes differ".to_owned(),
            (DifferenceKind::Order, _) => "the rows come in another order".to_owned(),
            (DifferenceKind::Dtype, _) => "the dtypes differ".to_owned(),
            (DifferenceKind::Type, _) => "the results' types differ".to_owned(),
            (DifferenceKind::Raised, _) => "one side raises an exception that the other does not".to_owned(),
        };
        let size = self
            .largest
            .filter(|_| kind == DifferenceKind::Values)
            .map(|size| format!(", by up to {:?}", three_digits(size)));
        Self { detail: what + &size.unwrap_or_default(), with_values: Some(self.detail), ..self }
    }
}

impl Difference {
    fn key(&self) -> impl Ord {
        (self.place.as_ref().map(Place::key), &self.function, self.kind)
    }
}

impl Unchecked {
    fn key(&self) -> impl Ord {
        (self.place.as_ref().map(Place::key), &self.function, &self.reason)
    }
}

impl Findings {
    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Option<Place>> {
        let of_differences = self.differences.iter_mut().map(|difference| &mut difference.place);
        of_differences.chain(self.unchecked.iter_mut().map(|unchecked| &mut unchecked.place))
    }

    /// Sorts them by line, and joins what several processes or runs have found. The largest extent stands.
    pub fn join(&mut self) {
        self.differences.sort_by(|a, b| a.key().cmp(&b.key()));
        self.differences.dedup_by(|more, known| {
            let is_same = more.key() == known.key();
            if is_same {
                known.calls = known.calls.saturating_add(more.calls);
                if (more.extent.largest, more.extent.differing)
                    > (known.extent.largest, known.extent.differing)
                {
                    known.extent = more.extent.clone();
                }
            }
            is_same
        });
        self.unchecked.sort_by(|a, b| a.key().cmp(&b.key()));
        self.unchecked.dedup_by(|more, known| {
            let is_same = more.key() == known.key();
            if is_same {
                known.calls = known.calls.saturating_add(more.calls);
            }
            is_same
        });
    }
}
