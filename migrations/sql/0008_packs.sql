-- Lets many operations travel in one broker message, which is called a pack.

-- How many operations a route's receiver has said that it wants in a pack. Without a row it gets
-- no packs, because it may not be able to read them.
create table onceward.pack_size (
    route integer primary key,
    members integer not null
);

-- Null if the attempt travelled alone, 'pack' if it was in a pack, and 'run' if it was in a pack
-- and followed an earlier operation with its ordering key.
alter table onceward.attempt add column carriage text;
