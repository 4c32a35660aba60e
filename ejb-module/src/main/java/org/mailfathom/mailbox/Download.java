package org.mailfathom.mailbox;

import com.google.common.io.ByteSource;

/**
 * The bytes that came for a placement.
 *
 * @param headersOnly the mail is too large to be mirrored, and these are just its headers
 */
public record Download(Wanted placement, ByteSource bytes, boolean headersOnly) {}
