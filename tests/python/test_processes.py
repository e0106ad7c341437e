"""What a real process of an app answers and logs, whatever its handler does."""

import pytest

each_library = pytest.mark.parametrize("library", ["psycopg", "sqlalchemy", "django"])
COMMITTED, SKIPPED = {"answer": "committed"}, {"answer": "skipped"}


@each_library
def test_a_forked_child_ends_with_the_handler_and_leaves_the_transaction(serve, ops, library):
    source = """
        def handle(tx, message):
            execute(tx, WRITE)
            if child := os.fork():
                assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == message.payload
            elif message.payload == 1:
                execute(tx, WRITE)
            elif message.payload == 7:
                sys.exit(7)
    """
    worker = serve(source, library)
    assert [worker.deliver(status) for status in (0, 1, 7)] == [COMMITTED] * 3
    assert worker.check() == SKIPPED
    assert ops() == ["written"] * 3


def test_a_child_of_an_async_handler_ends_too(serve, ops):
    worker = serve("""
        async def handle(tx, message):
            await tx.execute(WRITE)
            if child := os.fork():
                assert os.waitpid(child, 0)[1] == 0
    """)
    assert (worker.deliver(), worker.check(), ops()) == (COMMITTED, SKIPPED, ["written"])


def test_multiprocessing_can_terminate_a_child_and_the_app_still_outlasts_sigterm(serve):
    worker = serve("""
        def handle(tx, message):
            child = multiprocessing.get_context("fork").Process(target=time.sleep, args=[600])
            child.start()
            child.terminate()
            child.join(30)
            assert child.exitcode == -signal.SIGTERM
            os.kill(os.getpid(), signal.SIGTERM)
    """)
    assert [worker.deliver(), worker.deliver()] == [COMMITTED] * 2


@each_library
@pytest.mark.parametrize("change", ["alter table prices add tax int", "deallocate"])
def test_an_outdated_statement_costs_a_connection_and_no_attempt(serve, db, library, change):
    db.execute("drop table if exists prices; create table prices (total int)")
    source = """
        def handle(tx, message):
            try:
                for _ in range(7):
                    execute(tx, "select * from prices")
            except Exception:
                raise onceward.Reject("no price") from None
            if message.payload == "deallocate":
                execute(tx, "do $$ begin deallocate all; end $$")
    """
    worker = serve(source, library)
    assert worker.deliver(change) == COMMITTED
    if change != "deallocate":
        db.execute(change)
    assert [worker.deliver(), worker.deliver()] == [{"answer": "connection_lost"}, COMMITTED]


def test_a_statement_that_a_new_session_lacks_too_is_the_handlers_fault(serve):
    answer = serve("handle = lambda tx, message: tx.execute('execute missing')").deliver()
    assert (answer["answer"], answer["sql"]["code"]) == ("error", "26000")


def test_a_bad_connection_string_is_not_quoted(serve, db, capfd):
    """Each of these fails before it connects, or is refused by the test's own server."""
    server = f"{db.info.host.replace('/', '%2F')}:{db.info.port}"
    strings = [
        f"postgresql+psycopg://app:hunter2@{server}/db",
        f"postgres://app:hunter2%zz@{server}/db",
        f"postgres://app:a hunter2@{server}/db",
        f"postgres://{db.info.host.replace('/', '%2F')}:hunter2/x@{server}/db",
        f'postgres://{server}/"hunter2@elsewhere/db',
        f"host={db.info.host} password=a hunter2",
        f"host={db.info.host} password=a hunter2=b",
    ]
    worker = serve(f"""
        # A failed connection is made again for each request, and takes the next string.
        strings, connect = iter({strings!r}), psycopg.connect
        psycopg.connect = lambda _, **options: connect(next(strings), **options)
        handle = print
    """)
    answers = [worker.check() for _ in strings]
    assert {(it["answer"], it["step"]) for it in answers} == {("error", "begin")}
    assert "connection string" in answers[0]["error"]
    assert "invalid integer value" in answers[3]["error"]
    assert "hunter2" not in f"{answers} {capfd.readouterr()}"


@pytest.mark.parametrize(
    ("library", "register"),
    [
        ("django", "django.db.transaction.on_commit(hook)"),
        ("sqlalchemy", "sqlalchemy.event.listen(tx, 'after_commit', hook)"),
    ],
)
def test_a_failure_after_the_commit_is_logged_without_its_message(serve, capfd, library, register):
    source = f"""
        def handle(tx, message):
            def hook(*_):
                raise ValueError(message.payload)
            {register}
    """
    assert serve(source, library).deliver("card 4111") == COMMITTED
    log = capfd.readouterr().err
    assert "ValueError in" in log and "handlers.py, hook: raise ValueError(message.payload)" in log
    assert "card 4111" not in log


@each_library
def test_an_errors_place_is_in_the_applications_code(serve, library):
    source = """
        def handle(tx, message):
            execute(tx, "select 1 / 0")
    """
    place = serve(source, library).deliver()["error"].partition("\n")[0]
    assert "handlers.py, <lambda>: execute = lambda tx, sql: tx." in place


@pytest.mark.parametrize(
    ("library", "source", "place"),
    [
        (
            "psycopg",
            "def handle(tx, message): tx.execute(WRITE); tx.commit()",
            "handle: def handle",
        ),
        ("sqlalchemy", "def handle(tx, message): tx.commit()", "handle: def handle"),
        ("psycopg", "def handle(tx, message): return {1}", "handle: after it had returned"),
    ],
)
def test_an_errors_place_is_never_in_generated_or_compiled_code(serve, library, source, place):
    assert f"handlers.py, {place}" in serve(source, library).deliver()["error"].partition("\n")[0]


@pytest.mark.parametrize(
    ("library", "setting"),
    [
        ("psycopg", "os.environ['PGOPTIONS'] = '-c default_transaction_isolation=serializable'"),
        ("sqlalchemy", "engine.update_execution_options(isolation_level='SERIALIZABLE')"),
        ("django", "options['isolation_level'] = psycopg.IsolationLevel.SERIALIZABLE"),
        ("psycopg", ""),
    ],
)
def test_a_stricter_isolation_level_is_lowered_with_a_warning(serve, capfd, library, setting):
    assert serve(f"{setting}\nhandle = print", library).check() == SKIPPED
    warning = "is set to SERIALIZABLE, but handlers run at READ COMMITTED"
    assert (warning in capfd.readouterr().err) == bool(setting)


@pytest.mark.parametrize(
    ("library", "setting", "words"),
    [
        (
            "django",
            "django.db.connection.settings_dict['AUTOCOMMIT'] = False",
            "AUTOCOMMIT = False",
        ),
        ("sqlalchemy", "sqlalchemy.orm.Session.get_bind = lambda *_, **__: engine", "get_bind"),
    ],
)
def test_a_set_up_that_cannot_keep_the_guarantee_fails_the_check(serve, library, setting, words):
    answer = serve(f"{setting}\nhandle = print", library).check()
    assert (answer["answer"], answer["step"]) == ("error", "begin")
    assert words in answer["error"]


def test_the_async_functions_need_no_import_of_their_own(serve):
    worker = serve("""
        async def handle(tx, message):
            await onceward.aio.enqueue(tx, "billing", "b", "follow-up", {})
    """)
    assert worker.deliver() == COMMITTED
