"""For an accelerator that puts proxies in place of its library's classes, and chooses a side by itself."""

import sys
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from .. import imports
from ..hooks import hook, protected
from ..record import journal
from ..runtime import config
from .base import BaseAdapter


class ProxyAdapter(BaseAdapter):
    #: The module of upstream's that every call goes through.
    proxy_module: str
    #: Why the probe cannot see this accelerator's calls, or None once it can.
    _problem: str | None = "its hooks were not found"

    @abstractmethod
    def place_calls(self, proxies: Any) -> None:
        """Patch `proxy_module` to ask `placer` about each call, and to obey the answer."""

    @abstractmethod
    def keep_answers(self, proxies: Any) -> None:
        """Mend the faults of the proxies themselves, and make saved files plain. `--stock` skips this."""

    @abstractmethod
    def verify_calls(self, proxies: Any) -> None:
        """Patch `proxy_module` to work out each GPU call of the user's on the CPU as well."""

    @abstractmethod
    def record_calls(self, proxies: Any) -> None:
        """Patch `proxy_module` to count each call. It raises if upstream's private names have changed."""

    def watch_calls(self, is_fork_server: Callable[[], bool]) -> None:
        self._is_fork_server = is_fork_server
        self.placer.ask(is_fork_server)
        imports.after(self.proxy_module, protected(self._attach))

    @hook
    def _attach(self, proxies: Any) -> None:
        """Each patch wraps those before it, so a call's time includes its placing and not its verifying."""
        settings = config.current
        steps = {
            self.place_calls: not settings.stock or self._is_fork_server(),
            self.record_calls: settings.profile,
            self.verify_calls: settings.verify,
            self.keep_answers: not settings.stock,
        }
        self._problem = None
        for step in filter(steps.get, steps):
            try:
                step(proxies)
            except (AttributeError, TypeError) as error:
                if step == self.record_calls:
                    self._problem = journal.describe(error)
                else:
                    why = journal.describe(error)
                    journal.tell(
                        "gap", f"the answers of {self.row.name} are not all guarded or verified ({why})"
                    )

    def report_if_unseen(self, where: str = "") -> bool:
        is_loaded = not config.current.fastest or self.row.package in sys.modules
        is_wanted = config.current.profile and not config.current.forecast
        is_unseen = is_wanted and is_loaded and self._problem is not None
        if is_unseen:
            journal.tell("gap", f"the probe could not attach to {self.row.name}{where} ({self._problem})")
        return is_unseen
