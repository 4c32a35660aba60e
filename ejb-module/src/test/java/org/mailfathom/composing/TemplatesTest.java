package org.mailfathom.composing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.kernel.ActionId;
import org.mailfathom.kernel.Json;
import org.mailfathom.lifecycle.WritingTestBase;
import org.mailfathom.outbox.Outgoing;
import org.mailfathom.outbox.Sending;
import org.mailfathom.outbox.Stage;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.OwnActions;
import org.mailfathom.review.Reviews;
import org.mailfathom.testing.Pages;

class TemplatesTest extends WritingTestBase {
    private MailTemplates.Saved save(String credential, String id, String language, String subject, String text) {
        return server.as(
                credential,
                MailTemplates.class,
                templates ->
                        templates.save(new MailTemplates.Edit(id, "Welcome", language, subject, text, null, null)));
    }

    @Test
    void newTextDropsTheHtmlOfTheOldAndANewSubjectDoesNot() throws IOException {
        start();
        String id = server.as(
                        "trusted",
                        MailTemplates.class,
                        templates -> templates.save(new MailTemplates.Edit(
                                null, "Welcome", null, "Concert", "On Friday", "<p>On Friday</p>", null)))
                .templateId();

        assertThat(save("trusted", id, null, "Our concert", null).notice()).isNull();
        assertThat(Json.of(preview(id, null, null))).contains("<p>On Friday");
        assertThat(save("trusted", id, null, null, "On Sunday").notice()).contains("htmlBody is dropped");
        assertThat(Json.of(preview(id, null, null))).contains("On Sunday").doesNotContain("Friday");
    }

    private MailTemplates.Shown preview(String id, Integer revision, String language) {
        return server.call(MailTemplates.class, templates -> templates.preview(id, revision, language, null, null));
    }

    private Outgoing send(String id, String language, Map<String, String> variables, String key) {
        return server.call(
                Sending.class,
                sending -> sending.sendTemplate(
                        writing("account: work, to: [bo@example.org]"),
                        new TemplateUse(id, language, variables),
                        null,
                        key));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{{email}}", "<b>", "=1+1", "Bo\r\nBcc: cy@example.org", "\" onclick=\"x", "$1 \\ &amp;"})
    void aValueIsPutInOnceAndStaysText(String name) {
        Wording filled = new Wording(
                        "Hello {{name}}",
                        "Dear {{{name}}},",
                        "<p>Dear {{&name}}, <a href=\"https://club.example/?who={{name}}\">see</a></p>")
                .fill(Map.of("name", name, "email", "never@example.org"));
        Document page = Jsoup.parse(filled.htmlBody());

        assertThat(filled.subject()).isEqualTo("Hello " + name.replace("\r\n", " "));
        assertThat(filled.plainTextBody()).isEqualTo("Dear " + name.replace("\r", "") + ",");
        assertThat(page.text()).isEqualTo("Dear " + name.replace("\r\n", " ") + ", see");
        assertThat(page.body().select("*").stream().map(org.jsoup.nodes.Element::tagName))
                .containsExactly("body", "p", "a");
        assertThat(URI.create(page.select("a").attr("href")).getQuery()).isEqualTo("who=" + name);
    }

    @Test
    void aSectionGoesByItsVariableAndAWholeLinkIsStillJudged() {
        var wording = new Wording(
                "News",
                "{{! a note }}{{#vip}}Dear {{title}}{{/vip}}{{^vip}}Hello{{/vip}}",
                "<a href=\"{{link}}\">Open</a>");

        assertThat(wording.check()).containsExactlyInAnyOrder("vip", "title", "link");
        assertThat(wording.fill(Map.of("vip", "false", "link", ""))).isEqualTo(new Wording("News", "Hello", "Open"));
        assertThatThrownBy(() -> wording.fill(Map.of("link", "javascript:alert(1)")))
                .hasMessageContaining("link is a link");
        assertThat(wording.fill(Map.of("vip", "yes", "title", "Dr", "link", "https://a.example/b"))
                        .toString())
                .contains("Dear Dr", "href=\"https://a.example/b\"");
        assertThatThrownBy(() -> wording.fill(Map.of("vip", "yes"))).hasMessageContaining("lacks title, link");
        assertThatThrownBy(() ->
                        new Wording("News", "Hello", "<p>{{a}}</p>".repeat(400)).fill(Map.of("a", "x".repeat(1_000))))
                .hasMessageStartingWith("limit_exceeded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {{>/etc/passwd}}                 | includes another
            {{<frame}}{{/frame}}             | includes another
            {{name.class.classLoader}}       | no name of a variable
            {{#open}} never closed           | is no Mustache
            {{=[ ]=}}                        | begins with =
            <p style="color:{{c}}">Hello</p> | in a tag or a style
            <p {{attribute}}>Hello</p>       | in a tag or a style
            """)
    void whatCouldNotBeFilledInSafelyIsRefusedWhenItIsSaved(String html, String cause) {
        assertThatThrownBy(new Wording("News", "Hello", html)::check).hasMessageContainingAll("htmlBody", cause);
    }

    @Test
    void languagesWaitForReviewSideBySideAndEachSaveIsARevision() throws IOException {
        start();
        MailTemplates.Saved first = save("assistant", null, null, "Welcome", "Hello {{name}}");
        String id = first.templateId();
        assertThatThrownBy(() -> preview(id, null, null)).hasMessageStartingWith("not_found");
        server.decide(first.action().actionId(), Reviews.Decision.APPROVE);
        List<ActionId> waiting = Stream.of(
                        save("assistant", id, "DE", "Willkommen", "Hallo {{name}}"),
                        save("assistant", id, null, null, "Hi {{name}}"),
                        save("assistant", id, "en", null, "Late"))
                .map(saved -> saved.action().actionId())
                .toList();
        waiting.forEach(action -> server.decide(action, Reviews.Decision.APPROVE));

        assertThat(server.call(OwnActions.class, actions -> actions.get(waiting.getLast()))
                        .state())
                .isEqualTo(ActionState.STALE);
        assertThat(Stream.of(preview(id, null, null), preview(id, 1, null), preview(id, null, "de_AT")))
                .map(shown -> shown.revision() + " " + shown.subject() + ": " + shown.plainTextBody())
                .containsExactly("3 Welcome: Hi {{name}}", "1 Welcome: Hello {{name}}", "3 Willkommen: Hallo {{name}}");
        server.as("trusted", MailTemplates.class, templates -> templates.delete(id, "en"));
        assertThat(server.call(MailTemplates.class, templates -> templates.list(null))
                        .templates())
                .containsExactly(new MailTemplates.Entry(id, "Welcome", 4, List.of("de")));
    }

    @Test
    void aMailIsFrozenAsItWasFilledInAndNoneIsMadeWithAGap() throws IOException {
        start();
        String id = save("trusted", null, "en", "Welcome, {{name}}", "Hello {{name}}")
                .templateId();
        assertThatThrownBy(() -> send(id, "fr", Map.of("name", "Bo"), "k")).hasMessageContaining("It has en");
        assertThatThrownBy(() -> send(id, null, Map.of(), "k")).hasMessageContaining("lacks name");
        Outgoing mail = send(id, null, Map.of("name", "Bo"), "k");
        save("trusted", id, null, "Changed", "Changed");

        assertThat(send(id, null, Map.of("name", "Bo"), "k").outgoingEmailId()).isEqualTo(mail.outgoingEmailId());
        approve(mail);
        awaitStage("assistant", mail, Stage.SENT);
        assertThat(smtp.only().text()).contains("Subject: Welcome, Bo", "Hello Bo");
    }

    @Test
    void aLongTemplateIsReadInPages() throws IOException {
        start();
        String text = "Line \"one\"\n".repeat(6_000);
        String id = save("trusted", null, null, "Long", text).templateId();
        var read = new StringBuilder();
        Pages.follow(
                cursor ->
                        server.call(MailTemplates.class, templates -> templates.preview(id, null, null, null, cursor)),
                MailTemplates.Shown::nextCursor,
                page -> read.append(page.plainTextBody()));

        assertThat(read.toString()).isEqualTo(text);
    }
}
