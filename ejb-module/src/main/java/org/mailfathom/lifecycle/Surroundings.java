package org.mailfathom.lifecycle;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.config.ConfigValue;
import org.mailfathom.config.FileConfigSource;
import org.mailfathom.config.Home;
import org.mailfathom.config.Settings;
import org.mailfathom.config.SettingsFile;

/** What the components take from the outside world, and a test gives them in another way. */
@ApplicationScoped
public class Surroundings {

    @Produces
    @Singleton
    Settings settings() {
        Config config = ConfigProvider.getConfig();
        // The file's own source is as at the start, and must not override the file as it is later.
        return SettingsFile.read(
                Home.ofThisProcess(),
                name -> Optional.of(config.getConfigValue(name))
                        .filter(found -> !FileConfigSource.NAME.equals(found.getSourceName()))
                        .map(ConfigValue::getValue)
                        .filter(text -> !text.isEmpty()));
    }

    @Produces
    @Singleton
    Clock clock() {
        return Clock.systemUTC();
    }
}
