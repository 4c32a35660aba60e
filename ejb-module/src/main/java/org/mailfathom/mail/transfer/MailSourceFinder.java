package org.mailfathom.mail.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.angus.mail.imap.protocol.BASE64MailboxDecoder;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.outlook.MsgFile;
import org.mailfathom.mail.outlook.PstFile;
import org.mailfathom.platform.core.Texts;

/**
 * Finds the mbox files, Maildirs, Outlook files and single mails under a path by their content, and names their folders after the
 * directories.
 */
public final class MailSourceFinder {
    private static final int MAX_DEPTH = 50;
    private static final int MAX_SNIFFED_HEADERS = 200;
    private static final int SIGNATURE_BYTES = 8;
    private static final Pattern MBOX_SUFFIX = Pattern.compile("(?i)\\.(mbox|mbx|sbd)$");
    private static final Pattern MAIL_HEADER =
            Pattern.compile("(?i)(from|date|received|message-id|return-path|delivered-to|mime-version):");
    private static final Pattern ARCHIVE = Pattern.compile("(?i).*\\.(zip|tgz|gz|tar|bz2|xz|zst|7z)");
    private static final Pattern OTHER_FORMAT = Pattern.compile("(?i).*\\.(olm|dbx|nsf)");
    private static final Pattern OUTLOOK_FILE = Pattern.compile("(?i).*\\.(pst|ost|msg)");
    private static final Pattern APPLE_MAILBOX = Pattern.compile("(?i)(.+)\\.(imap)?mbox");

    private static final Pattern KMAIL_FOLDERS = Pattern.compile("^\\.(.+)\\.directory$");

    /** The flags in a Maildir file's name. Where a name cannot hold a colon, programs write ; or ! for it. */
    private static final Pattern MAILDIR_INFO = Pattern.compile("[:;!]2,([A-Za-z]*)$");

    /** What mail programs keep beside the mail. */
    private static final Pattern METADATA_FILE = Pattern.compile(
            "(?i).*\\.(msf|dat|plist|json|emlxpart)|\\.DS_Store|\\._.*|table_of_contents|dovecot.*|courier.*|maildir(folder|size)|\\.?subscriptions|\\.uidvalidity|\\.mbsyncstate.*|\\.mh_sequences");

    /** A file or directory that may hold mail and was not read. {@code failed} means that this is an error. */
    public record SkippedFile(String file, String reason, boolean failed) {}

    private final List<MailSourceFile> sources = new ArrayList<>();
    private final List<SkippedFile> skipped = new ArrayList<>();
    private final Set<Path> visited = new HashSet<>();
    private Path root = Path.of("");
    private @Nullable String rootFolder;

    /**
     * {@code folder} replaces the folder name that the path would give, and becomes the parent of the folders in it.
     */
    public void search(Path path, @Nullable String folder) throws IOException {
        Path named = path.toAbsolutePath().normalize();
        root = named;
        rootFolder = folder;
        if (Files.isDirectory(named)) {
            scanDirectory(named, requireNonNullElse(folder, rootFolderName(named)), requireNonNullElse(folder, ""), 0);
        } else {
            scanFile(named, requireNonNullElse(folder, "INBOX"), requireNonNullElse(folder, nameOf(named)), true);
        }
    }

    public List<MailSourceFile> sources() {
        return sources;
    }

    public List<SkippedFile> skipped() {
        return skipped;
    }

    /** Mail directly in the directory goes to {@code folderOfMail}. The folders in it go under {@code parentFolder}. */
    private void scanDirectory(Path directory, String folderOfMail, String parentFolder, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            skipped.add(new SkippedFile(
                    directory.toString(), "it lies more than " + MAX_DEPTH + " directories deep", true));
            return;
        }
        if (!visited.add(directory.toRealPath())) {
            return;
        }
        boolean maildir = isMaildir(directory);
        for (Path entry : entriesOf(directory)) {
            String name = String.valueOf(entry.getFileName());
            if (maildir && name.matches("cur|new|tmp")) {
                if (!name.equals("tmp")) {
                    scanMaildir(entry, folderOfMail);
                }
            } else if (Files.isDirectory(entry)) {
                if (isAppleMailsOwn(entry)) {
                    continue;
                }
                if (!name.startsWith(".")
                        || isMaildir(entry)
                        || KMAIL_FOLDERS.matcher(name).matches()) {
                    String path = parentFolder + "/" + nameOf(entry);
                    scanDirectory(entry, path, path, depth + 1);
                } else {
                    skipped.add(
                            new SkippedFile(entry.toString(), "it is a hidden directory. Name it to import it", false));
                }
            } else {
                // Apple Mail exports Name.mbox/mbox.
                boolean appleExport = name.equals("mbox")
                        && MBOX_SUFFIX.matcher(directory.toString()).find();
                scanFile(entry, folderOfMail, appleExport ? folderOfMail : parentFolder + "/" + nameOf(entry), false);
            }
        }
    }

    private void scanMaildir(Path directory, String folder) throws IOException {
        Path names = directory.resolveSibling("dovecot-keywords");
        Map<Character, String> keywords =
                new HashMap<>(Map.of('R', MailSourceFile.ANSWERED, 'P', MailSourceFile.FORWARDED));
        for (String line : Files.isRegularFile(names)
                ? new String(Files.readAllBytes(names), UTF_8).lines().toList()
                : List.<String>of()) {
            if (line.matches("\\d\\d? \\S+")) {
                keywords.put(
                        (char) ('a' + Integer.parseInt(line.replaceFirst(" .*", ""))), line.replaceFirst("\\d+ ", ""));
            }
        }
        String path = MailSourceFile.pathOf(folder);
        for (Path file : entriesOf(directory)) {
            String name = String.valueOf(file.getFileName());
            if (!name.startsWith(".") && Files.isRegularFile(file)) {

                Matcher info = MAILDIR_INFO.matcher(name);
                MailFlags flags = !info.find()
                        ? null
                        : MailSourceFile.flagsOf(
                                info.group(1).contains("S"),
                                info.group(1).contains("F"),
                                Lists.charactersOf(info.group(1)).stream()
                                        .map(letter -> keywords.getOrDefault(letter, ""))
                                        .collect(joining(" ")));
                sources.add(new MailSourceFile(
                        file,
                        MailSourceFile.Kind.MAILDIR,
                        path,
                        flags,
                        file.toFile().length()));
            }
        }
    }

    private void scanFile(Path file, String folderOfOneMail, String folderOfAnMbox, boolean named) {
        String name = String.valueOf(file.getFileName());

        try {
            MailSourceFile.Kind kind =
                    Files.isRegularFile(file) ? kindOf(file, named).orElse(null) : null;
            if (kind != null) {
                String folder = switch (kind) {
                    case MBOX -> MailSourceFile.pathOf(folderOfAnMbox);
                    case EMLX -> MailSourceFile.pathOf(appleFolderOf(file).orElse(folderOfOneMail));
                    case PST -> requireNonNullElse(rootFolder, "");
                    case ONE_MAIL, MAILDIR, MSG -> MailSourceFile.pathOf(folderOfOneMail);
                };
                sources.add(new MailSourceFile(file, kind, folder, null, Files.size(file)));
            } else if (named
                    || !(METADATA_FILE.matcher(name).matches()
                            || (Files.isRegularFile(file) && Files.size(file) == 0))) {
                skipped.add(new SkippedFile(
                        file.toString(),
                        skipReason(file, name),
                        OUTLOOK_FILE.matcher(name).matches() && file.toFile().length() > 0));
            }
        } catch (IOException e) {
            skipped.add(unreadable(file, e));
        }
    }

    /** Apple Mail's index, and the attachments that it keeps beside its mail, some of which are mails themselves. */
    private static boolean isAppleMailsOwn(Path directory) {
        return switch (String.valueOf(directory.getFileName())) {
            case "Attachments" ->
                Files.isDirectory(directory.resolveSibling("Messages"))
                        && directory.toString().matches("(?is).*(mbox|/Data)/.*");
            case "MailData" -> String.valueOf(directory.getParent()).matches("(?s).*/V\\d+");
            default -> false;
        };
    }

    /** Of the directories above an .emlx, only those named like {@code Clients.mbox} are folders. */
    private Optional<String> appleFolderOf(Path file) {
        List<String> levels = new ArrayList<>();
        Path above = file.getParent();
        for (;
                above != null && (rootFolder == null || (above.startsWith(root) && !above.equals(root)));
                above = above.getParent()) {
            Matcher mailbox = APPLE_MAILBOX.matcher(String.valueOf(above.getFileName()));
            if (mailbox.matches()) {
                levels.addFirst(mailbox.group(1));
            }
        }
        if (rootFolder != null) {
            levels.addFirst(rootFolder);
        }
        return levels.isEmpty() ? Optional.empty() : Optional.of(String.join("/", levels));
    }

    private static String skipReason(Path file, String name) {
        if (!Files.isRegularFile(file)) {
            return Files.exists(file) ? "it is not a plain file" : "there is no such file";
        }
        if (ARCHIVE.matcher(name).matches()) {
            return "it is packed. Unpack it first";
        }
        if (OTHER_FORMAT.matcher(name).matches()) {
            return "its format is not read. Export the mail as mbox or .eml";
        }
        if (OUTLOOK_FILE.matcher(name).matches() && file.toFile().length() > 0) {
            return "it is damaged, or is not Outlook's";
        }
        return file.toFile().length() == 0
                ? "it is empty"
                : "it starts neither with an mbox's From line nor with a mail's headers. An editor may have saved it as UTF-16, or with other line ends";
    }

    static SkippedFile unreadable(Path file, IOException cause) {
        return new SkippedFile(
                file.toString(),
                switch (cause) {
                    case AccessDeniedException denied -> "this user may not read it";
                    case NoSuchFileException gone -> "it has been moved or deleted meanwhile";
                    default -> "it cannot be read: " + cause.getMessage();
                },
                true);
    }

    private static Optional<MailSourceFile.Kind> kindOf(Path file, boolean named) throws IOException {
        try (var in = new PushbackInputStream(Files.newInputStream(file), SIGNATURE_BYTES)) {
            byte[] start = in.readNBytes(SIGNATURE_BYTES);
            if (PstFile.beginsWith(start)) {
                return Optional.of(MailSourceFile.Kind.PST);
            }
            if (MsgFile.mayBeginWith(start)) {
                return Optional.of(MailSourceFile.Kind.MSG).filter(unused -> isMsg(file));
            }
            in.unread(start);
            LookaheadLineReader lines = new LookaheadLineReader(in).skippingPreamble();
            if (EmlxFile.beginsWith(lines)) {
                return Optional.of(MailSourceFile.Kind.EMLX);
            }
            if (MboxSyntax.takeSeparator(lines).isPresent()) {
                boolean mbox = !Texts.caseless(file.toString()).endsWith(".eml")
                        && (named || isNamedAsAnMbox(file) || hasAnotherMail(lines));
                return Optional.of(mbox ? MailSourceFile.Kind.MBOX : MailSourceFile.Kind.ONE_MAIL);
            }
            for (int at = 0;
                    at < MAX_SNIFFED_HEADERS
                            && MboxSyntax.isHeader(lines.peek(0))
                            && !lines.peek(at).isBlank();
                    at++) {
                if (MAIL_HEADER.matcher(lines.peek(at)).lookingAt()
                        && !lines.peek(at).matches("(?s).*\r[^\r\n].*")) {
                    return Optional.of(MailSourceFile.Kind.ONE_MAIL);
                }
            }
            return Optional.empty();
        }
    }

    private static boolean isMsg(Path file) {
        try (MsgFile opened = MsgFile.open(file)) {
            return opened.holdsItem();
        } catch (IOException damaged) {
            return false;
        }
    }

    /**
     * A file with only one mail counts as a folder only if it is named like one. Otherwise it is a mail that was saved
     * with its From line.
     */
    private static boolean isNamedAsAnMbox(Path file) {
        String name = String.valueOf(file.getFileName());
        return MBOX_SUFFIX.matcher(name).find()
                || name.matches("(?i)mbox|inbox")
                || FolderRole.ofPath(name).isPresent()
                || String.valueOf(file.getParent()).endsWith(".sbd")
                || Files.exists(file.resolveSibling(name + ".msf"));
    }

    private static boolean hasAnotherMail(LookaheadLineReader lines) throws IOException {
        for (String line = lines.take(); !line.isEmpty(); line = lines.take()) {
            if (line.endsWith("\n") && MboxSyntax.isSeparator(lines, 0)) {
                return true;
            }
        }
        return false;
    }

    private List<Path> entriesOf(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            skipped.add(unreadable(directory, e));
            return List.of();
        }
    }

    private static boolean isMaildir(Path directory) {
        return Files.isDirectory(directory.resolve("cur"))
                || (Files.isDirectory(directory.resolve("new")) && Files.isDirectory(directory.resolve("tmp")));
    }

    /** The top of a Maildir with folders is its inbox. */
    private String rootFolderName(Path directory) {
        boolean inbox = isMaildir(directory)
                && (String.valueOf(directory.getFileName()).matches("(?i)\\.?mail(dir)?")
                        || entriesOf(directory).stream()
                                .anyMatch(entry ->
                                        String.valueOf(entry.getFileName()).startsWith(".") && isMaildir(entry)));
        return inbox ? "INBOX" : nameOf(directory);
    }

    /** Maildir++ writes the folder A/B as .A.B, in IMAP's own encoding. */
    private static String nameOf(Path path) {
        String name = String.valueOf(path.getFileName());
        return name.startsWith(".") && isMaildir(path)
                ? BASE64MailboxDecoder.decode(
                        name.substring(1).replace('.', '/').replaceAll("&(?![\\w+,]*-)", "&-"))
                : MBOX_SUFFIX
                        .matcher(KMAIL_FOLDERS.matcher(name).replaceFirst("$1"))
                        .replaceFirst("");
    }
}
