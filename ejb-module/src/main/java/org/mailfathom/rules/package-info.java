/** The rules that there are, and which of them hold. */
@NullMarked
package org.mailfathom.rules;

import org.jspecify.annotations.NullMarked;
