package org.mailfathom.mcp;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.ToolCategory;

/** Declares a tool. The method takes one record, whose components are the arguments, and returns the result. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Tool {
    String name();

    /** Decides who is offered the tool. The use case checks again. */
    Permission permission();

    /** An operator can withhold a whole category. */
    ToolCategory category();

    Effect effect();

    /** When to use the tool, in a sentence or two. Every conversation pays for these words. */
    String description();

    /** What a call does to the world, as the four hints of MCP put it. */
    enum Effect {
        READ_ONLY(true, false, true, false),
        /** Each call makes one more. */
        ADDS(false, false, false, false),
        /** Brings about a state, and loses nothing. */
        SETS(false, false, true, false),
        /** What was there before is lost. */
        REPLACES(false, true, true, false),
        /** Cannot be undone. */
        ERASES(false, true, true, false);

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
