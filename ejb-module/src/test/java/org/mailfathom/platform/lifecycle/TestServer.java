package org.mailfathom.platform.lifecycle;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Assumptions;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.config.SyncSettings;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.reading.AttachmentDownloads;
import org.mailfathom.mail.reading.EmailReading;
import org.mailfathom.mail.search.AccountListingService;
import org.mailfathom.mail.search.AttachmentIndexer;
import org.mailfathom.mail.search.EmailCounter;
import org.mailfathom.mail.search.EmailFilters;
import org.mailfathom.mail.search.EmailSearch;
import org.mailfathom.mail.search.EmailSearch.Direction;
import org.mailfathom.mail.sync.SyncStatusReport;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.CredentialLookup;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.config.AppDefinition;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.LiveSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.DownloadableFile;
import org.mailfathom.platform.core.JobId;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.jobs.BatchJobStepService;
import org.mailfathom.platform.search.EmbeddingAdministration;
import org.mailfathom.platform.testing.TestContainer;
import org.mailfathom.testing.JobDriver;
import org.mailfathom.testing.MovableClock;
import org.mailfathom.testing.OpenSearchServer;
import org.mailfathom.testing.PostgresServer;
import org.mailfathom.testing.ScriptedImap;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The whole of this module, running in the test's JVM on a home of its own. It polls every few milliseconds. */
public final class TestServer implements AutoCloseable {
    /** With {@code -Ddatabase=postgresql}, every test that does not assume H2 is one of PostgreSQL. */
    public static final boolean ON_POSTGRESQL = "postgresql".equals(System.getProperty("database"));

    /** Likewise with {@code -Dindex=opensearch}. With both, it runs as one node. */
    public static final boolean ON_OPENSEARCH = "opensearch".equals(System.getProperty("index"));

    /** What the members that {@link #member} adds sign in with. */
    public static final String PASSWORD = "a password of some length";

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    public final MovableClock clock = new MovableClock();
    public final Home home;
    public Duration poll = Duration.ofMillis(40);
    public Duration timeout = Duration.ofSeconds(20);

    /** Further entries under {@code mcp.authentication}. */
    public String moreCredentials = "";

    public String moreAdminCredentials = "";

    /** Further keys at the top of the file. */
    public String moreSettings = "";

    /** What the environment overrides, by names such as {@code mailfathom.server.port}. */
    public Map<String, String> overrides = Map.of();

    /** What stands under {@code search}. Most tests have no use for a model. */
    public String search = "semantic: off";

    /** Components that are given, and not made. */
    public final Map<Class<?>, Object> standIns = new HashMap<>();

    /** Bean classes of the test's own. */
    public final List<Class<?>> moreBeans = new ArrayList<>();

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Map<String, String> companies = new LinkedHashMap<>();
    private final Map<String, String> members = new LinkedHashMap<>();
    private final Map<String, String> credentials = new LinkedHashMap<>();
    private String[] configuredAccounts = {};
    private String databaseSection = "";
    private String ownDatabase;
    private String indexPrefix;
    private TestContainer container;
    private boolean onlyNode;

    public TestServer() {
        this(ON_POSTGRESQL, ON_OPENSEARCH);
        onlyNode = ON_POSTGRESQL && ON_OPENSEARCH;
    }

    public TestServer(boolean onPostgres, boolean onOpenSearch) {
        try {
            home = new Home(Files.createTempDirectory("mailfathom-test"));
            writeSecret("password", ScriptedImap.PASSWORD);
            writeSecret("key", "the-key");
            writeSecret("other-key", "the-other-key");
            writeSecret("admin-key", "the-admin-key");
            writeSecret("third-key", "the-third-key");
            writeSecret("member-password", PASSWORD);
            indexPrefix = onOpenSearch ? OpenSearchServer.shared().newPrefix() : null;
            if (onPostgres) {
                writeSecret("database-password", PostgresServer.PASSWORD);
                ownDatabase = PostgresServer.shared().newDatabase();
                databaseSection =
                        "database: {url: '" + ownDatabase + "', username: mf, password: 'file:database-password'}\n";
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Another node on the same stores, which has yet to be started. */
    public TestServer peer() throws IOException {
        var peer = new TestServer(false, false);
        peer.writeSecret("database-password", PostgresServer.PASSWORD);
        peer.databaseSection = databaseSection;
        peer.indexPrefix = indexPrefix;
        return peer;
    }

    public void deleteIndex() throws IOException {
        DirectoryDeleter.delete(home.index());
        if (indexPrefix != null) {
            OpenSearchServer.shared().deleteIndexes(indexPrefix);
        }
    }

    public void writeSecret(String name, String value) throws IOException {
        Files.writeString(home.directory().resolve(name), value);
    }

    /** An entry under {@code accounts}, with further keys. */
    public static String account(String id, ScriptedImap imap, String... more) {
        return "{id: %s, address: ann@example.org, imap: {host: 127.0.0.1, port: %d, security: none, password: 'file:password'}, %s}"
                .formatted(id, imap.port(), String.join(", ", more));
    }

    /**
     * Adds two companies that have every app. Acme, whose id is {@code default}, has the owner ann, the admin al, and the
     * members bo and cy. Globex has the owner gus and the member gil. Each has a credential of their own name, which holds
     * every permission of every app.
     */
    @CanIgnoreReturnValue
    public TestServer withCompanies() {
        String[] apps =
                AppDefinition.INSTALLED.stream().map(AppDefinition::name).toArray(String[]::new);
        company("default", apps).company("globex", apps);
        member("ann", "default", "owner").member("al", "default", "admin");
        member("bo", "default", "member").member("cy", "default", "member");
        member("gus", "globex", "owner").member("gil", "globex", "member");
        String everything =
                Stream.of(apps).map(app -> "'mailfathom." + app + ".*'").collect(joining(", "));
        members.keySet().forEach(name -> credential(name, name, "permissions: [" + everything + "]"));
        return this;
    }

    /** Adds a company, or replaces the one with that id. It takes effect at the next start or {@link #reconfigure}. */
    @CanIgnoreReturnValue
    public TestServer company(String id, String... apps) {
        String name = id.equals("default") ? "Acme" : StringUtils.capitalize(id);
        companies.put(id, "{id: %s, name: %s, apps: [%s]}".formatted(id, name, String.join(", ", apps)));
        return this;
    }

    /** Likewise for a member, with further keys. */
    @CanIgnoreReturnValue
    public TestServer member(String name, String company, String role, String... more) {
        members.put(
                name,
                "{name: %s, company: %s, role: %s, password: 'file:member-password', %s}"
                        .formatted(name, company, role, String.join(", ", more)));
        return this;
    }

    /** Takes the member out of the configuration, with the credential of their name. */
    @CanIgnoreReturnValue
    public TestServer withoutMember(String name) {
        members.remove(name);
        credentials.remove(name);
        return this;
    }

    /** Likewise for an entry under {@code mcp.authentication}, whose key is {@code the-key-of-} and its name. */
    @CanIgnoreReturnValue
    public TestServer credential(String name, String member, String... more) {
        try {
            writeSecret("key-of-" + name, "the-key-of-" + name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        credentials.put(
                name,
                "{name: %s, member: %s, apiKey: 'file:key-of-%s', %s}"
                        .formatted(name, member, name, String.join(", ", more)));
        return this;
    }

    /** Writes the configuration again, with the same accounts, and waits until the running server follows it. */
    public void reconfigure() throws IOException {
        configure(configuredAccounts);
        Settings settings = bean(Settings.class);
        LiveSettings written = settings.reread().live();
        SettingsReloader reloader = bean(SettingsReloader.class);
        eventually(() -> {
            reloader.wake();
            assertThat(reloader.isInEffect(written)).as(reloader.fault()).isTrue();
        });
    }

    private static String listUnder(String key, Map<String, String> entries) {
        return entries.isEmpty() ? "" : key + ": [" + String.join(", ", entries.values()) + "]\n";
    }

    /** Starts, or starts again, with one account, and waits for its mirror. */
    public void mirror(ScriptedImap imap, String... more) throws IOException {
        start(account("work", imap, more));
        awaitMirror();
    }

    /** Writes the configuration, which a running server follows. */
    public void configure(String... accounts) throws IOException {
        configuredAccounts = accounts;
        String text = """
                accounts: [%s]
                mcp: {authentication: [{name: assistant, apiKey: 'file:key'}, %s]}
                admin: {authentication: [{name: operator, apiKey: 'file:admin-key'}, %s]}
                %s
                """.formatted(
                        String.join(", ", accounts),
                        credentials.values().stream().map(entry -> entry + ", ").collect(joining()) + moreCredentials,
                        moreAdminCredentials,
                        listUnder("companies", companies) + listUnder("members", members) + moreSettings);
        String index = indexPrefix == null ? "" : OpenSearchServer.shared().setting(indexPrefix) + ", ";
        String tokenKey = indexPrefix == null || databaseSection.isEmpty() || text.contains("storage:")
                ? ""
                : "storage: {tokenKey: 'file:third-key'}\n";
        Files.writeString(home.configuration(), text + databaseSection + tokenKey + "search: {" + index + search + "}");
    }

    /** For a test that looks into the home's files for what the database holds. */
    public static void assumeH2() {
        Assumptions.assumeFalse(ON_POSTGRESQL);
    }

    /** For one that looks into the home's files for the index. */
    public static void assumeLucene() {
        Assumptions.assumeFalse(ON_OPENSEARCH);
    }

    public void start(String... accounts) throws IOException {
        stop();
        configure(accounts);
        restart();
    }

    /** On the home as it is. */
    public void restart() throws IOException {
        stop();
        Settings written = SettingsFile.read(home, name -> Optional.ofNullable(overrides.get(name)));
        MailSettings mail = MailSettings.of(written);
        Settings settings = written.startedWith(new MailSettings(
                mail.accounts(),
                mail.rules(),
                mail.spam(),
                mail.dnsServer(),
                new SyncSettings(poll, timeout),
                mail.canAnswer()));
        ThreadFactory threads =
                work -> Thread.ofPlatform().daemon().unstarted(() -> Caller.Unprivileged.PROCESS.run(work));
        standIns.putAll(
                Map.of(Clock.class, clock, ThreadFactory.class, threads, ScheduledExecutorService.class, timer));
        container = new TestContainer(settings, standIns, moreBeans);
        bean(ServiceLifecycle.class).start();
        if (onlyNode) {
            eventually(() ->
                    assertThat(bean(NodeLeases.class).holds(NodeLeases.SERVER)).isTrue());
        }
    }

    public void stop() throws IOException {
        if (container != null) {
            try (TestContainer running = container) {
                running.bean(ServiceLifecycle.class).stop(bean(Database.class));
            } finally {
                container = null;
            }
        }
    }

    public <T> T bean(Class<T> type) {
        return container.bean(type);
    }

    public <T, R> R as(String credential, Class<T> useCase, Function<T, R> call) {
        CredentialLookup lookup = bean(CredentialLookup.class);
        return lookup.named(ApiSurface.MCP, credential, null)
                .or(() -> lookup.named(ApiSurface.ADMIN, credential, null))
                .orElseThrow()
                .call(() -> call.apply(bean(useCase)));
    }

    public <T, R> R asMember(String name, Class<T> useCase, Function<T, R> call) {
        return new Caller.Member(name).call(() -> call.apply(bean(useCase)));
    }

    /** The owner decides what they are shown now. Says whether that counted. */
    public boolean decide(ActionId id, ActionReviews.Decision decision) {
        return decideAs(bean(Settings.class).members().getFirst().name(), id, decision);
    }

    public boolean decideAs(String member, ActionId id, ActionReviews.Decision decision) {
        return asMember(
                member,
                ActionReviews.class,
                reviews -> reviews.decide(
                        id, decision, reviews.open(id).item().action().version()));
    }

    public <T, R> R call(Class<T> useCase, Function<T, R> call) {
        return as("assistant", useCase, call);
    }

    public static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(15))
                .untilAsserted(assertion);
    }

    /** Waits until the mirror holds all that the server holds now. */
    public void awaitMirror() {
        awaitPass();
        eventually(() -> assertThat(count("").freshness().complete())
                .as(String.valueOf(operatorStatus()))
                .isTrue());
    }

    /** Waits for a pass over the inbox, and so over all folders, that begins after now. */
    public void awaitPass() {
        Instant now = clock.instant();
        eventually(() -> assertThat(call(
                                EmailCounter.class,
                                emailCounter -> emailCounter.count("", filters("{folders: ['INBOX']}"), null, null))
                        .freshness()
                        .synchronizedAt())
                .isAfter(now));
    }

    /** From YAML, which is shorter to write. */
    public static EmailFilters filters(String yaml) {
        return Json.EXACT.convertValue(
                new Load(LoadSettings.builder().build()).loadFromString(yaml), EmailFilters.class);
    }

    public AccountListingService.Entry account() {
        return call(AccountListingService.class, accounts -> accounts.list(null))
                .accounts()
                .getFirst();
    }

    public SyncStatusReport.AccountStatus operatorStatus() {
        return as("operator", SyncStatusReport.class, SyncStatusReport::status)
                .accounts()
                .getFirst();
    }

    public EmailCounter.Counted count(String query) {
        return call(EmailCounter.class, emailCounter -> emailCounter.count(query, EmailFilters.NONE, null, null));
    }

    /** Every page, newest first. */
    public List<EmailSummary> list(String query, EmailFilters filters) {
        List<EmailSummary> all = new ArrayList<>();
        String cursor = null;
        do {
            String from = cursor;
            EmailSearch.Listed page = call(
                    EmailSearch.class,
                    emailSearch -> emailSearch.list(query, filters, Direction.NEWEST_FIRST, 100, from));
            all.addAll(page.emails());
            cursor = page.nextCursor();
        } while (cursor != null);
        return all;
    }

    public List<EmailSummary> list(String query) {
        return list(query, EmailFilters.NONE);
    }

    public List<String> subjects(String query) {
        return list(query).stream().map(EmailSummary::subject).toList();
    }

    public EmailSearch.Found search(String query) {
        return call(
                EmailSearch.class,
                emailSearch -> emailSearch.search(query, EmailFilters.NONE, EmailSearch.Mode.HYBRID, 20, null));
    }

    /** The subjects that a search finds, best first. */
    public List<String> found(String query) {
        return search(query).matches().stream()
                .map(match -> match.summary().subject())
                .toList();
    }

    public void awaitFiles() {
        eventually(() -> assertThat(bean(AttachmentIndexer.class)
                        .withUnreadFiles(MailSettings.of(bean(Settings.class)).accountIds(), 1))
                .isEmpty());
    }

    /** It does not search, since the embedding would give way to that. */
    public void awaitVectors() {
        eventually(() -> assertThat(as("operator", EmbeddingAdministration.class, EmbeddingAdministration::status)
                        .serving())
                .matches(serving -> serving != null && serving.progress().outstandingEmailCount() == 0));
    }

    public EmailSummary only(String query) {
        List<EmailSummary> found = list(query);
        assertThat(found).hasSize(1);
        return found.getFirst();
    }

    public EmailReading.Entry read(EmailSummary email) {
        var request = new EmailReading.Request(List.of(email.storedEmailId().value()), null, false, false, false, true);
        return call(EmailReading.class, reading -> reading.read(request, null))
                .emails()
                .getFirst();
    }

    /** Follows an attachment link. */
    public Optional<byte[]> download(String url) throws IOException {
        Optional<DownloadableFile> opened =
                bean(AttachmentDownloads.class).open(url.substring(url.lastIndexOf('/') + 1));
        var bytes = new ByteArrayOutputStream();
        if (opened.isPresent()) {
            opened.get().bytes().writeTo(bytes);
        }
        return opened.map(unused -> bytes.toByteArray());
    }

    /** As Jakarta Batch does, until none is due. */
    public void runJobs() {
        new JobDriver(bean(BatchJobStepService.class)).runDue();
    }

    public void runJob(JobId id) {
        new JobDriver(bean(BatchJobStepService.class)).run(id);
    }

    public long storedEmails() {
        return bean(Database.class)
                .call(transaction -> transaction.numbers("select count(*) from email"))
                .getFirst();
    }

    @Override
    public void close() throws IOException {
        stop();
        timer.shutdownNow();
        deleteIndex();
        DirectoryDeleter.delete(home.directory());
        if (ownDatabase != null) {
            PostgresServer.shared().drop(ownDatabase);
        }
    }
}
