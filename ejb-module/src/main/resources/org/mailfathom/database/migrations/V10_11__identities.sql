-- Times are milliseconds since 1970, UTC.

-- A keyed digest of how the member signs in. It shows whether a name that comes back is the same person's.
alter table member add column fingerprint varchar(64);
-- Since when the member has been missing from the configuration.
alter table member add column removed_at bigint;
-- Rises with each erasure. With the name, it tells this member from every earlier one.
alter table member add column generation integer not null default 0;

-- The mailbox as it was last configured: its address, and its IMAP login with host and port.
alter table account add column address varchar;
alter table account add column mailbox varchar;
alter table account add column removed_at bigint;

-- The entries under mcp.authentication, and those that have just left it.
create table credential (
    name_key    varchar(64) primary key,
    -- A keyed digest of its member and its ways in.
    fingerprint varchar(64),
    removed_at  bigint
);
