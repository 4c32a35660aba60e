package org.mailfathom.outreach;

import java.util.Optional;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.contacts.Audience;
import org.mailfathom.contacts.Suppression;
import org.mailfathom.review.Setback;

/** Why a campaign does not go to somebody who is on its list. */
final class LeftOut {
    static final Setback BARRED =
            new Setback("recipient_barred", "The operator does not let this account write to the address.");
    static final Setback UNFIT =
            new Setback("unfit_address", "The address has characters that mail cannot be sent to.");
    static final Setback REACHED =
            new Setback("reached_earlier", "The earlier campaign has reached them, or may have.");
    static final Setback GONE =
            new Setback("left_the_list", "They were taken off the list or erased, or no longer have that address.");

    private LeftOut() {}

    static Optional<Setback> causeFor(Audience.Addressee person, String address, AccountSettings account) {
        if (person.suppressed() instanceof Suppression.Reason reason) {
            return Optional.of(
                    new Setback("suppressed_" + reason.word(), "The address is suppressed. " + reason.meaning() + "."));
        }
        return account.sending().admits(address) ? Optional.empty() : Optional.of(BARRED);
    }
}
