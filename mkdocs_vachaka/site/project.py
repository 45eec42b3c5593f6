"""A site's settings and folders, as the plugin and the commands both need them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.files import located
from mkdocs_vachaka.render.blocks import Planned, raise_problems
from mkdocs_vachaka.render.options import unknown_option
from mkdocs_vachaka.render.pipeline import Pipeline
from mkdocs_vachaka.render.settings import SETTING_NAMES, Settings
from mkdocs_vachaka.site.config import VachakaConfig
from mkdocs_vachaka.site.pages import Page

OPTION_NAMES = tuple(VachakaConfig())


@dataclass(frozen=True)
class Project:
    """`base` is the folder of the configuration file."""

    base: Path
    settings: Settings
    cache_dir: Path
    scripts: Sequence[str]
    labels: dict[str, str]
    theme_dirs: Sequence[Path]

    @classmethod
    def of(
        cls,
        config: VachakaConfig,
        base: Path,
        docs_dir: str | Path,
        site_dir: str | Path,
        theme_dirs: Iterable[str | Path],
    ) -> "Project":
        try:
            # MkDocs only warns of these, and a mistyped `render` or `voice` must not pass.
            for name in config.keys() - set(OPTION_NAMES):
                raise unknown_option(str(name), OPTION_NAMES)
            settings = Settings(**{name: config[name] for name in SETTING_NAMES})
        except VachakaError as error:
            raise VachakaError(f"In the options of the vachaka plugin: {error}") from error
        cache_dir = located(config.cache_dir, base).resolve()
        for folder, fate in ((docs_dir, "published"), (site_dir, "deleted by the next build")):
            if cache_dir.is_relative_to((base / folder).resolve()):
                raise VachakaError(
                    f"`cache_dir` ({cache_dir}) is inside {base / folder}, where it would be "
                    f"{fate}. Put it beside mkdocs.yml, or outside the project."
                )
        themes = [base / folder for folder in theme_dirs]
        return cls(base, settings, cache_dir, config.scripts, config.labels, themes)

    def plan(self, pipeline: Pipeline, pages: Sequence[Page]) -> list[Planned]:
        raise_problems([problem for page in pages for problem in page.problems])
        planner = pipeline.planner(self.scripts)
        return [planner.plan(found.block) for page in pages for found in page.blocks]
