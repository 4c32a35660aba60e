package org.mailfathom.mail;

import com.google.auto.service.AutoService;
import java.util.List;
import org.mailfathom.platform.config.AppDefinition;
import org.mailfathom.platform.core.ClasspathText;

/** Declares the mail app. */
@AutoService(AppDefinition.class)
public final class MailApp implements AppDefinition {
    /** Raise it with any change in what is derived from a mail's bytes: stored mail is then parsed again. */
    public static final int PARSER_VERSION = 5;

    @Override
    public String name() {
        return "mail";
    }

    @Override
    public boolean isDefault() {
        return true;
    }

    @Override
    public Class<?> permissions() {
        return MailPermissions.class;
    }

    @Override
    public List<String> toolCategories() {
        return ToolCategories.ALL;
    }

    @Override
    public String instructions() {
        return ClasspathText.of(MailApp.class, "instructions.txt").strip();
    }
}
