/** The keys and ciphers of encryption at rest. */
@NullMarked
package org.mailfathom.platform.encryption;

import org.jspecify.annotations.NullMarked;
