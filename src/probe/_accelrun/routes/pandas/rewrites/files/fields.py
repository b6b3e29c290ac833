"""Turns a column of a file's text into pandas's values.

Numbers of the plainest form are converted where the text lies, by the very steps of pandas's parser. pandas
itself reads every other distinct value, so that an odd one counts wherever in the file it is.
"""

import functools
import io
import re
from itertools import compress
from typing import Any

import numpy as np

from .....base.traits import kind, on_host
from .....route import Kept
from .. import dates, sides
from ..sides import pd

NO_DATE = "a column of dates has one that pandas can't read"
MIXED = "a column has numbers in some parts of the file and text in others"
#: pandas's parser takes in so many digits of a float, and whole numbers of so many always fit.
FLOAT_DIGITS, WHOLE_DIGITS = 17, 18
#: A float holds any number of so many digits.
EXACT_DIGITS = 15
#: So many rows at the start of each block are looked at first, to see that the block holds text.
ROWS_SEEN = 8
_MAY_BE_NO_TEXT = re.compile(r"\s*([-+.,\deE ]*|[-+]?(inf|infinity|nan)|true|false)\s*", re.IGNORECASE)


class Reader:
    """`options` are those of `read_csv` that bear on one column, for a column named "a".

    With `low_memory`, pandas infers a type for each `block` of rows, and joins those.
    """

    def __init__(self, options: dict[str, Any], block: int | None) -> None:
        self._options, self._block = options, block

    def by_pandas(self, values: Any, **changes: Any) -> Any:
        lines = "".join('"' + each.replace('"', '""') + '"\n' for each in values)
        whole = {} if self._options.get("engine") == "python" else {"low_memory": False}
        options = {**self._options, **whole, **changes}
        return pd.read_csv(io.StringIO(lines), names=["a"], sep="|", skip_blank_lines=False, **options)["a"]

    @functools.cached_property
    def _named_as_missing(self) -> list[str]:
        given: Any = self._options.get("na_values")
        given = given["a"] if type(given) is dict else given
        return [*map(str, given if pd.api.types.is_list_like(given) else [] if given is None else [given])]

    @functools.cached_property
    def _missing_numbers(self) -> list[float]:
        """For 2.5, pandas also takes 2 for a gap."""
        numbers = pd.to_numeric(pd.Series(self._named_as_missing), errors="coerce").dropna().astype(float)
        return [*numbers, *np.trunc(numbers)]

    @functools.cached_property
    def _missing_words(self) -> list[str]:
        """pandas is asked about all that it might take for a gap."""
        whole = [
            form for each in self._missing_numbers for form in (f"{each:.0f}", f"{each:.1f}", repr(each))
        ]
        asked = sorted({*pd.io.parsers.readers.STR_NA_VALUES, *self._named_as_missing, *whole})
        is_missing = self.by_pandas(asked, dtype=str, parse_dates=False, date_format=None).isna()
        return [word for word, is_a_gap in zip(asked, is_missing, strict=True) if is_a_gap]

    def _with_gaps(self, text: Any) -> Any:
        is_missing = text.isin(self._missing_words) if self._missing_words else None
        if is_missing is None or not is_missing.any():
            return text
        # Beside pandas 2, cuDF's `where` refuses to put a gap among text.
        return text[~is_missing].reindex(text.index) if text.dtype == object else text.where(~is_missing)

    def column(self, text: Any, like: Any) -> Any:
        """`like` is what pandas makes of the column's first rows."""
        given = self._options.get("dtype")
        if self._options.get("parse_dates"):
            return self._times(text, like)
        if isinstance(like.dtype, np.dtype) and like.dtype.kind in "if" and (given or like.notna().any()):
            if (numbers := self.numbers(text)) is not None:
                return numbers
        elif str(like.dtype) in ("str", "object") and (given or sides.is_text(like)):
            with_gaps = self._with_gaps(text)
            if given or self._has_text_throughout(text, with_gaps):
                return with_gaps.astype(like.dtype)
        return self._by_distinct(text)

    def numbers(self, text: Any) -> Any:
        """None if the column turns out to hold text."""
        point = self._options.get("decimal", ".")
        is_plain, length = text.str.contains(f"^-?[0-9][0-9]*{re.escape(point)}?[0-9]*\\Z"), text.str.len()
        are_all_plain = bool(is_plain.all())
        plain = text if are_all_plain else text.where(is_plain, "0")
        at = plain.str.find(point)
        is_float, is_long = bool(at.max() >= 0), int(length.max()) > EXACT_DIGITS
        if not is_float and self._options.get("dtype") and int(length.max()) > WHOLE_DIGITS:
            # Whether pandas wraps it around or raises an error depends on the column's other values.
            raise Kept("a column has a number that is too long for its `dtype`")
        if is_long:
            # Beyond so many digits, pandas drops those after the point, and not those before it.
            is_short = length <= (EXACT_DIGITS if is_float else WHOLE_DIGITS)
            is_plain &= ((at < EXACT_DIGITS) & (at >= 0)) | is_short
            plain = text.where(is_plain, "0")
        values = self._floats(plain, at, is_long) if is_float else plain.astype("int64")
        if self._missing_numbers:
            is_plain &= ~values.astype("float64").isin(self._missing_numbers)
        if (is_below_one := plain.str.startswith("-0")).any():
            # A whole number has no sign for 0.
            is_plain &= ~((values == 0) & is_below_one)
        if not is_plain.all():
            values = self._with_odd_values(text, values, is_plain, f"1{point}5" if is_float else "1")
        return values if values is None else self._as_given(values)

    def _floats(self, plain: Any, at: Any, is_long: bool) -> Any:
        """The digits are gathered in a float, and that is divided by a power of ten."""
        digits = plain.str.replace(self._options.get("decimal", "."), "", regex=False)
        if is_long:
            is_negative = digits.str.startswith("-")
            digits = digits.str.slice(0, FLOAT_DIGITS + 1).where(
                is_negative, digits.str.slice(0, FLOAT_DIGITS)
            )
        length, whole = digits.str.len(), digits.astype("int64")
        gathered = whole.astype("float64")
        if is_long:
            size = whole.abs()
            by_steps = (size // 10).astype("float64") * 10.0 + (size % 10).astype("float64")
            gathered = gathered.where(
                size < 10 ** (FLOAT_DIGITS - 1), by_steps.where(~is_negative, -by_steps)
            )
        places = (length - at).where(at >= 0, 0)
        powers = sides.beside(pd.Series([float(f"1e{each}") for each in range(FLOAT_DIGITS + 1)]), plain)
        return gathered / sides.unlabelled(powers.take(places.clip(0, FLOAT_DIGITS) if is_long else places))

    def _with_odd_values(self, text: Any, values: Any, is_plain: Any, example: str) -> Any:
        odd = text[~is_plain]
        words = on_host(odd.drop_duplicates()).tolist()
        read = self.by_pandas([example, *words])
        if not isinstance(read.dtype, np.dtype) or read.dtype.kind not in "if":
            return None
        if read.dtype.kind == "f" and values.dtype.kind == "i" and float(values.abs().max()) >= 2**53:
            raise Kept("a column has gaps among whole numbers that no float can hold")
        values = values.astype(f"{read.dtype.kind}8")
        if read[1:].isna().all():
            return values.where(is_plain)
        codes, _ = sides.distinct(odd)
        pool = sides.library_of(text).concat(
            [values, sides.beside(read[1:].astype(values.dtype), text)], ignore_index=True
        )
        order = np.arange(len(values))
        order[~on_host(is_plain).to_numpy()] = len(values) + sides.codes_on_host(codes, len(words))
        return pool.take(order).reset_index(drop=True)

    def _as_given(self, values: Any) -> Any:
        if (given := self._options.get("dtype")) is None:
            return values
        dtype = np.dtype(given)
        if dtype.kind == "i":
            limits = np.iinfo(dtype)
            if values.dtype.kind != "i" or not limits.min <= values.min() <= values.max() <= limits.max:
                return None
        return None if dtype == "float16" else values.astype(dtype)

    def _has_text_throughout(self, text: Any, with_gaps: Any) -> bool:
        """Whether each block has a value that is no number, no boolean and no gap."""
        starts = np.arange(0, len(text), self._block or len(text))
        rows = np.minimum(starts[:, None] + np.arange(ROWS_SEEN), len(text) - 1)
        seen = on_host(with_gaps.take(rows.ravel())).fillna("").to_numpy(object).reshape(rows.shape)
        has_own_booleans = self._options.get("true_values") or self._options.get("false_values")
        in_doubt = (has_own_booleans or all(map(_MAY_BE_NO_TEXT.fullmatch, first)) for first in seen)
        return all(
            sides.is_text(self._of_block(text, start)) for start in compress(starts.tolist(), in_doubt)
        )

    def _of_block(self, text: Any, start: int) -> Any:
        """pandas's reading of the block's distinct values."""
        return self.by_pandas(
            on_host(text.iloc[start : start + (self._block or len(text))].drop_duplicates())
        )

    def _times(self, text: Any, like: Any) -> Any:
        def parse(values: Any) -> Any:
            times = self.by_pandas(values.fillna(next(iter(self._missing_words), "")))
            if times.dtype.kind != "M":
                raise Kept(NO_DATE)
            return times

        with_gaps = self._with_gaps(text)
        is_of_digits = on_host(text.head(1000)).str.fullmatch(r"[-+.\d]*").all()
        if like.dtype.kind != "M" or is_of_digits:
            result = self._by_distinct(text)
        else:
            result = dates.parsed(with_gaps, parse, self._options.get("date_format"))[0]
        if result.dtype.kind != "M":
            raise Kept(NO_DATE)
        return result

    def _by_distinct(self, text: Any) -> Any:
        codes, values = sides.distinct(text)
        read, starts = self.by_pandas(values), range(0, len(text), self._block or len(text))
        is_open = str(self._options.get("dtype")) == "category"
        if len(starts) > 1 and is_open:
            blocks = [self._of_block(text, start) for start in starts]
            read = read.cat.reorder_categories(pd.api.types.union_categoricals(blocks).categories)
        elif len(starts) > 1 and self._options.get("dtype") is None and kind(read.dtype) == "text":
            if len({self._of_block(text, start).dtype for start in starts}) > 1:
                raise Kept(MIXED)
        elif read.dtype == "uint64" and len(starts) > 1:
            raise Kept(MIXED)
        return sides.spread(read, codes, text)
