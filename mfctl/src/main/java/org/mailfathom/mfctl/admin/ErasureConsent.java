package org.mailfathom.mfctl.admin;

import java.io.IOException;
import org.mailfathom.mfctl.CommandFailure;
import org.mailfathom.mfctl.Questions;
import picocli.CommandLine.Option;

/** A person's yes to an erasure: asked for, or given beforehand. */
final class ErasureConsent {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    void require(String question) throws IOException {
        if (!yes && !new Questions().confirm(question)) {
            throw new CommandFailure("Nothing was erased.");
        }
    }
}
