/** The whole product on a sample mailbox, in a home that is thrown away. */
@NullMarked
package org.mailfathom.mfctl.demo;

import org.jspecify.annotations.NullMarked;
