package org.mailfathom.platform.admin;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.google.common.collect.ImmutableMap;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.core.AdminPermissions;
import org.mailfathom.platform.maintenance.MemberErasure;

/** The routes that erase a member who has left the configuration. */
@Path("members")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class MemberErasureResource {
    public record WhichMember(@Nullable String member) {}

    public record MemberErasurePreview(
            String member, @JsonAnyGetter Map<String, Object> details) {}

    @Inject
    MemberErasure erasure;

    @GET
    @Path("erasure")
    @Requires(AdminPermissions.ADMIN_ERASE)
    @Operation(summary = "What erasing a removed member would take")
    public MemberErasurePreview previewMember(@QueryParam("member") @Nullable String member) {
        MemberErasure.MemberPreview preview = erasure.preview(member);
        return new MemberErasurePreview(preview.member(), ImmutableMap.copyOf(preview.details()));
    }

    @POST
    @Path("erasure")
    @Consumes(MediaType.APPLICATION_JSON)
    @Requires(AdminPermissions.ADMIN_ERASE)
    @Operation(summary = "Erases one batch of their data for good, and with the last batch all the rest")
    public MemberErasure.MemberErased eraseMember(WhichMember request) {
        return erasure.erase(request.member());
    }
}
