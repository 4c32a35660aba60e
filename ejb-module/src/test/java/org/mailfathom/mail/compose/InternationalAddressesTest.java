package org.mailfathom.mail.compose;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.ContactId;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.contacts.ContactData;
import org.mailfathom.mail.contacts.Contacts;
import org.mailfathom.mail.contacts.SuppressionRepository;
import org.mailfathom.mail.contacts.Suppressions;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.testing.ScriptedSmtp;

class InternationalAddressesTest extends SendingTestBase {
    private static String utf8(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    @Test
    void eitherSpellingFindsTheMailAndAReplyGoesToTheAsciiOne() throws IOException {
        receive("idn.eml");
        start();

        assertThat(List.of(
                        "shop@bücher.example",
                        "shop@xn--bcher-kva.example",
                        "@BÜCHER.example",
                        "bücher.example",
                        "xn--bcher-kva.example"))
                .allSatisfy(
                        sender -> assertThat(server.subjects("from:" + sender)).containsExactly("Books"));
        ScriptedSmtp.Delivered sent = deliver(answering(
                "books", ComposeRequest.AnswerMode.SENDER_ONLY, "cc: [shop@xn--bcher-kva.example, a@faß.de]"));
        assertThat(sent.recipients()).containsExactly("shop@xn--bcher-kva.example", "a@xn--fa-hia.de");
        assertThat(sent.text()).matches("\\p{ASCII}+");
        assertThat(smtp.commands).noneMatch(command -> command.contains("SMTPUTF8"));
    }

    @Test
    void aLocalPartBeyondAsciiNeedsSmtpUtf8() throws IOException {
        start();
        ComposeRequest mail = toBo("cc: ['Jürgen <jürgen@bücher.example>', 用户@example.org]");

        OutgoingEmailStatus refused = awaitStage("trusted", send("trusted", mail), SendStage.REFUSED);
        assertThat(refused.failureCode()).isEqualTo("smtputf8_unsupported");
        assertThat(smtp.commands).noneMatch(command -> command.startsWith("MAIL"));

        smtp.offersUtf8 = true;
        ScriptedSmtp.Delivered sent = deliver(mail);
        assertThat(sent.recipients())
                .map(InternationalAddressesTest::utf8)
                .containsExactly("bo@example.org", "jürgen@xn--bcher-kva.example", "用户@example.org");
        assertThat(utf8(sent.text())).contains("<jürgen@xn--bcher-kva.example>,\r\n 用户@example.org");
        assertThat(smtp.commands).anyMatch(command -> command.endsWith(" BODY=8BITMIME SMTPUTF8"));
    }

    @Test
    void anAccountAnswersFromItsOwnInternationalAddress() throws IOException {
        smtp.offersUtf8 = true;
        imap.deliver(
                "From: Иван <иван@пример.рф>\r\nTo: änn@xn--bcher-kva.example\r\nSubject: Привет\r\n\r\nHello"
                        .getBytes(UTF_8),
                server.clock.instant());
        server.mirror(imap, "aliases: [Änn@bücher.example], " + smtp.setting());

        ScriptedSmtp.Delivered sent = deliver(answering("to:me привет", ComposeRequest.AnswerMode.EVERYONE, ""));

        assertThat(utf8(sent.sender())).isEqualTo("Änn@xn--bcher-kva.example");
        assertThat(sent.recipients())
                .map(InternationalAddressesTest::utf8)
                .containsExactly("иван@xn--e1afmkfd.xn--p1ai");
        assertThat(sent.text()).containsPattern("Message-ID: <[\\w-]+@xn--bcher-kva.example>");
    }

    @Test
    void listsOfRecipientsAndWarningsTellDomainsApartByIdna2008() throws IOException {
        start(
                "sending: {allowedRecipients: ['@faß.de', '@fass.com', '@example.org'], deniedRecipients: [eve@xn--fa-hia.de]}");

        for (String barred : List.of("a@fass.de", "a@faß.com", "eve@faß.de")) {
            assertThatThrownBy(() -> send("assistant", toBo("to: [" + barred + "]")))
                    .hasMessageContaining("recipient_barred");
        }
        assertThat(review(send("assistant", toBo("to: [a@xn--fa-hia.de, \u0430nn@example.org]")))
                        .warnings())
                .extracting(ReviewContent.Warning::title)
                .contains("Look-alike address");
    }

    @Test
    void aContactAndASuppressionHoldForBothSpellingsAlsoAsAnEarlierReleaseStoredThem() throws IOException {
        String unicode = "shop@bücher.example";
        String ascii = "shop@xn--bcher-kva.example";
        start();
        server.as(
                "trusted",
                Contacts.class,
                contacts -> contacts.create(null, new ContactData("Shop", List.of(unicode), unicode, null)));
        server.as("trusted", Suppressions.class, suppressions -> suppressions.set(unicode, true, null));
        Runnable bothSpellingsHold = () -> assertThat(List.of(unicode, ascii)).allSatisfy(address -> {
            assertThat(server.call(Contacts.class, contacts -> contacts.get(null, null, address))
                            .contact()
                            .displayName())
                    .isEqualTo("Shop");
            assertThat(server.bean(SuppressionRepository.class).find("owner", "work", address))
                    .isPresent();
        });
        bothSpellingsHold.run();
        assertThat(server.call(Contacts.class, contacts -> contacts.list(null, "büch", null, null, 20, null))
                        .contacts())
                .hasSize(1);

        String earlierDigest = server.bean(ServerKey.class).digest("suppressed: " + unicode);
        server.bean(Database.class).run(transaction -> {
            transaction.update("update contact_address set address_key = ?", unicode);
            transaction.update("update suppression set digest = ?", earlierDigest);
        });
        bothSpellingsHold.run();
    }

    private ContactId create(String name, String address) {
        return server.as(
                        "trusted",
                        Contacts.class,
                        contacts -> contacts.create(null, new ContactData(name, List.of(address), address, null)))
                .contact()
                .contactId();
    }

    @Test
    void twoContactsOfAnEarlierReleaseKeepTheTwoSpellingsOfOneAddress() throws IOException {
        start();
        List<ContactId> ids =
                List.of(create("Unicode", "shop@example.org"), create("Ascii", "shop@xn--bcher-kva.example"));
        String unicode = "shop@bücher.example";
        server.bean(Database.class).run(transaction -> {
            transaction.update(
                    "update contact_address set address_key = ?, address = ? where address = 'shop@example.org'",
                    unicode,
                    unicode);
            transaction.update("update contact set preferred_address = ? where display_name = 'Unicode'", unicode);
        });

        for (ContactId id : ids) {
            var note = new ContactData.Amendment(null, null, null, "Open on Sundays", null, null);
            assertThat(server.as("trusted", Contacts.class, contacts -> contacts.update(null, id, note))
                            .contact()
                            .contactId())
                    .isEqualTo(id);
        }

        assertThat(server.call(Contacts.class, contacts -> contacts.list(null, "shop", null, null, 20, null))
                        .contacts())
                .extracting(contact -> contact.data().note())
                .containsExactly("Open on Sundays", "Open on Sundays");
        assertThat(server.call(Contacts.class, contacts -> contacts.get(null, null, unicode))
                        .contact())
                .isNotNull();
        assertThat(server.as("trusted", Contacts.class, contacts -> contacts.erase(null, ids.getFirst()))
                        .addressesErased())
                .isOne();
        assertThat(server.call(Contacts.class, contacts -> contacts.get(null, null, unicode))
                        .contact())
                .isNull();
    }
}
