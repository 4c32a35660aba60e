/** Prepares the installation while it is built. */
@NullMarked
package org.mailfathom.platform.cli.packaging;

import org.jspecify.annotations.NullMarked;
