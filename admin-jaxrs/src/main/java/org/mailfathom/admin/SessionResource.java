package org.mailfathom.admin;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.mailfathom.access.AnyCredential;
import org.mailfathom.access.Sessions;
import org.mailfathom.kernel.Surface;

/** What the presented credential is, and holds. */
@Path("session")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class SessionResource {
    @Inject
    Sessions sessions;

    @GET
    @AnyCredential(Surface.ADMIN)
    @Operation(summary = "The presented credential, and the permissions that it holds")
    public Sessions.Session session() {
        return sessions.current();
    }
}
