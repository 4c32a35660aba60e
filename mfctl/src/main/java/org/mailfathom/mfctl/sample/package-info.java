/**
 * The fictional mailbox that the demo starts with. The mails are YAML files in {@code /demo}; {@code Script}
 * describes their keys.
 */
@NullMarked
package org.mailfathom.mfctl.sample;

import org.jspecify.annotations.NullMarked;
