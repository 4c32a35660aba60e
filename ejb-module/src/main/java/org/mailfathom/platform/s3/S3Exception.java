package org.mailfathom.platform.s3;

import java.io.IOException;

/** Says why S3 cannot be used, in a sentence that names the setting to check. It holds no key and no content. */
public final class S3Exception extends IOException {
    private static final long serialVersionUID = 1;

    public S3Exception(String message) {
        super(message);
    }
}
