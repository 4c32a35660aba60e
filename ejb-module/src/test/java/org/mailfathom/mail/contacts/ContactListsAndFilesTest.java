package org.mailfathom.mail.contacts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.mail.ContactId;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.contacts.files.ContactExports;
import org.mailfathom.mail.contacts.files.ContactFile;
import org.mailfathom.mail.contacts.files.ContactImportReport;
import org.mailfathom.mail.contacts.files.ContactImports;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.CallerActions;
import org.mailfathom.platform.actions.ItemCounts;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.attachments.AttachmentUploads;
import org.mailfathom.platform.attachments.UploadId;
import org.mailfathom.platform.core.DownloadableFile;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;

class ContactListsAndFilesTest extends SendingTestBase {
    private String upload(String credential, String text) {
        return server.as(credential, AttachmentUploads.class, uploads -> {
            UploadId id = uploads.announce("people.csv", "text/csv", null, null).attachmentId();
            try {
                return uploads.receive(id, new ByteArrayInputStream(text.getBytes(UTF_8)))
                        .attachmentId()
                        .value();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private ContactImports.Imported importing(String credential, String text, String listId, boolean dryRun) {
        return server.as(
                credential,
                ContactImports.class,
                imports -> imports.fromAttachment(upload(credential, text), listId, dryRun));
    }

    private String newList(String name) {
        return server.call(ContactLists.class, lists -> lists.save(null, name, List.of(), List.of()))
                .listId();
    }

    private Contact enter(String name, String address) {
        return server.call(
                        Contacts.class,
                        contacts -> contacts.create(null, new ContactData(name, List.of(address), address, null)))
                .contact();
    }

    private List<String> membersOf(String listId) {
        List<String> names = new ArrayList<>();
        String cursor = null;
        do {
            String from = cursor;
            ContactLists.Page page = server.call(ContactLists.class, lists -> lists.list(listId, from));
            page.members().forEach(member -> names.add(member.displayName()));
            cursor = page.nextCursor();
        } while (cursor != null);
        return names;
    }

    private Optional<String> download(ContactExports.Exported export) throws IOException {
        var bytes = new ByteArrayOutputStream();
        Optional<DownloadableFile> file =
                server.bean(ContactExports.class).open(export.downloadUrl().replaceFirst(".*/", ""));
        if (file.isPresent()) {
            file.get().bytes().writeTo(bytes);
        }
        return file.map(unused -> bytes.toString(UTF_8));
    }

    @Test
    void anImportChangesNobodyWhoIsThereBringsBackNobodyWhoWasErasedAndWaitsIfLarge() throws IOException {
        start();
        String list = newList("Choir");
        enter("Bo as entered", "bo@example.com");
        ContactId erased = enter("Cy", "cy@example.com").contactId();
        server.as("trusted", Contacts.class, contacts -> contacts.erase(null, erased));
        String file = "name,email\nBo anew,BO@example.com\nCy,cy@example.com\nBad,\n"
                + IntStream.range(0, 1_200)
                        .mapToObj(number -> "Singer %04d,s%1$d@example.com\n".formatted(number))
                        .collect(joining());
        var expected = new ContactImportReport(
                1_203, 1_200, 1, 1, 0, 1, List.of(new ContactFile.BadRow(4, "It has no email address.")));

        assertThat(importing("assistant", file, list, true).report()).isEqualTo(expected);
        ActionReport waiting = importing("assistant", file, list, false).action();
        assertThat(server.asMember("owner", ActionReviews.class, reviews -> reviews.open(waiting.actionId()))
                        .content()
                        .toString())
                .contains("Choir", "1200 new", "Line 4", "Singer 0001");
        assertThat(membersOf(list)).isEmpty();
        server.decide(waiting.actionId(), ActionReviews.Decision.APPROVE);
        skip(Duration.ZERO);

        assertThat(server.call(CallerActions.class, actions -> actions.get(waiting.actionId()))
                        .counts())
                .isEqualTo(new ItemCounts(1_200, 0, 0, 3));
        assertThat(membersOf(list)).hasSize(1_201).isSorted().startsWith("Bo as entered");
        assertThat(download(server.call(
                                ContactExports.class, exports -> exports.export(list, ContactExports.Format.CSV)))
                        .orElseThrow()
                        .lines())
                .hasSize(1_202);
        assertThat(importing("trusted", file, list, false).action().counts().completed())
                .isZero();
    }

    @Test
    void aCollectedContactKeepsItsNameAndAnErasureEndsAnImportThatHoldsThePerson() throws IOException {
        imap.deliver(Mail.about("Hello").header("To", "Cy Lund <cy@example.com>"), "Sent");
        start("contacts: {collect: true}");
        TestServer.eventually(() -> assertThat(
                        server.call(Contacts.class, contacts -> contacts.get(null, null, "cy@example.com"))
                                .contact())
                .isNotNull());
        String list = newList("Choir");
        assertThat(importing("trusted", "email\ncy@example.com", list, false)
                        .report()
                        .existing())
                .isOne();
        assertThat(membersOf(list)).containsExactly("Cy Lund");

        ActionReport waiting = importing("assistant", "email\nbo@example.com" + "\nbad".repeat(50), null, false)
                .action();
        server.as(
                "trusted",
                Contacts.class,
                contacts -> contacts.erase(null, enter("Bo", "bo@example.com").contactId()));
        assertThat(server.call(CallerActions.class, actions -> actions.get(waiting.actionId()))
                        .state())
                .isEqualTo(ActionState.STALE);
    }

    @Test
    void aListFollowsItsPeopleAndDeletingItKeepsThem() throws IOException {
        start();
        List<ContactId> ids = Stream.of("Bo", "Cy", "Dee")
                .map(name -> enter(name, name + "@example.com").contactId())
                .toList();
        String list = server.call(ContactLists.class, lists -> lists.save(null, "Choir", ids, List.of()))
                .listId();
        assertThatThrownBy(() -> newList("CHOIR")).hasMessageStartingWith("conflict");
        assertThat(server.call(
                                ContactLists.class,
                                lists -> lists.save(list, "Singers", ids.subList(1, 2), ids.subList(0, 1)))
                        .memberCount())
                .isEqualTo(2);
        server.as("trusted", Contacts.class, contacts -> contacts.erase(null, ids.getLast()));
        assertThat(membersOf(list)).containsExactly("Cy");

        server.decide(
                server.call(ContactLists.class, lists -> lists.delete(list)).actionId(),
                ActionReviews.Decision.APPROVE);

        assertThat(server.call(ContactLists.class, lists -> lists.list(null, null))
                        .lists())
                .isEmpty();
        assertThat(server.call(Contacts.class, contacts -> contacts.list(null, "", null, null, 9, null))
                        .contacts())
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"external", "irreversible"})
    void smallImportsWaitOnceTheyAddUpToFiveHundredInAnHour(String review) throws IOException {
        server.moreCredentials = "{name: importer, apiKey: 'file:other-key', review: " + review + "}";
        start();

        List<ActionState> states = IntStream.range(0, 11)
                .mapToObj(file -> IntStream.range(0, 50)
                        .mapToObj(row -> "p" + file + "." + row + "@example.com")
                        .collect(joining("\n", "email\n", "")))
                .map(text -> importing("importer", text, null, false).action().state())
                .toList();

        assertThat(states.indexOf(ActionState.AWAITING_REVIEW)).isEqualTo(10);
    }

    @Test
    void tagsAreFoundWholeFieldsChangeOneByOneAndAWriterReadsNeither() throws IOException {
        server.moreCredentials =
                "{name: writer, apiKey: 'file:other-key', permissions: [mailfathom.mail.contacts.write]}";
        start();
        importing(
                "assistant",
                "name,email,tags,City,Voice\nBo,bo@example.com,Choir;board,Oslo,bass\nCy,cy@example.com,choirs,,",
                null,
                false);
        Contact bo = Iterables.getOnlyElement(
                server.call(Contacts.class, contacts -> contacts.list(null, "", "CHOIR", null, 9, null))
                        .contacts());

        ContactWriteResult writeResult = server.as(
                "writer",
                Contacts.class,
                contacts -> contacts.update(
                        null,
                        bo.contactId(),
                        new ContactData.Amendment(
                                "Bo",
                                bo.addresses(),
                                "bo@example.com",
                                "",
                                null,
                                Map.of("voice", "", "Shoe Size", "44"))));

        assertThat(Json.of(writeResult)).doesNotContain("Oslo", "board");
        assertThat(server.call(Contacts.class, contacts -> contacts.get(null, bo.contactId(), null))
                        .contact()
                        .data()
                        .details())
                .isEqualTo(
                        new ContactTagsAndFields(List.of("board", "Choir"), Map.of("city", "Oslo", "shoe_size", "44")));
        assertThatThrownBy(() -> new ContactTagsAndFields(List.of(), Map.of("E-Mail", "x")))
                .hasMessageContaining("such as name or email");
    }

    @Test
    void anExportsLinkDiesWithItsGrantAndInTime() throws IOException {
        start();
        enter("Bo", "bo@example.com");
        ContactExports.Exported mine =
                server.call(ContactExports.class, exports -> exports.export(null, ContactExports.Format.VCARD));
        ContactExports.Exported revoked = server.as(
                "trusted", ContactExports.class, exports -> exports.export(null, ContactExports.Format.VCARD));
        server.moreCredentials = TRUSTED.replace("review: none", "permissions: [mailfathom.mail.audience.export]");
        start();

        assertThat(download(mine).orElseThrow()).contains("FN:Bo");
        assertThat(download(revoked)).isEmpty();
        server.clock.advance(Duration.ofMinutes(11));
        assertThat(download(mine)).isEmpty();
    }
}
