-- Bytes move into the blob store. The server empties the old tables and columns in the background.

-- Its list fields, its parsed form and, unless it is large, its bytes. Null until they have moved.
alter table email add column content_blob bigint;
alter table email alter column outline drop not null;

-- The bytes of a mail of over 128 KiB, under zstd.
create table large_email (
    email_id bigint primary key references email (id) on delete cascade,
    blob_id  bigint not null
);

-- UTF-8 under zstd. An empty text has neither a blob nor bytes.
alter table attachment_text add column blob_id bigint;
alter table attachment_text alter column compressed drop not null;

-- Null for a file that still has pieces.
alter table stored_file add column blob_id bigint;

-- Each value now starts a block of ids. H2 writes to its file for every 32 values that a sequence gives.
alter sequence mutation_ids increment by 1000;
