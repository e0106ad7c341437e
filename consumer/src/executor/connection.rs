//! A connection for handlers, on which a transaction can begin and end together with other
//! statements.
//!
//! A handler needs sqlx's `Transaction`, and sqlx spends a round trip on making one and another on
//! ending it. So one `Transaction` is made for the connection, and is lent to every handler. The
//! real transactions are begun and ended with plain SQL, which sqlx does not see.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use onceward_runtime::{Session, TaskError, Wrapper};
use self_cell::{MutBorrow, self_cell};
use sqlx::postgres::{PgRow, PgTransactionManager};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection, PgPool, Row};
use sqlx_core::transaction::TransactionManager;

use crate::sql::{Prepared, Statement};
use crate::store::literal::Literal;
use crate::{Failure, Tx, store};

/// The isolation level is explained at [`store::BEGIN`].
pub(super) const BEGIN: &str = "begin isolation level read committed, read write;
    declare onceward_guard no scroll cursor with hold for select onceward._forbid_commit()";

/// What the session's settings are made for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// Transactions that we begin. A statement outside one is read-only.
    Guarded,
    /// One statement that is a transaction by itself, and may write.
    OneCall,
    /// The same, with the statement timeout that `SHORT_TIMEOUTS` in `transaction.rs` explains.
    GroupInOneCall,
}

/// A session for handlers. Its timeouts free the locks of a handler that we have given up on, or of
/// a frozen process. Limits that the role already has are left as they are.
pub(crate) fn session(pool: &PgPool, handler_timeout: Duration) -> Session {
    let backstop = backstop_millis(handler_timeout);
    let settings = format!(
        "{};
         set default_transaction_read_only = on;
         set default_transaction_isolation = 'read committed';
         select set_config(name, '{backstop}', false)
         from unnest(array['statement_timeout', 'idle_in_transaction_session_timeout']) name
         where current_setting(name) = '0';
         do $$ begin
            set client_connection_check_interval = '250ms';
         exception when others then null;
         end $$",
        store::REFUSE_IF_READ_ONLY
    );
    Session::with_settings(pool, &settings)
}

/// After how long the server gives up on a handler by itself.
pub(super) fn backstop_millis(handler_timeout: Duration) -> u128 {
    (handler_timeout.as_millis() + 1000).min(i32::MAX as u128)
}

self_cell!(
    struct LastingTx {
        owner: MutBorrow<PgConnection>,
        #[not_covariant, async_builder]
        dependent: Tx,
    }
);

pub(super) struct HandlerConnection {
    tx: LastingTx,
    /// Whether we have begun a transaction, and not yet ended it.
    is_open: bool,
    mode: Mode,
    /// The session's own settings, to which we return after a handler or a group has changed them.
    role: String,
    statement_timeout: String,
    /// The names of the statements that had been prepared when the connection was wrapped.
    prepared_earlier: HashSet<String>,
    /// By the handler's index.
    prepared: HashMap<usize, Prepared>,
}

/// One statement of those that end a transaction, and how to classify its error.
pub(super) type Step<'a> = (&'a str, fn(sqlx::Error) -> Failure);

impl HandlerConnection {
    /// Takes the session's connection. It stays wrapped between runs, until the session is asked
    /// for a plain connection.
    pub(super) async fn take(db: &mut Session, limit: Duration) -> Result<Box<Self>, TaskError> {
        if let Some(wrapped) = db.take_wrapped() {
            return Ok(wrapped);
        }
        match tokio::time::timeout(limit, Self::wrap(db.take().await?)).await {
            Ok(wrapped) => Ok(Box::new(wrapped?)),
            Err(_) => Err(TaskError::new("PostgreSQL gave no answer within the handler timeout")),
        }
    }

    fn wrap(connection: PgConnection) -> BoxFuture<'static, sqlx::Result<Self>> {
        const LOOK: &str = "commit;
            select current_setting('role'), current_setting('statement_timeout'),
                array(select name from pg_catalog.pg_prepared_statements where from_sql)";
        Box::pin(async move {
            let owner = MutBorrow::new(connection);
            let mut tx =
                LastingTx::try_new(owner, async |it| it.borrow_mut().begin().await).await?;
            let row = tx.with_dependent_mut(|_, tx| &mut **tx).fetch_one(LOOK).await?;
            Ok(Self {
                tx,
                is_open: false,
                mode: Mode::Guarded,
                role: row.try_get(0)?,
                statement_timeout: row.try_get(1)?,
                prepared_earlier: row.try_get::<Vec<String>, _>(2)?.into_iter().collect(),
                prepared: HashMap::new(),
            })
        })
    }

    /// Lends out the `Transaction`, for a handler.
    pub(super) fn with_tx<'a, T>(
        &'a mut self,
        work: impl for<'c> FnOnce(&'a mut Tx<'c>) -> BoxFuture<'a, T>,
    ) -> BoxFuture<'a, T> {
        self.tx.with_dependent_mut(|_, tx| work(tx))
    }

    pub(super) fn role(&self) -> &str {
        &self.role
    }

    /// The statement that takes the session's own role again, whichever the handler has chosen. It
    /// lasts beyond the commit, in case the handler's choice would have.
    pub(super) fn restore_role(&self) -> String {
        match self.role.as_str() {
            "none" => "set role none".to_owned(),
            role => format!("select set_config('role', {}, false)", Literal(Some(role))),
        }
    }

    pub(super) fn restore_statement_timeout(&self) -> String {
        let timeout = Literal(Some(&self.statement_timeout));
        format!("select set_config('statement_timeout', {timeout}, true)")
    }

    /// Prepares a SQL handler to run inside a function, unless it cannot.
    pub(super) async fn prepare(
        &mut self,
        handler: usize,
        statement: &Statement,
    ) -> sqlx::Result<Option<Prepared>> {
        if let Some(prepared) = self.prepared.get(&handler) {
            return Ok(Some(prepared.clone()));
        }
        let name = format!("onceward_handler_{handler}");
        let exists = self.prepared_earlier.contains(&name);
        let prepared = statement.prepare(self.connection(), &name, exists).await?;
        self.prepared.extend(prepared.clone().map(|prepared| (handler, prepared)));
        Ok(prepared)
    }

    /// The connection, for one statement that is a transaction by itself, and may write.
    pub(super) async fn unguarded(&mut self, mode: Mode) -> sqlx::Result<&mut PgConnection> {
        let change = self.change_to(mode);
        if !change.is_empty() {
            self.connection().execute(AssertSqlSafe(change)).await?;
        }
        Ok(self.connection())
    }

    /// The statements that put the session in this mode, which the caller must send next.
    fn change_to(&mut self, mode: Mode) -> String {
        if std::mem::replace(&mut self.mode, mode) == mode {
            return String::new();
        }
        let timeout = if mode == Mode::GroupInOneCall { "1100ms" } else { &self.statement_timeout };
        format!(
            "begin; set default_transaction_read_only = {}; set statement_timeout = {}; commit;",
            mode == Mode::Guarded,
            Literal(Some(timeout))
        )
    }

    /// Begins a transaction with both guards, and runs `then` in the same round trip. Returns the
    /// first row, if there is one.
    pub(super) async fn begin(&mut self, then: &str) -> sqlx::Result<Option<PgRow>> {
        let sql = AssertSqlSafe([&self.change_to(Mode::Guarded), BEGIN, ";", then].concat());
        self.is_open = true;
        self.connection().fetch_optional(sql).await
    }

    /// Runs the steps that follow a handler, in one round trip. The first error ends them.
    pub(super) async fn run(&mut self, steps: &[Step<'_>]) -> Result<(), Failure> {
        // sqlx counts savepoints, and takes the end of one too many for the end of the transaction.
        match self.depth() {
            0 => return Err(Failure::ended_transaction()),
            1 => {}
            _ => return Err(Failure::error("the handler left a savepoint open")),
        }
        let sql = Vec::from_iter(steps.iter().map(|(sql, _)| *sql)).join(";");
        let (mut replies, mut done) = (self.connection().fetch_many(AssertSqlSafe(sql)), 0);
        loop {
            match replies.try_next().await {
                Ok(Some(reply)) => done += usize::from(reply.is_left()),
                Ok(None) => return Ok(()),
                Err(error) => return Err(steps[done.min(steps.len() - 1)].1(error)),
            }
        }
    }

    /// Like [`run`](Self::run), and then commits. The commit runs the handler's deferred triggers,
    /// so its errors can be the handler's.
    pub(super) async fn commit(&mut self, steps: &[Step<'_>]) -> Result<(), Failure> {
        self.run(&[steps, &[("commit", Failure::from)]].concat()).await?;
        self.is_open = false;
        Ok(())
    }

    /// Ends the transaction, if there is one. It fails if the connection has been lost.
    pub(super) async fn roll_back(&mut self) -> sqlx::Result<()> {
        match std::mem::take(&mut self.is_open) {
            true => self.connection().execute("rollback").await.map(drop),
            false => self.connection().ping().await,
        }
    }

    /// Whether the server is outside the transaction that we began.
    pub(super) async fn has_left_transaction(&mut self) -> bool {
        let is_outside = |error: sqlx::Error| {
            error.as_database_error().and_then(|error| error.code()).is_some_and(|it| it == "25P01")
        };
        self.is_open && self.connection().execute("savepoint probe").await.is_err_and(is_outside)
    }

    /// Whether sqlx still counts one transaction and no savepoint.
    pub(super) fn is_intact(&mut self) -> bool {
        self.depth() == 1
    }

    fn depth(&mut self) -> usize {
        PgTransactionManager::get_transaction_depth(self.connection())
    }
}

impl Wrapper for HandlerConnection {
    fn connection(&mut self) -> &mut PgConnection {
        self.tx.with_dependent_mut(|_, tx| &mut **tx)
    }

    fn into_connection(mut self: Box<Self>) -> BoxFuture<'static, sqlx::Result<PgConnection>> {
        Box::pin(async move {
            // Dropping the `Transaction` queues a rollback, which needs something to roll back.
            let sql = AssertSqlSafe(self.change_to(Mode::Guarded) + "begin");
            self.connection().execute(sql).await?;
            let mut connection = self.tx.into_owner().into_inner();
            connection.ping().await?;
            Ok(connection)
        })
    }
}
