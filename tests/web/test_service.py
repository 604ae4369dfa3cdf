import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import uvicorn
from builders import document, reference

from unstated.analyzer import Analyzer
from unstated.web.service import create_app

STORY = "小王去了超市。买了两瓶水。"


def test_the_routes_answer_as_the_library_does(serve, analyzer):
    record = {"id": 3, "turns": [STORY], "page": 1}
    document = analyzer(record)
    with httpx.Client(base_url=serve()) as client:
        assert client.post("/v1/analyze", json=record).json() == document.to_dict()
        rewritten = client.post("/v1/rewrite?all=true&connectives=true", json=record).json()
        assert (
            rewritten == document.to_dict() | document.rewrite(all=True, connectives=True).to_dict()
        )
        described = client.get("/openapi.json").json()
    assert (
        rewritten.keys()
        <= described["components"]["schemas"]["RewrittenResult"]["properties"].keys()
    )


def test_questions_and_chunks_are_the_librarys_and_fit_their_schemas(serve, analyzer):
    said = [
        ("system", "要简短。"),
        ("user", "黄山在哪里？"),
        ("assistant", None),
        ("user", "多高？"),
    ]
    chat = [{"role": role, "content": content} for role, content in said]
    page = {"id": "p", "text": STORY, "title": "日记"}
    with httpx.Client(base_url=serve()) as client:
        for body in {"id": 1, "messages": chat}, chat, {"text": "甲：黄山在哪里？\n乙：多高？"}:
            asked = client.post("/v1/question?threshold=0", json=body).json()
            assert asked == analyzer.question(body, threshold=0).to_dict()
            assert asked["original"] == "多高？"
        cut = client.post("/v1/chunk?size=7", json=page).json()
        described = client.get("/openapi.json").json()["components"]["schemas"]
    assert cut == analyzer.chunks(page, 7).to_dict()
    assert [(chunk["end"], chunk["headings"]) for chunk in cut["chunks"]] == [
        (7, ["日记"]),
        (13, ["日记"]),
    ]
    assert asked.keys() == described["QuestionResult"]["properties"].keys()
    assert cut.keys() == described["ChunksResult"]["properties"].keys()


def test_references_are_returned_and_rewritten_on_request(serve, monkeypatch):
    text = "小王来了。他很累。"
    he = reference(text, "他", "小王")
    monkeypatch.setattr(Analyzer, "__call__", lambda *_, **__: document(text, references=[he]))
    with httpx.Client(base_url=serve()) as client:
        plain = client.post("/v1/rewrite", json=text).json()
        named = client.post("/v1/rewrite?references=true", json=text).json()
    assert (plain["rewritten"], named["rewritten"]) == (text, "小王来了。小王很累。")
    assert named["references"][0]["antecedent"]["text"] == "小王"


def test_a_bad_request_gets_its_status_and_cause(serve):
    cases = [
        ("/v1/analyze", b"{", 400, "not JSON"),
        ("/v1/analyze", b'"\xff"', 400, "not UTF-8"),
        ("/v1/analyze", b'{"text": 1}', 422, "must be a string"),
        ("/v1/analyze", '{"text": "東京へ行きました"}'.encode(), 422, "Japanese"),
        ("/v1/rewrite?insert=noun", b'"a"', 422, "insert"),
        ("/v1/chunk?size=0", b'"a"', 422, "size"),
        ("/v1/question", b'{"messages": [3]}', 422, "turn 1"),
        ("/v1/analyze?threshold=nan", b'"a"', 422, "threshold"),
        ("/v1/analyze", b" " * 201, 413, "200 bytes"),
        ("/v1/analyze", iter([b" " * 150] * 2), 413, "200 bytes"),
        ("/view", b"[]", 422, "not a result"),
    ]
    with httpx.Client(base_url=serve(max_bytes=200)) as client:
        for path, body, status, cause in cases:
            response = client.post(path, content=body)
            assert (response.status_code, cause in response.json()["error"]["message"]) == (
                status,
                True,
            )


def test_overload_gets_503_while_the_health_check_answers(serve, monkeypatch):
    started, release, analyze = threading.Semaphore(0), threading.Event(), Analyzer.__call__

    def slow(*arguments, **options):
        started.release()
        release.wait(30)
        return analyze(*arguments, **options)

    monkeypatch.setattr(Analyzer, "__call__", slow)
    with httpx.Client(base_url=serve(queue=0), timeout=30) as client, ThreadPoolExecutor() as pool:
        running = [pool.submit(client.post, "/v1/analyze", json=STORY) for _ in range(2)]
        assert started.acquire(timeout=30) and started.acquire(timeout=30)
        refused = client.post("/v1/analyze", json=STORY)
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert client.get("/healthz").json() == {"status": "ok"}
        release.set()
        assert [request.result().status_code for request in running] == [200, 200]
        assert client.post("/v1/analyze", json=STORY).status_code == 200


def test_long_requests_hold_up_no_short_one(serve, monkeypatch):
    started, release = threading.Semaphore(0), threading.Event()

    def held_if_long(self, record, *_, **__):
        if len(record) > len(STORY):
            started.release()
            assert release.wait(30)
        return document(STORY)

    monkeypatch.setattr(Analyzer, "__call__", held_if_long)
    with httpx.Client(base_url=serve(queue=0), timeout=30) as client, ThreadPoolExecutor() as pool:
        texts = [STORY * 200, STORY * 200, STORY * 5000, STORY * 5000]
        running = [pool.submit(client.post, "/v1/analyze", json=text) for text in texts]
        assert all(started.acquire(timeout=30) for _ in running)
        short = client.post("/v1/analyze", json=STORY)
        release.set()
        assert [short.status_code, *(one.result().status_code for one in running)] == [200] * 5


def test_stopping_while_busy_refuses_the_request_and_logs_no_traceback(
    analyzer, monkeypatch, caplog
):
    def endless(*_, on_progress, **__):
        server.should_exit = True
        for _ in range(3000):
            time.sleep(0.01)
            on_progress(0)

    monkeypatch.setattr(Analyzer, "__call__", endless)
    app = create_app(analyzer, max_bytes=100, queue=0)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=0))
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        pool.submit(server.run, [listener])
        response = httpx.post(f"{address}/v1/analyze", json=STORY, trust_env=False, timeout=30)
    assert (response.status_code, response.json()["error"]["code"]) == (503, "stopping")
    assert [record for record in caplog.records if record.exc_info] == []


def test_work_stops_when_its_client_leaves(serve, monkeypatch):
    stopped = threading.Event()

    def endless(*arguments, on_progress, **options):
        try:
            for _ in range(3000):
                stopped.wait(0.01)
                on_progress(0)
        except Exception:
            stopped.set()
            raise

    address = serve()
    httpx.get(f"{address}/healthz")
    monkeypatch.setattr(Analyzer, "__call__", endless)
    with pytest.raises(httpx.ReadTimeout):
        httpx.post(f"{address}/v1/analyze", json=STORY, timeout=0.5)
    assert stopped.wait(20)


def test_a_fault_logs_no_text(serve, monkeypatch, caplog):
    monkeypatch.setattr(Analyzer, "__call__", lambda self, record, *_, **__: {}[record])
    assert httpx.post(f"{serve()}/v1/analyze", json="secret").status_code == 500
    assert ("KeyError" in caplog.text, "secret" in caplog.text) == (True, False)


def test_the_command_serves_on_loopback_and_logs_no_request():
    command = [sys.executable, "-m", "unstated", "serve", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            assert httpx.post(
                f"{address}/v1/analyze?secret", json="secret", trust_env=False, timeout=30
            ).is_success
        finally:
            process.terminate()
        assert process.stdout.read() == ""
