//! `onceward demo`: three services with separate databases, real workers, some bad luck, and a
//! check of what came of it.

mod console;
mod folder;
mod invitation;
mod provider;
mod report;
mod service;
mod story;

use std::pin::pin;

use anyhow::{Result, bail};
use clap::Args;
use onceward_testkit::{Scratch, Servers};

use self::invitation::Invitation;
use self::story::Story;
use crate::signals;

#[derive(Args)]
pub(crate) struct Demo {
    /// Leave it all running until Ctrl-C, with a console and an empty database for your own services
    #[arg(long)]
    keep: bool,
}

impl Demo {
    pub(crate) async fn run(self) -> Result<()> {
        let mut shutdown = pin!(signals::shutdown()?);
        println!("Finding PostgreSQL and RabbitMQ...");
        let servers = tokio::select! {
            servers = Servers::start() => servers?,
            () = &mut shutdown => bail!("interrupted"),
        };
        println!("{}\n", servers.describe().trim_end());
        let scratch = servers.scratch();
        let outcome = self.play(&servers, &scratch, shutdown).await;
        let removed = scratch.close().await;
        servers.stop().await;
        outcome?;
        removed?;
        println!("Cleaned up.");
        Ok(())
    }

    async fn play(
        &self,
        servers: &Servers,
        scratch: &Scratch,
        mut shutdown: impl Future + Unpin,
    ) -> Result<()> {
        let told = async {
            let mut story = Story::begin(servers, scratch).await?;
            story.tell().await?;
            report::check(&story).await?;
            anyhow::Ok(story)
        };
        let story = tokio::select! {
            story = told => story?,
            _ = &mut shutdown => bail!("interrupted"),
        };
        if self.keep {
            let invitation = tokio::select! {
                invitation = Invitation::prepare(&story, servers, scratch) => invitation?,
                _ = &mut shutdown => bail!("interrupted"),
            };
            println!("{invitation}");
            shutdown.await;
        }
        Ok(())
    }
}
