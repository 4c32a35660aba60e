package org.mailfathom.lifecycle;

import jakarta.inject.Inject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Makes each component and use case once, by its {@code @Inject} constructor and fields, as the container does. */
final class Wiring {
    private final Map<Class<?>, Object> made;

    Wiring(Map<Class<?>, Object> given) {
        made = new HashMap<>(given);
    }

    synchronized <T> T get(Class<T> type) {
        if (!made.containsKey(type)) {
            made.put(type, make(type));
        }
        return type.cast(made.get(type));
    }

    private Object make(Class<?> type) {
        try {
            Constructor<?> constructor = type.getConstructors()[0];
            Object bean = constructor.newInstance(
                    Stream.of(constructor.getParameterTypes()).map(this::get).toArray());
            for (Field field : type.getDeclaredFields()) {
                if (field.isAnnotationPresent(Inject.class)) {
                    field.setAccessible(true);
                    field.set(bean, get(field.getType()));
                }
            }
            return bean;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot make " + type, e);
        }
    }
}
