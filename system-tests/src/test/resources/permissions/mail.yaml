# What each permission opens in mail. PermissionTable describes the format.

mailfathom.mail.read:
  - list_accounts
  - list_emails
  - get_email_content
  - search_emails
  - count_emails
  - get_attachment_text
  - get_attachment_image
  - select_emails

mailfathom.mail.ask:
  - ask_mail

mailfathom.mail.flags.write:
  - set_mail_flags
  - undo_action
  - get_action
  - cancel_action

mailfathom.mail.folders.write:
  - move_emails
  - create_folder
  - rename_folder
  - undo_action
  - get_action
  - cancel_action

mailfathom.mail.delete:
  - delete_emails
  - delete_folder
  - get_action
  - cancel_action

mailfathom.mail.unsubscribe:
  - get_action
  - cancel_action

mailfathom.mail.unsubscribe + mailfathom.mail.read:
  - unsubscribe

mailfathom.mail.rules.read:
  - list_rules

mailfathom.mail.rules.write:
  - save_rule
  - delete_rule
  - undo_action
  - get_action
  - cancel_action

mailfathom.mail.drafts.write:
  - save_draft
  - update_draft
  - delete_draft

mailfathom.mail.send:
  - send_email
  - reply_to_email
  - forward_email
  - respond_to_invitation
  - send_draft
  - get_outgoing_email
  - cancel_outgoing_email
  - get_action
  - cancel_action

mailfathom.mail.schedule.write:

mailfathom.mail.schedule.write + mailfathom.mail.send:
  - reschedule_outgoing_email

mailfathom.mail.attachments.write:
  - create_upload
  - AttachmentUploads.receive

mailfathom.mail.signatures.write:
  - undo_action
  - get_signature
  - set_signature
  - get_action
  - cancel_action

mailfathom.mail.contacts.read:
  - list_contacts
  - get_contact

mailfathom.mail.contacts.write:
  - create_contact
  - update_contact
  - delete_contact
  - promote_contact
  - undo_action
  - get_action
  - cancel_action

mailfathom.mail.audience.read:
  - list_contact_lists
  - list_suppressions

mailfathom.mail.audience.write:
  - undo_action
  - save_contact_list
  - delete_contact_list
  - set_suppression
  - get_action
  - cancel_action

mailfathom.mail.audience.write + mailfathom.mail.contacts.write:
  - import_contacts

mailfathom.mail.audience.export:

mailfathom.mail.audience.export + mailfathom.mail.contacts.read:
  - export_contacts

mailfathom.mail.templates.read:
  - list_templates
  - preview_template

mailfathom.mail.templates.write:
  - undo_action
  - save_template
  - delete_template
  - get_action
  - cancel_action

mailfathom.mail.campaigns.send:

mailfathom.mail.campaigns.send + mailfathom.mail.send + mailfathom.mail.audience.read:
  - send_campaign

mailfathom.mail.delivery.read:
  - list_deliveries
  - check_domain

mailfathom.admin.read:
  - GET /api/admin/mailbox/synchronization
  - GET /api/admin/mailbox/rewind
  - GET /api/admin/mailbox/rederivation
  - GET /api/admin/index/rebuild
  - GET /api/admin/outbox/summary
  - GET /api/admin/outbox
  - GET /api/admin/rules
  - GET /api/admin/rules/runs
  - GET /api/admin/spam/runs

mailfathom.admin.audit.read:
  - GET /api/admin/mailbox/mutations/audit
  - GET /api/admin/outbox/{id}
  - GET /api/admin/answering/audit
  - GET /api/admin/rules/history
  - GET /api/admin/spam/classifications
  - GET /api/admin/contacts
  - GET /api/admin/contacts/{id}
  - GET /api/admin/contacts/by-address
  - GET /api/admin/contacts/{id}/export

mailfathom.admin.credentials.write:
  - GET /api/admin/mailbox/authorization
  - POST /api/admin/mailbox/refresh-token

mailfathom.admin.operate:
  - POST /api/admin/mailbox/rewind
  - POST /api/admin/mailbox/rederivation
  - POST /api/admin/index/rebuild
  - POST /api/admin/outbox/cancellation
  - POST /api/admin/outbox/requeue
  - POST /api/admin/rules/runs
  - POST /api/admin/spam/runs
  - POST /api/admin/contacts
  - POST /api/admin/contacts/import
  - PUT /api/admin/contacts/{id}
  - POST /api/admin/contacts/{id}/promotion

mailfathom.admin.erase:
  - GET /api/admin/folders/erasure
  - POST /api/admin/folders/erasure
  - GET /api/admin/accounts/erasure
  - POST /api/admin/accounts/erasure
  - DELETE /api/admin/contacts/{id}
  - DELETE /api/admin/contacts/collected

TICKET_BEARER:
  - AttachmentDownloads.open
  - ContactExports.open
  - CampaignUnsubscriber.describe
  - CampaignUnsubscriber.leave
