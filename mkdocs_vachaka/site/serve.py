"""Range requests for `mkdocs serve`. Without them a browser cannot seek."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.exceptions import RequestedRangeNotSatisfiable
from werkzeug.wrappers import Response


def with_ranges(app: WSGIApplication) -> WSGIApplication:
    def ranged(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not environ["PATH_INFO"].endswith(".mp3"):
            return app(environ, start_response)
        response = Response.from_app(app, environ)
        if response.status_code == 200:
            try:
                response.make_conditional(environ, True, response.content_length)
            except RequestedRangeNotSatisfiable as refusal:
                response.close()
                return refusal(environ, start_response)
        return response(environ, start_response)

    return ranged
