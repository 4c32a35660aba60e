package org.mailfathom.platform.cli.demo;

import java.io.Closeable;
import java.io.IOException;
import org.mailfathom.platform.cli.client.ServerClient;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.control.ControlSocketClient;

/** An app's sample data in {@code mfctl demo}. Annotate the class with {@code @AutoService(DemoDataProvider.class)}. */
public interface DemoDataProvider extends Closeable {
    /** Runs before the server starts: starts what the sample needs, and adds it to the home's configuration. */
    default void prepare(Home home) throws IOException {}

    /** For {@code mfctl optimize}, after {@link #prepare}: adds enough data that the JVM finds the code which runs most. */
    default void enlarge() {}

    /** Runs once the server is ready, and before any app's {@link #introduce}: stores the sample data. */
    default void seed(ControlSocketClient server) throws IOException {}

    /** Runs once the server is ready: waits for the sample data, and returns paragraphs that show it. */
    String introduce(ServerClient server) throws InterruptedException;

    /** For {@code mfctl optimize}: makes the calls that should be fast from a server's start on. */
    default void rehearse(ServerClient server) throws InterruptedException {}

    /** A tool's name and arguments for the user to try with {@code mfctl call}, quoted for a shell. */
    String exampleCall();

    @Override
    default void close() {}
}
