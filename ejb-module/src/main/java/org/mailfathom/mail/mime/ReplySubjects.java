package org.mailfathom.mail.mime;

/** Makes the subject of a reply or a forward. It adds no prefix if there is one already, in any known language. */
public final class ReplySubjects {
    private ReplySubjects() {}

    public static String ofReply(String subject) {
        boolean prefixed = subject.startsWith("Re:") || SubjectLine.of(subject).kind() == SubjectLine.Kind.REPLY;
        return prefixed ? subject : ("Re: " + subject).strip();
    }

    public static boolean isForward(String subject) {
        return SubjectLine.of(subject).mayBeForward();
    }

    public static String ofForward(String subject) {
        return isForward(subject) ? subject : ("Fwd: " + subject).strip();
    }
}
