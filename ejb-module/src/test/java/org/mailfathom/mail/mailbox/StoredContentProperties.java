package org.mailfathom.mail.mailbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.mailfathom.platform.core.Json;

class StoredContentProperties {
    @Property(tries = 200, seed = "21")
    void everyPartComesBackAsItWas(
            @ForAll @Chars({'\\', 'n', '\r', '\n', '"', 'é'}) String text, @ForAll boolean crLf) {
        byte[] json = Json.store(List.of(text));
        byte[] raw = ("Subject: a" + (crLf ? "\r\n" : "\n") + text).getBytes(UTF_8);

        StoredContent content =
                StoredContent.unpack(StoredContent.of(json, json, raw).pack());

        assertThat(content.listFieldsJson()).isEqualTo(json);
        assertThat(content.parsedJson()).isEqualTo(json);
        assertThat(content.raw()).isEqualTo(raw);
    }
}
