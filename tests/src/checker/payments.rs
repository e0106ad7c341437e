//! The verdict on the payments scenario. From the orders alone, it works out what each database and
//! the endpoint must hold, and compares that with what they do hold.

use std::collections::HashSet;

use super::{Effect, Expected, Intention, Violations};

/// All that the verdict rests on.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// One order in this many is charged. It is a multiple of 4.
    pub charge_every: i32,
    /// Each ungrouped order after this position must also reach shipping. Earlier ones may, since
    /// they could still have been waiting to be routed. With `None`, none may.
    pub receiver_added_after: Option<i64>,
    /// The orders, in commit order.
    pub intentions: Vec<Intention>,
    /// The ledger of billing.
    pub billing: Vec<Effect>,
    /// The final outcomes of charges, as the `on_outcome` handler of billing booked them.
    pub outcomes: Vec<Effect>,
    /// The ledger of shipping.
    pub shipping: Vec<Effect>,
    /// The payments in the endpoint's own books.
    pub endpoint: Vec<Effect>,
    /// The ID of each open error record and each stopped delivery, in any service.
    pub parked: Vec<String>,
    /// The effects that a restore or a failover undid. They must come back exactly once. They alone
    /// may be out of order, because later operations go on until the loss has been repaired.
    pub undone: HashSet<String>,
}

impl Evidence {
    /// Finds every violation, in any database or at the endpoint.
    pub fn judge(&self) -> Violations {
        let [mut billing, mut outcomes, mut shipping, mut endpoint] =
            <[Vec<Intention>; 4]>::default();
        let at_shipping: HashSet<&str> = self.shipping.iter().map(|effect| &*effect.op).collect();
        for order in &self.intentions {
            let caused = |suffix: &str| Intention {
                op: format!("{}-{suffix}", order.op),
                expected: Expected::Applied,
                ordering_key: None,
                ..order.clone()
            };
            let key = order.ordering_key.clone().filter(|_| !self.undone.contains(&order.op));
            billing.push(Intention { ordering_key: key.clone(), ..order.clone() });
            if let Some(added_after) = self.receiver_added_after.filter(|_| !order.is_grouped) {
                let copy = caused("copy");
                if order.position > added_after || at_shipping.contains(&*copy.op) {
                    shipping.push(copy);
                }
            }
            if order.expected != Expected::Applied {
                continue;
            }

            let (round, remainder) =
                (order.total / self.charge_every, order.total % self.charge_every);
            if order.total % 4 == 2 || order.ordering_key.is_some() {
                let shipment = caused("shipment");
                let ordering_key = key.filter(|_| !self.undone.contains(&shipment.op));
                shipping.push(Intention { ordering_key, ..shipment });
            }
            let is_declined = round % 13 == 5;
            match remainder {
                0 if is_declined => outcomes.push(caused("charge-rejected")),
                0 => {
                    endpoint.push(caused("charge"));
                    outcomes.push(caused("charge-completed"));
                    endpoint.extend((round % 4 == 0).then(|| caused("fee")));
                }
                2 => endpoint.push(caused("label")),
                _ => {}
            }
        }

        let mut violations = Violations::default();
        violations.add(&billing, &self.billing, &self.parked);
        violations.add(&outcomes, &self.outcomes, &[]);
        violations.add(&shipping, &self.shipping, &[]);
        violations.add(&endpoint, &self.endpoint, &[]);
        violations
    }
}
