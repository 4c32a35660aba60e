package org.mailfathom.contacts;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.mailfathom.imap.FolderRole;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mime.Address;
import org.mailfathom.mime.Envelope;

/** Whom one email shows its account's owner to be in correspondence with. */
final class Correspondents {
    /** With more, a mail is a circular. */
    private static final int MOST_RECIPIENTS = 16;

    /** RFC 2142's mailboxes, and the usual names of those that nobody reads. */
    private static final Pattern NOBODY = Pattern.compile(
            "(.*[._+-])?(no[._-]?reply|do[._-]?not[._-]?reply|bounces?|unsubscribe|request)([._+-].*)?"
                    + "|(abuse|admin|alerts?|billing|hostmaster|info|mailer-daemon|marketing|news|newsletter|noc|notifications?|postmaster|root|sales|security|support|webmaster)(\\+.*)?");

    /** {@code writtenTo} is false for somebody who only wrote. */
    record Seen(Address address, boolean writtenTo) {}

    private Correspondents() {}

    static List<Seen> in(Envelope envelope, List<Folder> folders, FolderTree tree) {
        // A view holds drafts too, so the other folders decide where there are any.
        List<Folder> own = folders.stream().filter(folder -> !folder.isView()).toList();
        List<Folder> telling = (own.isEmpty() ? folders : own)
                .stream()
                        .filter(folder -> !tree.discards(folder) && folder.role() != FolderRole.DRAFTS)
                        .toList();
        if (telling.isEmpty() || envelope.automatic()) {
            return List.of();
        }
        Stream<Seen> seen = telling.stream().anyMatch(folder -> folder.role() == FolderRole.SENT)
                ? envelope.to().stream()
                        .filter(unused -> envelope.to().size() <= MOST_RECIPIENTS)
                        .map(to -> new Seen(to, true))
                : Optional.ofNullable(envelope.from()).stream().map(from -> new Seen(from, false));
        return seen.filter(somebody -> isPerson(somebody.address().address())).toList();
    }

    private static boolean isPerson(String address) {
        return Person.isAddress(address)
                && !NOBODY.matcher(Texts.caseless(address.substring(0, address.indexOf('@'))))
                        .matches();
    }
}
