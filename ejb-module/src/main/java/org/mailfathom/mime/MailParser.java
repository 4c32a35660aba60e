package org.mailfathom.mime;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;

/** Reads the bytes of one mail. */
public final class MailParser {
    private MailParser() {}

    public static ParsedMail parse(InputStream raw) throws IOException {
        throw new UnsupportedOperationException();
    }

    public static void copyAttachment(InputStream raw, int index, OutputStream out) throws IOException {
        throw new UnsupportedOperationException();
    }

    public static Optional<String> attachmentText(InputStream raw, int index) throws IOException {
        throw new UnsupportedOperationException();
    }

    public static Optional<String> sanitizedHtml(InputStream raw) throws IOException {
        throw new UnsupportedOperationException();
    }
}
