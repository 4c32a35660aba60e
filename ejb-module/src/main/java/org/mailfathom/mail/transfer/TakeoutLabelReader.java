package org.mailfathom.mail.transfer;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.AccountSettings;

/** Reads the labels of one file's mails, in the language that its first mails show. */
final class TakeoutLabelReader {
    private static final int SAMPLED_MAILS = 500;
    private static final long MAX_SAMPLED_BYTES = 64 << 20;

    private final Path file;
    private final AccountSettings account;
    private final Cache<String, GmailLabels> byHeader =
            CacheBuilder.newBuilder().maximumSize(1_000).build();
    private @Nullable TakeoutLanguage language;

    TakeoutLabelReader(Path file, AccountSettings account) {
        this.file = file;
        this.account = account;
    }

    /** A file has only a few hundred different headers. */
    GmailLabels read(String header) throws IOException {
        if (language == null) {
            language = TakeoutLanguage.of(sample());
        }
        TakeoutLanguage known = language;
        return byHeader.asMap().computeIfAbsent(header, unused -> GmailLabels.read(header, known, this::isRestricted));
    }

    private boolean isRestricted(String name) {
        return Stream.concat(account.hiddenFolders().stream(), account.excludedFolders().stream())
                .anyMatch(name::equalsIgnoreCase);
    }

    private Multiset<String> sample() throws IOException {
        Multiset<String> labels = HashMultiset.create();
        try (InputStream in = Files.newInputStream(file)) {
            LookaheadLineReader lines =
                    new LookaheadLineReader(ByteStreams.limit(in, MAX_SAMPLED_BYTES)).skippingPreamble();
            for (int mails = 0; mails < SAMPLED_MAILS && !lines.peek(0).isEmpty(); ) {
                if (MboxSyntax.takeSeparator(lines).isEmpty()) {
                    lines.take();
                    continue;
                }
                mails++;
                var headers = new MboxStatusHeaders(true);
                while (!lines.peek(0).isBlank()) {
                    headers.keeps(lines.take(), true);
                }
                headers.labelHeader().map(GmailLabels::unquotedIn).ifPresent(labels::addAll);
            }
        }
        return labels;
    }
}
