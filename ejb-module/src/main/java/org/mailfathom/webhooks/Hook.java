package org.mailfathom.webhooks;

import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.WebhookSettings;
import org.mailfathom.kernel.NewsType;
import org.mailfathom.news.News;

/**
 * A webhook of either origin.
 *
 * @param accounts those that it is told of, as far as they are its member's now
 * @param configured where the operator has written it
 * @param stopped why nothing is sent to it until a test succeeds
 */
public record Hook(
        String id,
        String member,
        String name,
        URI url,
        List<NewsType> events,
        List<String> accounts,
        WebhookSettings.@Nullable Endpoint configured,
        @Nullable String stopped) {
    boolean wants(News news) {
        return events.contains(news.type())
                && (news.member().isEmpty() || news.member().equals(member))
                && reaches(news.accountId());
    }

    boolean reaches(String accountId) {
        return accountId.isEmpty() || accounts.contains(accountId);
    }
}
