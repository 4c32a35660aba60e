package org.mailfathom.mailbox;

import org.mailfathom.kernel.Bytes;
import org.mailfathom.mime.Attachment;

/** A file for a browser to save. Somebody else chose its bytes, its name and its type. Its size is -1 where that is not known beforehand. */
public record SavedFile(Attachment attachment, Bytes bytes) {}
