/**
 * Reads Outlook's files (.msg, PST and OST), and writes their items as MIME. An email's id is a digest of its bytes, so
 * the same item must always give the same bytes: after a change here, a second import would store its mail again.
 */
@NullMarked
package org.mailfathom.mail.outlook;

import org.jspecify.annotations.NullMarked;
