/** Stores bytes apart from the rows that name them, and removes those that no row names any more. */
@NullMarked
package org.mailfathom.platform.blobs;

import org.jspecify.annotations.NullMarked;
