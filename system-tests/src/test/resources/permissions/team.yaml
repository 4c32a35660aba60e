# What each permission opens in the team app. PermissionTable describes the format.

mailfathom.team.read:
  - get_company
  - list_members

mailfathom.team.posts.read:
  - search_posts
  - get_post
  - get_attachment_image

mailfathom.team.posts.write:
  - publish_post
  - comment_on_post
  - edit_post
  - delete_post
  - create_upload
  - AttachmentUploads.receive
  - get_action
  - cancel_action
  - undo_action
