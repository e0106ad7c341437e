//! `onceward agreement`: the threads.

use anyhow::{Context as _, Result};
use clap::{Args, Subcommand, ValueEnum};
use onceward_admin::agreements::{self, Draft, Side, Summary, Thread, Threads};
use sqlx::PgConnection;

use crate::context::Context;
use crate::exit::usage;
use crate::options::{one_of, signer};
use crate::output::{Output, inert, table, time};

#[derive(Subcommand)]
#[command(after_help = "\
Examples:
  onceward agreement show order.submit
  onceward agreement post order.submit 'Billing is closed on the 1st.' --by on-call
  onceward agreement post order.submit 'I meant the 2nd.' --reply-to 7
  onceward agreement export > agreements.md")]
pub(crate) enum Agreement {
    /// List the threads
    List,
    /// Show every post in the threads of one type, or of all types
    Show(Choice),
    /// Add a post. It can never be changed; correct it with a reply
    Post(Post),
    /// Print threads as one Markdown or JSON document
    Export {
        #[command(flatten)]
        choice: Choice,
        /// The document's format [default: markdown, or json with --json]
        #[arg(long)]
        format: Option<Format>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Markdown,
    Json,
}

#[derive(Args)]
pub(crate) struct Choice {
    /// The type of operation [default: all]
    #[arg(value_name = "TYPE")]
    step: Option<String>,
    /// Only the sender's thread, or the receiver's
    #[arg(long, value_parser = one_of::<Side>())]
    side: Option<Side>,
}

#[derive(Args)]
pub(crate) struct Post {
    /// The type of operation
    #[arg(value_name = "TYPE")]
    step: String,
    /// Plain text, or - to read it from standard input
    text: String,
    /// Which thread, for a service that both sends and receives the type
    #[arg(long, value_parser = one_of::<Side>())]
    side: Option<Side>,
    /// The number of the post that this answers or corrects
    #[arg(long, value_name = "POST")]
    reply_to: Option<i64>,
    /// Who posts [default: the login name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl Agreement {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let (db, service, out) = (&mut context.connect().await?, context.scope(), context.out);
        match self {
            Self::List => {
                let threads = agreements::list(db, service).await?;
                out.show_each(&threads, || listing(&threads))
            }
            Self::Show(choice) => {
                let threads = choice.read(db, service).await?;
                let words = || threads.iter().map(words).collect::<Vec<_>>().join("\n");
                out.show_each(&threads, words)
            }
            Self::Post(post) => post.run(db, context).await,
            Self::Export { choice, format } => {
                let all = Threads { threads: choice.read(db, service).await? };
                let out = format.map_or(out, |format| Output::new(format == Format::Json));
                out.show(&all, || agreements::markdown(&all.threads))
            }
        }
    }
}

impl Choice {
    async fn read(&self, db: &mut PgConnection, service: Option<&str>) -> Result<Vec<Thread>> {
        Ok(agreements::governing(db, service, self.side, self.step.as_deref()).await?)
    }
}

impl Post {
    async fn run(self, db: &mut PgConnection, context: &Context<'_>) -> Result<()> {
        let author = signer(self.by.as_deref())?;
        let body = match self.text.as_str() {
            "-" => crate::input::text(std::io::stdin()).context("cannot read the post")?,
            _ => self.text,
        };
        let choice = Choice { step: Some(self.step), side: self.side };
        let mut threads = choice.read(db, context.scope()).await?;
        let is_answered =
            |thread: &Thread| thread.posts.iter().any(|post| Some(post.key) == self.reply_to);
        if threads.iter().any(is_answered) {
            threads.retain(is_answered);
        }
        let [Thread { topic, .. }] = threads.as_slice() else {
            let topics: Vec<_> = threads.iter().map(|thread| thread.topic.to_string()).collect();
            return Err(usage(format!("which thread of {topics:?}? Give --side or --service")));
        };
        let draft = Draft { author: &author, body: &body, reply_to: self.reply_to };
        let post = agreements::post(db, context.scope(), topic, draft).await?;
        context.out.show(&post, || format!("Added post {} to \"{topic}\".", post.key))
    }
}

fn listing(threads: &[Summary]) -> String {
    let row = |Summary { topic, in_force, posts, last_posted_at }: &Summary| {
        vec![
            topic.step.clone(),
            topic.service.clone(),
            topic.side.to_string(),
            in_force.map(|key| format!("post {key}")).unwrap_or_default(),
            posts.to_string(),
            time(*last_posted_at),
        ]
    };
    table(&["TYPE", "SERVICE", "SIDE", "IN FORCE", "POSTS", "LAST POST"], threads.iter().map(row))
}

/// A body is indented, so that it cannot pass for another post's heading.
fn words(thread: &Thread) -> String {
    let mut text = format!("{}\n", inert(&thread.topic.to_string()));
    for post in &thread.posts {
        let (role, author) = (thread.role_of(post), inert(&post.author));
        text += &format!("\n  Post {} ({role}), {}, by {author}\n", post.key, time(post.at));
        text.extend(post.body.lines().map(|line| format!("    {line}\n")));
    }
    text
}
