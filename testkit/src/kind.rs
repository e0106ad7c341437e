//! The two kinds of server, and what differs between them wherever they come from.

use std::time::Duration;

use tokio::time::timeout;

use crate::error::{Result, TryingTo};
use crate::{postgres, rabbitmq};

const LOGIN_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Postgres,
    RabbitMq,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Postgres => "PostgreSQL",
            Self::RabbitMq => "RabbitMQ",
        }
    }

    pub(crate) fn advice(self) -> &'static str {
        match self {
            Self::Postgres => {
                "Set DATABASE_URL, or install it: `apt-get install postgresql`, \
                 `brew install postgresql@18` or `micromamba install -c conda-forge postgresql`"
            }
            Self::RabbitMq => {
                "Set AMQP_URL, or install it: `apt-get install rabbitmq-server`, \
                 `brew install rabbitmq` or `micromamba install -c conda-forge rabbitmq-server`"
            }
        }
    }

    pub(crate) fn variable(self) -> &'static str {
        match self {
            Self::Postgres => "DATABASE_URL",
            Self::RabbitMq => "AMQP_URL",
        }
    }

    pub(crate) async fn log_in(self, url: &str) -> Result<()> {
        let log_in = async {
            match self {
                Self::Postgres => postgres::ping(url).await,
                Self::RabbitMq => rabbitmq::ping(url).await,
            }
        };
        timeout(LOGIN_TIMEOUT, log_in).await.trying_to(format!("log in to {}", self.name()))?
    }
}
