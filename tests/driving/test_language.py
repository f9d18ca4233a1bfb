import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from signalctl.driving import jobs
from signalctl.driving.classical import IDM
from signalctl.driving.prompts import finetuning_examples, read_speed
from signalctl.driving.rollout import rollout, spacing_mse_m2
from signalctl.errors import InputError, SignalctlError

pytest.importorskip("urllib3")
KEY = "sk-test-0123456789"


def last(series, messages):
    return float(re.search(rf"{series}: .* (\S+)\n", messages[1]["content"])[1])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        messages = asked["messages"]
        server.requests.append((self.path, dict(self.headers), asked))
        server.keys.append(self.headers["Authorization"])
        trouble = server.trouble(len(server.keys))
        for name in (name for name in server.unsupported if name in asked):
            self.send_response(400)
            self.end_headers()
            self.wfile.write(json.dumps({"error": {"message": f"Unsupported parameter: '{name}'"}}).encode())
            return
        if trouble == "timeout":
            server.closing.wait()
            return
        body = json.dumps({"choices": [{"message": {"content": server.answer(messages)}}]})
        self.send_response(trouble if isinstance(trouble, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", server.elsewhere)
        self.end_headers()
        self.wfile.write((f"refused {self.headers['Authorization']}" if trouble else body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.keys, server.trouble, server.closing = [], lambda _: None, threading.Event()
        server.requests, server.unsupported, server.elsewhere = [], (), ""
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.answer = lambda messages: f"I match the leader. #### speed: {last('leader', messages)} ####"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def server():
    with mock() as server:
        yield server


@pytest.fixture
def stranger():
    with mock() as server:
        yield server


@pytest.fixture
def evaluate(server, sample, tmp_path, monkeypatch):
    monkeypatch.setattr("signalctl.driving.plots.plot_trajectories", lambda *_: None)

    def run(**options):
        follower = jobs.language_follower(tmp_path, 2, url=f"{server.url}/v1", model="mock", **options)
        return jobs.evaluate(sample / "pairs-test.csv", follower, tmp_path, limit=2)

    return run


@pytest.mark.parametrize(
    ("answer", "speed"),
    [
        ("1. The gap is 20 m.\n#### speed: 9.5 ####", 9.5),
        ('####{"speed": 9.5 m/s}####', 9.5),
        ("#### speed: 3 #### No: #### **Speed:** 9,5 m/s", 9.5),
        ("#### 9.5 ####", 9.5),
        ("#### 1. Look at the gap\n#### 2. Decide", None),
        ("#### speed: 35.5 km/h ####", None),
        ("#### speed: NUMBER ####", None),
        ("#### speed: 1e999 ####", None),
        ("#### speed: 1", None),  # perhaps 12.5, cut off
        ("The leader's speed: 9.5", None),
    ],
)
def test_reading_answers(answer, speed):
    assert read_speed(answer) == speed


@settings(derandomize=True, max_examples=100)
@given(st.text(max_size=50), st.floats(0, 60))
def test_the_last_marked_speed_wins_after_any_reasoning(reasoning, speed):
    assert read_speed(f"{reasoning}\n#### speed: {speed:.2f} ####") == round(speed, 2)


def test_a_sensible_model_drives_and_explains(server, evaluate, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.trouble = lambda request: 429 if request == 5 else None
    result = evaluate()
    assert (result["decisions"], result["fallback_rate"], result["clipping_rate"]) == (44, 0, 0)
    assert result["spacing_mse_m2"] < 20 and len(server.keys) == 45
    assert (tmp_path / "explanations.jsonl").read_text().count("I match the leader") == 44
    assert KEY not in "".join(server.keys)


def test_garbled_answers_are_retried_then_left_to_idm(server, evaluate, held_out):
    server.answer = lambda _: None
    result, recorded = evaluate(), held_out.tracks()
    assert result["fallback_rate"] == 1 and len(server.keys) == 88
    assert result["spacing_mse_m2"] == approx(spacing_mse_m2(rollout(IDM(), recorded), recorded)[:2].mean())


def test_impossible_speeds_are_clipped_and_crash(server, evaluate):
    server.answer = lambda _: "#### speed: 90 ####"
    result = evaluate()
    assert result["clipping_rate"] == result["collision_rate"] == 1


@pytest.mark.parametrize("trouble", [429, 401, "timeout", "not json"])
def test_an_outage_loses_no_answer_and_leaks_no_key(server, evaluate, tmp_path, monkeypatch, trouble):
    monkeypatch.setenv("SIGNALCTL_LLM_KEY", KEY)
    server.trouble = lambda request: trouble if request > 30 else None
    with pytest.raises(SignalctlError, match="resumes") as failure:
        evaluate(retries=0, timeout_s=2 if trouble == "timeout" else 60)
    assert server.keys[0] == f"Bearer {KEY}" and not (tmp_path / "result.json").exists()
    server.keys, server.trouble = [], lambda _: None
    assert evaluate()["fallback_rate"] == 0 and len(server.keys) == 14
    assert KEY not in str(failure.value) + "".join(path.read_text() for path in tmp_path.rglob("*.*"))


def test_the_environment_adds_no_host_and_no_header(server, stranger, evaluate, monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, stranger.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    for name in ("OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "X-Private: private")
    assert evaluate()["fallback_rate"] == 0
    assert not stranger.requests
    assert "private" not in str(server.requests).lower()


def test_a_proxy_that_the_user_names_is_used(server, stranger, evaluate, monkeypatch):
    monkeypatch.setenv("SIGNALCTL_LLM_PROXY", stranger.url)
    evaluate()
    assert {path for path, *_ in stranger.requests} == {f"{server.url}/v1/chat/completions"}
    assert not server.requests


@pytest.mark.parametrize("status", [302, 307, 308])
def test_a_redirect_is_named_and_not_followed(server, stranger, evaluate, status):
    server.trouble, server.elsewhere = lambda _: status, f"{stranger.url}/v1/chat/completions"
    with pytest.raises(SignalctlError, match=f"redirects to {stranger.url}"):
        evaluate()
    assert not stranger.requests


def test_a_model_that_rejects_max_tokens_and_temperature_drives(server, evaluate):
    server.unsupported = "max_tokens", "temperature"
    assert evaluate()["fallback_rate"] == 0
    assert server.requests[-1][2]["max_completion_tokens"] == 400
    assert len(server.requests) < 44 + 8


@pytest.mark.parametrize("url", ["", "127.0.0.1/v1", "http://me:secret@127.0.0.1/v1"])
def test_unusable_endpoints_are_refused_before_any_request(tmp_path, url):
    with pytest.raises(InputError, match="--endpoint") as failure:
        jobs.language_follower(tmp_path, 1, url=url, model="mock")
    assert "secret" not in str(failure.value)


def test_finetuning_answers_continue_their_questions(train_events):
    chats = [json.loads(line)["messages"] for line in finetuning_examples(train_events, 50, 1).splitlines()]
    assert len(chats) == 50
    assert all(abs(read_speed(chat[2]["content"]) - last("own", chat)) < 1 for chat in chats)
