"""The plugin's options in mkdocs.yml."""

from mkdocs.config import config_options as c
from mkdocs.config.base import Config

from mkdocs_vachaka.render.settings import Settings
from mkdocs_vachaka.site.fences import DEFAULT_FENCES

_DEFAULT = Settings()


class VachakaConfig(Config):
    enabled = c.Type(bool, default=True)
    """Whether the plugin runs. Off, the fences are ordinary code blocks."""
    voice = c.Type(str, default=_DEFAULT.voice)
    """`auto`, `vagdhenu` or `preview`."""
    render = c.Type(bool, default=_DEFAULT.render)
    """Whether to render what the cache lacks. If not, a miss fails the build."""
    cache_dir = c.Type(str, default=".vachaka-cache")
    """The cache's folder, relative to mkdocs.yml."""
    fences = c.ListOfItems(c.Type(str), default=list(DEFAULT_FENCES))
    """The names of the fences to recite."""
    scripts = c.ListOfItems(c.Type(str), default=[])
    """The scripts that a reader may switch to."""
    labels = c.DictOfItems(c.Type(str), default={})
    """Translations of the player's words."""
    model = c.Type(str, default=_DEFAULT.model)
    """Vāgdhenu's Hub id or folder."""
    checkpoint = c.Type(str, default=_DEFAULT.checkpoint)
    """`steer`, `armA` or a file name."""
    references = c.Optional(c.Type(str))
    """A folder with bank.json, in place of the pinned download."""
    ear = c.Type(str, default=_DEFAULT.ear)
    """The recogniser's Hub id or .nemo file, or `none`."""
    device = c.Type(str, default=_DEFAULT.device)
    """`auto` (every CUDA GPU, then MPS, then the CPU), or the devices to use."""
    precision = c.Type(str, default=_DEFAULT.precision)
    """`auto` for half precision on a GPU where it is safe, or `float32`."""
    steps = c.Type(int, default=_DEFAULT.steps)
    """Sampling steps for each take."""
    pace = c.Type((int, float), default=_DEFAULT.pace)
    """The time given to each syllable: above 1 is slower."""
    seed = c.Type(int, default=_DEFAULT.seed)
    """The seed of each piece's first try."""
    tries = c.Type(int, default=_DEFAULT.tries)
    """The most takes to make of one piece."""
    max_cer = c.Type((int, float), default=_DEFAULT.max_cer)
    """The character error rate above which a piece is tried again."""
