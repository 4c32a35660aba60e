-- Replies that have neither In-Reply-To nor References join their threads by subject, participants and time.

-- For a block of 1,000 email ids, two 32-bit digests for each: of its subject, and of its conversation in Outlook.
-- One row serves a whole batch, where an index on the subject would be written at a random place for every mail.
create table thread_digests (
    account_id varchar(64) not null,
    id_block   bigint      not null,
    earliest   bigint      not null,
    latest     bigint      not null,
    digests    bytea       not null,
    primary key (account_id, id_block)
);

create table unlinked_reply (
    email_id            bigint primary key references email (id) on delete cascade,
    account_id          varchar(64) not null,
    sent_at             bigint      not null,
    subject_digest      integer     not null,
    conversation_digest integer     not null,
    -- The email that it answers. Null while it waits for that.
    parent_id           bigint
);
create index unlinked_reply_by_time on unlinked_reply (account_id, sent_at);

-- Earlier releases kept the links of a thread whose emails had all been purged.
delete from thread_link where not exists (select 1 from email e where e.thread_key = thread_link.thread_key);
