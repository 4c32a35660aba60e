package org.mailfathom.mail.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.LocalModelSettings;
import org.mailfathom.platform.config.SearchSettings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.embedding.EmbeddingModelIdentity;
import org.mailfathom.platform.embedding.EmbeddingPrefixes;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.models.LocalEmbeddingModel;
import org.mailfathom.platform.search.EmbeddingAdministration;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.TinyModelFolder;

/** With a tiny model in the operator's folder, which knows a few words in three languages. */
class OwnLocalModelTest extends MirrorTestBase {
    private static final String[] CONCEPTS = {"dog hund собака", "invoice rechnung счет"};

    private Path folder;

    @BeforeEach
    void writeTheModel() throws IOException {
        folder = server.home.directory().resolve("tiny-e5-small");
        TinyModelFolder.write(folder, 50, CONCEPTS);
        server.search = "local: {folder: tiny-e5-small}";
        imap.deliver(Mail.about("Rex").saying("Der Hund ist gesund"));
        imap.deliver(Mail.about("Strom").saying("Anbei die Rechnung"));
    }

    @Test
    @Tag("store")
    void mailIsFoundAcrossLanguagesAndEmbeddedAgainOnlyWhenTheModelChanges() throws IOException {
        server.mirror(imap);
        server.awaitVectors();
        EmbeddingAdministration.Generation first = serving();

        assertThat(server.found("собака")).containsExactly("Rex");
        assertThat(server.found("invoice")).containsExactly("Strom");
        assertThat(server.found("facture")).isEmpty();
        assertThat(first.geometry().model()).startsWith("tiny-e5-small@");
        assertThat(first.geometry().dimension()).isEqualTo(50);

        TinyModelFolder.write(folder, 1_024, "dog hund", "rechnung facture");
        server.restart();
        server.awaitVectors();
        long second = serving().profileId();
        assertThat(second).isNotEqualTo(first.profileId());
        assertThat(server.found("facture")).containsExactly("Strom");

        Files.writeString(folder.resolve("onnx/model.onnx"), "version https://git-lfs.github.com/spec/v1");
        assertThatThrownBy(server::restart)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("search.local", "model.onnx");

        TinyModelFolder.write(folder, 1_024, "dog hund", "rechnung facture");
        server.restart();
        assertThat(serving().profileId()).isEqualTo(second);
    }

    @Test
    void theFoldersOwnFilesGiveTheDefaults() throws IOException {
        assertThat(identity("").prefixes()).isEqualTo(new EmbeddingPrefixes("query: ", "passage: "));
        String plain = identity("").model();

        Files.writeString(
                folder.resolve("config_sentence_transformers.json"),
                "{\"prompts\": {\"query\": \"Frage: \", \"document\": \"Text: \"}}");
        Files.writeString(folder.resolve("sentence_bert_config.json"), "{\"max_seq_length\": 128}");
        Files.writeString(
                Files.createDirectory(folder.resolve("1_Pooling")).resolve("config.json"),
                "{\"pooling_mode_cls_token\": true}");

        assertThat(identity("passagePrefix: none").prefixes()).isEqualTo(new EmbeddingPrefixes("Frage: ", ""));
        assertThat(settings("").local())
                .extracting(LocalModelSettings::pooling, LocalModelSettings::maxTokens)
                .containsExactly(LocalModelSettings.Pooling.CLS, 128);
        assertThat(identity("").model()).isNotEqualTo(plain);
        assertThat(identity("pooling: mean, maxTokens: 512").model()).isEqualTo(plain);
    }

    @Test
    void eachFaultOfTheFolderIsNamed() throws IOException {
        assertThat(loadFailure("")).isEmpty();
        assertThat(loadFailure("pooling: cls")).contains("same vector", "search.local.pooling");
        assertThatThrownBy(() -> settings("file: model_int8.onnx"))
                .hasMessageContainingAll("search.local.file", "model_int8.onnx");

        Files.writeString(folder.resolve("tokenizer.json"), "<html>");
        assertThat(loadFailure("")).contains("tokenizer.json is not JSON");
        Files.delete(folder.resolve("tokenizer.json"));
        assertThatThrownBy(() -> settings("")).hasMessageContainingAll("search.local.folder", "tokenizer.json");
        DirectoryDeleter.delete(folder);
        assertThatThrownBy(() -> settings("")).hasMessageContaining("is not a folder");
    }

    private String loadFailure(String keys) throws IOException {
        var model = new LocalEmbeddingModel(settings(keys));
        try {
            return model.loadFailure().orElse("");
        } finally {
            model.stop();
        }
    }

    private EmbeddingModelIdentity identity(String keys) throws IOException {
        return EmbeddingModelIdentity.declaredIn(settings(keys)).orElseThrow();
    }

    private SearchSettings settings(String keys) throws IOException {
        Files.writeString(server.home.configuration(), "search: {local: {folder: tiny-e5-small, " + keys + "}}");
        return SettingsFile.read(server.home, name -> Optional.empty()).search();
    }

    private EmbeddingAdministration.Generation serving() {
        return server.as("operator", EmbeddingAdministration.class, EmbeddingAdministration::status)
                .serving();
    }
}
