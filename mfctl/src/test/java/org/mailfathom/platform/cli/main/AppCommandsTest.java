package org.mailfathom.platform.cli.main;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.platform.cli.server.HomeInitializer;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Permissions;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.Json;

/** {@code mfctl app}, and what {@code grants} and {@code doctor} say of apps, on a home with no server. */
class AppCommandsTest {
    private static final String TWO_COMPANIES = """
            search: {semantic: off}
            companies:
              - {id: default, name: Acme, apps: [mail, team]}
              - {id: globex, apps: [notes]}
            members: [{name: ann}, {name: gus, company: globex}, {name: bo, permissions: [mailfathom.mail.read]}]
            mcp:
              authentication:
                - {name: anns, apiKey: 'file:secrets/assistant', permissions: [mailfathom.mail.read, 'mailfathom.notes.*']}
                - {name: bos, apiKey: 'file:secrets/owner', member: bo, permissions: [mailfathom.team.read]}
                - {name: gus, apiKey: 'file:secrets/operator', member: gus}
            """;

    private Home home;

    @BeforeEach
    void setUp(@TempDir Path directory) throws IOException {
        home = new Home(directory);
        new HomeInitializer(home).setUpIfNew();
    }

    private CommandResult mfctl(String... arguments) {
        return CommandResult.of(home, arguments);
    }

    private List<String> appsOf(String company) {
        return SettingsFile.readWithoutSecrets(home)
                .live()
                .company(company)
                .orElseThrow()
                .apps();
    }

    @Test
    void enablingAnAppKeepsEveryLineOfTheFileAndWidensNoKey() throws IOException {
        List<String> before = Files.readAllLines(home.configuration());
        JsonNode grants = Json.MAPPER.readTree(mfctl("grants", "--json").out());

        CommandResult enabled = mfctl("app", "enable", "Notes");

        assertThat(enabled.out()).contains("Notes is now on.", "No key gains anything", "mailfathom.notes.*");
        assertThat(appsOf("default")).containsExactly("mail", "notes");
        assertThat(Files.readAllLines(home.configuration())).containsSubsequence(before);
        assertThat(Json.MAPPER.readTree(mfctl("grants", "--json").out()).findValues("reaches"))
                .isEqualTo(grants.findValues("reaches"));
        assertThat(mfctl("app", "list").out())
                .containsPattern("default +notes +on")
                .containsPattern("team +off");
        assertThat(mfctl("app", "enable", "notes").out()).contains("Notes is already on.");
    }

    @Test
    void theAppsAreListedBeforeThereIsAConfiguration() throws IOException {
        Files.delete(home.configuration());

        CommandResult listed = mfctl("app", "list");

        assertThat(listed.out()).containsPattern("mail +on").containsPattern("notes +off");
        assertThat(listed.err()).contains("There is no configuration");
        assertThat(home.configuration()).doesNotExist();
    }

    @Test
    void grantsDoesNotPromiseAReviewOfEveryNote() throws IOException {
        Files.writeString(home.configuration(), """
                companies: [{id: default, apps: [mail, notes]}]
                mcp: {authentication: [{name: a, apiKey: 'file:secrets/assistant', permissions: [mailfathom.mail.delete, mailfathom.notes.write]}]}
                """);

        assertThat(mfctl("grants").out())
                .containsPattern("save_note +\\S+ +may be left to a person")
                .containsPattern("delete_emails +\\S+ +left to a person");
        assertThat(mfctl("grants", "explain", "a", "save_note").out()).contains("may wait for a person");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# mine",
                "companies: [] # mine",
                "companies: [{id: default}] # mine",
                "companies: [{id: default, apps: [mail, MAIL]}] # mine",
                "Companies:\r\n- ID: Default # mine\r\n  name: Acme\r\n",
                "companies:\n  - id: default\n    apps:\n      # mine\n      - mail\n"
            })
    void appsAreSwitchedHoweverTheFileIsWritten(String text) throws IOException {
        Files.writeString(home.configuration(), text);

        assertThat(mfctl("app", "disable", "mail").err()).isEmpty();
        assertThat(appsOf("default")).isEmpty();
        mfctl("app", "enable", "team");
        mfctl("app", "enable", "notes");
        mfctl("app", "disable", "team");

        assertThat(appsOf("default")).containsExactly("notes");
        assertThat(Files.readString(home.configuration())).contains("# mine");
    }

    @Test
    void amongSeveralCompaniesOneMustBeNamedAndAWrongNameChangesNothing() throws IOException {
        Files.writeString(home.configuration(), TWO_COMPANIES);

        assertThat(mfctl("app", "enable", "notes").err()).contains("--company: default, globex");
        assertThat(mfctl("app", "enable", "note", "--company", "globex"))
                .matches(result -> result.exitCode() == 6 && result.err().contains("Did you mean notes?"));
        assertThat(mfctl("app", "disable", "notes", "--company", "globx").err()).contains("Did you mean globex?");
        assertThat(home.configuration()).hasContent(TWO_COMPANIES);

        assertThat(mfctl("app", "enable", "notes", "--company", "default").out())
                .contains("these do: anns");
        assertThat(appsOf("default")).containsExactly("mail", "notes", "team");
        assertThat(appsOf("globex")).containsExactly("notes");
        assertThat(Json.MAPPER
                        .readTree(mfctl("app", "list", "--company", "globex", "--json")
                                .out())
                        .at("/companies/0/apps"))
                .filteredOn(app -> app.path("enabled").asBoolean())
                .map(app -> app.path("name").asText())
                .containsExactly("notes");
    }

    @Test
    void grantsSaysOfEachAppWhatAKeyMayDoOrWhyItMayNot() throws IOException {
        Files.writeString(home.configuration(), TWO_COMPANIES);

        assertThat(mfctl("grants").out())
                .containsSubsequence(
                        "member ann; company default; role owner",
                        "Mail: it may",
                        Permissions.meaning("mailfathom.mail.read"),
                        "Notes: nothing, since the app is off",
                        "app enable notes --company default",
                        "Team: nothing, since it does not name the app",
                        "member bo; company default; role member",
                        "Team: nothing, since its member may use none",
                        "member gus; company globex; role owner",
                        "Mail: nothing, since the app is off");
        assertThat(mfctl("grants", "explain", "gus", "list_emails").out())
                .startsWith("No")
                .contains("the app mail is off in the company globex");
        JsonNode first = Json.MAPPER.readTree(mfctl("grants", "--json").out()).at("/credentials/0");
        assertThat(first.findValuesAsText("state")).containsExactly("held", "off", "notNamed");
        assertThat(first.path("grant").asText()).isEqualTo("holds mailfathom.mail.read; accounts: none");
    }

    @Test
    void aHomeWithOnlyMailIsToldOfNoOtherApp() {
        assertThat(mfctl("grants").out()).contains("Mail: it may").doesNotContain("company", "Notes", "Team");
    }

    @Test
    void doctorWarnsOfAKeyThatNamesAnAppWhichIsOff() throws IOException {
        Files.writeString(home.configuration(), TWO_COMPANIES);

        assertThat(mfctl("doctor").out())
                .contains("the entry anns has permissions of the app notes, which is off in the company default")
                .doesNotContain("the entry bos has");
    }
}
