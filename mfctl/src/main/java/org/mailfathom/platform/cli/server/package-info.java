/** Sets up a home, and runs the server on it. */
@NullMarked
package org.mailfathom.platform.cli.server;

import org.jspecify.annotations.NullMarked;
