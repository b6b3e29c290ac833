"""An exception's message keeps the library's words, and loses the user's values."""

import pandas as pd
import pytest
from _accelrun.base import messages

SECRET = "hush@corp.example"
MAIL = pd.Series([SECRET, "4111 1111"])


def raise_own(value):
    raise ValueError(f"bad row {value}")


@pytest.mark.parametrize(
    ("call", "kept"),
    [
        (lambda: MAIL.astype(float), "ValueError: could not convert string to float: '…'"),
        (lambda: MAIL[SECRET], "KeyError: '…'"),
        (lambda: pd.to_numeric(MAIL), "Unable to parse string"),
        (lambda: pd.to_datetime(MAIL, format="%Y"), "match format"),
        (lambda: pd.Timestamp([SECRET]), "TypeError: Cannot convert"),
        (lambda: MAIL.astype(object).mean(), "to numeric"),
        (lambda: MAIL.to_frame().drop(columns=[SECRET]), "not found in axis"),
        (lambda: MAIL.map(raise_own), "ValueError: …"),
        (lambda: MAIL.rank(colour=1), "unexpected keyword argument 'colour'"),
        (lambda: MAIL.rank(na_option=SECRET), "na_option must be one of 'keep', 'top', or 'bottom'"),
    ],
)
def test_values_are_left_out(call, kept):
    with pytest.raises(Exception, match=r".") as raised:
        call()
    words = messages.describe(raised.value)
    assert kept in words
    assert not any(part in words for part in ("hush", "corp", "4111"))
