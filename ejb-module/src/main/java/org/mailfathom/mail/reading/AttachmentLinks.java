package org.mailfathom.mail.reading;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.CredentialLookup;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.ServerKey;

/** Creates and verifies download links. A link acts as its credential, for one attachment and for 10 minutes. */
@Component
public final class AttachmentLinks {
    public static final Duration LIFETIME = Duration.ofMinutes(10);

    private static final String PURPOSE = "attachment";

    record Ticket(
            String credential,
            @Nullable String subject,
            String emailId,
            int index,
            List<Integer> path,
            long expiresAt) {}

    /** The attachment that a valid ticket opens, and the accounts that its credential reaches now. */
    record Access(AttachmentId attachment, List<String> accounts) {}

    @Inject
    Settings settings;

    @Inject
    ServerKey serverKey;

    @Inject
    CredentialLookup credentials;

    @Inject
    Clock clock;

    /** Uses the configured public URL, since a client can send any Host header. */
    String link(AttachmentId attachment, Caller.Credential credential) {
        var ticket = new Ticket(
                credential.name(),
                credential.subject(),
                attachment.email().value(),
                attachment.index(),
                attachment.path(),
                clock.instant().plus(LIFETIME).getEpochSecond());
        return settings.server().publicUrl() + "/attachments/"
                + serverKey.cipher().seal(PURPOSE, ticket);
    }

    Optional<Access> verify(String token) {
        return serverKey
                .cipher()
                .open(PURPOSE, token, Ticket.class)
                .filter(ticket -> clock.instant().getEpochSecond() < ticket.expiresAt())
                .flatMap(ticket -> credentials
                        .named(ApiSurface.MCP, ticket.credential(), ticket.subject())
                        .map(Caller.Credential::grant)
                        .filter(grant -> grant.holds(MailPermissions.MAIL_READ))
                        .map(grant -> new Access(
                                new AttachmentId(new EmailId(ticket.emailId()), ticket.index(), ticket.path()),
                                MailScope.of(grant).accounts())));
    }
}
