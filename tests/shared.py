"""Reference material that lies beside the checkout, where there is any."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


def shared(name):
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}, which is not part of this repository")
    return path


def shared_rows(name):
    return [json.loads(line) for line in shared(name).read_text("utf-8").splitlines()]
