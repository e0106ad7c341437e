"""The package and the app protocol, held to their snapshots in tests/surface.

As for the other snapshots, ONCEWARD_RECORD=1 updates them, and each line is one fact that a user
can rely on. So what is compatible only adds lines, and what is not removes one.
"""

import ast
import dataclasses
import importlib
import inspect
import json
import os
import pkgutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from textwrap import dedent

import pika
import psycopg
import pytest

import onceward
from onceward.conformance.__main__ import scratch_database

ROOT = Path(__file__).parents[2]


def hold_to_snapshot(name, facts):
    assert facts, f"nothing was found for {name}"
    path = ROOT / "tests/surface" / name
    recorded = set(path.read_text().splitlines()) if path.exists() else set()
    if facts == recorded:
        return
    lines = [f"{'-' if it in recorded else '+'} {it}" for it in sorted(facts ^ recorded)]
    verdict = (
        "What is added must last from the next release on."
        if recorded <= facts
        else "A line with - was removed or changed, which breaks the compatibility promise: keep"
        " the old form beside the new."
    )
    difference = "\n".join([*lines, "", verdict])
    assert "ONCEWARD_RECORD" in os.environ, (
        f"the public surface differs from tests/surface/{name}:\n\n{difference}\n"
        "If this is meant, run `scripts/record surface` and commit the result."
    )
    print(f"tests/surface/{name}:\n{difference}")
    path.write_text("".join(f"{it}\n" for it in sorted(facts)))


def definition(item):
    """Signatures are read from the source, because each version of Python prints them its way."""
    return ast.parse(dedent(inspect.getsource(item))).body[0]


def function_facts(path, node):
    words = [ast.unparse(it) for it in node.decorator_list]
    words += ["async def" if isinstance(node, ast.AsyncFunctionDef) else "def"]
    yield f"{path}  {' '.join(words).replace('cached_', '')} -> {ast.unparse(node.returns)}"
    given = node.args
    positional = [it for it in given.posonlyargs + given.args if it.arg not in ("self", "cls")]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    parameters = [
        *zip(range(1, len(positional) + 1), positional, defaults, strict=True),
        *(("keyword", *it) for it in zip(given.kwonlyargs, given.kw_defaults, strict=True)),
    ]
    for position, parameter, default in parameters:
        ending = f" = {ast.unparse(default)}" if default else ""
        yield f"{path}  parameter {position} {ast.unparse(parameter)}{ending}"
    for stars, rest in [("*", given.vararg), ("**", given.kwarg)]:
        if rest:
            yield f"{path}  parameter {stars}{ast.unparse(rest)}"
    yield f"{path}  requires {[it.arg for _, it, default in parameters if not default]}"


def class_facts(path, item):
    yield f"{path}  class"
    seen = set()
    for base in item.__mro__:
        if base is not item and (issubclass(base, Exception) or base.__name__ in onceward.__all__):
            yield f"{path}  is a {base.__name__}"
        for node in definition(base).body if base.__module__.startswith("onceward") else []:
            if isinstance(node, ast.AnnAssign) and not node.target.id.startswith("_"):
                yield f"{path}.{node.target.id}  field: {ast.unparse(node.annotation)}"
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name not in seen:
                seen.add(node.name)
                if node.name == "__init__" or not node.name.startswith("_"):
                    yield from function_facts(f"{path}.{node.name}", node)
    if dataclasses.is_dataclass(item):
        fields = inspect.signature(item).parameters.values()
        yield f"{path}  requires {[it.name for it in fields if it.default is it.empty]}"


def test_the_names_and_signatures_of_the_package():
    names = [it.name for it in pkgutil.iter_modules(onceward.__path__, "onceward.")]
    facts = set()
    for name in ["onceward", *(it for it in names if "._" not in it)]:
        module = importlib.import_module(name)
        facts.add(f"{name}  module")
        for member in module.__all__:
            path, item = f"{name}.{member}", getattr(module, member)
            if inspect.isclass(item):
                facts.update(class_facts(path, item))
            elif inspect.isfunction(item):
                facts.update(function_facts(path, definition(item)))
            else:
                facts.add(f"{name}  has {member}")
    hold_to_snapshot("python.txt", facts)


JSON_TYPES = {str: "string", int: "integer", bool: "boolean", type(None): "null"}


def json_facts(path, value):
    if path.endswith(".result"):
        yield f"{path}: any"
    elif path.endswith((".step", ".protocol")):
        yield f"{path} = {json.dumps(value)}"
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from json_facts(f"{path}.{'NAME' if path.endswith('.headers') else name}", item)
    elif isinstance(value, list):
        for item in value:
            yield from json_facts(f"{path}[]", item)
    else:
        yield f"{path}: {JSON_TYPES[type(value)]}"


def program():
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
    path = Path(os.environ.get("ONCEWARD", target / "debug/onceward-under-test"))
    assert path.exists(), f"{path} is missing; build it, or name the onceward binary in ONCEWARD"
    return path.absolute()


HANDLED = [
    *("committed", "rejected", "retry_later", "retry_after", "invalid", "error"),
    *("connection_lost", "plain_sql", "full_sql", "rollback"),
]
CALLED = ["applied", "rejected", "not_applied", "not_applied_for_now", "refused", "unknown_for_now"]
CHECKED = ["found", "in_progress", "absent", "unknown"]


@pytest.mark.filterwarnings("ignore:BlockingConnection is deprecated")
def test_the_messages_between_the_workers_and_an_app(tmp_path):
    service, apps = os.environ["ONCEWARD_SERVICE"], ROOT / "tests/python/apps"
    command = [sys.executable, f"{apps}/tee.py", sys.executable, f"{apps}/answering.py"]
    (tmp_path / "onceward.toml").write_text(f"""
        service = "{service}"
        app.command = {json.dumps(command)}
        consume.concurrency = 1
        [send.handled]
        to = ["{service}"]
        backoff_min = "50ms"
        [send.called]
        call = true
        concurrency = 1
        breaker = false
        replay = "if_absent"
        settle = "10ms"
        backoff_min = "50ms"
    """)
    notes = tmp_path / "exchanges"
    notes.touch()
    workers = []

    def exchanges():
        return [json.loads(it) for it in notes.read_text().split("\n")[:-1]]

    def wait_for(kind, ids, answer=None):
        deadline = time.monotonic() + 45
        while True:
            asked = [it for it in exchanges() if it[0] and it[0]["request"] == kind]
            seen = [request["id"] for request, given in asked if answer in (None, given["answer"])]
            if not (missing := [it for it in ids if it not in seen]):
                return
            assert all(it.poll() is None for it in workers), "a worker has exited"
            assert time.monotonic() < deadline, f"no request {kind} came for {missing}"
            time.sleep(0.05)

    with ExitStack() as stack:
        url = stack.enter_context(scratch_database(os.environ["DATABASE_URL"]))
        db = stack.enter_context(psycopg.connect(url, autocommit=True))
        with db.transaction():
            for id in HANDLED:
                onceward.enqueue(db, service, "handled", id, {}, headers={"tenant": "eu"})
            for id in CALLED + CHECKED:
                onceward.enqueue(db, service, "called", f"call-{id}", {}, headers={"tenant": "eu"})
        for role in ("consume", "relay"):
            variables = os.environ | {"DATABASE_URL": url}
            worker = subprocess.Popen([program(), role], cwd=tmp_path, env=variables)
            workers.append(worker)
            stack.callback(worker.wait, 30)
            stack.callback(worker.terminate)
        wait_for("handle", HANDLED)
        wait_for("handle", ["connection_lost", "retry_later", "retry_after"], "committed")
        wait_for("call", [f"call-{it}" for it in CALLED + CHECKED])
        wait_for("status", [f"call-{it}" for it in CHECKED])

        # The next message finds the app's connection dead.
        db.execute("""select pg_terminate_backend(pid, 5000) from pg_stat_activity
            where datname = current_database() and application_name = 'answering'""")
        broker = pika.URLParameters(os.environ["AMQP_URL"])
        channel = stack.enter_context(pika.BlockingConnection(broker)).channel()
        trace = {"traceparent": "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"}
        for id, more, answer in [
            ("bare", {}, "committed"),
            ("traced", {"correlation_id": "a", "headers": trace}, "committed"),
            ("bare", {}, "skipped"),
        ]:
            properties = pika.BasicProperties(message_id=id, type="handled", **more)
            channel.basic_publish("", f"onceward.{service}", b"{}", properties)
            wait_for("handle", [id], answer)

    facts = set()
    for request, answer in exchanges():
        if request is None:
            facts.update(json_facts("announcement ", answer))
        else:
            facts.update(json_facts(f"{request['request']} request ", request))
            facts.update(json_facts(f"{request['request']} answer {answer['answer']} ", answer))
    hold_to_snapshot("app.txt", facts)
