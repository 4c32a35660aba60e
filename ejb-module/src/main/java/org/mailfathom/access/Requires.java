package org.mailfathom.access;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.mailfathom.kernel.Permission;

/**
 * The permission that a use case or a route needs. One with neither this, {@link Admits} nor {@link AnyCredential}
 * is closed to all. An act that both surfaces perform names one permission of each, and either suffices.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Requires {
    Permission[] value();
}
