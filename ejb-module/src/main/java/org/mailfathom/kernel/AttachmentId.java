package org.mailfathom.kernel;

import com.fasterxml.jackson.annotation.JsonValue;

/** One attachment of an email, by its place among them. */
public record AttachmentId(EmailId email, int index) {

    @JsonValue
    public String value() {
        return "a" + email.value().substring(1) + "-" + (index + 1);
    }
}
