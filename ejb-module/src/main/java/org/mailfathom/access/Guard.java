package org.mailfathom.access;

import jakarta.annotation.Priority;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import java.lang.reflect.Method;
import org.mailfathom.kernel.Refusal;

/** Refuses a call to a use case unless the use case declares that this caller may make it. */
@Guarded
@Interceptor
@Priority(Interceptor.Priority.PLATFORM_BEFORE)
public class Guard {

    @AroundInvoke
    Object intercept(InvocationContext call) throws Exception {
        check(call.getMethod());
        return call.proceed();
    }

    /** Holds the thread's caller against what a method declares. */
    public static void check(Method operation) {
        Caller caller = Caller.current().orElse(null);
        Requires requires = operation.getAnnotation(Requires.class);
        Admits admits = operation.getAnnotation(Admits.class);
        AnyCredential any = operation.getAnnotation(AnyCredential.class);
        boolean allowed = switch (caller) {
            case null -> false;
            case Caller.Unprivileged unprivileged -> admits != null && admits.value() == unprivileged;
            case Caller.Credential credential ->
                requires != null
                        ? credential.grant().holds(requires.value())
                        : any != null && any.value() == credential.surface();
        };
        if (!allowed) {
            throw Refusal.forbidden(requires == null ? null : requires.value());
        }
    }
}
