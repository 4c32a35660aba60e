/** The query language, with the operators that an app declares. Pure functions. */
@NullMarked
package org.mailfathom.platform.search.query;

import org.jspecify.annotations.NullMarked;
