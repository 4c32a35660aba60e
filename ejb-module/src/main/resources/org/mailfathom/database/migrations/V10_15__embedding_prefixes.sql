-- What stands before each query and each passage. A profile keeps those that its vectors were made with.
alter table embedding_profile add column query_prefix varchar default '' not null;
alter table embedding_profile add column passage_prefix varchar default '' not null;
