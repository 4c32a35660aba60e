package org.mailfathom.mime;

import org.jspecify.annotations.Nullable;

/**
 * One mailbox of an address header.
 *
 * @param address as the mail spells it, without angle brackets; compare it ignoring case
 */
public record Address(String address, @Nullable String displayName) {}
