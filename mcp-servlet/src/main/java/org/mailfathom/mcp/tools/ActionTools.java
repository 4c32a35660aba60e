package org.mailfathom.mcp.tools;

import static org.mailfathom.kernel.Permission.AUDIENCE_WRITE;
import static org.mailfathom.kernel.Permission.CONTACTS_WRITE;
import static org.mailfathom.kernel.Permission.DELETE;
import static org.mailfathom.kernel.Permission.FLAGS_WRITE;
import static org.mailfathom.kernel.Permission.FOLDERS_WRITE;
import static org.mailfathom.kernel.Permission.RULES_WRITE;
import static org.mailfathom.kernel.Permission.SEND;
import static org.mailfathom.kernel.Permission.SIGNATURES_WRITE;
import static org.mailfathom.kernel.Permission.TEMPLATES_WRITE;
import static org.mailfathom.kernel.Permission.UNSUBSCRIBE;
import static org.mailfathom.kernel.ToolCategory.AUDIENCE;
import static org.mailfathom.kernel.ToolCategory.CAMPAIGNS;
import static org.mailfathom.kernel.ToolCategory.CONTACTS;
import static org.mailfathom.kernel.ToolCategory.DRAFTS;
import static org.mailfathom.kernel.ToolCategory.FLAGS;
import static org.mailfathom.kernel.ToolCategory.ORGANIZING;
import static org.mailfathom.kernel.ToolCategory.RULES;
import static org.mailfathom.kernel.ToolCategory.SENDING;
import static org.mailfathom.kernel.ToolCategory.TEMPLATES;

import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.mailfathom.kernel.ActionId;
import org.mailfathom.mcp.Tool;
import org.mailfathom.mcp.Tool.Effect;
import org.mailfathom.review.ActionReport;
import org.mailfathom.review.Gravity;
import org.mailfathom.review.OwnActions;

/** What became of a change. These come with every tool that answers an action. */
@Dependent
public class ActionTools {
    @Inject
    OwnActions actions;

    public record OneAction(String actionId) {}

    @Tool(
            name = "get_action",
            permission = {
                FLAGS_WRITE,
                FOLDERS_WRITE,
                DELETE,
                UNSUBSCRIBE,
                RULES_WRITE,
                SEND,
                SIGNATURES_WRITE,
                CONTACTS_WRITE,
                AUDIENCE_WRITE,
                TEMPLATES_WRITE
            },
            category = {FLAGS, ORGANIZING, RULES, DRAFTS, SENDING, CONTACTS, AUDIENCE, TEMPLATES, CAMPAIGNS},
            effect = Effect.READ_ONLY,
            description = "Gives the state of a change that you asked for.")
    public ActionReport getAction(OneAction call) {
        return actions.get(new ActionId(call.actionId()));
    }

    @Tool(
            name = "cancel_action",
            permission = {
                FLAGS_WRITE,
                FOLDERS_WRITE,
                DELETE,
                UNSUBSCRIBE,
                RULES_WRITE,
                SEND,
                SIGNATURES_WRITE,
                CONTACTS_WRITE,
                AUDIENCE_WRITE,
                TEMPLATES_WRITE
            },
            category = {FLAGS, ORGANIZING, RULES, DRAFTS, SENDING, CONTACTS, AUDIENCE, TEMPLATES, CAMPAIGNS},
            effect = Effect.REPLACES,
            description = "Stops a change of yours. What a bulk change has done so far stays, and can be undone.")
    public ActionReport cancelAction(OneAction call) {
        return actions.cancel(new ActionId(call.actionId()));
    }

    @Tool(
            name = "undo_action",
            permission = {FLAGS_WRITE, FOLDERS_WRITE},
            category = {FLAGS, ORGANIZING},
            effect = Effect.CHANGES_MAIL,
            gravity = Gravity.REVERSIBLE,
            description =
                    "Puts back a move or a change of flags of yours, for 30 days, by a new action. What somebody has changed since is left alone.")
    public ActionReport undoAction(OneAction call) {
        return actions.undo(new ActionId(call.actionId()));
    }
}
