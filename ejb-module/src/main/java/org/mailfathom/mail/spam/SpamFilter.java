package org.mailfathom.mail.spam;

import com.google.common.collect.Lists;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.config.SpamSettings;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.mailbox.Placement;
import org.mailfathom.mail.mailbox.RawMail;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.mailbox.SpamVerdictRepository;
import org.mailfathom.mail.mailbox.SpamVerdictRepository.Entry;
import org.mailfathom.mail.mailbox.SpamVerdictRepository.Finding;
import org.mailfathom.mail.mailbox.SpamVerdictRepository.Verdict;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.mime.ProviderSpamVerdict;
import org.mailfathom.mail.organize.EmailsToChange;
import org.mailfathom.mail.organize.FlagActionKind;
import org.mailfathom.mail.organize.FlagChange;
import org.mailfathom.mail.organize.MoveActionKind;
import org.mailfathom.platform.access.Requester;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.ProposedAction;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Classifies mail by its folder, by its provider's headers, and by SpamAssassin unless those already say spam. */
@Component
public class SpamFilter {
    private static final Logger LOG = Logger.getLogger(SpamFilter.class.getName());
    static final String SPAMD_FAILED = "spamd_failed";

    /** {@code toFile} is the spam that lies outside Junk, and that its owner has never taken out of there. */
    public record Verdicts(Map<Long, Entry> entries, List<Long> toFile) {
        public static final Verdicts NOTHING = new Verdicts(Map.of(), List.of());

        public boolean isSpam(long key) {
            return entries.get(key) instanceof Entry entry && entry.finding().verdict() == Verdict.SPAM;
        }
    }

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
    FlagActionKind flags;

    @Inject
    MoveActionKind moves;

    @Inject
    ScheduledExecutorService timer;

    @Inject
    Clock clock;

    /**
     * Classifies the emails that have a placement which meets {@code where}, and stores nothing. After one failure, spamd is not
     * asked about the rest.
     */
    public Verdicts classify(
            List<EmailPlacements> emails, Predicate<Placement> where, boolean mayScan, Predicate<Entry> isCurrent) {
        SpamSettings spam = MailSettings.of(settings).spam();
        List<Long> keys = Lists.transform(emails, EmailPlacements::key);
        Map<Long, Entry> earlier = database.call(transaction -> new SpamVerdictRepository(transaction).of(keys));
        Set<Long> rescued = database.call(transaction -> new SpamVerdictRepository(transaction).takenOutOfJunk(keys));
        Map<Long, Supplier<ParsedMail>> mails = database.call(transaction -> contents.parsed(transaction, keys));
        Map<Long, Entry> entries = new LinkedHashMap<>();
        List<Long> toFile = new ArrayList<>();
        boolean scans = mayScan;
        for (EmailPlacements email : emails) {
            if (!(email.shown().stream().filter(where).findFirst().orElse(null) instanceof Placement placement)
                    || !(mails.get(email.key()) instanceof Supplier<ParsedMail> mail)) {
                continue;
            }
            boolean inJunk = email.shown().stream().anyMatch(one -> one.role() == FolderRole.JUNK);
            Entry entry = earlier.get(email.key());
            if (entry == null || !isCurrent.test(entry)) {
                Finding finding = inJunk
                        ? new Finding(Verdict.SPAM, "JunkFolder", null, null, List.of())
                        : rescued.contains(email.key()) || isMarkedNotJunk(email)
                                ? new Finding(Verdict.NOT_SPAM, "Owner", null, null, List.of())
                                : byContent(email.key(), mail.get().traits().spamMark(), spam.spamd(), scans);
                scans &= !finding.signals().contains(SPAMD_FAILED);
                entry = new Entry(
                        email.key(),
                        placement.folderId(),
                        finding,
                        spam.profile(),
                        clock.instant(),
                        entry == null ? List.of() : entry.actions());
            }
            entries.put(email.key(), entry);
            if (entry.finding().verdict() == Verdict.SPAM
                    && !inJunk
                    && !rescued.contains(email.key())
                    && !isMarkedNotJunk(email)) {
                toFile.add(email.key());
            }
        }
        return new Verdicts(entries, toFile);
    }

    /** Stores the verdicts. With {@code apply}, it also files or marks the spam as configured, and returns how many emails that concerns. */
    public int store(Transaction transaction, String accountId, Verdicts verdicts, boolean apply) {
        List<Long> keys = apply ? verdicts.toFile() : List.of();
        var requester = new Requester(
                "spam filter",
                null,
                MailSettings.of(settings).account(accountId).member());
        List<ActionId> asked = proposals(accountId, keys).stream()
                .map(proposed -> actions.enqueue(
                                transaction,
                                requester,
                                proposed.withImpact(ActionImpact.NONE).needing(List.of()),
                                null)
                        .id())
                .toList();
        new SpamVerdictRepository(transaction)
                .store(
                        accountId,
                        verdicts.entries().values().stream()
                                .map(entry -> asked.isEmpty() || !keys.contains(entry.key())
                                        ? entry
                                        : new Entry(
                                                entry.key(),
                                                entry.folderId(),
                                                entry.finding(),
                                                entry.profile(),
                                                entry.evaluatedAt(),
                                                asked))
                                .toList());
        return asked.isEmpty() ? 0 : keys.size();
    }

    private List<ProposedAction<?>> proposals(String accountId, List<Long> keys) {
        SpamSettings spam = MailSettings.of(settings).spam();
        EmailsToChange change = EmailsToChange.picked(
                accountId, keys, Set.of(), List.of(ReviewContent.Fact.of("Because", "Judged to be spam")));
        List<ProposedAction<?>> proposals = new ArrayList<>();
        if (spam.markRead() && !keys.isEmpty()) {
            proposals.add(flags.propose(change, new FlagChange(true, null, null, List.of())));
        }
        if (spam.moveToJunk() && !keys.isEmpty()) {
            if (moves.obstacleTo("role:junk", List.of(accountId)).isEmpty()) {
                proposals.add(moves.propose(change, "role:junk", false));
            } else {
                LOG.warning(
                        "Spam stays where it is: the account " + accountId + " has no junk folder that tools may use");
            }
        }
        return proposals;
    }

    /** Thunderbird and Apple Mail set these keywords on what their user says is not junk. */
    private static boolean isMarkedNotJunk(EmailPlacements email) {
        return email.shown().stream()
                .flatMap(placement -> placement.flags().keywords().stream())
                .anyMatch(keyword -> keyword.matches("(?i)\\$?No[tn]Junk"));
    }

    private Finding byContent(
            long key, @Nullable ProviderSpamVerdict verdict, SpamSettings.@Nullable Spamd spamd, boolean scans) {
        Finding byHeaders = verdict == null
                ? new Finding(Verdict.UNDETERMINED, "Nothing", null, null, List.of())
                : new Finding(
                        verdict.spam() ? Verdict.SPAM : Verdict.NOT_SPAM,
                        "ProviderHeader",
                        verdict.score(),
                        verdict.threshold(),
                        List.of(verdict.header()));
        if (spamd == null || byHeaders.verdict() == Verdict.SPAM) {
            return byHeaders;
        }
        try {
            for (RawMail mail : scans ? rawMailStore.load(List.of(key)) : List.<RawMail>of()) {
                return mail.sizeBytes() > spamd.largestBytes()
                        ? withSignal(byHeaders, "too_large_for_spamd")
                        : new SpamdClient(spamd, timer).check(mail.bytes().read());
            }
        } catch (IOException e) {
            LOG.warning("spamd gave no verdict, so the verdict of the headers stands: " + e);
        }
        return withSignal(byHeaders, SPAMD_FAILED);
    }

    private static Finding withSignal(Finding finding, String signal) {
        return new Finding(
                finding.verdict(),
                finding.decidedBy(),
                finding.score(),
                finding.threshold(),
                Stream.concat(finding.signals().stream(), Stream.of(signal)).toList());
    }
}
