package org.mailfathom.mail.outbox;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.mailfathom.mail.accounts.MailProvider;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.search.KnownCorrespondents;
import org.mailfathom.platform.actions.ReviewContent.Warning;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DomainNames;
import org.mailfathom.platform.core.Texts;

/** Warns a reviewer of recipients whom the member has never written to, and of domains that imitate a known one. */
@Component
public final class RecipientWarnings {
    /** {@code marks} are a few words to stand beside an address. */
    record Findings(List<Warning> warnings, Map<String, String> marks) {}

    @Inject
    Settings settings;

    @Inject
    KnownCorrespondents correspondents;

    Findings of(String member, List<String> recipients) {
        List<AccountSettings> accounts = MailSettings.of(settings).accounts().stream()
                .filter(account -> account.isOpenTo(member))
                .toList();
        List<String> ids = Lists.transform(accounts, AccountSettings::id);
        Set<String> own = accounts.stream()
                .flatMap(account -> account.ownAddresses().stream())
                .collect(toSet());
        List<String> strangers = recipients.stream()
                .filter(address ->
                        !own.contains(Texts.addressKey(address)) && !correspondents.hasWrittenTo(ids, address))
                .toList();
        Set<String> trusted = Stream.concat(own.stream().map(Texts::domainOf), MailProvider.allDomains())
                .collect(toSet());

        List<Warning> warnings = new ArrayList<>();
        Map<String, String> marks = new HashMap<>(Maps.toMap(strangers, address -> "new"));
        Multimaps.index(strangers, Texts::domainOf)
                .asMap()
                .forEach((domain, addresses) -> imitatedBy(domain, trusted, ids).ifPresent(known -> {
                    String shown = DomainNames.toUnicode(domain);
                    warnings.add(new Warning(
                            "Look-alike domain",
                            domain + (shown.equals(domain) ? "" : ", which shows as " + shown + ",") + " looks like "
                                    + known + ", and is another domain."));
                    addresses.forEach(address -> marks.put(address, "look-alike"));
                }));
        strangers.stream().filter(LookalikeDomainDetector::imitatesAscii).forEach(address -> {
            warnings.add(new Warning(
                    "Look-alike address", address + " has letters of another script that look like Latin ones."));
            marks.put(address, "look-alike");
        });
        if (!strangers.isEmpty()) {
            warnings.add(new Warning(
                    strangers.size() == 1 ? "New recipient" : "New recipients",
                    "You have never written to " + String.join(", ", strangers) + " before."));
        }
        return new Findings(warnings, marks);
    }

    private Optional<String> imitatedBy(String domain, Set<String> trusted, List<String> accountIds) {
        if (trusted.contains(domain) || correspondents.hasWrittenTo(accountIds, "@" + domain)) {
            return Optional.empty();
        }
        var detector = new LookalikeDomainDetector(domain);
        return trusted.stream()
                .sorted()
                .filter(detector::resembles)
                .findFirst()
                .or(() -> correspondents.domains(accountIds, detector::resembles).stream()
                        // Mail counts are not compared, since an imitator can send any number of mails.
                        .filter(known -> correspondents.hasWrittenTo(accountIds, "@" + known)
                                || correspondents.mailsFrom(accountIds, known) > 0)
                        .findFirst());
    }
}
