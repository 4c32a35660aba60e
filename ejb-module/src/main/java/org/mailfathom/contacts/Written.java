package org.mailfathom.contacts;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.CaseFormat;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.ContactId;

/**
 * What became of a change to the book. None of these is a failure of the call.
 *
 * @param contact only after a write, and only for a caller that may read the book or has just given all of it
 * @param addressHolderContactId who has the address already, and nothing more about them
 */
public record Written(
        State state, @Nullable Contact contact, @Nullable ContactId addressHolderContactId) {

    public enum State {
        WRITTEN,
        ADDRESS_HELD_BY_ANOTHER_CONTACT,
        NOT_FOUND,
        CONTACT_WAS_COLLECTED,
        ALREADY_ASSERTED;

        @JsonValue
        public String word() {
            return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, name());
        }
    }

    static Written of(State state) {
        return new Written(state, null, null);
    }
}
