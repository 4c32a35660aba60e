package org.mailfathom.mime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is derived from the bytes of one mail.
 *
 * @param authenticationResults topmost first
 */
public record ParsedMail(
        Envelope envelope,
        Body body,
        List<Attachment> attachments,
        @Nullable Invitation invitation,
        List<AuthenticationResult> authenticationResults,
        Traits traits,
        List<Limitation> limitations) {}
