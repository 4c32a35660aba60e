-- Vectors are blobs. The rows of email_vectors, which schema version 10 wrote, move here in the background.
create table email_embedding (
    email_id   bigint  not null references email (id) on delete cascade,
    profile_id bigint  not null references embedding_profile (id),
    blob_id    bigint  not null,
    -- Of the company and the passages, so that a provider is paid once for the same text. Null for the local model.
    digest     bigint,
    -- False while only the first passage is embedded.
    whole      boolean not null,
    -- When the first passage was embedded, if the others followed later.
    begun_at   bigint,
    primary key (email_id, profile_id)
);
create index email_embedding_by_digest on email_embedding (digest);

drop table document_vectors;

create table document_embedding (
    document_key  bigint      not null,
    document_type varchar(16) not null,
    profile_id    bigint      not null references embedding_profile (id) on delete cascade,
    -- A hash of the passages that were embedded.
    revision      bigint      not null,
    -- These four are as in email_embedding.
    blob_id       bigint      not null,
    digest        bigint,
    whole         boolean     not null,
    begun_at      bigint,
    primary key (document_key, document_type, profile_id)
);
create index document_embedding_by_digest on document_embedding (digest);
