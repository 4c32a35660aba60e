/** Makes a home, and runs the server on it. */
@NullMarked
package org.mailfathom.mfctl.server;

import org.jspecify.annotations.NullMarked;
