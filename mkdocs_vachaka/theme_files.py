"""Where the templates, scripts and styles are."""

from pathlib import Path


def theme_dir() -> Path:
    """The `theme/` folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    packed = package / "theme"
    return packed if packed.is_dir() else package.parent / "theme"
