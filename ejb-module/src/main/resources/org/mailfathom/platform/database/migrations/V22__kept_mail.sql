-- Under keepDeleted: a replaced draft, or mail that was deleted for good. Gmail and Proton list it in All Mail for a
-- moment longer, and it must not be kept when it leaves there.
create table unkept_email (
    email_id bigint primary key references email (id) on delete cascade
);
