package org.mailfathom.organize;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.mailfathom.mailbox.Summary;
import org.mailfathom.review.Showing;
import org.mailfathom.search.Matching;

/** Some emails at a glance, for a person. */
public final class Glances {
    /** With no hyphen, at which a narrow screen would break the date. */
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM yyyy", Locale.ENGLISH);

    private Glances() {}

    public static List<Showing.Fact> factsOf(Matching.Glance glance, ZoneId zone) {
        List<Showing.Line> senders = new ArrayList<>();
        glance.topSenders()
                .forEach(sender -> senders.add(new Showing.Line(sender.key(), Planner.count(sender.count()), null)));
        if (glance.senders() > senders.size()) {
            senders.add(new Showing.Line("and " + (glance.senders() - senders.size()) + " more", null, null));
        }
        return Stream.of(
                        new Showing.Fact("Top senders", senders),
                        new Showing.Fact("Newest", Lists.transform(glance.examples(), email -> lineOf(email, zone))))
                .filter(fact -> !fact.lines().isEmpty())
                .toList();
    }

    private static Showing.Line lineOf(Summary email, ZoneId zone) {
        return new Showing.Line(
                email.subject().isEmpty() ? "(no subject)" : email.subject(),
                requireNonNullElse(email.senderAddress(), "no sender") + ", "
                        + DAY.format(email.receivedAt().atZone(zone)),
                null);
    }
}
