"""Writes the journal that the probe would on finding a difference, which takes a GPU."""

import json
import os
import struct
import sys

settings = json.loads(os.environ["_ACCELRUN_RUN"])
print(*(settings[name] for name in ("profile", "verify", "stock", "user_has_pyarrow")))
record = {
    "kind": "difference",
    "function": "f",
    "file": __file__,
    "line": 1,
    "how": "shape",
    "detail": "1 row for 2",
}
key = json.dumps(record).encode()
with open(os.path.join(settings["folder"], "other.journal"), "wb") as journal:
    journal.write(struct.pack("Qdd", len(key), 1, 0) + key)
sys.exit(int(sys.argv[1]) if sys.argv[1:] else 0)
