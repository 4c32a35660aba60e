package org.mailfathom.mail.cli.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.icegreen.greenmail.imap.AuthorizationException;
import com.icegreen.greenmail.imap.ImapHostManager;
import com.icegreen.greenmail.store.FolderException;
import com.icegreen.greenmail.store.MailFolder;
import com.icegreen.greenmail.user.GreenMailUser;
import com.icegreen.greenmail.user.MessageDeliveryHandler;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.GreenMailUtil;
import com.icegreen.greenmail.util.ServerSetup;
import jakarta.mail.Flags;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.mail.cli.sample.SampleMail;
import org.mailfathom.mail.cli.sample.SampleMailbox;

/** An IMAP and SMTP server on loopback that holds the sample mailbox, in memory. */
final class DemoMailServer implements Closeable {
    private static final Pattern HEADER_WITH_IDS = Pattern.compile("(?im)^(Message-ID|In-Reply-To|References):.*");

    private final GreenMail greenMail =
            new GreenMail(new ServerSetup[] {setup(ServerSetup.PROTOCOL_IMAP), setup(ServerSetup.PROTOCOL_SMTP)});

    private static ServerSetup setup(String protocol) {
        var setup = new ServerSetup(0, "127.0.0.1", protocol);
        setup.setServerStartupTimeout(30_000);
        return setup;
    }

    /** Returns the number of sample mails. {@code arrivals} gets the recipient and subject of each mail that is sent to it. None is relayed. */
    int start(String password, BiConsumer<String, String> arrivals) {
        // GreenMail's threads end with an exception whenever a client hangs up.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            if (!thread.getName().matches("(imap|smtp):.*")) {
                System.err.print(Throwables.getStackTraceAsString(failure));
            }
        });
        greenMail.start();
        greenMail.setUser(SampleMailbox.ADDRESS, SampleMailbox.ADDRESS, password);
        MessageDeliveryHandler usual = greenMail.getUserManager().getMessageDeliveryHandler();
        greenMail.getUserManager().setMessageDeliveryHandler((mail, recipient) -> {
            arrivals.accept(
                    recipient.getEmail(), Strings.nullToEmpty(mail.getMessage().getSubject()));
            return usual.handle(mail, recipient);
        });
        List<SampleMail> mails = SampleMailbox.mails(Instant.now());
        mails.forEach(mail -> append(mail, mail.bytes()));
        return mails.size();
    }

    /** Each copy of the mailbox has threads of its own. */
    void addCopies(int count) {
        List<SampleMail> mails = SampleMailbox.mails(Instant.now());
        for (int copy = 0; copy < count; copy++) {
            String prefix = "<" + copy + ".";
            for (SampleMail mail : mails) {
                String text = HEADER_WITH_IDS
                        .matcher(new String(mail.bytes(), ISO_8859_1))
                        .replaceAll(header ->
                                Matcher.quoteReplacement(header.group().replace("<", prefix)));
                append(mail, text.getBytes(ISO_8859_1));
            }
        }
    }

    @SuppressWarnings("JavaUtilDate") // GreenMail takes no other
    private void append(SampleMail mail, byte[] bytes) {
        ImapHostManager folders = greenMail.getManagers().getImapHostManager();
        GreenMailUser user = greenMail.getUserManager().getUser(SampleMailbox.ADDRESS);
        String name = mail.folder().replace('/', '.');
        try {
            MailFolder folder = folders.getFolder(user, name) instanceof MailFolder known
                    ? known
                    : folders.createMailbox(user, name);
            folder.appendMessage(
                    GreenMailUtil.newMimeMessage(new ByteArrayInputStream(bytes)),
                    flags(mail),
                    Date.from(mail.receivedAt()));
        } catch (FolderException | AuthorizationException e) {
            throw new IllegalStateException("The sample mailbox could not be filled", e);
        }
    }

    private static Flags flags(SampleMail mail) {
        var flags = new Flags();
        if (mail.seen()) {
            flags.add(Flags.Flag.SEEN);
        }
        if (mail.flagged()) {
            flags.add(Flags.Flag.FLAGGED);
        }
        if (mail.folder().equals("Drafts")) {
            flags.add(Flags.Flag.DRAFT);
        }
        return flags;
    }

    int imapPort() {
        return greenMail.getImap().getPort();
    }

    int smtpPort() {
        return greenMail.getSmtp().getPort();
    }

    @Override
    public void close() {
        greenMail.stop();
    }
}
