package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Reads the first {@link CalendarInvitation} from a calendar part. */
final class InvitationParser {
    private InvitationParser() {}

    static @Nullable CalendarInvitation read(String text, String declaredMethod) {
        var calendars = new MailCalendars();
        var type = ParameterizedHeader.parse("text/calendar; charset=utf-8; method=" + declaredMethod);
        return calendars.add(new MimePartInfo("text/calendar", type, "", false), text.getBytes(UTF_8))
                ? calendars.invitations().getFirst()
                : null;
    }
}
