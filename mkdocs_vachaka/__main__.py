from mkdocs_vachaka.cli import main

main()
