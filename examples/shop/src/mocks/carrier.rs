//! A carrier's SDK. It has no idempotency keys, and it loses the answer to its first sale.

use std::fmt;

use super::{Entry, World};

/// The address to which it does not deliver.
pub(crate) const NOWHERE: &str = "Atlantis";

#[derive(Clone)]
pub(crate) struct Carrier(pub(crate) World);

pub(crate) enum CarrierError {
    BadAddress,
    ConnectionReset,
}

impl Carrier {
    /// Sells a new label at every call, whatever the reference.
    pub(crate) async fn buy(&self, reference: &str, address: &str) -> Result<String, CarrierError> {
        if address == NOWHERE {
            return Err(CarrierError::BadAddress);
        }
        let mut label = String::new();
        self.0.send_modify(|books| {
            label = format!("label-{}", books.labels.len() + 1);
            let (key, owner) = (reference.to_owned(), address.to_owned());
            books.labels.push(Entry { key, owner, value: label.clone() });
        });
        if label == "label-1" { Err(CarrierError::ConnectionReset) } else { Ok(label) }
    }

    pub(crate) async fn find(&self, reference: &str) -> Result<Option<String>, CarrierError> {
        let books = self.0.borrow();
        Ok(books.labels.iter().find(|label| label.key == reference).map(|it| it.value.clone()))
    }
}

impl fmt::Display for CarrierError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::BadAddress => "we do not deliver there",
            Self::ConnectionReset => "the connection was reset",
        })
    }
}
