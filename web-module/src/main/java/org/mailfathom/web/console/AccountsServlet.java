package org.mailfathom.web.console;

import com.google.common.base.Strings;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.SignIns;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.review.Setback;
import org.mailfathom.upkeep.MemberAccounts;
import org.mailfathom.upkeep.Run;

/** The health and progress of a member's accounts, and the jobs that run on them. */
@WebServlet({"/accounts", "/jobs/*"})
public class AccountsServlet extends MemberServlet {
    private static final long serialVersionUID = 1;

    record Mailbox(
            String id,
            String detail,
            String status,
            String tone,
            String standing,
            @Nullable Bar bar,
            List<String> problems) {}

    record Bar(long done, long total) {}

    record JobCard(String id, String headline, String status, String tone, String standing, Bar bar) {
        /** Its reason may name a host or a hidden folder, and is the operator's to read. */
        static JobCard of(Run run) {
            String doing = switch (run.type()) {
                case REWIND -> "Reading the server again";
                case SPAM_SCAN -> "Looking for spam";
                case REDERIVATION -> "Parsing the mail again";
                case REINDEX, REFILL, REEMBEDDING, COMPACTION -> "Rebuilding the index";
            };
            return new JobCard(
                    run.job().value(),
                    doing + " for " + run.account(),
                    run.isOutstanding() ? "Running" : "Stopped",
                    run.isOutstanding() ? "open" : "bad",
                    String.format(
                                    Locale.ROOT,
                                    "%,d of %s",
                                    run.doneEmailCount(),
                                    Words.count(run.totalEmailCount(), "mail"))
                            + (run.isOutstanding() ? "" : ". It kept failing; the operator can see why"),
                    new Bar(run.doneEmailCount(), Math.max(1, run.totalEmailCount())));
        }
    }

    record Overview(List<Mailbox> mailboxes, List<JobCard> jobs) implements Page {
        @Override
        public String template() {
            return "accounts";
        }

        @Override
        public String title() {
            return "Accounts";
        }
    }

    @Inject
    transient MemberAccounts accounts;

    @Inject
    transient Clock clock;

    @Override
    void get(Exchange exchange, SignIns.Visit visit) throws IOException {
        exchange.show(
                HttpServletResponse.SC_OK,
                new Overview(
                        accounts.health().stream().map(this::mailboxOf).toList(),
                        accounts.jobs().stream().map(JobCard::of).toList()),
                visit);
    }

    @Override
    void post(Exchange exchange, SignIns.Visit visit) {
        if (!exchange.field("decision").equals("cancel")) {
            throw Refusal.invalidArgument("A job can only be cancelled.");
        }
        unlessGone(() -> accounts.cancel(exchange.segments().getFirst()));
        exchange.goTo("/accounts");
    }

    private Mailbox mailboxOf(MemberAccounts.Health health) {
        boolean complete = health.freshness().complete();
        List<String> problems = Stream.concat(
                        Strings.nullToEmpty(health.problem()).lines().map(line -> line.replaceFirst("^\\w+: ", "")),
                        Stream.ofNullable(health.sendingProblem()).map(Setback::reason))
                .toList();
        boolean troubled = !problems.isEmpty();
        Instant asked = health.freshness().synchronizedAt();
        return new Mailbox(
                health.accountId(),
                (health.local() ? "Imported, read-only" : health.address())
                        + (health.owner() == null ? "" : " · shared by " + health.owner()),
                troubled ? "Problem" : complete ? "Up to date" : "Catching up",
                troubled ? "bad" : complete ? "good" : "open",
                (health.stored() < health.listed() ? String.format(Locale.ROOT, "%,d of ", health.stored()) : "")
                        + Words.count(health.listed(), "mail") + " in its folders"
                        + (health.since() == null ? "" : " since " + Words.day(health.since()))
                        + (health.local()
                                ? ""
                                : asked == null
                                        ? " · not read through yet"
                                        : " · checked " + Words.ago(asked, clock.instant())),
                health.stored() < health.listed() ? new Bar(health.stored(), health.listed()) : null,
                problems);
    }
}
