package org.mailfathom.query;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;
import java.util.stream.Stream;
import org.mailfathom.kernel.Texts;

/** The kind of a mail, as Gmail's tabs sort it. */
public enum Category {
    PRIMARY,
    PROMOTIONS,
    UPDATES,
    RECEIPTS,
    SOCIAL;

    public static Optional<Category> named(String word) {
        return Stream.of(values())
                .filter(category -> category.name().equalsIgnoreCase(word))
                .findAny();
    }

    @JsonValue
    public String word() {
        return Texts.word(this);
    }
}
