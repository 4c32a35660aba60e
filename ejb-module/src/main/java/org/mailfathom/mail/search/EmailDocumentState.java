package org.mailfathom.mail.search;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.mailbox.Placement;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.search.index.DocumentStateQuery;
import org.mailfathom.platform.search.index.MutableDocumentFields;
import org.mailfathom.platform.search.index.SearchIndexReader;

/**
 * Where an email lies, and its flags. A move changes only this in the index.
 *
 * @param keywords in the form in which they are compared
 */
record EmailDocumentState(boolean seen, boolean flagged, List<Long> folderIds, List<String> keywords)
        implements MutableDocumentFields {
    private static final String SEEN_MARK = "seen";
    private static final String FLAGGED_MARK = "flagged";
    private static final String FOLDER_MARK = "in ";
    private static final String KEYWORD_MARK = "keyword ";

    static final Query SEEN = withAnyMark(Set.of(SEEN_MARK));
    static final Query FLAGGED = withAnyMark(Set.of(FLAGGED_MARK));

    static Query inFolders(Collection<Folder> folders) {
        return inFoldersWithIds(folders.stream().map(Folder::id).toList());
    }

    static Query inFoldersWithIds(Collection<Long> ids) {
        return ids.isEmpty()
                ? new MatchNoDocsQuery()
                : withAnyMark(ids.stream().map(id -> FOLDER_MARK + id).collect(toSet()));
    }

    static Query withKeyword(String keyword) {
        return withAnyMark(Set.of(KEYWORD_MARK + Texts.caseless(keyword)));
    }

    static EmailDocumentState of(VisibleEmail email) {
        return of(email.flags(), email.folderPaths().keySet().stream());
    }

    /** Of one that is visible. */
    static EmailDocumentState of(EmailPlacements email) {
        return of(email.shown());
    }

    /** From the placements that tools may see, of which there is at least one. */
    static EmailDocumentState of(List<Placement> shown) {
        return of(
                shown.stream().map(Placement::flags).reduce(MailFlags::plus).orElseThrow(),
                shown.stream().map(Placement::folderId));
    }

    static EmailDocumentState read(SearchIndexReader.Values match) throws IOException {
        return (EmailDocumentState) match.state(EmailDocumentState::unpack);
    }

    @Override
    public List<String> marks() {
        return Streams.concat(
                        Stream.of(SEEN_MARK).filter(unused -> seen),
                        Stream.of(FLAGGED_MARK).filter(unused -> flagged),
                        folderIds.stream().map(id -> FOLDER_MARK + id),
                        keywords.stream().map(KEYWORD_MARK::concat))
                .toList();
    }

    /** As in {@code "10;3 17;todo"}. A keyword holds no space. */
    @Override
    public String packed() {
        return (seen ? "1" : "0") + (flagged ? "1;" : "0;") + Joiner.on(' ').join(folderIds) + ";"
                + String.join(" ", keywords);
    }

    private static EmailDocumentState unpack(String packed) {
        List<String> parts = Splitter.on(';').limit(3).splitToList(packed);
        Splitter words = Splitter.on(' ').omitEmptyStrings();
        return new EmailDocumentState(
                parts.getFirst().charAt(0) == '1',
                parts.getFirst().charAt(1) == '1',
                words.splitToStream(parts.get(1)).map(Long::valueOf).toList(),
                words.splitToList(parts.getLast()));
    }

    private static EmailDocumentState of(MailFlags flags, Stream<Long> folderIds) {
        return new EmailDocumentState(
                flags.seen(),
                flags.flagged(),
                folderIds.distinct().toList(),
                flags.keywords().stream().map(Texts::caseless).toList());
    }

    private static Query withAnyMark(Set<String> marks) {
        return new DocumentStateQuery(marks, EmailDocumentState::unpack);
    }
}
