package org.mailfathom.mail.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ComparisonChain;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.mime.ReplySubjects;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.search.index.IndexDocument;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.SearchIndexReader;

/**
 * The newest email that a person wrote in each conversation, by who wrote it. A conversation is a thread, except that
 * the owner's forward to somebody new begins another, which the answers to it belong to.
 *
 * @param theirs the keys of those from somebody else that are not list mail
 * @param mine the keys of those from the owner
 */
record LastEmailPerConversation(List<Long> theirs, List<Long> mine) {
    // The bits of EmailDocument.KIND.
    private static final int BULK = 1;
    private static final int MACHINE_WRITTEN = 2;
    private static final int FORWARD = 4;

    private static final long NO_ID = 0;
    private static final long FIRST_CONVERSATION = -1;

    private static final Comparator<Message> BY_THREAD_AND_TIME = (one, other) -> ComparisonChain.start()
            .compare(one.thread(), other.thread())
            .compare(one.receivedAt(), other.receivedAt())
            .compare(one.key(), other.key())
            .result();

    private static final List<String> FIELDS = List.of(
            IndexFields.KEY,
            EmailDocument.THREAD,
            IndexFields.TIME,
            EmailDocument.SENDER,
            EmailDocument.FIRST_RECIPIENT,
            EmailDocument.KIND,
            EmailDocument.MESSAGE_HASH,
            EmailDocument.PARENT_HASH);

    /** {@code correspondent} is the sender, or the first recipient of the owner's own mail. */
    private record Message(
            long thread,
            long key,
            long receivedAt,
            boolean mine,
            String correspondent,
            long kind,
            long id,
            long parentId) {
        boolean is(int bit) {
            return (kind & bit) != 0;
        }
    }

    /** Gives the index what {@link #among} reads of an email, beside its key, thread, time and sender. */
    static void write(IndexDocument document, ParsedMail mail) {
        ParsedHeaders parsedHeaders = mail.envelope();
        document.number(
                EmailDocument.KIND,
                (parsedHeaders.automatic() ? BULK : 0)
                        | (mail.traits().machineWritten() ? MACHINE_WRITTEN : 0)
                        | (ReplySubjects.isForward(parsedHeaders.subject()) ? FORWARD : 0));
        document.number(EmailDocument.MESSAGE_HASH, hashOf(parsedHeaders.messageId()));
        document.number(
                EmailDocument.PARENT_HASH,
                hashOf(
                        parsedHeaders.inReplyTo() != null
                                ? parsedHeaders.inReplyTo()
                                : Iterables.getLast(parsedHeaders.references(), "")));
        if (!parsedHeaders.to().isEmpty()) {
            document.name(
                    EmailDocument.FIRST_RECIPIENT,
                    Texts.addressKey(parsedHeaders.to().getFirst().address()));
        }
    }

    static LastEmailPerConversation among(SearchIndexReader reader, Query emails, Set<String> ownAddresses)
            throws IOException {
        List<Message> messages = new ArrayList<>();
        reader.visit(emails, FIELDS, match -> {
            String sender = match.name(EmailDocument.SENDER).orElse("");
            boolean mine = ownAddresses.contains(sender);
            messages.add(new Message(
                    match.number(EmailDocument.THREAD),
                    match.number(IndexFields.KEY),
                    match.number(IndexFields.TIME),
                    mine,
                    mine ? match.name(EmailDocument.FIRST_RECIPIENT).orElse("") : sender,
                    match.number(EmailDocument.KIND),
                    match.number(EmailDocument.MESSAGE_HASH),
                    match.number(EmailDocument.PARENT_HASH)));
        });
        messages.sort(BY_THREAD_AND_TIME);
        List<Message> newest = new ArrayList<>();
        for (int start = 0, end = 1; end <= messages.size(); end++) {
            if (end == messages.size()
                    || messages.get(end).thread() != messages.get(start).thread()) {
                newest.addAll(newestOfEachConversation(messages.subList(start, end)));
                start = end;
            }
        }
        return new LastEmailPerConversation(
                newest.stream()
                        .filter(last -> !last.mine() && !last.is(BULK))
                        .map(Message::key)
                        .toList(),
                newest.stream().filter(Message::mine).map(Message::key).toList());
    }

    private static Collection<Message> newestOfEachConversation(List<Message> thread) {
        if (thread.size() == 1) {
            return thread.getFirst().is(MACHINE_WRITTEN) ? List.of() : thread;
        }
        Map<Long, Long> conversationById = new HashMap<>();
        Map<String, Long> conversationByCorrespondent = new HashMap<>();
        Map<Long, Message> newest = new HashMap<>();
        for (Message message : thread) {
            long conversation = message.mine() && message.is(FORWARD)
                    ? conversationByCorrespondent.getOrDefault(message.correspondent(), message.key())
                    : conversationById.getOrDefault(
                            message.parentId(),
                            // A provider may have given the parent another id on its way out.
                            conversationByCorrespondent.getOrDefault(message.correspondent(), FIRST_CONVERSATION));
            if (message.id() != NO_ID) {
                conversationById.put(message.id(), conversation);
            }
            if (!message.is(MACHINE_WRITTEN)) {
                conversationByCorrespondent.put(message.correspondent(), conversation);
                newest.put(conversation, message);
            }
        }
        return newest.values();
    }

    private static long hashOf(@Nullable String messageId) {
        return messageId == null || messageId.isEmpty()
                ? NO_ID
                : Hashing.murmur3_128().hashString(messageId, UTF_8).asLong();
    }
}
