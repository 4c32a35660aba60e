package org.mailfathom.mail.tools;

import jakarta.enterprise.context.Dependent;
import java.util.Map;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.platform.mcp.WarmUpScript;

/** Warms up the search of mail in both modes, and with it lists and counts. */
@Dependent
public class MailWarmUpScript implements WarmUpScript {
    @Override
    public String permission() {
        return MailPermissions.MAIL_READ;
    }

    @Override
    public Call sample() {
        return new Call("list_emails", Map.of("pageSize", 100));
    }

    @Override
    public String sampledField() {
        return "preview";
    }

    @Override
    public Call call(int number, String words, boolean mayEmbed) {
        return switch (number % 20) {
            case 10 ->
                new Call("list_emails", Map.of("queryText", number % 40 == 10 ? "" : "is:unread newer_than:30y"));
            case 19 -> new Call("count_emails", Map.of("queryText", words));
            default ->
                new Call(
                        "search_emails",
                        Map.of("queryText", words, "mode", mayEmbed && number % 3 == 0 ? "hybrid" : "lexical"));
        };
    }
}
