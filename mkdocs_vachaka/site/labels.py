"""The player's own words, which the `labels` option translates."""

from collections.abc import Mapping

from mkdocs_vachaka.errors import VachakaError

# Written into each block when the site is built.
PAGE_LABELS = {
    "listen": "Listen",
    "captions": "Captions",
    "synthetic": "synthetic voice",
    "preview": "synthetic preview voice",
    "inexact": "inexact",
    "doubtful": "may be misspoken",
}

# Shown by the script, in controls that it builds when they are wanted.
SCRIPT_LABELS = {
    "player": "Recitation",
    "play": "Play",
    "pause": "Pause",
    "previous": "Previous line",
    "next": "Next line",
    "position": "Position",
    "speed": "Speed",
    "page": "Play the page",
    "options": "Practice and options",
    "close": "Close",
    "repeat": "Repeat",
    "once": "Off",
    "line": "Each line",
    "verse": "Each verse",
    "range": "A range of lines",
    "times": "Times",
    "from": "From",
    "to": "To",
    "echo": "Pause to chant each line back",
    "hide": "Hide words until they are heard",
    "turn": "Your turn",
    "script": "Script",
    "link": "Link",
    "copied": "Link copied",
    "audio": "Audio (mp3)",
    "vtt": "Captions (vtt)",
    "estimated": "Word times are estimates.",
    "light": "light",
    "heavy": "heavy",
    "either": "either",
    "near": "The text does not fit this metre exactly.",
    "tune": "Tune:",
    "failed": "The audio did not load. Press play to try again.",
    "refused": "The browser blocked the sound. Press play to start it.",
}


def translated(labels: Mapping[str, str]) -> dict[str, str]:
    """Every label, with the site's own in place of the English ones."""
    english = PAGE_LABELS | SCRIPT_LABELS
    for key, text in labels.items():
        if key not in english:
            raise VachakaError(
                f"`labels` has no key {key!r}. Use one of: {', '.join(sorted(english))}."
            )
        if not isinstance(text, str) or not text.strip():
            raise VachakaError(f"The label {key!r} is {text!r}. Give it some text, in quotes.")
    return english | dict(labels)
