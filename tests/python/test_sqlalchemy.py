import asyncio
from contextlib import suppress

import pytest
from sqlalchemy import create_engine, event, insert, make_url, text
from sqlalchemy.exc import DBAPIError, ResourceClosedError
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, sessionmaker

import onceward
from onceward import aio
from onceward.sqlalchemy import App
from onceward.testing import deliver, deliver_twice, enqueued


class Base(DeclarativeBase):
    pass


class Invoice(Base):
    __tablename__ = "invoices"
    id: Mapped[int] = mapped_column(primary_key=True)
    op: Mapped[str]


@pytest.fixture
def engine(url):
    url = make_url(url).set(drivername="postgresql+psycopg")
    engine = create_engine(url, pool_size=1, max_overflow=0)
    yield engine
    engine.dispose()


def ops(db):
    return [op for (op,) in db.execute("select op from invoices order by id")]


def test_an_operation_commits_with_its_session(db, engine):
    with Session(engine) as session:
        onceward.enqueue(session, "shop", "a", "lost", {})
        session.rollback()
        onceward.enqueue(session, "shop", "a", "kept", {}, delay=60, headers={"a": "b"})
        session.commit()
        assert onceward.wait(session, "shop", "kept", 0).state == "pending"
        assert not session.in_transaction()
    with pytest.raises(onceward.Conflict, match="^the ID"), engine.begin() as connection:
        onceward.enqueue(connection, "shop", "a", "kept", [])
    autocommit = engine.execution_options(isolation_level="AUTOCOMMIT")
    with pytest.raises(RuntimeError, match="inside a transaction"), Session(autocommit) as session:
        onceward.enqueue(session, "shop", "a", "alone", {})
    assert [it.id for it in enqueued(db)] == ["kept"]


def test_the_session_is_flushed_and_its_listeners_run_in_the_transaction(db, engine):
    sessions, committed = sessionmaker(), []
    event.listen(sessions, "before_commit", lambda session: session.add(Invoice(op="audit")))
    event.listen(sessions, "after_commit", lambda _: committed.append(ops(db)))
    app = App(engine, sessions)
    app.handle("a")(lambda session, message: session.add(Invoice(op=message.id)))

    deliver_twice(app, "a", "o-1", {})
    assert committed == [["o-1", "audit"]]
    # The pool has one connection, so this is the one that the handler had.
    with engine.begin() as connection:
        connection.execute(text("insert into invoices (op) values ('other work')"))
        assert not connection.scalar(text("select current_setting('onceward.cause', true)"))


@pytest.mark.parametrize(
    ("end", "words"), [(Session.commit, "must not commit"), (Session.rollback, "read-only")]
)
def test_a_handler_that_ends_its_transaction_saves_nothing(db, engine, end, words):
    app = App(engine)

    @app.handle("a")
    def handle(session, message):
        session.add(Invoice(op="before"))
        session.flush()
        end(session)
        session.add(Invoice(op="after"))
        session.commit()

    with pytest.raises(DBAPIError, match=words):
        deliver(app, "a", "o-1", {})
    assert ops(db) == []


def test_an_async_engine(db, engine):
    async_engine = create_async_engine(engine.url)
    app = App(async_engine)
    with pytest.raises(TypeError, match="sync one an Engine"):
        app.handle("sync")(lambda session, message: None)

    @app.handle("a")
    async def handle(session, message):
        session.add(Invoice(op=message.id))
        await aio.enqueue(session, "billing", "b", "follow-up", {})

    deliver_twice(app, "a", "o-1", {})
    app.close()
    assert ops(db) == ["o-1"]

    async def look():
        async with AsyncSession(async_engine) as session:
            progress = await aio.wait(session, "billing", "follow-up", 0)
        await async_engine.dispose()
        return progress

    assert asyncio.run(look()).state == "pending"


@pytest.mark.parametrize("end", ["rollback", "close", "reset", "invalidate"])
def test_a_session_that_is_ended_before_its_first_flush_completes_nothing(db, engine, end):
    app = App(engine)

    @app.handle("a")
    def handle(session, message):
        session.add(Invoice(op=message.id))
        getattr(session, end)()

    with pytest.raises(Exception, match="onceward_guard|closed its connection"):
        deliver(app, "a", "o-1", {})
    assert db.execute("select count(*) from onceward.inbox").fetchone() == (0,)


def test_savepoints_work_as_usual(db, engine):
    app = App(engine)

    @app.handle("a")
    def handle(session, message):
        with suppress(DBAPIError), session.begin_nested():
            session.add(Invoice(id=2**40, op="lost"))
        with session.begin_nested():
            session.add(Invoice(op=message.id))

    deliver_twice(app, "a", "o-1", {})
    assert ops(db) == ["o-1"]


@pytest.mark.parametrize("is_caught", [False, True])
def test_a_session_cannot_write_on_another_connection(db, engine, is_caught):
    other = create_engine(engine.url)

    class Routing(Session):
        def get_bind(self, mapper=None, **options):
            return other if mapper else super().get_bind(**options)

    app = App(engine, Routing)

    @app.handle("a")
    def handle(session, message):
        for _ in range(2 * is_caught):
            with suppress(Exception):
                session.execute(insert(Invoice).values(op="stray"))
        session.add(Invoice(op="stray"))

    with pytest.raises(RuntimeError, match="another connection"):
        deliver(app, "a", "o-1", {})
    other.dispose()
    assert ops(db) == []
    assert db.execute("select count(*) from onceward.inbox").fetchone() == (0,)


def test_a_session_that_is_kept_cannot_reach_a_later_transaction(db, engine):
    app, kept = App(engine), []

    @app.handle("a")
    def handle(session, message):
        for earlier in kept:
            with pytest.raises(ResourceClosedError):
                earlier.execute(insert(Invoice).values(op="late"))
        kept.append(session)
        session.add(Invoice(op=message.id))

    deliver_twice(app, "a", "o-1", {})
    assert (ops(db), len(kept)) == (["o-1"], 2)


def test_a_task_that_an_async_handler_leaves_is_cancelled(db, engine):
    app, tasks = App(create_async_engine(engine.url)), []

    @app.handle("a")
    async def handle(session, message):
        tasks.append(asyncio.create_task(asyncio.Event().wait()))
        session.add(Invoice(op=message.id))

    deliver(app, "a", "o-1", {})
    assert (tasks[0].cancelled(), ops(db)) == (True, ["o-1"])
    app.close()
