package org.mailfathom.mail.campaigns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.compose.MailTemplates;
import org.mailfathom.mail.contacts.ContactData;
import org.mailfathom.mail.contacts.ContactLists;
import org.mailfathom.mail.contacts.Contacts;
import org.mailfathom.mail.contacts.Suppression;
import org.mailfathom.mail.outbox.DeliveryState;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.RestoredSendSettlement;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.CallerActions;
import org.mailfathom.platform.actions.ItemCounts;
import org.mailfathom.platform.actions.ItemFailureCount;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.ScriptedSmtp;
import org.mailfathom.testing.ScriptedSmtp.Step;

class CampaignTest extends CampaignTestBase {
    @Test
    void oneReviewShowsWhoIsLeftOutAndTheVeryMailThatEachPersonThenGets() throws Exception {
        server.moreSettings = "sending: {deniedRecipients: ['@barred.example']}";
        startWith(2);
        String hostile = "{{email}} <b>=1+1";
        enlist(
                person(hostile, "odd@example.com", Map.of("city", "Oslo\r\nBcc: spy@example.com")),
                person("Barred", "x@barred.example", Map.of()),
                person("Zoë", "zo..e@example.com", Map.of()));
        suppress("assistant", "P01@example.com", true);
        var request = new CampaignSendService.Request(
                writing(
                        "account: work, subject: '{{name}} in {{city}}', text: 'Dear {{name}}, {{unsubscribeUrl}}', html: '<p>Dear {{name}}</p>'"),
                list,
                null,
                null,
                Map.of("city", "town"),
                null,
                null);

        CampaignSendService.Accepted asked =
                server.call(CampaignSendService.class, campaigns -> campaigns.send(request, "key"));
        ActionId id = asked.action().actionId();
        assertThat(asked.recipientCount()).isEqualTo(2);
        assertThat(asked.action().details())
                .map(ItemFailureCount::code)
                .containsExactlyInAnyOrder("suppressed_manual", "recipient_barred", "unfit_address");
        assertThat(server.call(CampaignSendService.class, campaigns -> campaigns.send(request, "key"))
                        .action()
                        .actionId())
                .isEqualTo(id);
        assertThatThrownBy(() ->
                        server.call(CampaignSendService.class, campaigns -> campaigns.send(request(HELLO), "key")))
                .hasMessageStartingWith("conflict");
        assertThat(shown(id, "").facts().toString())
                .contains("2 people", "Choir", address(1), "x@barred.example", "zo..e@");
        assertThat(shown(id, "nobody").position().found()).isFalse();
        ReviewContent.Passage seen = shown(id, "ODD@").passages().getFirst();
        assertThat(reached()).isEmpty();

        // What is sent is what was frozen.
        server.call(
                Contacts.class,
                contacts -> contacts.update(
                        null,
                        idOf("odd@example.com"),
                        new ContactData.Amendment("Renamed", null, null, null, null, null)));
        server.decide(id, ActionReviews.Decision.APPROVE);
        skip(Duration.ZERO);

        assertThat(report("assistant", id))
                .extracting(ActionReport::state, ActionReport::counts)
                .containsExactly(ActionState.COMPLETED, new ItemCounts(2, 0, 0, 3));
        assertThat(reached()).containsExactly(address(0), "odd@example.com");
        assertThat(smtp.commands)
                .filteredOn(command -> command.startsWith("AUTH"))
                .hasSize(1);
        assertThat(smtp.delivered.getFirst().parsed().getSubject()).isEqualTo("Person 00 in town");
        MimeMessage mail = smtp.delivered.getLast().parsed();
        var parts = (MimeMultipart) mail.getContent();
        assertThat(mail.getSubject())
                .isEqualTo(hostile + " in Oslo Bcc: spy@example.com")
                .isEqualTo(seen.facts().getLast().lines().getFirst().text());
        assertThat(mail.getAllRecipients())
                .singleElement()
                .isInstanceOfSatisfying(
                        InternetAddress.class,
                        to -> assertThat(to.getPersonal()).isEqualTo(hostile));
        assertThat(parts.getBodyPart(0).getContent().toString().strip())
                .isEqualTo(seen.content())
                .startsWith("Dear " + hostile + ", mailto:ann@example.org?subject=unsubscribe");
        Document html = Jsoup.parse(parts.getBodyPart(1).getContent().toString());
        assertThat(html.select("b, img")).isEmpty();
        assertThat(html.text().replace("\u200B", "")).isEqualTo("Dear " + hostile);
        assertThat(mail.getHeader("List-Unsubscribe-Post")).isNull();
        assertThat(imap.mailsIn("Sent")).isEmpty();
        assertThat(shown(ask("assistant", request), "").warnings())
                .map(ReviewContent.Warning::title)
                .containsExactly("The same campaign again");
    }

    @Test
    void aMissingVariableOrLanguageIsAnErrorBeforeAnythingIsSent() throws Exception {
        start();
        enlist(
                person(
                        "Bo",
                        "bo@example.com",
                        Map.of("language", "de-AT", "first_name", "Bo", "site", "https://example.com")),
                person("cy@example.com", "cy@example.com", Map.of("site", "javascript:x")));
        assertThatThrownBy(() -> ask("trusted", request(HELLO)))
                .hasMessageContainingAll("for cy@example.com.", "lacks name");
        assertThatThrownBy(() -> ask("trusted", request("subject: Hi, text: Hi, html: '<a href=\"{{site}}\">Go</a>'")))
                .hasMessageContainingAll("for cy@example.com.", "site is a link");

        String template = server.as(
                        "trusted",
                        MailTemplates.class,
                        templates -> templates.save(new MailTemplates.Edit(
                                null,
                                "News",
                                "en",
                                "Hello{{#firstName}} {{firstName}}{{/firstName}}",
                                "Text",
                                null,
                                null)))
                .templateId();
        var request =
                new CampaignSendService.Request(writing("account: work"), list, template, null, Map.of(), null, null);
        assertThatThrownBy(() -> ask("trusted", request))
                .hasMessageContainingAll("language of bo@example.com", "It has en");
        assertThat(reached()).isEmpty();

        server.as(
                "trusted",
                MailTemplates.class,
                templates -> templates.save(
                        new MailTemplates.Edit(template, null, "de", "Hallo {{firstName}}", "Text", null, null)));
        run(request);
        assertThat(smtp.delivered).map(mail -> mail.parsed().getSubject()).containsExactly("Hallo Bo", "Hello");
    }

    @Test
    void itLeavesATenthOfTheHourToOrdinaryMailAndGoesOnAfterARestart() throws IOException {
        startWith(25, "sending: {perHour: 10, copyToSent: false}");
        ActionId id = run(request(HELLO));
        assertThat(reached()).hasSize(9);
        assertThat(report("trusted", id).state()).isEqualTo(ActionState.RUNNING);
        assertThat(report("trusted", id).resumesAt())
                .isAfter(server.clock.instant().plus(Duration.ofMinutes(55)));

        deliver(toBo(""));
        OutgoingEmailStatus second = send("trusted", toBo(""));
        skip(Duration.ZERO);
        assertThat(now("trusted", second).state()).isEqualTo(SendStage.QUEUED);

        server.restart();
        skip(Duration.ofMinutes(61));
        // The second mail and the campaign's ninth may pass each other.
        assertThat(reached()).hasSizeBetween(19, 20);
        server.as("trusted", CallerActions.class, actions -> actions.cancel(id));
        int sent = reached().size() - 2;
        skip(Duration.ofHours(2));
        assertThat(report("trusted", id))
                .extracting(ActionReport::state, ActionReport::counts)
                .containsExactly(ActionState.CANCELLED, new ItemCounts(sent, 0, 0, 25 - sent));
        assertThat(addressesIn(id, DeliveryState.NOT_SENT)).hasSize(25 - sent).endsWith(address(24));

        run(new CampaignSendService.Request(request(HELLO).writing(), list, null, null, Map.of(), id, null));
        assertThat(reached())
                .filteredOn(address -> address.startsWith("p"))
                .hasSize(25)
                .doesNotHaveDuplicates();
    }

    @Test
    void suppressionMembershipAndTheGrantAreCheckedAgainAtTheLastMoment() throws IOException {
        startWith(6);
        ActionId id = ask(
                "trusted",
                new CampaignSendService.Request(
                        request(HELLO).writing(),
                        list,
                        null,
                        null,
                        Map.of(),
                        null,
                        server.clock.instant().plus(Duration.ofDays(2)).toString()));
        server.call(ContactLists.class, lists -> lists.save(list, null, List.of(), List.of(idOf(address(1)))));
        server.as("trusted", Contacts.class, contacts -> contacts.erase(null, idOf(address(2))));
        skip(Duration.ofDays(1));
        assertThat(smtp.commands).isEmpty();

        smtp.script.put(Step.RCPT, ScriptedSmtp.STALL);
        server.clock.advance(Duration.ofDays(1));
        TestServer.eventually(() -> assertThat(smtp.isStalling()).isTrue());
        suppress("assistant", address(0), true);
        smtp.script.put(Step.DOT, ScriptedSmtp.STALL);
        smtp.pass(Step.RCPT);
        TestServer.eventually(() -> assertThat(reached()).containsExactly(address(3)));
        assertThat(addressesIn(id, DeliveryState.SENDING)).containsExactly(address(3));

        server.moreCredentials =
                "{name: trusted, apiKey: 'file:other-key', review: none, permissions: [mailfathom.mail.campaigns.send, mailfathom.mail.send]}";
        server.configure(TestServer.account(
                "work", imap, "displayName: Ann Example, aliases: [hello@example.org], " + smtp.setting()));
        TestServer.eventually(
                () -> assertThatThrownBy(() -> ask("trusted", request(""))).hasMessageStartingWith("forbidden"));
        smtp.recover();
        skip(Duration.ZERO);

        assertThat(reached()).containsExactly(address(3));
        assertThat(report("trusted", id))
                .extracting(ActionReport::state, ActionReport::counts)
                .containsExactly(ActionState.STALE, new ItemCounts(1, 0, 0, 5));
        assertThat(deliveries(id, DeliveryState.NOT_SENT).deliveries())
                .extracting(DeliveryHistory.Entry::address, DeliveryHistory.Entry::cause)
                .containsExactly(
                        tuple(address(0), "suppressed_manual"),
                        tuple(address(1), "left_the_list"),
                        tuple(null, "left_the_list"),
                        tuple(address(4), null),
                        tuple(address(5), null));
    }

    @Test
    void aCancelStopsItAfterTheMailThatIsGoingOut() throws IOException {
        startWith(3);
        smtp.script.put(Step.DOT, ScriptedSmtp.STALL);
        ActionId id = ask("trusted", request(HELLO));
        TestServer.eventually(() -> assertThat(smtp.isStalling()).isTrue());
        server.as("trusted", CallerActions.class, actions -> actions.cancel(id));
        smtp.recover();
        skip(Duration.ZERO);

        assertThat(report("trusted", id))
                .extracting(ActionReport::state, ActionReport::counts)
                .containsExactly(ActionState.CANCELLED, new ItemCounts(1, 0, 0, 2));
        assertThat(reached()).containsExactly(address(0));
    }

    @Test
    void aFaultOfTheAccountCostsNobodyTheirMailAndOneOfAnAddressStopsNobodyElses() throws IOException {
        startWith(5);
        smtp.script.put(Step.AUTH, "535 5.7.8 no");
        ActionId id = run(request(HELLO));
        assertThat(report("trusted", id).reason()).contains("535");
        smtp.recover();
        smtp.script.put(Step.DATA, "550 5.4.5 Daily user sending limit exceeded");
        skip(Duration.ofHours(20));
        assertThat(report("trusted", id).counts()).isEqualTo(new ItemCounts(0, 0, 0, 5));

        smtp.recover();
        smtp.repliesByRecipient.putAll(Map.of(
                address(1),
                "550 5.1.1 no such user",
                address(2),
                "451 4.2.0 later",
                address(3),
                "550 5.7.1 not today",
                address(4),
                "451 4.2.2 full"));
        for (int pauses = 0; pauses < 3; pauses++) {
            skip(Duration.ofMinutes(30));
        }
        smtp.repliesByRecipient.remove(address(2));
        TestServer.eventually(() -> {
            skip(Duration.ofHours(1));
            assertThat(report("trusted", id))
                    .extracting(ActionReport::state, ActionReport::counts)
                    .containsExactly(ActionState.COMPLETED, new ItemCounts(2, 3, 0, 0));
        });
        assertThat(reached()).containsExactlyInAnyOrder(address(0), address(2));
        assertThat(suppressed()).isEqualTo(Map.of(address(1), Suppression.Reason.BOUNCED));
    }

    @Test
    void itStopsWhenEveryMailFailsAndRepeatsNoneThatMayHaveArrived() throws IOException {
        startWith(24);
        smtp.script.put(Step.DOT, ScriptedSmtp.HANG_UP);
        ActionId id = run(request(HELLO));
        assertThat(report("trusted", id))
                .extracting(ActionReport::state, ActionReport::counts)
                .containsExactly(ActionState.FAILED, new ItemCounts(0, 0, 10, 14));

        ActionId second =
                run(new CampaignSendService.Request(request(HELLO).writing(), list, null, null, Map.of(), id, null));
        smtp.recover();
        run(new CampaignSendService.Request(request(HELLO).writing(), list, null, null, Map.of(), second, null));
        assertThat(reached()).hasSize(24).doesNotHaveDuplicates();
    }

    @Test
    void aRefusalOfTheSenderAtEachRecipientSuppressesNobody() throws IOException {
        startWith(12);
        smtp.script.put(
                Step.RCPT,
                "550-Verification failed for <ann@example.org>\r\n550-No Such User Here\r\n550 Sender verify failed");

        assertThat(report("trusted", run(request(HELLO))).failureCode()).isEqualTo("stopped");
        assertThat(suppressed()).isEmpty();
    }

    @Test
    void manyWhoAreAlwaysPutOffNeitherHoldItUpNorMakeItAFailure() throws IOException {
        startWith(13);
        IntStream.range(1, 13)
                .forEach(number -> smtp.repliesByRecipient.put(address(number), "450 4.1.2 Domain not found"));
        ActionId id = run(request(HELLO));
        TestServer.eventually(() -> {
            skip(Duration.ofHours(1));
            assertThat(report("trusted", id).state().hasEnded()).isTrue();
        });

        assertThat(report("trusted", id))
                .extracting(ActionReport::state, ActionReport::counts)
                .containsExactly(ActionState.COMPLETED, new ItemCounts(1, 12, 0, 0));
    }

    @Test
    void afterARestoreThoseWhoWereWaitingMayHaveItAndDoNotGetItAgain() throws IOException {
        startWith(4, "sending: {perHour: 3}");
        ActionId id = run(request(HELLO));
        server.bean(Database.class)
                .run(transaction -> RestoredSendSettlement.markUnknown(transaction, server.clock.instant()));
        skip(Duration.ofHours(2));

        assertThat(report("trusted", id))
                .extracting(ActionReport::state, ActionReport::counts)
                .containsExactly(ActionState.UNKNOWN, new ItemCounts(2, 0, 2, 0));
        assertThat(addressesIn(id, DeliveryState.UNKNOWN)).containsExactly(address(2), address(3));
        assertThat(reached()).hasSize(2);
    }

    @Test
    void twoContactsOfAnEarlierReleaseWithTheTwoSpellingsOfOneAddressGetOneMail() throws IOException {
        String unicode = "shop@bücher.example";
        start();
        enlist(person("A", "shop@example.org", Map.of()), person("B", "shop@xn--bcher-kva.example", Map.of()));
        server.bean(Database.class).run(transaction -> {
            transaction.update(
                    "update contact_address set address_key = ?, address = ? where address = 'shop@example.org'",
                    unicode,
                    unicode);
            transaction.update("update contact set preferred_address = ? where display_name = 'A'", unicode);
        });

        assertThat(shown(ask("assistant", request(HELLO)), unicode).position().found())
                .isTrue();
        ActionId id = run(request(HELLO));

        assertThat(reached()).containsExactly("shop@xn--bcher-kva.example");
        assertThat(report("trusted", id).details()).map(ItemFailureCount::code).containsExactly("duplicate_address");
    }
}
