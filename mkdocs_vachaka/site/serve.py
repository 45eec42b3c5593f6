"""What `mkdocs serve` needs beyond a build."""

from collections.abc import Iterable
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.exceptions import RequestedRangeNotSatisfiable
from werkzeug.wrappers import Response

from mkdocs_vachaka.errors import VachakaError


def warm_up() -> None:
    """Load what an edit will need, while the author is still reading the page."""
    from mkdocs_vachaka.render.audio import levelled
    from mkdocs_vachaka.text.planner import plan_block
    from mkdocs_vachaka.voices import Request
    from mkdocs_vachaka.voices.preview import Preview

    plan = plan_block(["वसुदेवसुतं देवं कंसचाणूरमर्दनम्"])
    # A fault here is the build's to report, if it ever needs the preview.
    with suppress(VachakaError):
        for _, sound in Preview().render([Request(piece.text, "", 0, 1) for piece in plan.pieces]):
            if sound:
                levelled(sound.audio)


def with_ranges(app: WSGIApplication) -> WSGIApplication:
    """MkDocs's server ignores Range, and without it a browser cannot seek."""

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
