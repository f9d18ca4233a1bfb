import os
import subprocess
import sys

import pytest

from signalctl.cache import cache_folder
from signalctl.errors import SignalctlError

FILES = {
    "limits.py": "from typing import NamedTuple\nGAP = 2\nSTEP = 100\nclass Pair(NamedTuple):\n  a: int\n  b: int\n",
    "inner.py": "from signalctl.compiled import kernel\nfrom limits import GAP\n@kernel\ndef f(x):\n  return x + GAP\n",
    "outer.py": "import limits\nfrom inner import f\nfrom signalctl.compiled import jit\n"
    "@jit\ndef g(pair):\n  return f(pair.a) + limits.STEP\n"
    "print(g(limits.Pair(10, 20)), 'reused' if g.stats.cache_hits else 'compiled')\n",
}


def test_a_kernel_is_compiled_again_when_anything_in_it_changes_and_only_then(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    # No folder can be made under a file, even by root: this stands for a read-only home.
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "outer.py"), "TMPDIR": str(tmp_path)}
    environment.pop("NUMBA_CACHE_DIR", None)

    def after(name, old, new):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
        return subprocess.check_output([sys.executable, "-B", "outer.py"], cwd=tmp_path, env=environment, text=True)

    assert after("limits.py", "", "") == "112 compiled\n"
    assert after("limits.py", "GAP", "UNRELATED = 1\nGAP") == "112 reused\n"
    assert after("limits.py", "GAP = 2", "GAP = 3") == "113 compiled\n"
    assert after("limits.py", "STEP = 100", "STEP = 200") == "213 compiled\n"
    assert after("inner.py", "x + GAP", "x - GAP") == "207 compiled\n"
    assert after("limits.py", "a: int\n  b: int", "b: int\n  a: int") == "217 compiled\n"


def test_with_nowhere_to_write_the_cause_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "file"))
    with pytest.raises(SignalctlError, match="cannot be written"):
        cache_folder()
