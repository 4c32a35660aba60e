-- MAIL, LABEL or NOT_MAIL.
alter table folder add column kind varchar(16) default 'MAIL' not null;
-- It is junk or trash, or lies within one of them. The server works this out at each start.
alter table folder add column discards boolean default false not null;

-- Mail that has left a hidden or excluded folder, and is known only by its fingerprint. It is left out of junk and trash.
create table restricted_fingerprint (
    account_id  varchar(64) not null references account (id) on delete cascade,
    fingerprint bigint      not null,
    -- When the mail left that folder, or was last seen in junk or trash.
    seen_at     bigint      not null,
    primary key (account_id, fingerprint)
);
