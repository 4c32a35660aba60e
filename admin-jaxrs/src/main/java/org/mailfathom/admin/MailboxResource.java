package org.mailfathom.admin;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.mailfathom.access.Requires;
import org.mailfathom.kernel.Permission;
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
    @Requires(Permission.ADMIN_READ)
    @Operation(summary = "Each account's folders, progress and problems")
    public Synchronization.Status synchronization() {
        return synchronization.status();
    }
}
