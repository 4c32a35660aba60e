package org.mailfathom.mail.mime;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An event of a calendar part (RFC 5545, RFC 6047): a single one, a series, or one changed occurrence of a series. Its times
 * are in ISO 8601: an instant in UTC, a date for an all-day event, or a local time where no zone is known.
 *
 * @param method REQUEST, CANCEL, REPLY and so on
 * @param status confirmed, tentative or cancelled
 * @param when the time in words, on the organizer's clock, with whether it is cancelled, moved or only proposed
 * @param recurrence the RRULE as written
 * @param recurrenceId for one occurrence, its start by the rule of its series
 * @param firstOccurrences the starts of a series, with its exclusions, moves and cancellations applied
 * @param responses of the attendees who have answered
 * @param laterChanges what later mails change or cancel of it. They are looked up for each reading, and are not stored
 * @param notice what is left out for lack of room
 */
public record CalendarInvitation(
        @Nullable String method,
        @Nullable String status,
        @Nullable String title,
        @Nullable String when,
        List<Update> laterChanges,
        @Nullable String startsAt,
        @Nullable String endsAt,
        @Nullable String timeZone,
        @Nullable String location,
        @Nullable String joinUrl,
        @Nullable String organizer,
        List<String> attendees,
        List<Response> responses,
        @Nullable String recurrence,
        @Nullable String recurrenceId,
        List<String> firstOccurrences,
        List<String> excludedDates,
        @Nullable String comment,
        @Nullable String description,
        @Nullable String uid,
        @Nullable Integer sequence,
        @Nullable String notice) {
    public static final String CANCELLED = "cancelled";

    /** An attendee's answer: accepted, tentative, declined or delegated. */
    public record Response(
            String attendee,
            @Nullable String name,
            String response,
            @Nullable String comment) {}

    /** What a later mail says of the event, or of one of its occurrences. */
    public record Update(
            String storedEmailId,
            @Nullable String status,
            @Nullable String when,
            @Nullable String startsAt,
            @Nullable String recurrenceId) {}

    public CalendarInvitation with(List<Update> changes) {
        return new CalendarInvitation(
                method,
                status,
                title,
                when,
                changes,
                startsAt,
                endsAt,
                timeZone,
                location,
                joinUrl,
                organizer,
                attendees,
                responses,
                recurrence,
                recurrenceId,
                firstOccurrences,
                excludedDates,
                comment,
                description,
                uid,
                sequence,
                notice);
    }

    /** The texts by which its mail is found. */
    public List<String> words() {
        return Streams.concat(
                        Stream.of(title, location, joinUrl, organizer, comment, description),
                        attendees.stream(),
                        responses.stream().flatMap(one -> Stream.of(one.name(), one.comment())))
                .filter(Objects::nonNull)
                .toList();
    }
}
