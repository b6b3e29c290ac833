"""A policy decides whether a call takes a route. There is one for each mode, and it is chosen here."""

from ..base import config
from .default import Policy, Stock
from .fastest import Fastest
from .forecast import Forecast

current = Policy()


def choose() -> None:
    global current
    settings = config.current
    policy = Fastest() if settings.fastest else Stock() if settings.stock else Policy()
    current = Forecast(policy) if settings.forecast else policy
