site_name: Vāchaka
site_description: A small Sanskrit reader that recites itself
use_directory_urls: false # So that the built site also opens straight from its folder.

theme:
  name: mkdocs
  custom_dir: overrides
  color_mode: auto
  user_color_mode_toggle: true
  highlightjs: false # The theme would fetch it from another site.

extra_css: [reader.css]

nav:
  - Welcome: index.md
  - Stotra: dakshinamurti.md
  - Gītā: gita.md
  - Sūtras: yoga-sutras.md
  - Commentary: commentary.md
  - Metres: metres.md

plugins:
  - search
  - vachaka:
      voice: !ENV [VACHAKA_VOICE, preview]
      scripts: [iast, kannada, telugu, malayalam]
