"""Exits with 0 if a package index answers. Python asks, so that pip's proxy settings apply."""

import os
import ssl
import sys
import urllib.error
import urllib.request

try:
    context = ssl.create_default_context(cafile=os.environ.get("PIP_CERT"))
    urllib.request.urlopen(os.environ["_ACCELRUN_URL"], timeout=3, context=context).close()
except urllib.error.HTTPError as error:
    # A refusal is an answer too: the installer has credentials that this check has not.
    sys.exit(f"HTTP {error.code}" if error.code >= 500 else 0)
except (OSError, ValueError) as error:
    sys.exit(str(getattr(error, "reason", error)))
