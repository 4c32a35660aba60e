package org.mailfathom.platform.mcp;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Grant;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.config.CredentialSettings;
import org.mailfathom.platform.config.LiveSettings;
import org.mailfathom.platform.config.MemberSettings;
import org.mailfathom.platform.config.Permissions;
import org.mailfathom.platform.config.SearchSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.Backoff;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.search.SearchLoadMonitor;
import org.mailfathom.platform.search.words.WordTokenizer;

/**
 * Searches each app some hundred times after a start, so that the JIT has compiled the code when a user first does. It calls the
 * tools' methods itself and drops their results, so it passes no authentication, rate limit or audit. It rests while anybody calls
 * the server, and during bulk work such as a first sync.
 */
@Component
public final class ToolWarmUp extends BackgroundTask {
    private static final Logger LOG = Logger.getLogger(ToolWarmUp.class.getName());

    /** The JIT compiles what runs once in a call after some 500 calls. */
    private static final int MAX_CALLS = 800;

    private static final Duration MAX_TIME_IN_CALLS = Duration.ofSeconds(8);

    /** It goes on once no request has come for this long. */
    private static final Duration QUIET = Duration.ofMillis(400);

    private static final Backoff NEXT_LOOK = Backoff.doubling(Duration.ofSeconds(2), Duration.ofMinutes(10));
    private static final int MEMBERS_IN_ONE_LOOK = 5;
    private static final int MAX_WORDS = 5;
    private static final int SENTENCE_WORDS = 12;

    @Inject
    Instance<WarmUpScript> scripts;

    @Inject
    Instance<Object> beans;

    @Inject
    Settings settings;

    @Inject
    SearchLoadMonitor load;

    private final Supplier<Map<String, DeclaredTool>> tools = Suppliers.memoize(() -> DeclaredTool.all().stream()
            .filter(tool -> tool.declaration().effect() == Tool.Effect.READ_ONLY)
            .collect(toUnmodifiableMap(DeclaredTool::name, tool -> tool)));

    private final Map<Class<?>, Object> owners = new HashMap<>();
    private final Supplier<List<Run>> unfinished =
            Suppliers.memoize(() -> scripts.stream().map(Run::new).collect(toCollection(ArrayList::new)));

    private long requestsSeen = -1;
    private volatile boolean deployed;

    public ToolWarmUp() {
        super("Warming up", QUIET);
    }

    /** Until the endpoint is up, the start needs the cores. */
    void endpointIsUp() {
        deployed = true;
    }

    @Override
    protected boolean runOnce() {
        boolean quiet = deployed && requestsSeen == load.requestCount();
        requestsSeen = deployed ? load.requestCount() : -1;
        if (!quiet) {
            return false;
        }
        List<Run> runs = unfinished.get();
        runs.removeIf(Run::hasEnded);
        // In OpenSearch, most of a search is the cluster's work, which every node would add to.
        if (runs.isEmpty() || settings.search().opensearch() != null) {
            pause(Duration.ofDays(1));
            return false;
        }
        if (load.isUnderBulkLoad()) {
            runs.forEach(Run::lookSoon);
            return false;
        }
        return runs.stream().anyMatch(Run::takeStep);
    }

    /** The warm-up of one app. It first looks for a member who has enough to search in. */
    private final class Run {
        private final WarmUpScript script;
        private final Random random = new Random(1);
        private final Stopwatch inCalls = Stopwatch.createUnstarted();
        private Caller.@Nullable Credential caller;
        private List<List<String>> texts = List.of();
        private int calls;
        private int looks;
        private int nextMember;
        private long nextLook = System.nanoTime();

        Run(WarmUpScript script) {
            this.script = script;
        }

        boolean hasEnded() {
            return calls == MAX_CALLS || inCalls.elapsed().compareTo(MAX_TIME_IN_CALLS) >= 0;
        }

        void lookSoon() {
            looks = 0;
            nextLook = System.nanoTime();
        }

        /** Says whether there is more to do at once. */
        boolean takeStep() {
            try {
                if (caller == null) {
                    return System.nanoTime() - nextLook >= 0 && lookForAMember();
                }
                if (settings.live().isOnFor(caller.member(), script.getClass())) {
                    search(caller);
                    return true;
                }
            } catch (ReflectiveOperationException | RuntimeException e) {
                // A real call reports the same fault. This one may only have come while the container was starting or
                // stopping.
                LOG.log(Level.FINE, "A call to warm up has failed", e);
            }
            caller = null;
            return false;
        }

        private void search(Caller.Credential as) throws ReflectiveOperationException {
            List<String> text = texts.get(random.nextInt(texts.size()));
            int length = Math.min(text.size(), random.nextInt(8) == 0 ? SENTENCE_WORDS : 1 + random.nextInt(MAX_WORDS));
            int from = random.nextInt(text.size() - length + 1);
            WarmUpScript.Call call = script.call(
                    calls++,
                    String.join(" ", text.subList(from, from + length)),
                    settings.search().semantic() != SearchSettings.Semantic.PROVIDER);
            inCalls.start();
            try {
                Json.of(call(as, call));
            } finally {
                inCalls.stop();
            }
            if (hasEnded()) {
                LOG.info("Search in " + Permissions.app(script.permission()) + " has been warmed up, by " + calls
                        + " calls in " + inCalls.elapsed().toMillis() + " ms");
            }
        }

        private boolean lookForAMember() throws ReflectiveOperationException {
            nextLook = System.nanoTime() + NEXT_LOOK.delay(looks++).toNanos();
            LiveSettings live = settings.live();
            List<MemberSettings> members = live.members().stream()
                    .filter(member -> live.isOnFor(member.name(), script.getClass()))
                    .toList();
            for (int left = Math.min(members.size(), MEMBERS_IN_ONE_LOOK); left > 0 && caller == null; left--) {
                String member = members.get(nextMember++ % members.size()).name();
                var reader = new Caller.Credential(
                        ApiSurface.MCP,
                        "warm-up",
                        null,
                        member,
                        new Grant(List.of(script.permission()), live.scopeOf(member)),
                        CredentialSettings.Review.ALL);
                JsonNode sample = call(reader, script.sample());
                texts = sample.findValuesAsText(script.sampledField()).stream()
                        .map(WordTokenizer::of)
                        .filter(words -> !words.isEmpty())
                        .toList();
                caller = sample.has("nextCursor") && !texts.isEmpty() ? reader : null;
            }
            return caller != null;
        }

        private JsonNode call(Caller.Credential as, WarmUpScript.Call call) throws ReflectiveOperationException {
            DeclaredTool tool = requireNonNull(tools.get().get(call.tool()), call.tool());
            Object result = as.call(() -> tool.invoke(
                    owner -> owners.computeIfAbsent(
                            owner, type -> beans.select(type).get()),
                    call.arguments()));
            return Json.MAPPER.valueToTree(result);
        }
    }
}
