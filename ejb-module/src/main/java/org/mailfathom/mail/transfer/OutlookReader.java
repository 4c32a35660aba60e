package org.mailfathom.mail.transfer;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CaseFormat;
import com.google.common.base.Strings;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.mailbox.ImportedMailStore;
import org.mailfathom.mail.outlook.ConvertedMail;
import org.mailfathom.mail.outlook.MsgFile;
import org.mailfathom.mail.outlook.OutlookItem;
import org.mailfathom.mail.outlook.OutlookLimitException;
import org.mailfathom.mail.outlook.PstFile;
import org.mailfathom.mail.outlook.PstFile.Purpose;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.WordTable;

/** Passes the mail of a .msg, PST or OST file to a sink. A damaged item is reported, and the rest is read. */
final class OutlookReader {
    /** Where the mail of a damaged folder goes. */
    private static final String UNNAMED = "Recovered";

    private static final Map<String, Purpose> PURPOSES_BY_NAME = new HashMap<>();

    static {
        for (var language : WordTable.rowsOf(OutlookReader.class, "outlook-folders.txt")) {
            for (Purpose purpose : Purpose.values()) {
                language.get(Texts.word(purpose))
                        .forEach(name -> PURPOSES_BY_NAME.put(WordTable.letters(name), purpose));
            }
        }
    }

    private record Fault(String folder, String cause) {}

    private final MailSourceFile source;
    private final MailSink sink;
    private final Multiset<Fault> faults = LinkedHashMultiset.create();

    private interface ItemSource {
        OutlookItem open() throws IOException;
    }

    OutlookReader(MailSourceFile source, MailSink sink) {
        this.source = source;
        this.sink = sink;
    }

    void readMsg() throws IOException {
        MsgFile file;
        try {
            file = MsgFile.open(source.file());
        } catch (IOException damage) {
            sink.fail("it is damaged");
            return;
        }
        try (file) {
            take(file::item, source.folder());
        }
        faults.forEach(fault -> sink.fail(fault.cause()));
    }

    /** Reads the wanted folders. Of two readings of a file, only one {@code reportsFile}: what is wrong with it as a whole. */
    void readPst(Predicate<String> wanted, boolean reportsFile) throws IOException {
        PstFile file;
        try {
            file = PstFile.open(source.file());
        } catch (IOException unreadable) {
            if (reportsFile) {
                sink.fail(
                        unreadable instanceof OutlookLimitException limit
                                ? String.valueOf(limit.getMessage())
                                : "it is damaged or cut short, or Outlook has it open. Outlook's scanpst.exe repairs such files");
            }
            return;
        }
        try (file) {
            Map<Integer, String> paths = new HashMap<>();
            int damagedPages = file.forEachItem((item, folderId) -> {
                String folder = paths.computeIfAbsent(folderId, id -> pathOf(file.pathOf(id)));
                if (wanted.test(folder)) {
                    take(() -> file.item(item), folder);
                }
            });
            if (reportsFile && damagedPages > 0) {
                sink.fail(
                        "part of its index is damaged, so some items were not found. Outlook's scanpst.exe may recover them");
            }
        }
        faults.forEachEntry((fault, count) ->
                sink.fail(count + (count == 1 ? " item in " : " items in ") + fault.folder() + ": " + fault.cause()));
    }

    private void take(ItemSource stored, String folder) throws IOException {
        OutlookItem.State state;
        ConvertedMail mail;
        try {
            OutlookItem item = stored.open();
            if (item.kind() != OutlookItem.Kind.MAIL) {
                sink.leaveOut(item.kind());
                return;
            }
            state = item.state();
            mail = item.asMime();
        } catch (IOException unreadable) {
            faults.add(new Fault(
                    folder,
                    unreadable instanceof OutlookLimitException limit
                            ? String.valueOf(limit.getMessage())
                            : "it is damaged"));
            return;
        }
        sink.add(mail::writeTo, folder, flagsOf(state), requireNonNullElseGet(state.receivedAt(), source::modifiedAt));
        if (mail.lostAttachments() > 0) {
            faults.add(new Fault(folder, "an attachment is damaged. The rest of the mail was imported"));
        }
    }

    private static MailFlags flagsOf(OutlookItem.State state) {
        return MailSourceFile.flagsOf(
                state.read(),
                state.flagged(),
                Stream.concat(
                                Stream.of(
                                        state.answered() ? MailSourceFile.ANSWERED : "",
                                        state.forwarded() ? MailSourceFile.FORWARDED : ""),
                                state.categories().stream()
                                        .map(name -> name.strip().replaceAll("[\\h,]+", "_")))
                        .collect(joining(" ")));
    }

    private String pathOf(List<PstFile.Level> levels) {
        if (levels.isEmpty()) {
            return MailSourceFile.pathOf(
                    source.folder().isEmpty() ? MoreFiles.getNameWithoutExtension(source.file()) : source.folder());
        }
        var path = new StringBuilder(source.folder());
        for (int depth = 0; depth < levels.size(); depth++) {
            PstFile.Level level = levels.get(depth);
            String name = Strings.isNullOrEmpty(level.name()) ? UNNAMED : level.name();
            Purpose purpose = level.purpose() == null && depth == 0
                    ? PURPOSES_BY_NAME.get(WordTable.letters(name))
                    : level.purpose();
            path.append('/').append(purpose == null ? name : withRole(path.toString(), name, purpose));
        }
        return MailSourceFile.pathOf(path.toString());
    }

    /** An imported folder has its role by its path. So it keeps its name only if that gives it the role. */
    private static String withRole(String parent, String name, Purpose purpose) {
        FolderRole byName = ImportedMailStore.folderAt("", MailSourceFile.pathOf(parent + "/" + name))
                .role();
        return byName == FolderRole.valueOf(purpose.name())
                ? name
                : CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, purpose.name());
    }
}
