package org.mailfathom.mail.mime;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the link by which people join an online meeting. */
final class CalendarJoinLink {
    private static final int MAX_LENGTH = 1_000;
    private static final Pattern URL = Pattern.compile("(?i)https?://[!-~&&[^<>\"]]++");

    /** RFC 7986 §5.11, and what Google and Microsoft write in its place. */
    private static final List<String> PROPERTIES = List.of(
            "CONFERENCE",
            "X-GOOGLE-CONFERENCE",
            "X-MICROSOFT-SKYPETEAMSMEETINGURL",
            "X-MICROSOFT-ONLINEMEETINGEXTERNALLINK");

    /** The paths tell a meeting from the links to help, options and phone numbers that stand beside it. */
    private static final Pattern SERVICE = Pattern.compile(
            "(?i)https?://(?:[a-z0-9-]++\\.){0,4}(?:"
                    + "teams\\.(?:microsoft\\.(?:com|us)|live\\.com|cloud\\.microsoft)/(?:l/meetup-join|meet)/"
                    + "|meet\\.google\\.com/[a-z]{3}-"
                    + "|zoom(?:gov)?\\.(?:us|com)/(?:j|w|s|my)/"
                    + "|webex\\.com/(?:meet/|join/|[\\w/-]{0,80}j\\.php)"
                    + "|(?:gotomeeting\\.com/join|meet\\.goto\\.com|meet\\.jit\\.si|whereby\\.com|chime\\.aws|facetime\\.apple\\.com)/.)");

    private static final Pattern MEETING_HOST =
            Pattern.compile("(?i)https?://(?:meet|jitsi|bbb|video|call|talk|conference)\\.");
    private static final Pattern JOIN_WORD =
            Pattern.compile("(?iu)\\b(?:join|beitreten|teilnehmen|rejoindre|participer|unirse|partecipa|deelnemen)\\b");
    private static final Pattern SAFE_LINK =
            Pattern.compile("(?i)https://[a-z0-9]++\\.safelinks\\.protection\\.outlook\\.com/[^?]*+\\?url=([^&]++).*");

    private CalendarJoinLink() {}

    /** Prefers a property that names the link, then a known service, and then a link that the text says to join. */
    static Optional<String> of(CalendarComponent event, String description) {
        String place = event.text("LOCATION");
        List<String> links = Stream.of(
                        place,
                        event.text("URL"),
                        description,
                        event.text("X-ALT-DESC").replace("&amp;", "&"))
                .flatMap(CalendarJoinLink::linksIn)
                .toList();
        return PROPERTIES.stream()
                .flatMap(name -> event.all(name).stream())
                .flatMap(property -> linksIn(property.text()))
                .findFirst()
                .or(() -> firstOf(links, SERVICE))
                .or(() -> description
                        .lines()
                        .filter(JOIN_WORD.asPredicate())
                        .flatMap(CalendarJoinLink::linksIn)
                        .findFirst())
                .or(() -> firstOf(links, MEETING_HOST))
                .or(() -> linksIn(place)
                        .filter(link -> link.equals(place) && !link.contains("map"))
                        .findFirst());
    }

    private static Optional<String> firstOf(List<String> links, Pattern kind) {
        return links.stream().filter(link -> kind.matcher(link).lookingAt()).findFirst();
    }

    /** A link that is too long is left out, since a part of it would lead nowhere. */
    private static Stream<String> linksIn(String text) {
        return URL.matcher(text)
                .results()
                .map(found -> unwrapped(CharMatcher.anyOf(".,;:!?)]'").trimTrailingFrom(found.group())))
                .filter(link -> link.length() <= MAX_LENGTH && URL.matcher(link).matches());
    }

    /** Microsoft's gateway puts each link inside one of its own. */
    private static String unwrapped(String link) {
        Matcher wrapped = SAFE_LINK.matcher(link);
        return wrapped.matches() ? EncodedWordDecoder.percentDecode(requireNonNull(wrapped.group(1))) : link;
    }
}
