/** The commands that set a home up and check it. They need no running server. */
@NullMarked
package org.mailfathom.mfctl.setup;

import org.jspecify.annotations.NullMarked;
