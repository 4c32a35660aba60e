package org.mailfathom.mfctl.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mfctl.CommandFailure;
import org.mailfathom.mfctl.client.Endpoint;
import picocli.CommandLine.Option;

/** Which account. With only one, it need not be named. */
final class AccountOption {
    @Option(names = "--account", description = "Its id. Needed where there are several.")
    @Nullable
    String account;

    String on(Endpoint endpoint) {
        if (account == null) {
            List<String> all = endpoint.admin("/mailbox/synchronization").findValuesAsText("account");
            if (all.size() != 1) {
                throw new CommandFailure(
                        all.isEmpty()
                                ? "There is no account."
                                : "Give --account, as one of: " + String.join(", ", all));
            }
            account = all.getFirst();
        }
        return account;
    }

    RouteCall call(Endpoint endpoint, String route) {
        return new RouteCall(route).with("account", on(endpoint));
    }
}
