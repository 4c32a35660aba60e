-- The blob store's own tables. A backup carries their blobs by id, and not these rows.

-- Only PostgreSQL holds blobs in these two.
create table blob_small (
    id    bigint primary key,
    bytes bytea  not null
);

create table blob_piece (
    id    bigint  not null,
    piece integer not null,
    bytes bytea   not null,
    primary key (id, piece)
);

-- The blobs that a node has stored, and whose rows may yet commit. The time is by the database's clock.
create table blob_pending (
    batch    varchar(36) not null,
    first_id bigint      not null,
    -- Eight bytes for each.
    ids      bytea       not null,
    added_at timestamp with time zone not null,
    primary key (batch, first_id)
);

-- This database's directory in the S3 bucket, where there is one. At most one row.
create table blob_directory (
    name  varchar(32) primary key,
    -- Where the database was when it took the directory. A copy of it is somewhere else.
    owner varchar     not null
);

-- An object in that directory. Its row is there before it, and goes after it.
create table blob_object (
    id     bigint  primary key,
    whole  boolean not null,
    -- The id of its upload in parts, while that is under way.
    upload varchar
);
