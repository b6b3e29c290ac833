"""usage: make_wheel.py FOLDER NAME VERSION CODE [REQUIREMENT...]

Writes a wheel of one module, with a console script of the same name that calls its `main`.
"""

import sys
import zipfile
from pathlib import Path

folder, name, version, code, *requires = sys.argv[1:]
info = f"{name}-{version}.dist-info"
files = {
    f"{name}.py": f"VERSION = {version!r}\n{code}\n",
    f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    + "".join(f"Requires-Dist: {requirement}\n" for requirement in requires),
    f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    f"{info}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
}
files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
Path(folder).mkdir(exist_ok=True)
path = Path(folder, f"{name}-{version}-py3-none-any.whl")
with zipfile.ZipFile(path, "w") as wheel:
    for member, text in files.items():
        wheel.writestr(member, text)
print(path)
