package org.mailfathom.team;

import org.mailfathom.platform.core.ActionCreatingPermission;
import org.mailfathom.platform.core.Description;
import org.mailfathom.platform.core.FileReadingPermission;
import org.mailfathom.platform.core.UploadingPermission;

/** The permissions of the team app. */
public final class TeamPermissions {
    @Description("see the company's name and members")
    public static final String TEAM_READ = "mailfathom.team.read";

    @Description("search and read the company's posts")
    @FileReadingPermission
    public static final String POSTS_READ = "mailfathom.team.posts.read";

    @Description("publish posts and comments to the company, and edit and delete the member's own")
    @ActionCreatingPermission
    @UploadingPermission
    public static final String POSTS_WRITE = "mailfathom.team.posts.write";

    private TeamPermissions() {}
}
