package org.mailfathom.mail.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.mailfathom.mail.imap.MailFlags;

class MboxFormatProperties {
    @Property(tries = 200, seed = "6")
    void linesJoinToTheStreamAndNoneSplitsACrLf(@ForAll("pieces") List<String> pieces) throws IOException {
        String text = String.join("", pieces);
        var lines = new LookaheadLineReader(new ByteArrayInputStream(text.getBytes(ISO_8859_1)));
        List<String> read = new ArrayList<>();
        while (!lines.peek(0).isEmpty()) {
            String next = lines.peek(1);
            read.add(lines.take());
            assertThat(read.getLast().endsWith("\r") && next.startsWith("\n")).isFalse();
        }

        assertThat(String.join("", read)).isEqualTo(text);
    }

    @Property(tries = 300, seed = "6")
    void foldersComeBackFromTheirLabels(
            @ForAll("folders") List<String> folders, @ForAll boolean seen, @ForAll boolean flagged) {
        assertThat(read(GmailLabels.write(folders, MailFlags.of(seen, flagged, ""))))
                .usingRecursiveComparison()
                .ignoringFields("lookalikes", "translations")
                .isEqualTo(new GmailLabels(folders, seen, flagged, List.of(), List.of(), Map.of()));
    }

    @Property(tries = 300, seed = "6")
    void anyLabelHeaderGivesAtLeastOneFolder(@ForAll String header) {
        assertThat(read(header).folders()).isNotEmpty();
    }

    private static GmailLabels read(String header) {
        return GmailLabels.read(
                header, TakeoutLanguage.of(HashMultiset.create(GmailLabels.unquotedIn(header))), name -> false);
    }

    @Provide
    Arbitrary<List<String>> pieces() {
        return Arbitraries.of("\r", "\n", "\r\n", "a", "\u00ff", "x".repeat(65_534), "y".repeat(65_535))
                .list()
                .ofMaxSize(8);
    }

    @Provide
    Arbitrary<List<String>> folders() {
        return Arbitraries.oneOf(
                        Arbitraries.of("INBOX", "Important", "Unread", "Category X"),
                        Arbitraries.strings().withChars("ab,\"é/ ").ofMaxLength(8))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .list()
                .uniqueElements()
                .ofMinSize(1)
                .ofMaxSize(4);
    }
}
