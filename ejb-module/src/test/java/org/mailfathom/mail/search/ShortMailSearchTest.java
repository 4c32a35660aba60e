package org.mailfathom.mail.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.core.ClasspathText;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedImap;

/** Mails of one short sentence say little of their language. Each line of the file has one, and the queries that must find it. */
class ShortMailSearchTest {
    @Test
    void eachIsFoundByOtherFormsOfItsWordsAndNumbers() throws IOException {
        List<List<String>> rows = ClasspathText.of(ShortMailSearchTest.class, "short-mails.txt")
                .lines()
                .map(Splitter.onPattern("[|;]")::splitToList)
                .toList();
        try (var imap = new ScriptedImap();
                var server = new TestServer()) {
            for (int row = 0; row < rows.size(); row++) {
                imap.deliver(Mail.about("note " + row).saying(rows.get(row).getFirst()));
            }
            server.mirror(imap);
            await().until(() -> server.count("note").total() == rows.size());

            List<String> missed = new ArrayList<>();
            for (int row = 0; row < rows.size(); row++) {
                String subject = "note " + row;
                for (String query : Iterables.skip(rows.get(row), 1)) {
                    EmailSearch.Found found = server.search(query);
                    boolean isNumber = query.chars().anyMatch(Character::isDigit);
                    // With a warning, it would have been found as a typo.
                    if (found.matches().stream()
                                    .noneMatch(match ->
                                            subject.equals(match.summary().subject()))
                            || !found.warnings().isEmpty()
                            || (isNumber && !server.subjects(query).contains(subject))) {
                        missed.add(query + " in " + rows.get(row).getFirst());
                    }
                }
            }
            assertThat(missed).isEmpty();
        }
    }
}
