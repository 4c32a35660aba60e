package org.mailfathom.lifecycle;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import org.eclipse.microprofile.config.ConfigProvider;
import org.mailfathom.config.Home;
import org.mailfathom.config.Settings;
import org.mailfathom.config.SettingsFile;

/** What the components take from the outside world, and a test gives them in another way. */
@ApplicationScoped
public class Surroundings {

    @Produces
    @Singleton
    Settings settings() {
        return SettingsFile.read(
                Home.ofThisProcess(), name -> ConfigProvider.getConfig().getOptionalValue(name, String.class));
    }

    @Produces
    @Singleton
    Clock clock() {
        return Clock.systemUTC();
    }
}
