/** The query language, and the words that it and the index go by. Pure functions. */
@NullMarked
package org.mailfathom.query;

import org.jspecify.annotations.NullMarked;
