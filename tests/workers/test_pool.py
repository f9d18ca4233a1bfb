import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from signalctl.errors import InputError, SignalctlError
from signalctl.workers.pool import ATTEMPTS, Workers
from signalctl.workers.process import usable_cpus


@pytest.fixture(autouse=True)
def functions_travel_by_value():
    """Workers cannot import a test module."""
    import cloudpickle

    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    yield
    cloudpickle.unregister_pickle_by_value(sys.modules[__name__])


def test_values_keep_their_order_and_workers_persist():
    with Workers(2) as workers:
        assert workers.map(lambda x: time.sleep(0.05 * (x == 0)) or x * x, range(6)) == [0, 1, 4, 9, 16, 25]
        assert len({*workers.map(lambda _: os.getpid(), range(6)), *workers.map(lambda _: os.getpid(), range(6))}) == 2


def test_fresh_calls_see_the_preload_and_nothing_of_each_other():
    def mark(_):
        os.environ["MARKS"] += "x"
        return os.environ["MARKS"]

    with Workers(1, fresh=True, preload=lambda: os.environ.update(MARKS="p")) as workers:
        assert workers.map(mark, range(3)) == ["px"] * 3


@pytest.mark.parametrize("fresh", [False, True])
def test_a_crash_a_hang_and_a_full_memory_cost_only_their_own_call(fresh, tmp_path):
    def act(fate):
        if fate == "dies once" and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if fate == "crashes":
            os.kill(os.getpid(), signal.SIGSEGV)
        if fate == "quits":
            os._exit(0)
        if fate == "hangs":
            time.sleep(600)
        if fate == "too big":
            raise MemoryError
        return fate

    with Workers(2, fresh=fresh, timeout_s=1) as workers:
        ends = {
            end.item: end
            for end in workers.outcomes(act, ["hangs", "dies once", "crashes", "quits", "too big", "fine"])
        }
    assert (ends["dies once"].value, ends["dies once"].attempts) == ("dies once", 2)
    assert (ends["fine"].value, ends["fine"].attempts) == ("fine", 1)
    for fate, cause in [
        ("crashes", "Segmentation"),
        ("quits", "status 0"),
        ("hangs", "time limit"),
        ("too big", "memory"),
    ]:
        assert cause in str(ends[fate].error)
        assert ends[fate].attempts == ATTEMPTS


def test_errors_reach_the_caller_and_the_workers_stay_usable():
    def refuse(_):
        raise InputError("bad route")

    with Workers(2) as workers:
        with pytest.raises(InputError, match="bad route"):
            workers.map(refuse, range(4))
        with pytest.raises(SignalctlError, match="ZeroDivisionError"):
            workers.map(lambda x: 1 / x, [0])
        assert workers.map(abs, [-1, -2]) == [1, 2]


def test_temporary_files_go_with_the_worker():
    with Workers(1) as workers:
        [folder] = workers.map(lambda _: tempfile.mkdtemp(), [0])
    assert not Path(folder).exists()


def test_a_killed_caller_leaves_no_worker():
    script = (
        "import time; from signalctl.workers.pool import Workers\n"
        "Workers(1, fresh=True).map(lambda _: print('busy', flush=True) or time.sleep(600), [0])"
    )
    caller = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE)
    assert caller.stderr.readline() == b"busy\n"
    caller.kill()
    caller.communicate(timeout=60)  # The pipe stays open while any worker lives.


@pytest.mark.parametrize(
    ("files", "limited"),
    [
        ({"cpu.max": "150000 100000\n"}, True),
        ({"cpu.max": "max 100000\n"}, False),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, True),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, False),
    ],
)
def test_the_worker_count_respects_a_container_limit(files, limited, tmp_path):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cpus(tmp_path) == (1 if limited else usable_cpus(tmp_path / "none"))
