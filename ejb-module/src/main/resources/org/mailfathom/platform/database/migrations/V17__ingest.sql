-- Each index is written for every mail, so those that no query needs go.

drop index if exists placement_by_fingerprint;
-- A retired placement has a negative UIDVALIDITY, by which the primary key finds it.
drop index if exists placement_by_retirement;

-- H2 keeps a third index on account_id for this foreign key. An account's row is never deleted, and is locked by every
-- transaction that adds an email. The first name is the one that H2 gave the key, and the second is PostgreSQL's.
alter table email drop constraint if exists constraint_3f;
alter table email drop constraint if exists email_account_id_fkey;
