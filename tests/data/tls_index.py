"""usage: tls_index.py WHEELS

Serves a folder of wheels over HTTPS on loopback. It writes its port to `port`, and the authority that
has signed its certificate to `authority.pem`.
"""

import http.server
import os
import ssl
import subprocess
import sys
from pathlib import Path

NEW = "openssl req -x509 -newkey rsa:2048 -nodes -days 1"
subprocess.run(
    f"{NEW} -subj /CN=authority -keyout authority.key -out authority.pem"
    " -addext keyUsage=keyCertSign"
    f" && {NEW} -subj /CN=localhost -keyout host.key -out host.pem -CA authority.pem -CAkey authority.key"
    " -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
    shell=True,
    check=True,
    capture_output=True,
)


class Index(http.server.SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return os.path.join(sys.argv[1], os.path.basename(path) if path.endswith(".whl") else "")


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Index)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("host.pem", "host.key")
server.socket = context.wrap_socket(server.socket, server_side=True)
Path("port").write_text(str(server.server_port))
server.serve_forever()
