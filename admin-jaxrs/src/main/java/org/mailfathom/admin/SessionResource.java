package org.mailfathom.admin;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.mailfathom.access.Sessions;

/** What the presented credential is, and holds. */
@Path("session")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class SessionResource {
    @Inject
    Sessions sessions;

    @GET
    public Sessions.Session session() {
        return sessions.current();
    }
}
