-- Moves the error records $1 to the receiver $2. A message may have only one open record, so if $2
-- already has one for it, the record that moves is closed.
with copy as materialized (
    select key from onceward.error_record old
    where key = any($1) and state = 'open' and (
        select true from onceward.error_record new
        where (new.receiver, new.sender, new.id, new.type, new.sha256, new.identified)
            = ($2, old.sender, old.id, old.type, old.sha256, old.identified) and new.state = 'open')
), closed as (
    update onceward.error_record
    set receiver = $2, state = 'discarded', closed_at = now(), closed_by = 'rename', replay_at = null
    where key = any(array(select key from copy))
)
update onceward.error_record set receiver = $2 where key = any($1) and key not in (select key from copy)
