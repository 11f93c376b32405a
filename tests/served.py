"""`seatwise edit` in a process of its own, as a user starts it."""

import http.client
import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass
class Served:
    address: str
    process: subprocess.Popen

    def request(self, method, path, body=None, **headers):
        """The status and the body. In the path, TOKEN stands for the query that holds it."""
        parts = urlsplit(self.address)
        connection = http.client.HTTPConnection(parts.netloc, timeout=180)
        try:
            connection.request(
                method, path.replace("TOKEN", parts.query), body, {"Content-Type": "application/json"} | headers
            )
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def gesture(self, **gesture):
        status, body = self.request("POST", "/gesture?TOKEN", json.dumps(gesture))
        assert status == 200, body
        return json.loads(body)


@contextmanager
def serving(folder, *arguments):
    command = [sys.executable, "-m", "seatwise", "edit", "--no-browser", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Served(next(line for line in process.stdout if line.startswith("http")).strip(), process)
        finally:
            process.kill()
