package org.mailfathom.mail.organize;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.ToolCategories;
import org.mailfathom.mail.compose.ComposeRequest;
import org.mailfathom.mail.compose.MessageComposer;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.domains.DkimVerifier;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.RawMail;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ListUnsubscribeOptions;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.outbox.Outbox;
import org.mailfathom.mail.outbox.SendActionKind;
import org.mailfathom.mail.reading.SenderVerification;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.IdempotencyKey;
import org.mailfathom.platform.actions.ProposedAction;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.http.UntrustedUrlFetcher;

/**
 * Unsubscribes from an email's list, using only its List-Unsubscribe header. It has no transaction, since it asks the
 * DNS and waits for a worker.
 */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class ListUnsubscriber {
    private static final List<String> NEEDS = List.of(MailPermissions.UNSUBSCRIBE, MailPermissions.MAIL_READ);

    public enum Method {
        ONE_CLICK,
        MAIL,
        /** Nothing was done. */
        LINK;

        @JsonValue
        public String word() {
            return Texts.word(this);
        }
    }

    /** Either an action, or a {@code link} with the {@code advice} that goes with it. */
    public record Unsubscribed(
            Method method,
            @JsonUnwrapped @Nullable ActionReport action,
            @Nullable String link,
            @Nullable String advice) {}

    private record Source(EmailId id, long key, AccountSettings account, ParsedMail mail) {}

    @Inject
    EmailContentStore contents;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    RawMailStore rawMailStore;

    @Inject
    ActionEngine actions;

    @Inject
    OneClickUnsubscribeActionKind oneClick;

    @Inject
    MessageComposer composer;

    @Inject
    Outbox outbox;

    @Inject
    SendActionKind send;

    @Requires(MailPermissions.UNSUBSCRIBE)
    public Unsubscribed unsubscribe(EmailId id) {
        Caller.credential().require(MailPermissions.MAIL_READ);
        Source source = database.call(transaction -> load(transaction, id));
        ListUnsubscribeOptions offered = source.mail().traits().unsubscription();
        String link = offered.link() != null ? offered.link() : offered.mailto();
        if (link == null) {
            throw Refusal.of(
                    Refusal.Code.CONFLICT,
                    "That email has no List-Unsubscribe header. To stop such mail, save a rule that moves it to role:junk.");
        }
        SenderVerification sender = SenderVerification.of(source.mail().authenticationResults(), source.account());
        if (sender.authorAuthentication() == SenderVerification.AuthorAuthentication.FAILED) {
            return onlyALink(link, "the email's sender is forged. Its link is untrusted, and best not opened.");
        }
        var dkim = new DkimVerifier(MailSettings.of(settings).dnsServer());
        Optional<Unsubscribed> done = repeated(Method.ONE_CLICK, source)
                .or(() -> repeated(Method.MAIL, source))
                .or(() -> byOneClick(source, offered, dkim))
                .or(() -> Optional.ofNullable(offered.mailto())
                        .flatMap(MailtoUri::of)
                        .flatMap(uri -> byMail(source, uri)));
        String why = dkim.hadDnsTimeout()
                ? "the DNS gave no answer for the key of the email's signature. Try again later, or give"
                : "the email has no signed one-click link, and no address that this credential can write to. Give";
        return done.orElse(onlyALink(link, why + " the owner the link, which is untrusted, to open."));
    }

    private Source load(Transaction transaction, EmailId id) {
        var email = VisibleEmail.find(transaction, id, MailScope.ofCaller().accounts())
                .orElseThrow(EmailId::notFound)
                .email();
        AccountSettings account = MailSettings.of(settings).account(email.accountId());
        return new Source(id, email.key(), account, contents.parsed(transaction, email));
    }

    private static Unsubscribed onlyALink(String link, String why) {
        return new Unsubscribed(Method.LINK, null, link, "Nothing was done: " + why);
    }

    private Optional<Unsubscribed> byOneClick(Source source, ListUnsubscribeOptions offered, DkimVerifier dkim) {
        if (!offered.oneClick()
                || source.account().isLocal()
                || !(uriOf(requireNonNull(offered.link())) instanceof URI link)) {
            return Optional.empty();
        }
        Optional<String> signer = signerOf(source, dkim);
        if (signer.isEmpty()) {
            return Optional.empty();
        }
        ParsedHeaders parsedHeaders = source.mail().envelope();
        String list = parsedHeaders.from() instanceof HeaderAddress from
                ? from.address()
                : requireNonNullElse(parsedHeaders.listId(), signer.get());
        var request = new OneClickUnsubscribeActionKind.Request(source.id(), list, link, signer.get());
        ProposedAction<?> proposed = ProposedAction.of(
                        oneClick, request, source.account().id(), ActionImpact.IRREVERSIBLE)
                .needing(NEEDS)
                .aboutSource(source.id().value());
        return Optional.of(once(Method.ONE_CLICK, source, key -> actions.submit(proposed, key)));
    }

    private Optional<Unsubscribed> byMail(Source source, MailtoUri mail) {
        AccountSettings account = source.account();
        if (!Caller.credential().grant().holds(MailPermissions.SEND)
                || !settings.mcp().toolCategories().contains(ToolCategories.SENDING)
                || account.smtp() == null) {
            return Optional.empty();
        }
        // The list knows the address that it wrote to.
        ParsedHeaders parsedHeaders = source.mail().envelope();
        String from = Stream.concat(parsedHeaders.to().stream(), parsedHeaders.cc().stream())
                .map(HeaderAddress::address)
                .filter(address -> account.ownAddresses().contains(Texts.addressKey(address)))
                .findFirst()
                .orElse(null);
        List<String> to = List.of(mail.address());
        var request = new ComposeRequest(
                account.id(), from, to, null, null, mail.subject(), mail.body(), null, null, false, null, null);
        return Optional.of(once(Method.MAIL, source, key -> {
            var queued = new Outbox.SendRequest(send, composer.compose(request, null), null, null, NEEDS);
            return outbox.queue(queued, key, (transaction, action) -> {});
        }));
    }

    /** The receiving server's own DKIM result comes first, since it needs no DNS lookup. */
    private Optional<String> signerOf(Source source, DkimVerifier dkim) {
        Optional<String> vouched = SenderVerification.trusted(source.mail().authenticationResults(), source.account())
                .flatMap(result -> result.listSigners().stream())
                .findFirst();
        if (vouched.isPresent()) {
            return vouched;
        }
        RawMail raw =
                rawMailStore.load(List.of(source.key())).stream().findFirst().orElseThrow(EmailId::notFound);
        try {
            return dkim.signerOf(raw.bytes(), ListUnsubscribeOptions.SIGNED_HEADERS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A repeat gets the same action, whatever the DNS says by then. */
    private Optional<Unsubscribed> repeated(Method method, Source source) {
        return actions.findByKey(keyOf(method, source)).map(action -> outcomeOf(method, action));
    }

    private Unsubscribed once(Method method, Source source, Function<IdempotencyKey, Action> submit) {
        IdempotencyKey key = keyOf(method, source);
        return outcomeOf(method, actions.findByKey(key).orElseGet(() -> submit.apply(key)));
    }

    /** Gives the first key that is unused, or whose action is pending or may have succeeded. */
    private IdempotencyKey keyOf(Method method, Source source) {
        for (int number = 0; ; number++) {
            IdempotencyKey key =
                    IdempotencyKey.of("unsubscribe", method + source.id().value() + number, source.id());
            Action action = actions.findByKey(key).orElse(null);
            if (action == null
                    || !action.state().hasEnded()
                    || action.state() == ActionState.COMPLETED
                    || action.state() == ActionState.UNKNOWN) {
                return key;
            }
        }
    }

    private Unsubscribed outcomeOf(Method method, Action action) {
        return new Unsubscribed(method, actions.report(actions.awaitOutcome(action)), null, null);
    }

    private static @Nullable URI uriOf(String link) {
        try {
            return Optional.of(new URI(link))
                    .filter(UntrustedUrlFetcher::mayFetch)
                    .orElse(null);
        } catch (URISyntaxException malformed) {
            return null;
        }
    }
}
