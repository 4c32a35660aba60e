package org.mailfathom.platform.access.authentication;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.access.authentication.ConsoleSignIns.Result;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Residue;

class ConsoleSignInsTest extends MirrorTestBase {
    private ConsoleSignIns signIns;

    @BeforeEach
    void start() throws IOException {
        server.writeSecret("anns", "a long secret");
        server.moreSettings = "members: [{name: ann, password: 'file:anns'}, {name: bo}]";
        server.start();
        signIns = server.bean(ConsoleSignIns.class);
    }

    private String signIn(String address) {
        return ((Result.Admitted) signIns.signIn("ANN", "a long secret", address)).token();
    }

    @Test
    void aSessionOutlivesARestartAndEndsWithItsSignOutItsPasswordOrItsTime() throws IOException {
        String first = signIn("here");
        String second = signIn("here");
        start();
        assertThat(signIns.resume(first).orElseThrow().member().name()).isEqualTo("ann");
        assertThat(signIns.resume(first)).isNotEqualTo(signIns.resume(second));

        signIns.signOut(first);
        assertThat(signIns.resume(first)).isEmpty();
        server.writeSecret("anns", "another secret");
        assertThat(signIns.resume(second)).isEmpty();
        server.writeSecret("anns", "a long secret");
        server.clock.advance(Duration.ofDays(14));
        assertThat(signIns.resume(second)).isEmpty();
    }

    @Test
    void nobodyGetsInWithoutTheirOwnPassword() {
        assertThat(List.of(
                        signIns.signIn("ann", "", "here"),
                        signIns.signIn("bo", "", "here"),
                        signIns.signIn("bo", "a long secret", "here"),
                        signIns.signIn("cy", "", "here")))
                .containsOnly(new Result.Wrong());
    }

    @Test
    void afterFiveGuessesEvenTheRightPasswordWaitsAtThatAddress() {
        IntStream.range(0, 8).forEach(right -> signIn("here"));
        IntStream.range(0, 5)
                .forEach(guess ->
                        assertThat(signIns.signIn("ann", "guess", "here")).isEqualTo(new Result.Wrong()));

        assertThat(signIns.signIn("ann", "a long secret", "here")).isEqualTo(new Result.Throttled());
        assertThat(signIn("there")).isNotEmpty();
    }

    @Test
    void theDatabaseHoldsNeitherThePasswordNorTheCookie() throws IOException {
        TestServer.assumeH2();
        String token = signIn("here");
        server.stop();

        Path home = server.home.directory();
        assertThat(Residue.of("console_session", home)).contains("database");
        assertThat(Residue.of(token.toLowerCase(Locale.ROOT), home)).doesNotContain("database");
        assertThat(Residue.of("a long secret", home)).doesNotContain("database");
    }
}
