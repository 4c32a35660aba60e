package org.mailfathom.admin;

import jakarta.annotation.Priority;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import org.mailfathom.access.CallRecord;
import org.mailfathom.access.Caller;
import org.mailfathom.access.Guard;
import org.mailfathom.kernel.Json;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Refusal;

/** The check at the door, before a parameter or a body is read; and the record of what became of the call. */
@jakarta.ws.rs.ext.Provider
@Priority(Priorities.AUTHORIZATION)
@Dependent
public class RouteGuard implements ContainerRequestFilter, ContainerResponseFilter {
    /** The request attribute under which {@link ProblemMapper} leaves why a route failed. */
    static final String REFUSAL = Refusal.class.getName();

    private static final String ROUTE = Route.class.getName();

    @Context
    ResourceInfo resource;

    @Inject
    CallRecord record;

    /** A route that declares nothing is refused to all. So is the OPTIONS that Jersey adds by itself. */
    @Override
    public void filter(ContainerRequestContext request) {
        request.setProperty(ROUTE, new Route(resource.getResourceMethod()));
        Guard.check(resource.getResourceMethod());
    }

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        if (request.getProperty(ROUTE) instanceof Route route) {
            String operation = route.verb().isEmpty() ? "unknown" : route.name();
            if (request.getProperty(REFUSAL) instanceof Refusal refusal) {
                record.failed(Caller.credential(), operation, refusal);
            } else if (response.getEntity() instanceof Record result
                    && route.permission()
                            .filter(needed -> needed != Permission.ADMIN_READ)
                            .isPresent()) {
                // Monitoring reads the server's own state all day, and touches nobody's data.
                record.done(Caller.credential(), operation, Json.MAPPER.valueToTree(result));
            }
        }
    }
}
