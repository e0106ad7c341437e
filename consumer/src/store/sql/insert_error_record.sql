-- Stores a message under a new error record that has no failure yet, and returns the record's key.
with record as (
    insert into onceward.error_record
        (receiver, sender, id, type, sha256, identified, wants_receipts, first_sent_at,
         failures, owner, reason, error, error_group)
    values ($1, $2, nullif($3, ''), $4, $5, $6, $7, $8, 0, 'nobody', '', '', '')
    returning key
)
insert into onceward.error_message (record, queue, exchange, routing_key, properties, undecodable, body)
select key, $9, $10, $11, $12, $13, $14 from record
returning record
