"""What an adapter must do. Each function's name completes the sentence "The adapter ..."."""

import base64
import json
import signal
import subprocess
from collections.abc import Callable
from typing import Any

from onceward.conformance.worker import DESTINATION, HANDLER, Json, Mismatch, Worker, expect

Case = Callable[[Worker], None]

TABLES = """
    create table effects (id text);
    create table checked_late (n integer unique deferrable initially deferred)"""

_OTHER_SESSIONS = (
    "from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()"
    " and backend_type = 'client backend'"
)


def choose(announcement: Json) -> list[Case]:
    """The cases for what the command has announced. It must have the handler."""
    expect("the announcement", announcement, {"protocol": 1})
    if HANDLER not in announcement.get("handlers", []):
        raise Mismatch(f"the announcement lacks the handler {HANDLER}: {announcement!r}")
    chosen: list[Case] = [
        answers_a_check,
        reports_a_ticket_for_another_database,
        commits_the_effect_with_the_inbox_row_and_the_result,
        skips_an_operation_that_is_completed_or_locked,
        takes_the_largest_payload_and_any_id,
        saves_nothing_of_a_handler_that_does_not_complete,
        passes_on_the_errors_of_postgresql,
        saves_nothing_of_a_handler_that_commits,
        saves_nothing_of_a_handler_that_swallows_an_error,
        saves_nothing_of_a_handler_that_rolls_back,
        reports_an_error_at_the_commit,
        lets_a_handler_use_savepoints_and_another_role,
        reports_a_lost_connection_and_connects_again,
    ]
    if DESTINATION in announcement.get("destinations", []):
        chosen.append(passes_on_each_answer_of_a_destination)
    if DESTINATION in announcement.get("status_functions", []):
        chosen.append(passes_on_each_answer_of_a_status_function)
    return [*chosen, outlasts_sigterm_and_exits_when_its_pipe_ends]


def _run(worker: Worker, *sql: str, saves: bool, **more: Any) -> Json:
    """Has the handler write an effect and then run `sql`, and checks what the database then has."""
    id = worker.new_id()
    write = f"insert into effects values ('{id}')"
    answer = worker.handle(id, {"sql": [write, *(it or write for it in sql)], **more})
    saved = {
        "effects": worker.value("select count(*) from effects where id = %s", id),
        "inbox rows": worker.value("select count(*) from onceward.inbox where id = %s", id),
        "open transactions": worker.value(
            f"select count(*) {_OTHER_SESSIONS} and state like 'idle in transaction%'"
        ),
    }
    expected = {"effects": int(saves), "inbox rows": int(saves), "open transactions": 0}
    expect(f"after {list(sql)}, {more} and the answer {answer!r:.500}, the state", saved, expected)
    if saves:
        expect("the answer", answer, {"answer": "committed"})
    return answer


# In place of a statement, this writes the effect once more.
_WRITE_AGAIN = ""


def _error(step: str, code: str, **more: str) -> Json:
    return {"answer": "error", "step": step, "sql": {"code": code, **more}}


def _altered_ticket(worker: Worker, **changes: str | None) -> str:
    fields = json.loads(base64.b64decode(worker.ticket("altered", b"{}"))) | changes
    kept = {name: value for name, value in fields.items() if value is not None}
    return base64.b64encode(json.dumps(kept).encode()).decode()


def answers_a_check(worker: Worker) -> None:
    answer = worker.ask({"request": "check", "ticket": _altered_ticket(worker, id=None)})
    expect("the answer", answer, {"answer": "skipped"})


def reports_a_ticket_for_another_database(worker: Worker) -> None:
    ticket = _altered_ticket(worker, database="another")
    refusal = _error("begin", "OW021")
    expect("the answer to a check", worker.ask({"request": "check", "ticket": ticket}), refusal)
    expect("the answer to a message", worker.handle("altered", {"sql": []}, ticket), refusal)


def commits_the_effect_with_the_inbox_row_and_the_result(worker: Worker) -> None:
    _run(worker, saves=True)
    id = worker.new_id()
    body = json.dumps({"sql": ["select onceward.enqueue('a', 'b', 'follow-up', '1')"]}).encode()
    expect("the answer", worker.handle(id, body), {"answer": "committed"})
    result = worker.value("select result::jsonb from onceward.inbox where id = %s", id)
    expected = {"id": id, "sender": "suite", "attempt": 2, "tenant": "é", "bytes": len(body)}
    expect("the stored result", result, expected)
    expect("the cause of its follow-up", worker.value("select id from onceward.cause"), id)


def skips_an_operation_that_is_completed_or_locked(worker: Worker) -> None:
    id = worker.new_id()
    payload = {"sql": [f"insert into effects values ('{id}')"]}
    with worker.db.transaction(force_rollback=True):
        worker.value("select onceward.begin_handler(%s)", worker.ticket(id, b""))
        expect("the answer while it is locked", worker.handle(id, payload), {"answer": "skipped"})
    expect("the answer", worker.handle(id, payload), {"answer": "committed"})
    expect("the answer to a copy", worker.handle(id, payload), {"answer": "skipped"})
    expect("the effects", worker.value("select count(*) from effects where id = %s", id), 1)


def takes_the_largest_payload_and_any_id(worker: Worker) -> None:
    id, body = "'; \"é\\\n\u2028🦀 %s $1 :a", b'{"sql": []}'.ljust(8 << 20)
    expect("the answer", worker.handle(id, body), {"answer": "committed"})
    result = worker.value("select result::jsonb from onceward.inbox where id = %s", id)
    expect("the stored result", result, {"id": id, "bytes": len(body)})


def saves_nothing_of_a_handler_that_does_not_complete(worker: Worker) -> None:
    rejected = _run(worker, end="reject", saves=False)
    expect("the answer", rejected, {"answer": "rejected", "result": {"code": 7}})
    postponed = _run(worker, end="retry_later", saves=False)
    expect("the answer", postponed, {"answer": "retry_later", "error": "not yet", "wait_ms": 1500})
    failed = _run(worker, end="fail", saves=False)
    expect("the answer", failed, {"answer": "error", "step": "handler", "sql": None})
    expect('whether its error has "on purpose"', "on purpose" in failed.get("error", ""), True)
    expect("the answer", worker.handle(worker.new_id(), b"\xff no JSON"), {"answer": "invalid"})


def passes_on_the_errors_of_postgresql(worker: Worker) -> None:
    for sql, expected in [
        ("select 1 / 0", _error("handler", "22012")),
        (
            "select onceward.reject(cast('[7]' as json))",
            _error("handler", "OW010", message="[7]", data_type="json"),
        ),
        (
            "select onceward.retry_later('busy', '2 seconds')",
            _error("handler", "OW011", message="busy", detail="2000"),
        ),
    ]:
        expect(f"the answer after {sql}", _run(worker, sql, saves=False), expected)


def saves_nothing_of_a_handler_that_commits(worker: Worker) -> None:
    expect("the answer", _run(worker, "commit", saves=False), _error("handler", "OW020"))
    answer = _run(worker, "commit", _WRITE_AGAIN, "commit", ignore_errors=True, saves=False)
    expect("the answer", answer, {"answer": "error"})


def saves_nothing_of_a_handler_that_swallows_an_error(worker: Worker) -> None:
    answer = _run(worker, "select 1 / 0", ignore_errors=True, saves=False)
    expect("the answer", answer, {"answer": "error", "sql": {"code": "25P02"}})


def saves_nothing_of_a_handler_that_rolls_back(worker: Worker) -> None:
    expect("the answer", _run(worker, "rollback", saves=False), _error("complete", "34000"))
    answer = _run(worker, "rollback", _WRITE_AGAIN, "commit", saves=False)
    expect("the answer", answer, _error("handler", "25006"))


def reports_an_error_at_the_commit(worker: Worker) -> None:
    answer = _run(worker, "insert into checked_late values (1), (1)", saves=False)
    expect("the answer", answer, _error("handler", "23505"))


def lets_a_handler_use_savepoints_and_another_role(worker: Worker) -> None:
    savepoint = ["savepoint s", _WRITE_AGAIN, "select 1 / 0", "rollback to savepoint s"]
    _run(worker, *savepoint, ignore_errors=True, saves=True)
    # Every owner of a database may take this role, and it has no rights on Onceward's schema.
    _run(worker, "set local role pg_database_owner", saves=True)


def reports_a_lost_connection_and_connects_again(worker: Worker) -> None:
    # A handler may take any error for a rejection, which must not be believed.
    end_session = "select pg_terminate_backend(pg_backend_pid())"
    answer = _run(worker, end_session, ignore_errors=True, end="reject", saves=False)
    expect("the answer", answer, {"answer": "connection_lost"})
    _run(worker, saves=True)

    worker.value(f"select count(pg_terminate_backend(pid, 5000)) {_OTHER_SESSIONS}")
    answer = worker.handle(worker.new_id(), {"sql": []})
    if answer.get("answer") != "committed":
        expect("the answer on a dead connection", answer, {"answer": "error", "step": "begin"})
    _run(worker, saves=True)


def _about(request: str, id: str) -> Json:
    uuid = "0b9f1c1e-7d2a-4c58-9f0e-3a5d6c7b8e90"
    subject = {"id": id, "sender": "suite", "type": DESTINATION, "uuid": uuid, "headers": {}}
    return {"request": request, **subject}


def passes_on_each_answer_of_a_destination(worker: Worker) -> None:
    call = {"attempt": 3, "content_type": "application/json", "body": "WzRd", "timeout_ms": 60_000}
    expected: dict[str, Json] = {
        "applied": {"answer": "applied", "result": {"attempt": 3, "payload": [4]}},
        "rejected": {"answer": "rejected", "result": {"code": 7}, "conclusive": True},
        "not_applied": {"answer": "not_applied", "error": "not yet", "wait_ms": 1500},
        "refused": {"answer": "refused", "error": "no access"},
        "fail": {"answer": "unknown"},
    }
    for id, answer in expected.items():
        expect(f"the answer for {id}", worker.ask(_about("call", id) | call), answer)


def passes_on_each_answer_of_a_status_function(worker: Worker) -> None:
    expected: dict[str, Json] = {
        "applied": {"answer": "applied", "result": {"code": 7}},
        "in_progress": {"answer": "in_progress"},
        "absent": {"answer": "absent"},
        "fail": {"answer": "unknown"},
    }
    for id, answer in expected.items():
        expect(f"the answer for {id}", worker.ask(_about("status", id)), answer)


def outlasts_sigterm_and_exits_when_its_pipe_ends(worker: Worker) -> None:
    _run(worker, saves=True)
    worker.process().send_signal(signal.SIGTERM)
    _run(worker, saves=True)
    worker.close_pipe()
    try:
        expect("its exit status", worker.process().wait(10), 0)
    except subprocess.TimeoutExpired:
        raise Mismatch("it still runs 10 seconds after its pipe has ended") from None
