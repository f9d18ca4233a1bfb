import errno
import json
import os
from pathlib import Path

import pytest

from signalctl.errors import InputError
from signalctl.files import file_digest
from signalctl.output import Kind, Output

OLD = {"result.json": "old", "a.csv": "old", "sheets/1.csv": "old"}
NEW = {"result.json": "new", "a.csv": "new", "b.csv": "new"}


def write(root, files, kind=Kind.RUN, inputs=()):
    with Output(root, kind, inputs).replacing() as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(text)


def shown(root):
    return {path.relative_to(root).as_posix(): path.read_text() for path in root.rglob("[!.]*.*")}


@pytest.fixture
def root(tmp_path):
    write(tmp_path, OLD)
    return tmp_path


def test_a_new_result_replaces_all_of_the_old_and_nothing_else(root):
    (root / "notes.txt").write_text("mine")
    write(root, {"fit.csv": "import"}, Kind.IMPORT)
    write(root, NEW)
    assert shown(root) == NEW | {"notes.txt": "mine", "fit.csv": "import"} and not (root / "sheets").exists()


@pytest.mark.parametrize("name", ["a.csv", "b.csv"])
def test_a_file_that_the_user_changed_or_added_is_never_replaced(root, name):
    (root / name).write_text("mine")
    with pytest.raises(InputError, match=f"your own version of {name}"):
        write(root, NEW)
    assert shown(root) == OLD | {name: "mine"}


def test_a_changed_file_or_an_input_outlasts_the_result_that_it_came_with(root):
    (root / "a.csv").write_text("mine")
    write(root, {"result.json": "new"}, inputs=[root / "sheets/1.csv"])
    assert shown(root) == OLD | {"result.json": "new", "a.csv": "mine"}


def test_one_kind_of_result_never_replaces_another(root):
    with pytest.raises(InputError, match="holds a run, whose"):
        write(root, NEW, Kind.STUDY)
    assert shown(root) == OLD


@pytest.mark.parametrize("failing", range(1, 8))
def test_an_interruption_at_any_move_leaves_the_old_result(root, monkeypatch, failing):
    moves, replace = [], Path.replace

    def move(source, target):
        moves.append(replace(source, target))
        if len(moves) == failing:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", move)
    with pytest.raises(KeyboardInterrupt):
        write(root, NEW)
    assert shown(root) == OLD
    write(root, NEW)
    assert shown(root) == NEW


def test_a_full_disk_leaves_the_old_result_and_is_named(root, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(OSError, match=f"No space.*{root.name}"):
        write(root, NEW)
    assert shown(root) == OLD


def test_a_record_has_no_say_outside_its_folder(root):
    record = json.loads((root / ".signalctl-run.json").read_text())
    (root / "inner").mkdir()
    record["files"] = [(f"../{name}", digest) for name, digest in record["files"]]
    (root / "inner/.signalctl-run.json").write_text(json.dumps(record))
    write(root / "inner", {})
    assert shown(root) == OLD


def test_the_record_of_an_import_by_the_first_version_still_counts(tmp_path):
    (tmp_path / "fit.csv").write_text("old")
    record = {"format_version": 1, "sha256": {"fit.csv": file_digest(tmp_path / "fit.csv")}}
    (tmp_path / ".import.json").write_text(json.dumps(record))
    write(tmp_path, {"fit.csv": "new"}, Kind.IMPORT)
    assert shown(tmp_path) == {"fit.csv": "new"}
