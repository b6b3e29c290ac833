"""Follows docs/tutorial.md in the working folder, and prints what each step said as a JSON list.

usage: follow_tutorial.py ACCELRUN [ROWS]

ROWS shrinks the tutorial's data, for a machine on which every call runs on the CPU.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

page = (Path(__file__).parents[2] / "docs/tutorial.md").read_text()
variables = {**os.environ, "PATH": f"{Path(sys.argv[1]).parent}{os.pathsep}{os.environ['PATH']}"}
steps = []
for language, text in re.findall(r"^```(python|sh)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
    if language == "python":
        Path("train.py").write_text(text.replace("40_000", sys.argv[2]) if sys.argv[2:] else text)
        continue
    ran = subprocess.run(["sh", "-ec", text], env=variables, capture_output=True, text=True)
    if ran.returncode != 0:
        sys.exit(f"{text}ended with status {ran.returncode}:\n{ran.stdout}{ran.stderr}")
    steps.append(ran.stdout + ran.stderr)
print(json.dumps(steps))
