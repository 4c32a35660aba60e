/** All that speaks SMTP. */
@NullMarked
package org.mailfathom.smtp;

import org.jspecify.annotations.NullMarked;
