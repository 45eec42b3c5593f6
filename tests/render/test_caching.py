"""What an edit costs, through real builds."""

import io
import shutil
import subprocess

import pytest
import soundfile

from mkdocs_vachaka.render.cache.entry import Kind
from mkdocs_vachaka.render.cache.store import Store
from tests.sites import KARMA, KRISHNA, SUTRA, Site, fence
from tests.standins.voice import write_voice

PAGE = fence(KRISHNA) + fence(KARMA + "\n> A translation")


@pytest.fixture(params=["preview", "vagdhenu"])
def site(request, tmp_path, standin_voice):
    site = Site(tmp_path, PAGE, **standin_voice | {"voice": request.param})
    assert site.build().takes == 4
    return site


@pytest.fixture
def portable(tmp_path, standin_voice):
    """A site with its models beside it, named by relative paths."""
    for name in ("model", "references"):
        shutil.copytree(standin_voice[name], tmp_path / "one" / name)
    site = Site(
        tmp_path / "one", PAGE, **standin_voice | {"model": "model", "references": "references"}
    )
    site.build()
    return site


def test_a_rebuild_is_byte_identical_even_from_the_takes_alone(site):
    first = site.published(), site.html().partition("<!--\nMkDocs")[0]
    for _ in ("cached whole", "joined again"):
        assert site.build().takes == 0
        assert (site.published(), site.html().partition("<!--\nMkDocs")[0]) == first
        with Store(site.cache) as store:
            for key in list(store.keys(Kind.RECITATION, Kind.PLAN)):
                store.delete(key)


def test_fixing_one_word_renders_one_piece(site):
    site.write(PAGE.replace("देवं", "वीरं"))
    built = site.build()
    assert built.takes == 1 and "1 cached, 1 rendered" in built.log


def test_moving_renumbering_and_reprinting_render_nothing(site):
    audio = {block["audio"] for block in site.blocks}
    site.write(fence(KARMA.replace("४७", "2.47") + "\n> Another", "title=New"))
    site.write(fence(KRISHNA.replace("देवं ", "देवं\n")), "moved/here.md")
    assert site.build().takes == 0
    assert {block["audio"] for block in site.blocks} == audio


def test_a_repeated_line_renders_once(site):
    refrain = "भज गोविन्दं भज गोविन्दं गोविन्दं भज मूढमते ॥"
    site.write(fence(refrain) + fence(f"{SUTRA}\n{refrain}") + fence(refrain))
    assert site.build().takes == 2


@pytest.mark.parametrize(
    ("change", "takes"),
    [
        ({"steps": 3}, 4),
        ({"seed": 61}, 4),
        ({"pace": 1.1}, 4),
        ({"pace": 1}, 0),
        ({"tries": 5, "max_cer": 0.2}, 0),
        ({"device": "auto", "precision": "float32"}, 0),
    ],
    ids=str,
)
def test_only_what_changes_the_sound_changes_a_key(portable, change, takes):
    portable.configure(**change)
    assert portable.build().takes == takes


def test_a_seed_for_one_line_renders_that_line(portable):
    portable.write(fence(KRISHNA, "seed.2=81"))
    assert portable.build().takes == 1


def test_a_model_is_known_by_its_bytes_not_its_path(portable):
    (portable.folder / "model").rename(portable.folder / "moved")
    portable.configure(model="moved")
    assert portable.build().takes == 0
    write_voice(portable.folder / "moved", salt="fine-tuned")
    assert portable.build().takes == 4


def test_changing_one_reference_leaves_the_others_takes(portable):
    bank = portable.folder / "references/bank.json"
    head, _, tail = bank.read_text("utf-8").rpartition('"sec_per_syll": 0.12')
    bank.write_text(f'{head}"sec_per_syll": 0.2{tail}', "utf-8")
    assert portable.build().takes == 0
    bank.write_text(bank.read_text("utf-8").replace("0.12", "0.13"), "utf-8")
    assert portable.build().takes == 4


def test_a_cache_builds_elsewhere_without_the_models(portable, tmp_path):
    other = Site(tmp_path / "two", PAGE, **portable.options | {"render": False})
    shutil.copytree(portable.cache, other.cache)
    other.build(strict=True)
    assert other.published() == portable.published()
    other.write(PAGE + fence(SUTRA))
    message = other.error()
    assert "index.md, block 3" in message and "block 2" not in message and "`render`" in message
    other.configure(render=True)
    assert "index.md, block 3" in other.error() and "not there" in other.error()


def test_takes_are_stored_as_flac(portable):
    sound = portable.entries("take")[0].read_bytes().split(b"\n", 2)[2]
    info = soundfile.info(io.BytesIO(sound))
    assert (info.format, info.samplerate, info.channels) == ("FLAC", 24000, 1)


def git_status(folder):
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    return subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=folder, text=True)


def test_the_cache_ignores_itself_in_git(site):
    assert "vachaka-cache" not in git_status(site.folder)


def test_a_cache_among_other_files_hides_only_its_own(tmp_path):
    Site(tmp_path, PAGE, cache_dir=".").build()
    status = git_status(tmp_path)
    assert "mkdocs.yml" in status and ".val" not in status and "cache.db" not in status


def test_the_index_is_closed_after_a_build(site):
    assert [path.name for path in site.cache.glob("cache.db*")] == ["cache.db"]


def test_a_checkout_without_the_weights_and_recordings_builds_from_the_cache(portable):
    published = portable.published()
    for pattern in ("model/*.pt*", "references/*.wav"):
        for path in portable.folder.glob(pattern):
            path.unlink()
    assert portable.build(strict=True).takes == 0 and portable.published() == published
    portable.write(PAGE + fence(SUTRA))
    assert "block 3" in portable.error()


def test_a_models_own_vocabulary_is_used_and_is_part_of_its_identity(portable):
    published, vocab = portable.blocks, portable.folder / "model/vocab.txt"
    space, *others = vocab.read_text("utf-8").splitlines(keepends=True)
    vocab.write_text("".join([space, *reversed(others)]), "utf-8")
    assert portable.build().takes == 4
    assert portable.blocks[0]["audio"] != published[0]["audio"]
