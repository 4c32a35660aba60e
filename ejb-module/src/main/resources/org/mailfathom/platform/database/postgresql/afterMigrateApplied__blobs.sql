-- Blobs are compressed already. A small one stays in its row if that fits into a page.
alter table blob_small alter column bytes set storage external, set (toast_tuple_target = 8160);
alter table blob_piece alter column bytes set storage external;
