"""The editor in a browser: gestures and replies travel as requests to a server on this machine alone."""

import logging
import secrets
from collections.abc import Callable
from typing import Any

import flask
from waitress.server import create_server

from seatwise.editor.editor import Editor
from seatwise.editor.view import script, style
from seatwise.models.common.errors import InputError
from seatwise.pictures.formats import html_document
from seatwise.pictures.markup import Markup, tag

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = 1 << 20  # bytes; selecting every guest of the largest room takes less
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    """It serves the page, its script and the replies. No address names a file."""

    def __init__(self, editor: Editor, port: int = 0) -> None:
        self._editor, self._token = editor, secrets.token_urlsafe(24)
        app = flask.Flask(__name__, static_folder=None)
        app.before_request(self._refuse_strangers)
        app.after_request(_with_headers)
        app.get("/")(self._page)
        app.get("/editor.js")(self._script)
        app.post("/gesture")(self._reply)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # requests that wait their turn are no news
        try:
            server: Any = create_server(app, host=LOOPBACK, port=port, max_request_body_size=LARGEST_REQUEST)
        except OSError as error:
            raise InputError(f"cannot listen there ({error.strerror}); choose another", ("port",)) from None
        self._host = f"{LOOPBACK}:{server.effective_port}"
        self.run: Callable[[], None] = server.run  # until Ctrl-C
        self.address = f"http://{self._host}/?token={self._token}"

    def _refuse_strangers(self) -> None:
        """Any page that the user visits can send requests here, and can point a name of its own at this address."""
        request, origin = flask.request, f"http://{self._host}"
        if request.headers.get("Host") != self._host or request.headers.get("Origin", origin) != origin:
            flask.abort(403, "This editor answers only its own page.")
        if not secrets.compare_digest(request.args.get("token", "").encode(errors="replace"), self._token.encode()):
            flask.abort(403, "Open the whole address that `seatwise edit` printed.")

    def _page(self) -> str:
        body = tag("body", tag("script", "", type="module", src=f"editor.js?token={self._token}"), class_="sw-page")
        return html_document("Seatwise", Markup(style()), body)

    def _script(self) -> flask.Response:
        return flask.Response(script("page.js"), mimetype="text/javascript")

    def _reply(self) -> dict[str, Any]:
        try:
            return self._editor.answer(flask.request.get_json())
        except (InputError, RecursionError) as error:  # the second from JSON that is nested too deeply
            flask.abort(400, str(error))


def _with_headers(response: flask.Response) -> flask.Response:
    response.headers.update(_HEADERS)
    return response
