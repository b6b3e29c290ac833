"""Prints what accelrun needs to know of an interpreter, as one line of JSON. Python 3.8 or later."""

from __future__ import annotations

import sys

# `python -c` looks in the working folder first, where the user may have a json.py of their own.
sys.path[:] = [entry for entry in sys.path if entry]

import contextlib  # noqa: E402
import glob  # noqa: E402
import json  # noqa: E402
import os  # noqa: E402
import platform  # noqa: E402
import re  # noqa: E402
import site  # noqa: E402
import sysconfig  # noqa: E402
from importlib import metadata  # noqa: E402
from typing import Any  # noqa: E402


def describe(distribution: metadata.Distribution) -> tuple[str, dict[str, Any]]:
    fields = distribution.metadata
    conda = (distribution.read_text("INSTALLER") or "").strip() == "conda"
    # Conda's packages name the folder that they were built in.
    origin = {} if conda else json.loads(distribution.read_text("direct_url.json") or "{}")
    url = origin.get("url")
    if "vcs_info" in origin:
        url = f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"
    if "subdirectory" in origin:
        url = f"{url}#subdirectory={origin['subdirectory']}"
    points = distribution.entry_points
    return re.sub(r"[-_.]+", "-", fields["Name"]).lower(), {
        "version": fields["Version"] or "0",
        "requires": fields.get_all("Requires-Dist") or distribution.requires or [],
        "location": str(distribution.locate_file("")),
        "url": url,
        "editable": origin.get("dir_info", {}).get("editable", False),
        "conda": conda,
        "scripts": [point.name for point in points if point.group == "console_scripts"],
    }


def packages() -> dict[str, Any]:
    found: dict[str, Any] = {}
    for distribution in metadata.distributions():
        # Interrupted installs leave records with no name, which describe nothing importable.
        with contextlib.suppress(Exception):
            found.setdefault(*describe(distribution))
    return found


def names_in(folders: list[str]) -> list[str]:
    entries = (entry for folder in folders if os.path.isdir(folder) for entry in os.listdir(folder))
    modules = (re.fullmatch(r"(\w+)(\.py|\..*so)?", entry) for entry in entries)
    return sorted({module.group(1) for module in modules if module} - {"__pycache__"})


def markers() -> dict[str, str]:
    version = ".".join(map(str, sys.version_info[:3]))
    return {
        "implementation_name": sys.implementation.name,
        "implementation_version": ".".join(map(str, sys.implementation.version[:3])),
        "os_name": os.name,
        "platform_machine": platform.machine(),
        "platform_python_implementation": platform.python_implementation(),
        "platform_release": platform.release(),
        "platform_system": platform.system(),
        "platform_version": platform.version(),
        "python_full_version": version,
        "python_version": version.rpartition(".")[0],
        "sys_platform": sys.platform,
    }


def main() -> None:
    stdlib = sysconfig.get_path("stdlib")
    user_site = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    candidates = user_site + site.getsitepackages()
    sites = [entry for entry in dict.fromkeys(sys.path) if entry in candidates]
    own = [entry for entry in sys.path if entry.startswith(stdlib) and entry not in sites]
    path_files = [file for entry in sites for file in glob.glob(os.path.join(glob.escape(entry), "*.pth"))]
    glibc = None
    with contextlib.suppress(OSError, ValueError, AttributeError):
        glibc = (os.confstr("CS_GNU_LIBC_VERSION") or "").partition(" ")[2] or None
    conda_meta = os.path.join(sys.prefix, "conda-meta")
    conda_records = glob.glob(os.path.join(glob.escape(conda_meta), "*-*-*.json"))
    facts = {
        "executable": sys.executable,
        "markers": markers(),
        "prefix": sys.prefix,
        "glibc": glibc,
        "free_threaded": bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
        "externally_managed": sys.prefix == sys.base_prefix
        and os.path.exists(os.path.join(stdlib, "EXTERNALLY-MANAGED")),
        "conda_packages": dict(os.path.basename(record).rsplit("-", 2)[:2] for record in conda_records),
        "sites": sites,
        "other_paths": [entry for entry in sys.path if entry not in sites + own],
        "script_folders": [os.path.join(site.getuserbase(), "bin")] * len(user_site)
        + [sysconfig.get_path("scripts"), os.path.dirname(sys.executable)],
        "watched": [*candidates, *sys.path, os.path.join(sys.prefix, "pyvenv.cfg"), conda_meta, *path_files],
        "stdlib": sorted({*names_in(own), *sys.builtin_module_names}),
        "modules": names_in([entry for entry in sys.path if entry not in own]),
        "packages": packages(),
    }
    # On a line of its own: a sitecustomize may have printed before it.
    print("\naccelrun-facts " + json.dumps(facts))


main()
