/** Logging in to a server's admin surface, and the profiles that remember it. */
@NullMarked
package org.mailfathom.mfctl.login;

import org.jspecify.annotations.NullMarked;
