package org.mailfathom.platform.config;

import com.google.common.base.Strings;
import java.nio.file.Path;

/** Edits {@code storage.encryptionKey}. */
public record EncryptionKeySetting(Home home) {
    public static final String VARIABLE = SettingsSource.variable(SettingsSource.PREFIX + "storage.encryptionKey");

    private static final YamlPath STORAGE = YamlPath.of("storage");
    private static final YamlPath KEY = STORAGE.key("encryptionKey");

    /** Then the file's value is not in effect, and may be meant for another environment, such as systemd's. */
    public static boolean isOverridden() {
        return !Strings.isNullOrEmpty(System.getenv(VARIABLE));
    }

    /** Takes a secret reference, or the path of a file. A relative path is from the current directory. */
    public SecretReference parse(String text) {
        String reference = SecretReference.isReference(text) ? text : "file:" + text;
        return new SecretReference(
                reference.startsWith("file:")
                        ? "file:"
                                + Path.of(reference.substring("file:".length()))
                                        .toAbsolutePath()
                                        .normalize()
                        : reference,
                home);
    }

    public void set(SecretReference key) {
        SettingsWriter.edit(home, yaml -> yaml.set(KEY, key.reference()));
    }

    public void remove() {
        SettingsWriter.edit(home, yaml -> yaml.remove(KEY));
    }
}
