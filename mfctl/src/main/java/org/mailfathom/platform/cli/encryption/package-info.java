/** The commands and checks of encryption at rest. */
@NullMarked
package org.mailfathom.platform.cli.encryption;

import org.jspecify.annotations.NullMarked;
