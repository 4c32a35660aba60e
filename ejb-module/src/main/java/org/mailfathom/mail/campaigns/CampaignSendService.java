package org.mailfathom.mail.campaigns;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.compose.ComposeRequest;
import org.mailfathom.mail.compose.MailMerge;
import org.mailfathom.mail.compose.MessageComposer;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.contacts.CampaignAddresseeFinder;
import org.mailfathom.mail.contacts.Contact;
import org.mailfathom.mail.contacts.ContactList;
import org.mailfathom.mail.outbox.DeliveryRecorder;
import org.mailfathom.mail.outbox.Outbox;
import org.mailfathom.mail.outbox.SendingPolicy;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionChunkPlan;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.actions.IdempotencyKey;
import org.mailfathom.platform.actions.ProposedAction;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Transaction;

/**
 * Queues a mail to everybody on a list. It has no transaction of its own, because it reads the list a page at a time, and
 * the campaign is on the disk before the call returns.
 */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class CampaignSendService {
    private static final int MAX_OPEN = 50;

    /**
     * What is to be sent, and to whom.
     *
     * @param writing the account, the sender, the files, and with no template the subject and the bodies
     * @param language for everybody, in place of each person's own
     * @param earlierActionId a campaign whose people this one leaves out
     */
    public record Request(
            ComposeRequest writing,
            String listId,
            @Nullable String templateId,
            @Nullable String language,
            Map<String, String> variables,
            @Nullable ActionId earlierActionId,
            @Nullable String sendAt) {
        public Request {
            // The digest of a repeated request must not depend on their order.
            variables = new TreeMap<>(variables);
        }
    }

    /** {@code recipientCount} is without those who were left out from the start. */
    public record Accepted(
            @JsonUnwrapped ActionReport action, @Nullable Integer recipientCount, int mailsPerHour) {}

    @Inject
    Settings settings;

    @Inject
    MessageComposer composer;

    @Inject
    Outbox outbox;

    @Inject
    ActionEngine actions;

    @Inject
    CampaignActionKind kind;

    @Inject
    UnsubscribeTickets tickets;

    @Inject
    CampaignAddresseeFinder finder;

    @Inject
    CampaignRecipientRepository recipients;

    @Requires(MailPermissions.CAMPAIGNS_SEND)
    public Accepted send(Request request, String idempotencyKey) {
        Caller.credential().require(MailPermissions.SEND);
        Caller.credential().require(MailPermissions.AUDIENCE_READ);
        IdempotencyKey key = IdempotencyKey.of("campaign", idempotencyKey, request);
        Action action = actions.findByKey(key).orElseGet(() -> freeze(request, key));
        return new Accepted(
                actions.report(action),
                actions.frozen(action, Campaign.class).map(Campaign::people).orElse(null),
                new SendingPolicy(MailSettings.of(settings)
                                .account(action.request().resourceId()))
                        .campaignShare());
    }

    private Action freeze(Request request, IdempotencyKey key) {
        Instant time = request.sendAt() == null ? null : outbox.parseSendAt(request.sendAt());
        MailMerge merge = composer.composeMailMerge(request.writing(), request.templateId(), request.variables());
        var policy = new SendingPolicy(MailSettings.of(settings).account(merge.accountId()));
        if (policy.refusalOf(merge).orElse(null) instanceof Refusal refusal) {
            throw refusal;
        }
        String member = Caller.credential().member();
        ContactList list = finder.list(member, request.listId());
        var audience = new CampaignAudienceBuilder(
                merge, request.language(), policy.account(), reachedBy(request.earlierActionId()), tickets);
        List<CampaignAddresseeFinder.Addressee> page = List.of();
        do {
            Contact last = page.isEmpty() ? null : page.getLast().contact();
            page = finder.page(member, merge.accountId(), list.listId(), last, ActionChunkPlan.CHUNK_SIZE);
            page.forEach(audience::add);
        } while (!page.isEmpty());
        var proposed = ProposedAction.of(kind, audience.build(list), merge.accountId(), ActionImpact.IRREVERSIBLE)
                .needing(permissionsFor(merge, time != null))
                .withItems(audience.size())
                .scheduledFor(time)
                .withFiles(Lists.transform(merge.files(), AttachedFile::content))
                .withPlan(new ActionChunkPlan(List.of(), audience.exclusions()));
        return actions.submit(proposed, key, (transaction, action) -> {
            makeRoom(transaction);
            audience.store(new DeliveryRecorder(transaction, action.request(), action.changedAt()));
        });
    }

    private Set<String> reachedBy(@Nullable ActionId earlier) {
        if (earlier == null) {
            return Set.of();
        }
        Action action = actions.find(earlier)
                .filter(found -> DeliveryHistory.mayRead(
                        found,
                        Caller.credential().member(),
                        MailScope.ofCaller().accounts()))
                .orElseThrow(ActionId::notFound);
        // Its deliveries may have been deleted, and with them whom it left out because of a still earlier one.
        if (action.state().hasEnded()
                && !action.hasBegun()
                && action.counts().failed() + action.counts().unknown() == 0) {
            throw Refusal.invalidArgument(
                    "That campaign sent nothing. Leave earlierActionId out, or name the one before it.");
        }
        return recipients.reachedBy(action);
    }

    /** Limits the open campaigns, and deletes the deliveries of those that ended before any mail was tried. */
    private static void makeRoom(Transaction transaction) {
        String member = Caller.credential().member();
        String theirs = " from action where lane = 'CAMPAIGN' and member_name = ? and due_at is ";
        if (transaction.numbers("select count(*)" + theirs + "not null", member).getFirst() > MAX_OPEN) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED,
                    MAX_OPEN + " campaigns of this member are waiting or under way. Wait for some, or cancel them.");
        }
        transaction.update(
                "delete from delivery where action_id = any(?)",
                transaction.list(
                        "select id" + theirs + "null and begun_at is null and failed + uncertain = 0",
                        row -> row.getString(1),
                        member));
    }

    private static List<String> permissionsFor(MailMerge merge, boolean scheduled) {
        List<String> needs =
                Lists.newArrayList(MailPermissions.CAMPAIGNS_SEND, MailPermissions.SEND, MailPermissions.AUDIENCE_READ);
        if (merge.usesATemplate()) {
            needs.add(MailPermissions.TEMPLATES_READ);
        }
        if (merge.fromStoredMail()) {
            needs.add(MailPermissions.MAIL_READ);
        }
        if (scheduled) {
            needs.add(MailPermissions.SCHEDULE_WRITE);
        }
        return needs;
    }
}
