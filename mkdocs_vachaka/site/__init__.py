"""The MkDocs front: fences in, players and mp3 files out."""
