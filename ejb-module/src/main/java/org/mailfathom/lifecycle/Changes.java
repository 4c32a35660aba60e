package org.mailfathom.lifecycle;

import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import org.mailfathom.composing.SignatureAction;
import org.mailfathom.composing.TemplateAction;
import org.mailfathom.contacts.BookAction;
import org.mailfathom.contacts.ImportAction;
import org.mailfathom.contacts.ListAction;
import org.mailfathom.contacts.SuppressionAction;
import org.mailfathom.database.Database;
import org.mailfathom.drafts.DraftFiling;
import org.mailfathom.drafts.DraftSendAction;
import org.mailfathom.kernel.Alarms;
import org.mailfathom.kernel.Component;
import org.mailfathom.organize.DeleteAction;
import org.mailfathom.organize.FlagAction;
import org.mailfathom.organize.FolderAction;
import org.mailfathom.organize.MoveAction;
import org.mailfathom.organize.OneClickAction;
import org.mailfathom.outbox.AnswerMarking;
import org.mailfathom.outbox.RescheduleAction;
import org.mailfathom.outbox.SendAction;
import org.mailfathom.outbox.SentFiling;
import org.mailfathom.outreach.CampaignAction;
import org.mailfathom.outreach.CampaignLines;
import org.mailfathom.review.ActionRunner;
import org.mailfathom.review.Kinds;
import org.mailfathom.sorting.RuleAction;
import org.mailfathom.sync.WriteLines;

/** The background work that changes things: the action engine, with every kind of action. */
@Component
public final class Changes {
    /** Less than the engine waits for its threads. */
    private static final Duration AT_STOP = Duration.ofSeconds(8);

    private final ActionRunner runner;
    private final WriteLines lines;
    private final CampaignLines campaignLines;
    private final Alarms alarms;

    @Inject
    public Changes(
            ActionRunner runner,
            WriteLines lines,
            CampaignLines campaignLines,
            Alarms alarms,
            Kinds kinds,
            FlagAction flags,
            MoveAction move,
            DeleteAction delete,
            FolderAction folder,
            OneClickAction oneClick,
            RuleAction rule,
            SendAction send,
            RescheduleAction reschedule,
            SentFiling sentFiling,
            AnswerMarking answerMarking,
            DraftFiling draftFiling,
            DraftSendAction sendDraft,
            SignatureAction signature,
            BookAction contact,
            ListAction list,
            ImportAction importing,
            TemplateAction template,
            SuppressionAction suppression,
            CampaignAction campaign) {
        this.campaignLines = campaignLines;
        this.runner = runner;
        this.lines = lines;
        this.alarms = alarms;
        kinds.register(List.of(
                flags,
                move,
                delete,
                folder,
                oneClick,
                rule,
                send,
                reschedule,
                sentFiling,
                answerMarking,
                draftFiling,
                sendDraft,
                signature,
                contact,
                list,
                importing,
                template,
                suppression,
                campaign));
    }

    /** Gives what a thread is to run. */
    Runnable prepare(ThreadFactory threads, ScheduledExecutorService timer) {
        alarms.use(timer);
        return () -> runner.follow(threads, AT_STOP);
    }

    /** A mail that is going out may finish. What is done over IMAP can be repeated, and is cut short. */
    void stop() {
        runner.stop();
        lines.closeAll();
    }

    void finish(Database closing) {
        lines.closeAll();
        campaignLines.closeAll();
        runner.storeWhatIsLeft(closing);
    }
}
