-- A text that an earlier extractor gave is still searched, until it has been read again.
alter table attachment_text add column extractor integer default 0 not null;

-- Of an archive or an attached mail: the files within it, and where their texts lie. JSON under zstd.
alter table attachment_text add column inner_files bytea;
