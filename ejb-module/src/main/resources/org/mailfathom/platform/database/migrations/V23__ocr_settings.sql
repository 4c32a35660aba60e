-- The settings under which OCR has read a file, so that it reads the file again when they allow more.
-- Tesseract's names of the languages, with a space around each.
alter table attachment_text add column ocr_languages varchar;
alter table attachment_text add column ocr_max_pages integer;
