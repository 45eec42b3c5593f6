"""Installs the packages that a benchmark compares with, apart from the project's own."""

import subprocess
import sys
from pathlib import Path


def install_apart(folder: Path, packages: list[str], remedy: str = "") -> None:
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder]
    if subprocess.run([*pip, *packages]).returncode:
        sys.exit(f"Could not install the peers. {remedy}".strip())
