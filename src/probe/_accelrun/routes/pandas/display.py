"""Has IPython show a frame exactly as pandas does, while the frame stays on the GPU."""

from typing import Any

from ...base.traits import is_frame, is_on_gpu, is_table, on_host, pandas_itself
from ...entries import cudf as entry

_CANARY = "_ipython_canary_method_should_not_exist_"


def attach(wrappers: Any) -> None:
    """Upstream hides a frame's own methods from IPython, and gives that cuDF's drawing instead."""
    if _CANARY in vars(wrappers.DataFrame):
        delattr(wrappers.DataFrame, _CANARY)
    if shell := getattr(wrappers, "ipython_shell", None):
        shell.display_formatter.formatters["text/html"].pop(wrappers.DataFrame, None)
    wrappers.DataFrame._repr_html_ = _as_html
    for proxy in (wrappers.DataFrame, wrappers.Series):
        proxy._repr_latex_ = _as_latex


def _as_html(proxy: Any) -> Any:
    with entry.real_pandas():
        return shown(entry.bare(proxy), "_repr_html_", "<p>{} rows × ")


def _as_latex(proxy: Any) -> Any:
    with entry.real_pandas():
        is_wanted = pandas_itself().get_option("styler.render.repr") == "latex"
        return on_host(entry.bare(proxy))._repr_latex_() if is_wanted else None


def as_text(data: Any) -> Any:
    return shown(data, "__repr__", "[{} rows x " if is_frame(data) else "Length: {}, ")


def shown(data: Any, method: str, footer: str) -> Any:
    """pandas shows only the ends of a long frame, so only those are fetched. `footer` gives its length."""
    rows = pandas_itself().get_option("display.max_rows")
    if is_table(data) and is_on_gpu(data) and rows and len(data) > 2 * rows:
        ends = on_host(data.iloc[[*range(rows), *range(len(data) - rows, len(data))]])
        start, found, end = (getattr(ends, method)() or "").rpartition(footer.format(len(ends)))
        if found:
            return start + footer.format(len(data)) + end
    return getattr(on_host(data), method)()
