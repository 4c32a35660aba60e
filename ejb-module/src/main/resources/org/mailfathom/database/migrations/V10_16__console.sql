-- What the action was to do, such as "Delete a template", for when its input has been forgotten. It names nobody.
alter table action add column title varchar;

-- The console's forms that have made something, so that one that is sent again makes nothing more.
create table form_submission (
    digest     varchar(64) primary key,
    created_at bigint not null,
    -- Sealed under a key that only the form has. It is null while the form is being worked on.
    answer     varchar
);
