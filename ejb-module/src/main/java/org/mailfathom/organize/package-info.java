/** Tidying: flags, moves, deleting, folders and unsubscribing. */
@NullMarked
package org.mailfathom.organize;

import org.jspecify.annotations.NullMarked;
