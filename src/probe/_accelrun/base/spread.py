"""Gives a worker the GPU whose turn it is, under `--spread-workers`."""

import itertools
import os

from . import config


def choose_gpu() -> None:
    """It has to be called before CUDA starts."""
    settings = config.current
    # A choice that the script made for this process stands, and so does an earlier turn.
    if settings.spread and os.environ.get("CUDA_VISIBLE_DEVICES") == settings.visible:
        os.environ["CUDA_VISIBLE_DEVICES"] = settings.spread[_take_turn() % len(settings.spread)]


def _take_turn() -> int:
    """The lowest number that no other worker has taken."""
    folder = config.current.folder
    for turn in itertools.count() if folder else ():
        try:
            os.mkdir(f"{folder}/turn-{turn}", 0o700)
        except FileExistsError:
            continue
        except OSError:
            break
        return turn
    return os.getpid()
