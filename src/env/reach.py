"""Exits with 0 if a package index answers. Python asks, so that it goes the way that pip would."""

import json
import os
import ssl
import sys
import urllib.error
import urllib.request

question = json.loads(os.environ["_ACCELRUN_INDEX"])
if question["proxy"]:
    os.environ.update(http_proxy=question["proxy"], https_proxy=question["proxy"])
try:
    context = ssl.create_default_context()
    if question["cert"]:
        context.load_verify_locations(question["cert"])
    if question["trusted"]:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    urllib.request.urlopen(question["url"], timeout=3, context=context).close()
except urllib.error.HTTPError as error:
    # A refusal is an answer too: the installer has credentials that this check has not.
    sys.exit(f"HTTP {error.code}" if error.code >= 500 else 0)
except (OSError, ValueError) as error:
    sys.exit(str(getattr(error, "reason", error)))
