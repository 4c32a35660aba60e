package org.mailfathom.mail.campaigns;

import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.contacts.CampaignAddresseeFinder;
import org.mailfathom.mail.contacts.Suppression;
import org.mailfathom.platform.actions.ActionFailureReason;

/** The reasons for which a campaign leaves out somebody who is on its list. */
final class CampaignExclusions {
    static final ActionFailureReason BARRED =
            new ActionFailureReason("recipient_barred", "The operator does not let this account write to the address.");
    static final ActionFailureReason UNFIT =
            new ActionFailureReason("unfit_address", "The address has characters that mail cannot be sent to.");
    static final ActionFailureReason REACHED =
            new ActionFailureReason("reached_earlier", "The earlier campaign has reached them, or may have.");
    static final ActionFailureReason DUPLICATE = new ActionFailureReason(
            "duplicate_address", "Another recipient has the same address in its other spelling.");
    static final ActionFailureReason GONE = new ActionFailureReason(
            "left_the_list", "They were taken off the list or erased, or no longer have that address.");

    private CampaignExclusions() {}

    static @Nullable ActionFailureReason causeFor(
            CampaignAddresseeFinder.Addressee person, String address, AccountSettings account) {
        if (person.suppressed() instanceof Suppression.Reason reason) {
            return new ActionFailureReason(
                    "suppressed_" + reason.word(), "The address is suppressed. " + reason.meaning() + ".");
        }
        return account.sending().admits(address) ? null : BARRED;
    }
}
