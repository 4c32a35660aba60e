package org.mailfathom.mail.outlook;

import java.io.IOException;

/** An item is past one of the limits. The message is a clause that says which, and holds none of the item's text. */
public final class OutlookLimitException extends IOException {
    private static final long serialVersionUID = 1;

    OutlookLimitException(String clause) {
        super(clause);
    }
}
