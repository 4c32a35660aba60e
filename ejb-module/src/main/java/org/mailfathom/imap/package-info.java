/** All that speaks IMAP. It only ever reads: EXAMINE and BODY.PEEK. */
@NullMarked
package org.mailfathom.imap;

import org.jspecify.annotations.NullMarked;
