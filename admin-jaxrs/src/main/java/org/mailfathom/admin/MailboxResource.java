package org.mailfathom.admin;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.mailfathom.sync.Synchronization;

/** The state of the mirror. */
@Path("mailbox")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class MailboxResource {
    @Inject
    Synchronization synchronization;

    @GET
    @Path("synchronization")
    public Synchronization.Status synchronization() {
        return synchronization.status();
    }
}
