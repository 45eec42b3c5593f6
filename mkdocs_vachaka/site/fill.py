"""Adds audio and players to a site that was built without the plugin, as Zensical builds one."""

import re
from pathlib import Path

from mkdocs_vachaka.files import write_whole
from mkdocs_vachaka.site.loading import built_pages
from mkdocs_vachaka.site.project import Project
from mkdocs_vachaka.site.publisher import SCRIPT, STYLES, Publisher, root_of

_AFTER_TITLE = re.compile(r"</title>|(?=</head>)", re.IGNORECASE)


def fill_site(project: Project, site_dir: Path) -> None:
    pages = built_pages(site_dir)
    publisher = Publisher(project, site_dir)
    publisher.recite(list(pages.values()), "build", {})
    for path, page in pages.items():
        before = path.read_bytes().decode(errors="surrogateescape")
        html = publisher.fill(before, page.url, keep_source=True)
        # Every page, since instant navigation keeps the first one's head.
        if f'{SCRIPT}"></script>' not in html:
            root = root_of(page.url)
            tags = (
                f'<link rel="stylesheet" href="{root}{STYLES}">'
                f'<script defer src="{root}{SCRIPT}"></script>'
            )
            html = _AFTER_TITLE.sub(rf"\g<0>{tags}", html, count=1)
        if html != before:
            write_whole(path, html.encode(errors="surrogateescape"))
    publisher.finish()
