"""What to do about blocks that are not in the cache."""

import os
from collections.abc import Sequence

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.log import counted, log
from mkdocs_vachaka.render.blocks import Planned, listing
from mkdocs_vachaka.render.cache.entry import Kind
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.models import has_extra, has_gpu
from mkdocs_vachaka.render.settings import AUTO, PREVIEW, VAGDHENU, Settings


def not_cached(missing: Sequence[Planned], why: str, remedy: str) -> VachakaError:
    heading = f"The cache lacks the audio of {counted(len(missing), 'block')}, and {why}:"
    return listing(heading, [planned.block.where for planned in missing], remedy)


def refuse_to_render(missing: Sequence[Planned]) -> VachakaError:
    remedy = "Fill it with `mkdocs-vachaka render` or `mkdocs-vachaka cache import`."
    return not_cached(missing, "`render` is false", remedy)


def voice_for(missing: Sequence[Planned], settings: Settings, store: Store, command: str) -> str:
    """The voice for blocks that the first choice has not recited. Never a silent downgrade."""
    if settings.voice != AUTO:
        return settings.voice
    if command == "serve":
        why = "Vāgdhenu does not render under `serve`"
    elif not settings.render:
        why = "`render` is false"
    elif not has_extra(settings):
        why = "the [vagdhenu] extra is not installed"
    elif not has_gpu(settings):
        why = "there is no GPU"
    else:
        return VAGDHENU
    if command != "serve" and (risk := _downgrade(store, command)):
        raise not_cached(
            missing,
            why,
            f"The preview voice will not stand in, because {risk}. Render them on a GPU and bring "
            "its cache here, or set `voice: vagdhenu` to render on this CPU, or `voice: preview`.",
        )
    log.warning(
        "vachaka: using the preview voice for %s, because %s. "
        "Set `voice: preview` to choose it and silence this warning.",
        counted(len(missing), "block"),
        why,
    )
    return PREVIEW


def _downgrade(store: Store, command: str) -> str | None:
    if command == "gh-deploy":
        return "this build will be published"
    if os.environ.get("CI"):
        return "this is CI"
    return "the cache holds Vāgdhenu audio" if any(store.keys(Kind.TAKE)) else None
