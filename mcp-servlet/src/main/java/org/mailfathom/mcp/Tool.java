package org.mailfathom.mcp;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.mailfathom.kernel.Permission;

/** Declares a tool. The method takes one record, whose components are the arguments, and returns the result. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Tool {
    String name();

    /** Decides who is offered the tool. The use case checks again. */
    Permission permission();

    Effect effect();

    /** When to use the tool, in a sentence or two. Every conversation pays for these words. */
    String description();

    /** What a call does to the world, as the four hints of MCP put it. */
    enum Effect {
        READ_ONLY(true, false, true, false);

        final boolean readOnly;
        final boolean destructive;
        final boolean idempotent;
        final boolean openWorld;

        Effect(boolean readOnly, boolean destructive, boolean idempotent, boolean openWorld) {
            this.readOnly = readOnly;
            this.destructive = destructive;
            this.idempotent = idempotent;
            this.openWorld = openWorld;
        }
    }
}
