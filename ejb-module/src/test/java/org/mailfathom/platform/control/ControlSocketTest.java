package org.mailfathom.platform.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.oauth2.sdk.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;

class ControlSocketTest extends MirrorTestBase {
    @Component
    public static final class Greetings implements ControlRequestProvider {
        @Override
        public List<Request<?>> requests() {
            return List.of(new Request<>("toy.greet", String.class, name -> {
                if (name.isBlank()) {
                    throw Refusal.invalidArgument("Give a name.");
                }
                return "Hello " + name;
            }));
        }
    }

    @Test
    void theServerAnswersItsOwnRequestsAndThoseThatAnAppDeclares() throws IOException {
        server.moreBeans.add(Greetings.class);
        server.start("{id: old, local: true}");
        var client = new ControlSocketClient(server.home);

        assertThat(client.call("toy.greet", "Ann", String.class)).isEqualTo("Hello Ann");
        assertThatThrownBy(() -> client.call("toy.greet", " ", String.class))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.advice()).isEqualTo("Give a name."));
        assertThatThrownBy(() -> client.call("toy.unknown", "Ann", String.class))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(Refusal.Code.CONFLICT));
        assertThat(server.home.snapshot()).doesNotExist();

        client.check(Files.readString(server.home.configuration()));
        assertThatThrownBy(() -> client.check("noSuchKey: 1"))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.advice()).contains("noSuchKey"));

        client.snapshot(false);
        assertThat(server.home.snapshot().resolve(ControlSocketClient.INDEX)).doesNotExist();
        client.snapshot(true);

        TestServer.assumeLucene();
        assertThat(server.home.snapshot().resolve(ControlSocketClient.INDEX)).isNotEmptyDirectory();
    }
}
