"""usage: typist.py [PROMPT KEYS]... -- COMMAND...

Runs a command at a terminal, types after each prompt, and prints all that the terminal showed.
"""

import contextlib
import os
import pty
import sys

split = sys.argv.index("--")
script, command = sys.argv[1:split], sys.argv[split + 1 :]
pid, terminal = pty.fork()
if pid == 0:
    os.execv(command[0], command)
shown = ""
with contextlib.suppress(OSError):
    while output := os.read(terminal, 4096):
        shown += output.decode(errors="replace")
        if script and script[0] in shown:
            os.write(terminal, script[1].encode())
            del script[:2]
print(shown, "status", os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
