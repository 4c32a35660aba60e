package org.mailfathom.platform.config;

import java.util.Map;

/** The edits that {@code mfctl} makes to the configuration's text. Each result is checked as a start would check it, but for the secrets. */
public final class SettingsEditor {
    private SettingsEditor() {}

    /**
     * The file's text with one more item in the list under that key.
     *
     * @param item its keys, in order; a value is a string, a number or a map of those
     */
    public static String withListItem(Home home, String key, Map<String, Object> item) {
        return checked(home, read(home).append(YamlPath.of(key), item));
    }

    /**
     * The file's text with these keys under {@code database}, in place of any that it has. With none, it has no such
     * section.
     */
    public static String withDatabase(Home home, Map<String, String> database) {
        YamlPath section = YamlPath.of("database");
        return checked(
                home,
                database.isEmpty() ? read(home).remove(section) : read(home).set(section, database));
    }

    /** The file's text with no {@code storage.s3}. */
    public static String withoutS3(Home home) {
        return checked(home, read(home).remove(YamlPath.of("storage").key("s3")));
    }

    private static YamlText read(Home home) {
        return YamlText.of(home.configuration(), YamlDocument.read(home.configuration()));
    }

    private static String checked(Home home, YamlText edited) {
        SettingsFile.parseWithoutSecrets(home, edited.text());
        return edited.text();
    }
}
