package org.mailfathom.outreach;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import jakarta.inject.Inject;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.mailfathom.composing.Circular;
import org.mailfathom.composing.Letter;
import org.mailfathom.config.Settings;
import org.mailfathom.contacts.Suppression;
import org.mailfathom.contacts.SuppressionRows;
import org.mailfathom.database.ServerKey;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mime.Address;
import org.mailfathom.outbox.DeliveryState;

/** The ways out that each campaign mail offers. A ticket holds all that it needs, and so works for ever. */
@Component
public final class Leaving {
    /** The variable that puts the first of them into a mail's text. */
    static final String VARIABLE = "unsubscribeUrl";

    private static final String PURPOSE = "unsubscribe";
    private static final Pattern TICKET = Pattern.compile("(?i:unsubscribe)(?:%20|[ +/])([\\w-]{60,1000})");
    private static final Escaper IN_MAILTO = new PercentEscaper("-._~@+", false);

    record Ticket(String deliveryId, String member, String accountId, String address) {}

    private final Settings settings;
    private final ServerKey serverKey;
    private final Clock clock;

    @Inject
    public Leaving(Settings settings, ServerKey serverKey, Clock clock) {
        this.settings = settings;
        this.serverKey = serverKey;
        this.clock = clock;
    }

    String issue(Ticket ticket) {
        return serverKey.seal().close(PURPOSE, ticket);
    }

    Optional<Ticket> open(String ticket) {
        return serverKey.seal().open(PURPOSE, ticket, Ticket.class);
    }

    /** In a subject, or in a List-Unsubscribe header. */
    Optional<Ticket> findIn(String text) {
        return TICKET.matcher(text)
                .results()
                .limit(2)
                .flatMap(found -> open(found.group(1)).stream())
                .findFirst();
    }

    /** A link that strangers follow needs HTTPS (RFC 8058 §3.1). */
    boolean hasLink() {
        return settings.server().publicUrl().getScheme().equals("https");
    }

    List<String> waysOut(Address sender, String ticket) {
        String mailto = "mailto:" + IN_MAILTO.escape(sender.address()) + "?subject=unsubscribe%20" + ticket;
        return hasLink() ? List.of(settings.server().publicUrl() + "/unsubscribe/" + ticket, mailto) : List.of(mailto);
    }

    Letter letterOf(Circular circular, Campaign.Copy copy) {
        Map<String, String> values = new HashMap<>(copy.values());
        values.put(VARIABLE, waysOut(circular.from(), copy.ticket()).getFirst());
        return circular.to(copy.to(), copy.language(), values);
    }

    SuppressionRows suppressionsOf(Transaction transaction, Ticket ticket) {
        return new SuppressionRows(transaction, serverKey, ticket.member(), List.of(ticket.accountId()));
    }

    void leave(Transaction transaction, Ticket ticket) {
        suppressionsOf(transaction, ticket)
                .add(ticket.address(), Suppression.Reason.UNSUBSCRIBED, null, clock.instant());
        var rows = new SentRows(transaction);
        rows.answer(ticket.deliveryId(), DeliveryState.UNSUBSCRIBED, null);
        // A ticket must not bring back the address of somebody who was erased.
        if (rows.withId(ticket.deliveryId()).isEmpty()
                && transaction
                        .numbers(
                                "select 1 from contact_address where address_key = ? and member_name = ?",
                                Texts.caseless(ticket.address()),
                                ticket.member())
                        .isEmpty()) {
            suppressionsOf(transaction, ticket).forgetAddresses(List.of(ticket.address()));
        }
    }
}
