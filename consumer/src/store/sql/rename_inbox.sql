-- Moves the inbox rows with the senders $3 and the IDs $4 from the receiver $1 to $2. Where $2 has
-- a row with the same ID, that row stays and the old one is deleted. Returns the deleted rows.
with batch as materialized (
    select old.ctid as row, (
        select true from onceward.inbox new
        where (new.receiver, new.sender, new.id) = ($2, old.sender, old.id)) is not null as is_taken
    from unnest($3::text[], $4::text[]) asked (sender, id), lateral (
        -- The limit keeps this a lookup by primary key.
        select ctid, sender, id from onceward.inbox
        where (receiver, sender, id) = ($1, asked.sender, asked.id) limit 1) old
), moved as (
    -- Going by ctid reads each row directly, whatever the planner believes about the table.
    update onceward.inbox set receiver = $2 where ctid = any(array(select batch.row from batch where not is_taken))
)
delete from onceward.inbox where ctid = any(array(select batch.row from batch where is_taken))
returning sender, id, state
