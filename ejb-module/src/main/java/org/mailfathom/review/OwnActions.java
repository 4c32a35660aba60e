package org.mailfathom.review;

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

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import org.mailfathom.access.Requires;
import org.mailfathom.kernel.ActionId;

/** A credential's own actions, each under the permission that it needed. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class OwnActions {
    @Inject
    Actions actions;

    @Inject
    Undoing undoing;

    @Requires({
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
    })
    public ActionReport get(ActionId id) {
        return actions.report(actions.own(id));
    }

    /** Never waits for a person. */
    @Requires({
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
    })
    public ActionReport cancel(ActionId id) {
        return actions.report(actions.cancel(actions.own(id)));
    }

    /** Gives the action that takes it back. */
    @Requires({FLAGS_WRITE, FOLDERS_WRITE})
    public ActionReport undo(ActionId id) {
        return actions.report(actions.awaitOutcome(undoing.ask(actions.own(id))));
    }
}
