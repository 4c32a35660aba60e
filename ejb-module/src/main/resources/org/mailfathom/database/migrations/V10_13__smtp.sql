-- The Message-ID that the SMTP server gave the mail in place of ours.
alter table delivery add column server_message_id varchar;
create index delivery_by_server_message on delivery (server_message_id);

-- What an account's SMTP server last held against the account itself: its login, or its sending limit.
create table smtp_problem (
    account_id   varchar(64) primary key references account (id) on delete cascade,
    -- A keyed digest of the server, the user name and the secret. Under another, the row means nothing.
    login_digest varchar     not null,
    code         varchar(32) not null,
    reason       varchar     not null,
    first_at     bigint      not null,
    last_at      bigint      not null
);
