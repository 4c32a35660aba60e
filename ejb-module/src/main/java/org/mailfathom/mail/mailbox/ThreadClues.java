package org.mailfathom.mail.mailbox;

import java.util.stream.IntStream;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.SubjectLine;
import org.mailfathom.mail.mime.ThreadIndex;

/**
 * What a reply that names no parent is brought together with its parent by. Digests are stored, and 0 stands for none.
 *
 * @param unlinkedReply the mail is such a reply
 */
record ThreadClues(int subjectDigest, int conversationDigest, boolean unlinkedReply) {
    static ThreadClues of(ParsedHeaders headers) {
        SubjectLine subject = SubjectLine.of(headers.subject());
        ThreadIndex index = headers.threadIndex();
        boolean reply = (subject.mayBeReply() && !subject.topic().isEmpty()) || (index != null && index.depth() > 0);
        return new ThreadClues(
                subject.topic().isEmpty() ? 0 : subject.topic().hashCode() | 1,
                index == null ? 0 : Long.hashCode(index.conversation()) | 1,
                reply && !headers.namesParent());
    }

    /** The surer one first. */
    IntStream digests() {
        return IntStream.of(conversationDigest, subjectDigest).filter(digest -> digest != 0);
    }
}
