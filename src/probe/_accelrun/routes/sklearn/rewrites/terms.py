"""Takes the place of a vectoriser's `_count_vocab`, and gives just what that does.

scikit-learn makes a string for each n-gram of each document. Here each token gets a number, n-grams are
found by sorting numbers, and a string is made only for a term that may enter the vocabulary.
"""

import collections
import functools
import itertools
import numbers
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from ....route import Refused
from ... import cores

#: About how long it takes to split a letter of text into words.
SECONDS_OF_A_LETTER = 5e-8


class Tokens(NamedTuple):
    """The tokens of all documents, one after another. No n-gram reaches beyond its *stretch*."""

    #: The text of each distinct token.
    texts: Any
    #: Each token, as a position in `texts`.
    codes: Any
    #: For each stretch, how many tokens it has, and which document it is from.
    lengths: Any
    documents: Any
    #: What stands between the tokens of an n-gram.
    joint: str


class Grams(NamedTuple):
    """The distinct n-grams of one length."""

    length: int
    #: The position of the token at which each is first met.
    firsts: Any
    #: How often each stands in each document, with a column for each.
    counts: Any


def count(model: Any, documents: list[str], fixed_vocab: bool) -> tuple[dict[str, int], Any]:
    # It checks the parameters, and warns of stop words that the tokens can't match.
    model.build_analyzer()
    tokens = _words(model, documents) if model.analyzer == "word" else _letters(model, documents)
    is_share = not isinstance(model.min_df, numbers.Integral)
    fewest = 0 if fixed_vocab else model.min_df * (len(documents) if is_share else 1)
    found = list(_grams(tokens, model.ngram_range, len(documents), fewest))
    terms = [term for grams in found for term in _spelt(tokens, grams)]
    if fixed_vocab:
        vocabulary = model.vocabulary_
        columns = np.fromiter(map(vocabulary.get, terms, itertools.repeat(-1)), "int64", len(terms))
    else:
        order = _order_of_meeting(tokens, found)
        vocabulary = dict(zip(map(terms.__getitem__, order.tolist()), itertools.count()))
        columns = order.argsort()
    if not vocabulary:
        raise Refused("no term is left")
    counts = sparse.hstack([grams.counts for grams in found], "csc")
    return vocabulary, _by_rows(counts, columns, len(vocabulary), model.dtype)


def _words(model: Any, documents: list[str]) -> Tokens:
    forks = cores.forks_for(sum(map(len, documents)) * SECONDS_OF_A_LETTER)
    shares = [documents[at] for at in cores.slices(len(documents), forks)]
    parts = cores.in_forks(functools.partial(_split, model), shares)
    numbering = _numbering()
    codes = [np.fromiter(map(numbering.__getitem__, texts), "int32")[own] for texts, own, _ in parts]
    if model.ngram_range[1] > 1 and any(" " in text for text in numbering):
        raise Refused("a token has a space in it, so two n-grams could be spelt alike")
    lengths = np.concatenate([lengths for *_, lengths in parts])
    return Tokens(
        np.array(list(numbering), object), np.concatenate(codes), lengths, np.arange(len(lengths)), " "
    )


def _split(model: Any, documents: list[str]) -> tuple[list[str], Any, Any]:
    """The distinct words, each word's position among those, and how many words each document has."""
    numbering, stop_words = _numbering(), model.get_stop_words()
    codes: list[int] = []
    ends = [0]
    for words in map(model.build_tokenizer(), map(model.build_preprocessor(), documents)):
        kept = itertools.filterfalse(stop_words.__contains__, words) if stop_words else words
        codes += map(numbering.__getitem__, kept)
        ends.append(len(codes))
    return list(numbering), np.array(codes, "int32"), np.diff(ends)


def _numbering() -> dict[str, int]:
    """It gives each new key the next number."""
    return collections.defaultdict(itertools.count().__next__)


def _letters(model: Any, documents: list[str]) -> Tokens:
    prepare, spaces = model.build_preprocessor(), model._white_spaces
    stretches = [spaces.sub(" ", prepare(document)) for document in documents]
    owners = np.arange(len(documents))
    if model.analyzer == "char_wb":
        words = list(map(str.split, stretches))
        owners = owners.repeat(list(map(len, words)))
        stretches = [f" {word} " for word in itertools.chain.from_iterable(words)]
    points = np.frombuffer("".join(stretches).encode("utf-32-le", "surrogatepass"), "<u4")
    is_used = np.bincount(points) > 0
    texts = np.array(list(map(chr, np.flatnonzero(is_used))), object)
    codes = (is_used.cumsum(dtype="int32") - 1)[points]
    return Tokens(texts, codes, np.fromiter(map(len, stretches), "int64"), owners, "")


def _grams(tokens: Tokens, lengths: tuple[int, int], documents: int, fewest: float) -> Iterator[Grams]:
    """Those that stand in `fewest` documents or more. Each is a shorter one that does, and one more token."""
    document_at = tokens.documents.astype("int32").repeat(tokens.lengths)
    end_at = tokens.lengths.cumsum(dtype="int32").repeat(tokens.lengths)
    starts, shorter = np.arange(len(tokens.codes)), np.zeros(len(tokens.codes), "int64")
    for length in range(1, lengths[1] + 1):
        fits = starts + length <= end_at[starts]
        starts, shorter = starts[fits], shorter[fits]
        keys, starts = _sorted(shorter * len(tokens.texts) + tokens.codes[starts + length - 1], starts)
        is_new_gram, rows = _is_first(keys), document_at[starts]
        cells = np.flatnonzero(is_new_gram | _is_first(rows))
        column_starts = np.append(np.flatnonzero(is_new_gram[cells]), len(cells))
        is_kept = np.diff(column_starts) >= fewest
        if length >= lengths[0]:
            parts = np.diff(cells, append=len(keys)).astype("intc"), rows[cells], column_starts
            counts = sparse.csc_matrix(parts, (documents, len(is_kept)))
            yield Grams(length, starts[is_new_gram][is_kept], counts[:, is_kept])
        if length < lengths[1]:
            shorter = is_new_gram.cumsum() - 1
            goes_on = is_kept[shorter]
            starts, shorter = starts[goes_on], shorter[goes_on]


def _sorted(keys: Any, positions: Any) -> tuple[Any, Any]:
    """By key, and then by position. NumPy sorts numbers several times faster than it finds their order."""
    bits = int(positions.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.lexsort((positions, keys))
        return keys[order], positions[order]
    both = keys << bits | positions
    both.sort()
    return both >> bits, both & ((1 << bits) - 1)


def _is_first(values: Any) -> Any:
    """Whether each value begins a run of equal ones. None is negative."""
    return np.diff(values, prepend=-1) != 0


def _spelt(tokens: Tokens, grams: Grams) -> Iterator[str]:
    texts = (tokens.texts[tokens.codes[grams.firsts + step]].tolist() for step in range(grams.length))
    return map(tokens.joint.join, zip(*texts, strict=True))


def _order_of_meeting(tokens: Tokens, found: list[Grams]) -> Any:
    """scikit-learn goes through the stretches in turn, and within each from the shortest n-grams on."""
    firsts = np.concatenate([grams.firsts for grams in found])
    lengths = np.repeat([grams.length for grams in found], [len(grams.firsts) for grams in found])
    return np.lexsort((firsts, lengths, tokens.lengths.cumsum().searchsorted(firsts, "right")))


def _by_rows(counts: Any, columns: Any, width: int, dtype: Any) -> Any:
    """Moves each column to the place that `columns` gives, or drops it for -1."""
    known = np.flatnonzero(columns >= 0)
    known = known[columns[known].argsort()]
    rows = counts[:, known].tocsr()
    # It depends on scikit-learn's release and settings.
    matrix_class = type(CountVectorizer(vocabulary=["any"]).transform([]))
    parts = rows.data, columns[known].astype(rows.indices.dtype)[rows.indices], rows.indptr
    return matrix_class(parts, (rows.shape[0], width), dtype)
