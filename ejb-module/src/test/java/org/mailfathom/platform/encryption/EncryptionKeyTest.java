package org.mailfathom.platform.encryption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SecretReference;

class EncryptionKeyTest {
    private final String digits = EncryptionKey.generate();

    @TempDir
    Path scratch;

    private Home home;
    private Path outside;

    @BeforeEach
    void makeAHome() throws IOException {
        home = new Home(scratch.resolve("home"));
        Files.createDirectories(home.secrets());
        outside = Files.writeString(
                Files.createDirectories(scratch.resolve("home-keys")).resolve("key"), digits);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s\r\n", "\uFEFF%s", "\n  %S \n\n"})
    void aKeyThatAnEditorHasSavedAgainIsTheSameKey(String form) throws IOException {
        DataKey data = DataKey.random();
        var stored = WrappedDataKey.of(data, WrappedDataKey.State.ENCRYPTED, read(outside));
        Files.writeString(outside, String.format(Locale.ROOT, form, digits));

        assertThat(stored.unwrap(read(outside)).orElseThrow().decrypt(data.encrypt(new byte[] {7})))
                .contains(new byte[] {7});
    }

    @Test
    void aPassphraseOrPartOfAKeyIsRefusedAndNotShown() throws IOException {
        for (String text : List.of("correct horse battery staple", digits.substring(1), digits + "00")) {
            Files.writeString(outside, text);
            assertThatThrownBy(() -> read(outside))
                    .hasMessageContaining("64 hexadecimal digits")
                    .hasMessageNotContaining(text);
        }
    }

    @Test
    void aKeyInTheHomeIsRefusedByWhateverPathItIsNamed() throws IOException {
        Path inside = Files.writeString(home.secrets().resolve("key"), digits);
        Path homeLink = Files.createSymbolicLink(scratch.resolve("home-link"), home.directory());

        for (Path path : List.of(
                inside,
                Path.of("secrets/key"),
                Path.of("../home/secrets/key"),
                homeLink.resolve("secrets/key"),
                Files.createSymbolicLink(scratch.resolve("key-link"), inside))) {
            assertThatThrownBy(() -> read(path)).as(path.toString()).hasMessageContaining("is inside the home");
        }
        home = new Home(homeLink);
        assertThatThrownBy(() -> read(inside)).hasMessageContaining("is inside the home");
        assertThat(read(outside)).isNotNull();
    }

    @Test
    void aKeyToWhichTheHomeLinksIsRefusedSinceABackupFollowsLinks() throws IOException {
        for (Path target : List.of(outside, outside.getParent())) {
            Path link = Files.createSymbolicLink(home.secrets().resolve("link"), target);
            assertThatThrownBy(() -> read(outside)).hasMessageContaining("linked from it");
            Files.delete(link);
        }
        assertThat(read(Path.of("../home-keys/key"))).isNotNull();
    }

    private EncryptionKey read(Path file) {
        return EncryptionKey.read(new SecretReference("file:" + file, home));
    }
}
