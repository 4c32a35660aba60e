package org.mailfathom.mail.answering;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.reading.AttachmentTextStore;
import org.mailfathom.mail.search.EmailFilters;
import org.mailfathom.mail.search.EmailRetriever;
import org.mailfathom.mail.search.MirrorFreshness;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.config.ChatSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.ClasspathText;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.models.ModelException;
import org.mailfathom.platform.models.ModelProviderClient;
import org.mailfathom.platform.models.SecretMasker;

/** Answers a question from the caller's mail. The model gets one message of data and no tool, and only its checked quotes count. It takes no transaction, since it waits for the model. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class QuestionAnswering {
    public static final int MAX_QUESTION_LENGTH = 1_000;

    /** Raise it with any change of instructions.txt. The audit records it. */
    static final int INSTRUCTIONS_VERSION = 1;

    private static final String INSTRUCTIONS = ClasspathText.of(QuestionAnswering.class, "instructions.txt");
    private static final String NO_EVIDENCE =
            "There is no evidence in the mail that was found, so this cannot be answered.";
    private static final int MAX_EMAILS = 12;
    private static final int MAX_ANSWER_LENGTH = 10_000;

    /** A low estimate: English has more bytes in a token, but other languages do not. */
    private static final int BYTES_PER_TOKEN = 3;

    /** {@code unverifiedAnswer} is what the model said, where none of its quotes is in the mail. */
    public record Answered(
            String answer,
            List<EmailCitation> citations,
            @Nullable String unverifiedAnswer,
            int emailsRead,
            MirrorFreshness freshness,
            List<String> warnings,
            String notice) {}

    record Message(LocalDate today, String question, List<EmailPromptExcerpt.Shown> emails) {}

    @Inject
    EmailContentStore contents;

    @Inject
    AttachmentTextStore texts;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    EmailRetriever emailRetriever;

    @Inject
    ModelProviderClient provider;

    @Inject
    AnsweringRunRecorder runs;

    @Inject
    Clock clock;

    @Requires(MailPermissions.ASK)
    public Answered ask(String question, @Nullable List<String> accounts, @Nullable List<String> folders) {
        ChatSettings chat = Optional.ofNullable(settings.chat())
                .orElseThrow(() -> Refusal.notFound("This server has no chat model."));
        if (question.isBlank()) {
            throw Refusal.invalidArgument("question is blank.");
        }
        EmailRetriever.Retrieved found =
                emailRetriever.forQuestion(question, EmailFilters.within(accounts, folders), MAX_EMAILS);
        if (found.emails().isEmpty()) {
            runs.end(runs.begin(chat, found, List.of(), 0), "NothingFound", 0, List.of());
            return new Answered(
                    NO_EVIDENCE, List.of(), null, 0, found.freshness(), found.warnings(), EmailSummary.UNTRUSTED);
        }
        return askWithin(chat.contextTokens(), true, chat, question, found);
    }

    /** If the provider cuts the prompt, the question is asked once more, within the tokens that it did read. */
    private Answered askWithin(
            int contextTokens, boolean firstTry, ChatSettings chat, String question, EmailRetriever.Retrieved found) {
        int promptTokens = contextTokens - Math.min(chat.maxAnswerTokens(), contextTokens / 4);
        PromptExcerpts fitted = PromptExcerpts.of(
                database,
                contents,
                texts,
                found,
                promptTokens * BYTES_PER_TOKEN - bytesOf(messageOf(question, List.of())));
        List<EmailPromptExcerpt> excerpts = fitted.list();
        if (excerpts.isEmpty()) {
            throw contextTooSmall();
        }
        String message = messageOf(question, excerpts);
        int tokens = bytesOf(message) / BYTES_PER_TOKEN + chat.maxAnswerTokens();
        long run = runs.begin(
                chat,
                found,
                Lists.transform(excerpts, excerpt -> excerpt.email().key()),
                tokens);
        try {
            ModelProviderClient.Completion completion =
                    provider.complete(chat.endpoint(), INSTRUCTIONS, message, chat.maxAnswerTokens());
            tokens = completion.tokens() > 0 ? completion.tokens() : tokens;
            if (completion.cutTo() > 0) {
                runs.end(run, "PromptCut", tokens, List.of());
                if (!firstTry) {
                    throw contextTooSmall();
                }
                return askWithin(completion.cutTo(), false, chat, question, found);
            }
            ChatModelReply reply = ChatModelReply.of(completion.text());
            List<EmailCitation> citations = reply.citationsFrom(excerpts);
            runs.end(run, citations.isEmpty() ? "NoEvidence" : "Answered", tokens, citations);
            List<String> warnings = new ArrayList<>(found.warnings());
            if (fitted.reduced()) {
                warnings.add(
                        "The model's context of " + contextTokens
                                + " tokens held only a part of the mail that was found. The operator can give the model a larger one, and name its size as chat.contextTokens.");
            }
            return answered(reply, citations, excerpts.size(), found.freshness(), warnings);
        } catch (ModelException exception) {
            runs.end(run, Texts.title(exception.kind()), exception.kind().mayBeBilled() ? tokens : 0, List.of());
            throw Refusal.of(
                    Refusal.Code.PROVIDER_FAILED,
                    exception.getMessage()
                            + (exception.retryAfter().isZero()
                                    ? " Try again later"
                                    : " Try again in " + exception.retryAfter().toSeconds() + " s")
                            + ", or use search_emails.");
        }
    }

    private String messageOf(String question, List<EmailPromptExcerpt> excerpts) {
        return Json.of(new Message(
                LocalDate.ofInstant(clock.instant(), settings.server().timeZone()),
                SecretMasker.mask(question),
                Lists.transform(excerpts, EmailPromptExcerpt::shown)));
    }

    /** The size of the whole prompt with this message. */
    private static int bytesOf(String message) {
        return (INSTRUCTIONS + message).getBytes(UTF_8).length;
    }

    private static Refusal contextTooSmall() {
        return Refusal.of(
                Refusal.Code.PROVIDER_FAILED,
                "The model's context is too small for the question and its mail. Use search_emails. The operator can give the model a larger one, and name its size as chat.contextTokens.");
    }

    private static Answered answered(
            ChatModelReply reply,
            List<EmailCitation> citations,
            int emailsRead,
            MirrorFreshness freshness,
            List<String> warnings) {
        ResultBudget budget = ResultBudget.ofOneResult();
        String said = new ResultBudget(MAX_ANSWER_LENGTH).take(UntrustedTextCleaner.cleanAndTidy(reply.answer()), 0);
        if (said.length() < UntrustedTextCleaner.cleanAndTidy(reply.answer()).length()) {
            warnings.add("The answer was cut. Ask a narrower question.");
        }
        if (citations.size() < reply.claims().size()) {
            warnings.add(
                    (reply.claims().size() - citations.size())
                            + " of the model's quotes are not in the mail, and were dropped. Trust only what the citations show.");
        }
        budget.spend(List.of(said, warnings));
        return new Answered(
                citations.isEmpty() ? NO_EVIDENCE : said,
                budget.take(citations.stream().distinct().toList()),
                citations.isEmpty() ? said : null,
                emailsRead,
                freshness,
                warnings,
                EmailSummary.UNTRUSTED);
    }
}
